/*
 * The call tree, pruned until it fits two screens. A line is a run of calls that branches nowhere
 * in between, with the figures of its last function.
 */
#include <stdlib.h>

#include "graphs.h"
#include "heading.h"
#include "paint.h"

constexpr int MOST_LINES = 42;
constexpr int FIRST_CUT = 200; /* at best, a branch of one tick in so many is shown */
constexpr int OWN_FIELD = 7;
constexpr int FIGURES = TICKS_FIELD + PERCENT_FIELD + OWN_FIELD + 2;
constexpr int INDENT = 2;
constexpr int MIN_ROOM = 24;

struct tree {
	const struct style *style;
	struct sink *sink; /* nullptr while lines are only counted */
	const struct rp_summary *summary;
	struct rp_node *nodes;
	size_t count;
	uint64_t all, cut; /* a node of fewer ticks than the cut is left out */
	size_t lines;

	/* For each level of the line in hand, whether a later sibling is to come. */
	bool more[RP_DEPTH_MAX + 1];
};

static int keep_node(void *user, const struct rp_node *node)
{
	struct tree *tree = user;

	if (node->inclusive < tree->cut)
		return 0;
	if (tree->nodes)
		tree->nodes[tree->count] = *node;
	tree->count++;
	return 0;
}

static void prune(struct tree *tree, uint64_t cut)
{
	const size_t count = tree->count;

	tree->cut = cut;
	tree->count = 0;
	for (size_t i = 0; i < count; i++)
		keep_node(tree, &tree->nodes[i]);
}

static bool has_later_sibling(const struct tree *tree, size_t index)
{
	size_t next = index + 1;

	while (next < tree->count && tree->nodes[next].depth > tree->nodes[index].depth)
		next++;
	return next < tree->count && tree->nodes[next].depth == tree->nodes[index].depth;
}

/* A run goes on to an only child, unless that loses enough ticks to be worth a line. */
static size_t end_of_run(const struct tree *tree, size_t first)
{
	const struct rp_node *nodes = tree->nodes;
	size_t last = first;

	while (last + 1 < tree->count && nodes[last + 1].depth > nodes[last].depth &&
	       nodes[first].inclusive - nodes[last + 1].inclusive < tree->cut &&
	       !has_later_sibling(tree, last + 1))
		last++;
	return last;
}

/* Only the scheduler has waits of its own, and a tree of callers has no own ticks at all. */
static bool has_own_column(const struct tree *tree)
{
	return !tree->style->focus && !origin_of(tree->summary)->shows_waits;
}

/* Starts a line. Only the first of a run has figures and a twig. */
static size_t begin_line(struct tree *tree, const struct rp_node *figures, size_t level)
{
	static const char *const pieces[][2][2] = { { { "  ", "| " }, { "`-", "+-" } },
						    { { "  ", "│ " }, { "└ ", "├ " } } };

	tree->lines++;
	if (!tree->sink)
		return level * INDENT;
	if (figures) {
		put_amount(tree->sink, tree->summary, figures->inclusive, TICKS_FIELD);
		put_fixed(tree->sink, rp_share_percent(figures->inclusive, tree->all), 2,
			  PERCENT_FIELD);
		if (figures->ticks && has_own_column(tree))
			put_amount(tree->sink, tree->summary, figures->ticks, OWN_FIELD);
		else
			put_padding(tree->sink, 0, OWN_FIELD);
	}
	put_padding(tree->sink, figures ? FIGURES - 2 : 0, FIGURES);
	for (size_t i = 1; i <= level; i++)
		put_string(tree->sink,
			   pieces[tree->style->utf8][figures && i == level][tree->more[i]]);
	return level * INDENT;
}

static void put_piece(const struct tree *tree, const char *text)
{
	if (tree->sink)
		put_string(tree->sink, text);
}

