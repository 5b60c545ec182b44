/* What the stacks say about a function: its ticks with its callees', and its main caller. */
#include <stdlib.h>

#include "lineage.h"

int rp_tree_of(struct rp_tree *tree, const struct rp_subject *subject, const uint32_t *functions,
	       struct rp_error *err)
{
	struct rp_paths paths;
	int rc = rp_paths_make(&paths, subject, err);

	if (!rc)
		rc = rp_tree_add(tree, &paths, (struct rp_naming){ .functions = functions }, err);
	rp_paths_free(&paths);
	if (rc)
		return -1;
	return rp_tree_finish(tree, RP_TREE_ANY_ORDER, NULL, err);
}

uint64_t *rp_tree_inclusive(const struct rp_tree *tree, size_t functions, struct rp_error *err)
{
	uint32_t *until = rp_alloc(functions, sizeof(*until), err);
	uint64_t *inclusive = until ? rp_alloc(functions, sizeof(*inclusive), err) : NULL;

	for (uint32_t i = 0; inclusive && i < tree->count; i++) {
		const struct rp_branch *branch = &tree->branches[i];

		if (rp_is_outermost(tree, i, &until[branch->function]))
			inclusive[branch->function] += branch->inclusive;
	}
	free(until);
	return inclusive;
}

/* The nearest ancestor that is another function. */
static uint32_t caller_of(const struct rp_tree *tree, const struct rp_branch *branch)
{
	uint32_t above = branch->parent;

	while (above != RP_NONE && tree->branches[above].function == branch->function)
		above = tree->branches[above].parent;
	return above == RP_NONE ? RP_NONE : tree->branches[above].function;
}

static int weigh_calls(struct rp_table *calls, const struct rp_tree *tree, bool by_inclusive,
		       struct rp_error *err)
{
	for (uint32_t i = 0; i < tree->count; i++) {
		const struct rp_branch *branch = &tree->branches[i];
		const uint64_t ticks = by_inclusive ? branch->inclusive : branch->ticks;
		const uint32_t caller = ticks ? caller_of(tree, branch) : RP_NONE;
		struct rp_pair *call;

		if (caller == RP_NONE)
			continue;
		call = rp_table_get(calls, rp_key(branch->function, caller), err);
		if (!call)
			return -1;
		call->value += ticks;
	}
	return rp_table_sort(calls, err);
}

/* In the order of their keys, a function's calls stand together. */
static void choose_callers(uint32_t *callers, size_t symbols, const struct rp_table *calls)
{
	uint64_t most = 0;

	memset(callers, 0xff, symbols * sizeof(*callers));
	for (uint32_t i = 0; i < rp_table_count(calls); i++) {
		const struct rp_pair *call = rp_table_at(calls, i);

		if (callers[rp_high(call->key)] == RP_NONE || call->value > most) {
			callers[rp_high(call->key)] = rp_low(call->key);
			most = call->value;
		}
	}
}

int rp_lineage_trace(struct rp_lineage *lineage, const struct rp_subject *subject,
		     bool by_inclusive, struct rp_error *err)
{
	const size_t symbols = subject->map->count + RP_SPECIALS;
	struct rp_table calls = { 0 };
	struct rp_tree tree = { 0 };

	if (rp_tree_of(&tree, subject, NULL, err) == 0 &&
	    weigh_calls(&calls, &tree, by_inclusive, err) == 0)
		lineage->inclusive = rp_tree_inclusive(&tree, symbols, err);
	if (lineage->inclusive)
		lineage->callers = rp_alloc(symbols, sizeof(*lineage->callers), err);
	if (lineage->callers)
		choose_callers(lineage->callers, symbols, &calls);
	rp_table_free(&calls);
	rp_tree_free(&tree);
	return lineage->callers ? 0 : -1;
}
