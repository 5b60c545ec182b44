/* A graph's life, and its walks. */
#include <stdlib.h>

#include "graph.h"

struct rp_graph *rp_graph_new(const struct rp_report *report,
			      const struct rp_graph_options *options, struct rp_error *err)
{
	const struct rp_graph_options chosen = options ? *options : (struct rp_graph_options){ 0 };
	struct rp_graph *graph = rp_alloc(1, sizeof(*graph), err);
	int rc;

	if (!graph)
		return NULL;
	if (report->diff)
		rc = rp_graph_of_diff(graph, report->diff, &chosen, err);
	else
		rc = rp_graph_of_report(graph, report, &chosen, err);
	if (rc == 0)
		return graph;
	rp_graph_free(graph);
	return NULL;
}

void rp_graph_free(struct rp_graph *graph)
{
	if (!graph)
		return;
	rp_names_free(&graph->unique_names);
	rp_tree_free(&graph->tree);
	rp_paths_free(&graph->paths);
	free(graph->functions);
	free(graph->frames);
	free(graph->frame_of_link);
	free(graph->calls);
	free(graph->tallies);
	free(graph);
}

const struct rp_function *rp_graph_focus(const struct rp_graph *graph)
{
	return graph->focus;
}

uint64_t rp_graph_ticks(const struct rp_graph *graph)
{
	const struct rp_tree *tree = &graph->tree;
	uint64_t ticks = 0;

	for (uint32_t root = 0; root < tree->count; root = tree->branches[root].end)
		ticks += tree->branches[root].inclusive;
	return ticks;
}

int rp_graph_functions(const struct rp_graph *graph,
		       int (*visit)(void *user, const struct rp_function *function), void *user)
{
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && i < graph->function_count; i++)
		rc = visit(user, &graph->functions[i]);
	return rc < 0 ? rc : 0;
}

int rp_graph_frames(const struct rp_graph *graph,
		    int (*visit)(void *user, const struct rp_frame *frame), void *user)
{
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && i < graph->frame_count; i++)
		rc = visit(user, &graph->frames[i]);
	return rc < 0 ? rc : 0;
}

int rp_graph_stacks(const struct rp_graph *graph,
		    int (*visit)(void *user, const struct rp_stack *stack), void *user)
{
	const struct rp_paths *paths = &graph->paths;
	const struct rp_frame *frames[RP_DEPTH_MAX];
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && i < paths->sample_count; i++) {
		const struct rp_sample *sample = &paths->samples[i];
		struct rp_stack stack = { .frames = frames,
					  .task_id = sample->task,
					  .cpu = sample->cpu,
					  .ticks = sample->ticks };

		if (paths->tasks)
			stack.task = rp_names_at(paths->tasks, sample->task);
		for (uint32_t link = sample->frame; link != RP_NONE;
		     link = paths->links[link].caller)
			frames[stack.depth++] = &graph->frames[graph->frame_of_link[link]];
		rc = visit(user, &stack);
	}
	return rc < 0 ? rc : 0;
}

int rp_graph_calls(const struct rp_graph *graph,
		   int (*visit)(void *user, const struct rp_call *call), void *user)
{
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && i < graph->call_count; i++)
		rc = visit(user, &graph->calls[i]);
	return rc < 0 ? rc : 0;
}

static void compare_node(const struct rp_graph *graph, const struct rp_tallied *tally,
			 struct rp_node *node)
{
	const double base = rp_judge_value(graph->judge, tally, RP_BASE);
	const double now = rp_judge_value(graph->judge, tally, RP_NOW);

	node->base_inclusive = tally->sides[RP_BASE].ticks;
	if (rp_judge_differs(graph->judge, tally, graph->threshold))
		node->change = (now - base) / (now > base ? now : base);
}

int rp_graph_tree(const struct rp_graph *graph,
		  int (*visit)(void *user, const struct rp_node *node), void *user)
{
	const struct rp_tree *tree = &graph->tree;
	uint32_t ends[RP_DEPTH_MAX + 1]; /* of the branches that the walk is inside */
	size_t depth = 0;
	int rc = 0;

	for (uint32_t i = 0; rc >= 0 && i < tree->count; i++) {
		const struct rp_branch *branch = &tree->branches[i];
		struct rp_node node = { .function = &graph->functions[branch->function],
					.ticks = branch->ticks,
					.inclusive = branch->inclusive };

		while (depth && ends[depth - 1] <= i)
			depth--;
		node.depth = depth;
		ends[depth++] = branch->end;
		if (graph->tallies)
			compare_node(graph, &graph->tallies[branch->node], &node);
		rc = visit(user, &node);
	}
	return rc < 0 ? rc : 0;
}