static void put_run(struct tree *tree, size_t first, size_t last, size_t level)
{
	const struct style *style = tree->style;
	const size_t width = less_by(style->width ? style->width : DEFAULT_WIDTH, FIGURES);
	const size_t room = larger(width, level * INDENT + MIN_ROOM);
	const char *arrow = style->focus ? " < " : " > ";
	const char *module = nullptr;
	size_t used = begin_line(tree, &tree->nodes[last], level);

	for (size_t i = first; i <= last; i++) {
		const struct rp_function *function = tree->nodes[i].function;
		char buffer[LABEL_SIZE];

		/* A module is named where the run enters it. */
		const char *label =
			label_of(buffer, function->name,
				 module_of(function) == module ? nullptr : module_of(function));
		const size_t length = text_width(label, style->utf8);

		module = module_of(function);
		if (i > first && used + strlen(arrow) + length > room) {
			put_piece(tree, "\n");
			used = begin_line(tree, nullptr, level);
		}
		if (i > first) {
			put_piece(tree, arrow);
			used += strlen(arrow);
		}
		if (tree->sink)
			put_text_within(tree->sink, label, style->width ? room - used : SIZE_MAX,
					style->utf8, QUOTE_PLAIN);
		used += length;
	}
	put_piece(tree, "\n");
}

static void put_runs(struct tree *tree)
{
	size_t levels[RP_DEPTH_MAX + 2] = {}; /* of a run that starts at each depth */

	tree->lines = 0;
	for (size_t first = 0, last; first < tree->count; first = last + 1) {
		const size_t level = levels[tree->nodes[first].depth];

		last = end_of_run(tree, first);
		levels[tree->nodes[last].depth + 1] = level + 1;
		tree->more[level] = has_later_sibling(tree, first);
		put_run(tree, first, last, level);
	}
}

static int collect(struct tree *tree, const struct rp_graph *graph)
{
	const uint64_t ticks = rp_graph_ticks(graph);

	tree->cut = tree->style->all ? 1 : ticks / FIRST_CUT + 1;
	rp_graph_tree(graph, keep_node, tree);
	tree->nodes = calloc(tree->count + 1, sizeof(*tree->nodes));
	if (!tree->nodes)
		return -1;
	tree->count = 0;
	rp_graph_tree(graph, keep_node, tree);
	while (!tree->style->all && tree->cut < ticks / 4) {
		put_runs(tree);
		if (tree->lines <= MOST_LINES)
			break;
		prune(tree, tree->cut + tree->cut / 8 + 1);
	}
	return 0;
}

static void put_tree(struct tree *tree, const struct rp_summary *summary)
{
	const struct style *style = tree->style;
	struct sink *sink = tree->sink;

	put_heading(sink, summary, style);
	begin_color(sink, style, COLOR_BOLD);
	put_format(sink, "%*s%*s%*s  %s", TICKS_FIELD, unit_heading(summary), PERCENT_FIELD,
		   "PERCENT", OWN_FIELD, has_own_column(tree) ? "OWN" : "",
		   style->focus ? "FUNCTION < CALLER" : "FUNCTION > CALLEE");
	end_color(sink, style, COLOR_BOLD);
	put_char(sink, '\n');
	put_runs(tree);
	if (tree->cut < 2)
		return;
	put_char(sink, '\n');
	begin_color(sink, style, COLOR_DIM);
	put_format(sink, "Branches under %.1f%% are left out; -a shows all",
		   rp_share_percent(tree->cut, tree->all));
	end_color(sink, style, COLOR_DIM);
	put_char(sink, '\n');
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	const struct rp_graph_options options = { .upwards = style->focus != nullptr,
						  .omit = ONLY_THE_TREE,
						  .least_percent =
							  style->all ? 0 : 100.0 / FIRST_CUT };
	struct tree tree = { .style = style,
			     .summary = rp_report_summary(report),
			     .all = all_ticks(rp_report_summary(report)) };
	struct rp_graph *graph = filtered_graph(report, style, options, err);
	int rc = 0;

	if (!graph)
		return -1;
	if (collect(&tree, graph) == 0) {
		tree.sink = sink;
		put_tree(&tree, rp_report_summary(report));
	} else {
		rc = fail_memory(err);
	}
	free(tree.nodes);
	rp_graph_free(graph);
	return rc | sink_status(sink);
}

const struct format tree_format = {
	.name = "tree",
	.show = show,
	.features = CAN_SHOW_ALL | CAN_FOCUS | CAN_GROUP | CAN_REPEAT | CAN_COLOR | CAN_SHOW_WAITS |
		    HAS_HEADING | HAS_STACKS | IS_FOR_PEOPLE,
};
