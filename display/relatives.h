/* The callers and the callees of the style's function, for the table and for JSON. */
#ifndef RELATIVES_H
#define RELATIVES_H

#include "graphs.h"

enum relation {
	CALLERS,
	CALLEES,
};

struct relative {
	const struct rp_function *function;
	uint64_t ticks;
	double percent; /* of the ticks that pass through the style's function */
};

/* The busiest come first, up to the style's top. */
void each_relative(const struct rp_graph *graph, const struct style *style, enum relation relation,
		   void (*visit)(void *user, const struct relative *relative), void *user);

/* A function without ticks stands in for a focus that is in no stack. */
struct rp_function focus_of(const struct rp_graph *graph);

#endif
