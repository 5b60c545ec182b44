/* Picking one function's calls out of a graph's. */
#include "relatives.h"

struct walk {
	const struct rp_function *focus;
	enum relation relation;
	size_t top, count;
	void (*visit)(void *user, const struct relative *relative);
	void *user;
};

static int consider(void *user, const struct rp_call *call)
{
	struct walk *walk = user;
	const struct rp_function *self = walk->relation == CALLERS ? call->callee : call->caller;
	const struct relative relative = {
		.function = walk->relation == CALLERS ? call->caller : call->callee,
		.ticks = call->ticks,
		.percent = rp_share_percent(call->ticks, walk->focus->inclusive),
	};

	if (self != walk->focus || !relative.function || relative.function == self)
		return 0;
	walk->visit(walk->user, &relative);
	return ++walk->count == walk->top ? -1 : 0;
}

void each_relative(const struct rp_graph *graph, const struct style *style, enum relation relation,
		   void (*visit)(void *user, const struct relative *relative), void *user)
{
	struct walk walk = { rp_graph_focus(graph), relation, style->top, 0, visit, user };

	if (walk.focus)
		rp_graph_calls(graph, consider, &walk);
}

struct rp_function focus_of(const struct rp_graph *graph)
{
	return rp_graph_focus(graph) ? *rp_graph_focus(graph) : (struct rp_function){ 0 };
}
