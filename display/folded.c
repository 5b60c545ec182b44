/* Folded stacks, "task;outermost;...;leaf COUNT", for flamegraph.pl, inferno and speedscope. */
#include <stdlib.h>

#include "graphs.h"

/* A stack shares most of its text with the one before it, so the text of the path is kept. */
struct folded {
	struct sink *sink;
	bool has_groups;
	bool of_waits;		       /* they are written in microseconds */
	size_t ends[RP_DEPTH_MAX + 2]; /* the length of the text up to each depth */
	char text[(RP_DEPTH_MAX + 1) * (ESCAPED_NAME_SIZE + 1)];
	struct sink name; /* without a stream: one name always fits its buffer */
};

static int put_stack(void *user, const struct rp_node *node)
{
	struct folded *folded = user;
	const char *name = node->function->name;
	const size_t start = folded->ends[node->depth];
	const uint64_t count = folded->of_waits ? (node->ticks + 500) / 1000 : node->ticks;
	struct sink *piece = &folded->name;

	/* A line that starts with '#' is a comment, and a leading blank would be trimmed. */
	piece->used = 0;
	if (node->depth)
		put_char(piece, ';');
	else if (*name == '#' || *name == ' ')
		put_format(piece, "\\x%02x", *name++);
	put_text(piece, name,
		 folded->has_groups && !node->depth ? QUOTE_FOLDED : QUOTE_FOLDED_WORD);
	memcpy(folded->text + start, piece->buffer, piece->used);
	folded->ends[node->depth + 1] = start + piece->used;
	if (!count)
		return 0;
	put_bytes(folded->sink, folded->text, start + piece->used);
	put_char(folded->sink, ' ');
	put_count(folded->sink, count, 0);
	put_char(folded->sink, '\n');
	return sink_status(folded->sink);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	const struct rp_graph_options options = { .by_task = true,
						  .by_name = true,
						  .omit = ONLY_THE_TREE };
	struct folded *folded = calloc(1, sizeof(*folded));
	struct rp_graph *graph;
	int rc = -1;

	if (!folded)
		return fail_memory(err);
	folded->sink = sink;
	folded->of_waits = origin_of(rp_report_summary(report))->shows_waits;
	folded->has_groups = style->roots || is_sampled(rp_report_summary(report));
	graph = filtered_graph(report, style, options, err);
	if (graph)
		rc = rp_graph_tree(graph, put_stack, folded);
	rp_graph_free(graph);
	free(folded);
	return rc;
}

const struct format folded_format = {
	.name = "folded",
	.show = show,
	.features = CAN_GROUP | CAN_SHOW_WAITS | HAS_STACKS,
};
