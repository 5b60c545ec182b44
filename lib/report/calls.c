/* A graph's calls, and the ticks of its functions, counted from the tree. */
#include <stdlib.h>

#include "graph.h"

struct call {
	struct rp_call call;
	uint32_t until; /* for rp_is_outermost() */
};

struct counting {
	struct rp_table numbers; /* (caller, callee) */
	struct rp_buffer calls;
	uint32_t *until; /* for each function */
};

static int count_branch(struct rp_graph *graph, struct counting *counting, uint32_t index,
			struct rp_error *err)
{
	const struct rp_tree *tree = &graph->tree;
	const struct rp_branch *branch = &tree->branches[index];
	struct rp_function *callee = &graph->functions[branch->function];
	const bool outermost = rp_is_outermost(tree, index, &counting->until[branch->function]);
	uint32_t caller =
		branch->parent == RP_NONE ? RP_NONE : tree->branches[branch->parent].function;
	struct call *call, fresh = { .call.callee = callee };
	uint32_t number;

	callee->ticks += branch->ticks;
	callee->inclusive += outermost ? branch->inclusive : 0;

	/* A task is above the functions, but calls none. */
	if (branch->function >= graph->function_count)
		return 0;
	if (caller < graph->function_count)
		fresh.call.caller = &graph->functions[caller];
	else
		caller = RP_NONE;
	if (rp_table_reserve(&counting->numbers, 1, err))
		return -1;
	number = rp_table_put(&counting->numbers, rp_key(caller, branch->function));
	if (number == counting->calls.used / sizeof(*call) &&
	    rp_buffer_append(&counting->calls, &fresh, sizeof(fresh), err))
		return -1;
	call = (struct call *)counting->calls.data + number;
	if (rp_is_outermost(tree, index, &call->until))
		call->call.ticks += branch->inclusive;
	if (outermost)
		call->call.entering += branch->inclusive;
	return 0;
}

static const char *caller_name(const struct rp_call *call)
{
	return call->caller ? call->caller->unique_name : "";
}

static int busiest_first(const void *left, const void *right)
{
	const struct rp_call *a = left, *b = right;

	if (a->ticks != b->ticks)
		return rp_order(b->ticks, a->ticks);
	if (a->caller != b->caller)
		return strcmp(caller_name(a), caller_name(b));
	return strcmp(a->callee->unique_name, b->callee->unique_name);
}

static int count_all(struct rp_graph *graph, struct counting *counting, struct rp_error *err)
{
	counting->until =
		rp_alloc(graph->function_count + graph->task_count, sizeof(*counting->until), err);
	if (!counting->until)
		return -1;
	for (uint32_t i = 0; i < graph->tree.count; i++)
		if (count_branch(graph, counting, i, err))
			return -1;
	graph->calls = rp_alloc(rp_table_count(&counting->numbers), sizeof(*graph->calls), err);
	if (!graph->calls)
		return -1;
	for (; graph->call_count < rp_table_count(&counting->numbers); graph->call_count++)
		graph->calls[graph->call_count] =
			((const struct call *)counting->calls.data)[graph->call_count].call;
	qsort(graph->calls, graph->call_count, sizeof(*graph->calls), busiest_first);
	return 0;
}

int rp_graph_count(struct rp_graph *graph, struct rp_error *err)
{
	struct counting counting = { 0 };
	const int rc = count_all(graph, &counting, err);

	rp_table_free(&counting.numbers);
	free(counting.calls.data);
	free(counting.until);
	return rc;
}
