/* Folded stacks, "task;outermost;...;leaf COUNT", for flamegraph.pl, inferno and speedscope. */
#include "graphs.h"

struct folded {
	struct sink *sink;
	bool has_tasks;
	const char *names[RP_DEPTH_MAX + 1];
};

/* A task keeps its blanks. A line that starts with one of these would be a comment, or trimmed. */
static void put_first(const struct folded *folded)
{
	const char *name = folded->names[0];

	if (*name == '#' || *name == ' ')
		put_format(folded->sink, "\\x%02x", *name++);
	put_text(folded->sink, name, folded->has_tasks ? QUOTE_FOLDED : QUOTE_FOLDED_WORD);
}

static int put_stack(void *user, const struct rp_node *node)
{
	struct folded *folded = user;

	folded->names[node->depth] = node->function->name;
	if (!node->ticks)
		return 0;
	put_first(folded);
	for (size_t i = 1; i <= node->depth; i++) {
		put_char(folded->sink, ';');
		put_text(folded->sink, folded->names[i], QUOTE_FOLDED_WORD);
	}
	put_char(folded->sink, ' ');
	put_count(folded->sink, node->ticks, 0);
	put_char(folded->sink, '\n');
	return sink_status(folded->sink);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink)
{
	const struct rp_graph_options options = { .by_task = true, .by_name = true };
	struct folded folded = { .sink = sink, .has_tasks = is_sampled(rp_report_summary(report)) };
	struct rp_graph *graph = filtered_graph(report, style, options, sink);

	if (graph)
		rp_graph_tree(graph, put_stack, &folded);
	rp_graph_free(graph);
	return sink_status(sink);
}

const struct format folded_format = { .name = "folded", .show = show, .features = HAS_STACKS };
