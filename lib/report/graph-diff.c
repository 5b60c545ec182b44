/* The graph of a diff: one tree for all runs, with each node's ticks on both sides. */
#include <stdlib.h>

#include "diff.h"
#include "graph.h"

/* Adds a run's stacks to the tree, moves their ticks to the observations, and zeroes the tree. */
static int add_run(struct rp_graph *graph, const struct rp_run *run, struct rp_buffer *observations,
		   struct rp_error *err)
{
	struct rp_tree *tree = &graph->tree;
	struct rp_stacks stacks;
	int rc = rp_graph_resolve(graph, &stacks, &run->subject, err);

	if (!rc)
		rc = rp_tree_add(tree, &stacks, run->functions, nullptr, 0, err);
	rp_stacks_free(&stacks);
	if (rc ||
	    rp_buffer_extend(observations,
			     rp_table_count(&tree->nodes) * sizeof(struct rp_observation), err))
		return -1;
	graph->observations = observations->data;
	for (uint32_t node = rp_table_count(&tree->nodes); node-- > 0;) {
		struct rp_pair *pair = rp_table_at(&tree->nodes, node);

		rp_observe(&graph->observations[node].of[run->side], pair->value, run->tick_weight);
		if (node != RP_ROOT)
			rp_table_at(&tree->nodes, rp_node_parent(tree, node))->value += pair->value;
		pair->value = 0;
	}
	return 0;
}

/*
 * Gives each node its own ticks now, which are its total less its children's. On request, a path
 * that has vanished gets as many as would weigh what it weighed in the baseline.
 */
static void set_own_ticks(struct rp_graph *graph, const struct rp_test *test)
{
	const struct rp_table *nodes = &graph->tree.nodes;
	const bool keeps_vanished =
		(graph->options.extras & RP_GRAPH_VANISHED) && test->tick_weight[RP_NOW] > 0;

	for (uint32_t node = 0; node < rp_table_count(nodes); node++) {
		const struct rp_observation *seen = &graph->observations[node];
		const uint32_t parent = rp_node_parent(&graph->tree, node);
		const enum rp_side side =
			keeps_vanished && !seen->of[RP_NOW].ticks ? RP_BASE : RP_NOW;

		rp_table_at(nodes, node)->value = seen->of[side].ticks;
		if (node != RP_ROOT &&
		    (side == RP_NOW || !graph->observations[parent].of[RP_NOW].ticks))
			rp_table_at(nodes, parent)->value -= seen->of[side].ticks;
	}
	for (uint32_t node = 0; keeps_vanished && node < rp_table_count(nodes); node++) {
		uint64_t *own = &rp_table_at(nodes, node)->value;
		const double scaled =
			(double)*own * test->tick_weight[RP_BASE] / test->tick_weight[RP_NOW];

		if (!graph->observations[node].of[RP_NOW].ticks && scaled < (double)INT64_MAX)
			*own = (uint64_t)(scaled + 0.5);
	}
}

int rp_graph_of_diff(struct rp_graph *graph, const struct rp_diff *diff, struct rp_error *err)
{
	struct rp_buffer observations = {};
	struct rp_tree *tree = &graph->tree;

	if (rp_diff_check_stacks(diff, err))
		return -1;
	for (size_t i = 0; i < diff->run_count; i++)
		if (add_run(graph, &diff->runs[i], &observations, err))
			return -1;

	set_own_ticks(graph, &diff->test);
	graph->test = &diff->test;
	graph->threshold = rp_test_threshold(graph->test, graph->observations + 1,
					     rp_table_count(&tree->nodes) - 1);
	graph->functions = rp_alloc(diff->function_count, sizeof(*graph->functions), err);
	if (!graph->functions)
		return -1;
	for (uint32_t i = 0; i < diff->function_count; i++) {
		const struct rp_member *member = &diff->functions[i];
		struct rp_function *function =
			rp_graph_add_function(graph, member->run->subject.map, member->symbol);

		function->name = function->unique_name = rp_names_at(&diff->names, member->name);
	}
	return rp_tree_link(tree, err);
}
