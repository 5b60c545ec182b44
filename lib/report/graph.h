/* The inside of a graph. */
#ifndef RP_GRAPH_H
#define RP_GRAPH_H

#include "call-tree.h"
#include "significance.h"

/* A call tree, with the public descriptions of its functions, frames and calls. */
struct rp_graph {
	struct rp_graph_options options;
	struct rp_function *functions; /* followed by the groups, if the tree has those */
	uint32_t function_count;
	const struct rp_function *focus;
	struct rp_names unique_names;
	struct rp_tree tree;

	/* Only the graph of a plain report has these. */
	struct rp_stacks stacks;
	struct rp_groups groups;
	struct rp_groups all_groups[RP_BY_STATE + 1]; /* with RP_GRAPH_GROUPS */
	struct rp_frame *frames;		      /* one for each distinct position */
	uint32_t frame_count;
	uint32_t *frame_ids; /* for each frame of the stacks */
	struct rp_call *calls;
	uint32_t call_count;

	/* Only the graph of a diff has these. */
	const struct rp_test *test;
	struct rp_observation *observations; /* for each node */
	double threshold;
};

/* Fills the functions and the tree of a diff's graph. */
int rp_graph_of_diff(struct rp_graph *graph, const struct rp_diff *diff, struct rp_error *err);

/* Fills the graph of a plain report. */
int rp_graph_of_report(struct rp_graph *graph, const struct rp_report *report,
		       struct rp_error *err);

/* Resolves a subject's stacks, and keeps those that the graph's options choose. */
static inline int rp_graph_resolve(const struct rp_graph *graph, struct rp_stacks *stacks,
				   const struct rp_subject *subject, struct rp_error *err)
{
	struct rp_options filter = { .include = graph->options.through,
				     .exclude = graph->options.avoid };

	if (graph->options.extras & RP_GRAPH_ONLY_NAMED)
		filter.name = graph->options.name;
	if (rp_stacks_resolve(stacks, subject, err))
		return -1;
	return rp_stacks_filter(stacks, &filter, err);
}

/* Whether the graph's stacks have a sample. */
static inline bool rp_graph_has(const struct rp_graph *graph, struct rp_resolved_sample sample)
{
	return sample.ticks ||
	       ((graph->options.extras & RP_GRAPH_BOTH_VIEWS) && sample.labels != RP_NONE);
}

/* Describes a symbol or a special as the graph's next function. */
static inline struct rp_function *rp_graph_add_function(struct rp_graph *graph,
							const struct rp_map *map, uint32_t symbol)
{
	struct rp_function *function = &graph->functions[graph->function_count];

	function->id = graph->function_count++;
	function->name = function->unique_name = rp_row_name(map, symbol);
	if (symbol < map->count) {
		function->segment = rp_map_segment_at(map, map->symbols[symbol].at);
		function->offset = map->symbols[symbol].at - function->segment->position;
	}
	return function;
}

#endif
