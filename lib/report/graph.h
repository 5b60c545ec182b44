/* The inside of a graph. */
#ifndef RP_GRAPH_H
#define RP_GRAPH_H

#include "call-tree.h"
#include "significance.h"

struct rp_graph {
	struct rp_function *functions; /* and after them the tasks, if the tree has those */
	uint32_t function_count, task_count;
	const struct rp_function *focus;
	struct rp_names unique_names;
	struct rp_tree tree;

	/* Of a plain report. */
	struct rp_paths paths;
	struct rp_frame *frames;
	uint32_t frame_count;
	uint32_t *frame_of_link;
	struct rp_call *calls;
	uint32_t call_count;

	/* Of a diff. */
	const struct rp_judge *judge;
	struct rp_tallied *tallies; /* for each node of the tree, as it grew */
	double threshold;
};

/* Each leaves a finished tree. */
int rp_graph_of_report(struct rp_graph *graph, const struct rp_report *report,
		       const struct rp_graph_options *options, struct rp_error *err);
int rp_graph_of_diff(struct rp_graph *graph, const struct rp_diff *diff,
		     const struct rp_graph_options *options, struct rp_error *err);

/* calls.c: fills the calls and the functions' ticks from the finished tree. */
int rp_graph_count(struct rp_graph *graph, struct rp_error *err);

/* graph-names.c */

/* Describes a symbol of a map, or a special, as the next function. */
void rp_graph_add_function(struct rp_graph *graph, const struct rp_map *map, uint32_t symbol);
int rp_graph_tell_namesakes_apart(struct rp_graph *graph, struct rp_error *err);

/* Finishes the tree, with siblings in the order that the options ask for. */
int rp_graph_order(struct rp_graph *graph, const struct rp_graph_options *options,
		   struct rp_error *err);

#endif
