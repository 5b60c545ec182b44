/* What the formats that are built on a graph share. */
#ifndef GRAPHS_H
#define GRAPHS_H

#include "display.h"

/* For rp_graph_options.omit. */
constexpr unsigned int ONLY_THE_TREE = RP_GRAPH_STACKS | RP_GRAPH_CALLS;

/* The graph of the stacks that pass the style's filters. */
struct rp_graph *filtered_graph(const struct rp_report *report, const struct style *style,
				struct rp_graph_options options, struct rp_error *err);

/* The graph that has the callers and callees of the function in focus. */
struct rp_graph *neighbours_graph(const struct rp_report *report, const struct style *style,
				  struct rp_error *err);

enum direction {
	CALLERS,
	CALLEES,
};

/* A caller or a callee of the function in focus. */
struct neighbour {
	const struct rp_function *function;
	uint64_t ticks;
	double percent; /* of the ticks that pass through the function in focus */
};

/* Visits the callers or the callees, the busiest first, up to the style's top. */
void each_neighbour(const struct rp_graph *graph, const struct style *style,
		    enum direction direction,
		    void (*visit)(void *user, const struct neighbour *neighbour), void *user);

/* The function in focus, or one without ticks if it is in no stack. */
struct rp_function focus_of(const struct rp_graph *graph);

/* nullptr for the core, and for what is in no segment. */
const char *module_of(const struct rp_function *function);

constexpr int LABEL_SIZE = RP_NAME_MAX + 80;

/* The name, and after it the module in brackets if there is one. It may be made in the buffer. */
const char *label_of(char *buffer, const char *name, const char *module);

#endif
