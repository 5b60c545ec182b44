/* The public calls on a graph. */
#include <stdlib.h>

#include "graph.h"

static int by_name(const void *left, const void *right, void *context)
{
	const struct rp_function *functions = context;
	const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const int order = strcmp(functions[a].name, functions[b].name);

	return order ? order : rp_order(a, b);
}

/* A node needs this many ticks for a walk to go into its children. */
static uint64_t least_ticks(const struct rp_graph *graph)
{
	return (uint64_t)((double)rp_graph_ticks(graph) * graph->options.least_percent / 100);
}

/* Gives the tree the direction and the order that the options ask for. */
static int arrange_tree(struct rp_graph *graph, struct rp_error *err)
{
	const uint32_t count = graph->function_count + rp_names_count(&graph->groups.names);
	const uint32_t focus = graph->focus ? (uint32_t)graph->focus->id : RP_NONE;
	uint32_t *sorted, *ranks;
	int rc;

	if (graph->options.upwards && !graph->test &&
	    rp_tree_reverse(&graph->tree, focus, graph->groups.of_sample, err))
		return -1;
	sorted = rp_alloc(2 * (size_t)count, sizeof(*sorted), err);
	if (!sorted)
		return -1;
	ranks = sorted + count;
	for (uint32_t i = 0; i < count; i++)
		sorted[i] = i;
	qsort_r(sorted, count, sizeof(*sorted), by_name, graph->functions);
	for (uint32_t i = 0; i < count; i++)
		ranks[sorted[i]] = i;
	rc = rp_tree_sort(&graph->tree, ranks, !graph->options.by_name, least_ticks(graph), err);
	free(sorted);
	return rc;
}

struct rp_graph *rp_graph_new(const struct rp_report *report,
			      const struct rp_graph_options *options, struct rp_error *err)
{
	struct rp_graph *graph = rp_alloc(1, sizeof(*graph), err);
	int rc;

	if (!graph)
		return nullptr;
	if (options)
		graph->options = *options;
	if (report->diff)
		rc = rp_graph_of_diff(graph, report->diff, err);
	else
		rc = rp_graph_of_report(graph, report, err);
	if (!rc && !(graph->options.omit & RP_GRAPH_TREE))
		rc = arrange_tree(graph, err);
	if (!rc)
		return graph;
	rp_graph_free(graph);
	return nullptr;
}

void rp_graph_free(struct rp_graph *graph)
{
	if (!graph)
		return;
	rp_names_free(&graph->unique_names);
	rp_tree_free(&graph->tree);
	rp_stacks_free(&graph->stacks);
	rp_groups_free(&graph->groups);
	for (size_t i = 0; i < ARRAY_SIZE(graph->all_groups); i++)
		rp_groups_free(&graph->all_groups[i]);
	free(graph->functions);
	free(graph->frames);
	free(graph->frame_ids);
	free(graph->calls);
	free(graph->observations);
	free(graph);
}

const struct rp_function *rp_graph_focus(const struct rp_graph *graph)
{
	return graph->focus;
}

uint64_t rp_graph_ticks(const struct rp_graph *graph)
{
	return graph->tree.links ? graph->tree.links[RP_ROOT].total : 0;
}

int rp_graph_functions(const struct rp_graph *graph,
		       int (*visit)(void *user, const struct rp_function *function), void *user)
{
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && i < graph->function_count; i++)
		rc = visit(user, &graph->functions[i]);
	return rp_walk_status(rc);
}

int rp_graph_frames(const struct rp_graph *graph,
		    int (*visit)(void *user, const struct rp_frame *frame), void *user)
{
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && i < graph->frame_count; i++)
		rc = visit(user, &graph->frames[i]);
	return rp_walk_status(rc);
}

int rp_graph_stacks(const struct rp_graph *graph,
		    int (*visit)(void *user, const struct rp_stack *stack), void *user)
{
	const struct rp_stacks *stacks = &graph->stacks;
	const struct rp_frame *frames[RP_DEPTH_MAX];
	struct rp_group groups[ARRAY_SIZE(graph->all_groups)];
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && graph->frames && i < stacks->sample_count; i++) {
		const struct rp_resolved_sample sample = rp_stacks_at(stacks, i);
		struct rp_stack stack = { .frames = frames,
					  .ticks = sample.ticks,
					  .count = sample.ticks,
					  .groups = groups };

		if (!rp_graph_has(graph, sample))
			continue;
		for (size_t by = 0; by < ARRAY_SIZE(groups); by++) {
			const struct rp_groups *kind = &graph->all_groups[by];

			groups[by].id = kind->of_sample ? kind->of_sample[i] : RP_NONE;
			groups[by].name = groups[by].id == RP_NONE
						  ? nullptr
						  : rp_names_at(&kind->names, groups[by].id);
		}
		if (sample.labels != RP_NONE) {
			const struct rp_labels *labels = rp_labels_at(stacks->table, sample.labels);

			stack.count = rp_sample_at(stacks->table, i).count;
			stack.wait_ns = rp_wait_at(stacks->table, i).ns;
			stack.task_id = labels->of[RP_LABEL_TASK];
			stack.task = rp_label_text(stacks->table, stack.task_id);
			stack.cpu = labels->of[RP_LABEL_CPU];
		}
		for (uint32_t frame = sample.frame; frame != RP_NONE;
		     frame = rp_stacks_caller(stacks, frame))
			frames[stack.depth++] = &graph->frames[graph->frame_ids[frame]];
		rc = visit(user, &stack);
	}
	return rp_walk_status(rc);
}

int rp_graph_calls(const struct rp_graph *graph,
		   int (*visit)(void *user, const struct rp_call *call), void *user)
{
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && i < graph->call_count; i++)
		rc = visit(user, &graph->calls[i]);
	return rp_walk_status(rc);
}

static void describe_node(const struct rp_graph *graph, uint32_t index, struct rp_node *node)
{
	const struct rp_observation *seen;

	node->ticks = rp_node_ticks(&graph->tree, index);
	node->inclusive = graph->tree.links[index].total;
	if (!graph->test)
		return;
	seen = &graph->observations[index];
	node->base_inclusive = seen->of[RP_BASE].ticks;
	node->base_value = rp_test_value(graph->test, seen, RP_BASE);
	node->value = rp_test_value(graph->test, seen, RP_NOW);
	if (rp_test_differs(graph->test, seen,
			    index == RP_ROOT ? rp_test_threshold(graph->test, seen, 1)
					     : graph->threshold))
		node->change = (node->value - node->base_value) /
			       (node->value > node->base_value ? node->value : node->base_value);
}

void rp_graph_root(const struct rp_graph *graph, struct rp_node *root)
{
	*root = (struct rp_node){};
	if (graph->tree.links)
		describe_node(graph, RP_ROOT, root);
}

int rp_graph_tree(const struct rp_graph *graph,
		  int (*visit)(void *user, const struct rp_node *node), void *user)
{
	const struct rp_tree *tree = &graph->tree;
	const uint64_t least = least_ticks(graph);
	struct rp_walk walk = { .top = RP_ROOT, .node = RP_ROOT };
	int rc = 0;

	if (graph->options.omit & RP_GRAPH_TREE)
		return 0;
	while (rc >= 0 && rp_walk_next(tree, &walk, tree->links[walk.node].total >= least)) {
		struct rp_node node = {
			.function = &graph->functions[rp_node_function(tree, walk.node)],
			.depth = walk.depth - 1,
		};

		describe_node(graph, walk.node, &node);
		rc = visit(user, &node);
	}
	return rp_walk_status(rc);
}
