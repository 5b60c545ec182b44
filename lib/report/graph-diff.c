/* The graph of a diff: the tree of now, and for each of its paths the ticks of every run. */
#include <stdlib.h>

#include "diff.h"
#include "graph.h"

struct growing {
	struct rp_tree *tree;
	struct rp_buffer tallies; /* for each node */
	struct rp_buffer kept;	  /* for each node, its own ticks in the runs of now */
};

static int extend(struct rp_buffer *buffer, size_t size, struct rp_error *err)
{
	const size_t more = size - buffer->used;
	void *room = rp_buffer_push(buffer, more, err);

	if (!room)
		return -1;
	memset(room, 0, more);
	return 0;
}

/* Takes one run's ticks out of the tree, which leaves it ready for the next. */
static int harvest(struct growing *growing, const struct rp_run *run, struct rp_error *err)
{
	const uint32_t count = rp_table_count(&growing->tree->nodes);
	uint64_t *totals;

	if (extend(&growing->tallies, count * sizeof(struct rp_tallied), err) ||
	    extend(&growing->kept, count * sizeof(uint64_t), err))
		return -1;
	totals = rp_tree_totals(growing->tree, err);
	if (!totals)
		return -1;
	for (uint32_t i = 0; i < count; i++) {
		struct rp_pair *node = rp_table_at(&growing->tree->nodes, i);
		struct rp_tallied *tally = (struct rp_tallied *)growing->tallies.data + i;

		rp_tally_add(&tally->sides[run->side], totals[i], run->worth);
		if (run->side == RP_NOW)
			((uint64_t *)growing->kept.data)[i] += node->value;
		node->value = 0;
	}
	free(totals);
	return 0;
}

static int add_run(struct growing *growing, const struct rp_run *run,
		   const struct rp_graph_options *options, struct rp_error *err)
{
	struct rp_paths paths;
	int rc = rp_paths_make(&paths, &run->subject, err);

	if (!rc)
		rc = rp_paths_filter(&paths, run->subject.map, options, err);
	if (!rc)
		rc = rp_tree_add(growing->tree, &paths,
				 (struct rp_naming){ .functions = run->functions }, err);
	rp_paths_free(&paths);
	if (rc)
		return -1;
	return harvest(growing, run, err);
}

static int add_functions(struct rp_graph *graph, const struct rp_diff *diff, struct rp_error *err)
{
	graph->functions = rp_alloc(diff->function_count, sizeof(*graph->functions), err);
	if (!graph->functions)
		return -1;
	for (uint32_t i = 0; i < diff->function_count; i++) {
		const struct rp_member *member = &diff->functions[i];

		rp_graph_add_function(graph, member->run->subject.map, member->symbol);
		graph->functions[i].name = rp_names_at(&diff->names, member->name);
		graph->functions[i].unique_name = graph->functions[i].name;
	}
	return 0;
}

int rp_graph_of_diff(struct rp_graph *graph, const struct rp_diff *diff,
		     const struct rp_graph_options *options, struct rp_error *err)
{
	struct growing growing = { .tree = &graph->tree };
	int rc = rp_diff_check_stacks(diff, err);
	uint32_t count;

	if (!rc)
		rc = rp_buffer_reserve(&growing.kept, 0, err);
	for (size_t i = 0; !rc && i < diff->run_count; i++)
		rc = add_run(&growing, &diff->runs[i], options, err);
	count = rp_table_count(&graph->tree.nodes);
	for (uint32_t i = 0; !rc && i < count; i++)
		rp_table_at(&graph->tree.nodes, i)->value =
			((const uint64_t *)growing.kept.data)[i];
	free(growing.kept.data);
	graph->judge = &diff->judge;
	graph->tallies = growing.tallies.data;
	if (rc || add_functions(graph, diff, err))
		return -1;
	graph->threshold = rp_judge_threshold(graph->judge, graph->tallies, count);
	return rp_graph_order(graph, options, err);
}
