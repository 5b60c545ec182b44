/* Getting a graph, and naming its functions. */
#include "graphs.h"

struct rp_graph *filtered_graph(const struct rp_report *report, const struct style *style,
				struct rp_graph_options options, struct rp_error *err)
{
	options.through = style->include;
	options.avoid = style->exclude;
	options.name = style->focus;
	options.by = style->roots;
	return rp_graph_new(report, &options, err);
}

struct rp_graph *neighbours_graph(const struct rp_report *report, const struct style *style,
				  struct rp_error *err)
{
	const struct rp_graph_options options = { .omit = RP_GRAPH_STACKS | RP_GRAPH_TREE,
						  .extras = RP_GRAPH_ONLY_NAMED };

	return filtered_graph(report, style, options, err);
}

struct neighbour_walk {
	const struct rp_function *focus;
	enum direction direction;
	size_t top, count;
	void (*visit)(void *user, const struct neighbour *neighbour);
	void *user;
};

static int visit_call(void *user, const struct rp_call *call)
{
	struct neighbour_walk *walk = user;
	struct neighbour neighbour = { call->callee, call->ticks,
				       rp_share_percent(call->ticks, walk->focus->inclusive) };
	const struct rp_function *self = call->caller;

	if (walk->direction == CALLERS) {
		self = call->callee;
		neighbour.function = call->caller;
	}
	if (self != walk->focus || !neighbour.function || neighbour.function == self)
		return 0;
	walk->visit(walk->user, &neighbour);
	return ++walk->count == walk->top ? -1 : 0;
}

void each_neighbour(const struct rp_graph *graph, const struct style *style,
		    enum direction direction,
		    void (*visit)(void *user, const struct neighbour *neighbour), void *user)
{
	struct neighbour_walk walk = {
		rp_graph_focus(graph), direction, style->top, 0, visit, user
	};

	if (walk.focus)
		rp_graph_calls(graph, visit_call, &walk);
}

struct rp_function focus_of(const struct rp_graph *graph)
{
	return rp_graph_focus(graph) ? *rp_graph_focus(graph) : (struct rp_function){};
}

const char *module_of(const struct rp_function *function)
{
	return rp_segment_module(function->segment);
}

const char *label_of(char *buffer, const char *name, const char *module)
{
	if (!module)
		return name;
	snprintf(buffer, LABEL_SIZE, "%s [%s]", name, module);
	return buffer;
}
