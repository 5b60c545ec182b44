/* The call tree: stacks merged function by function. What a function is, the user decides. */
#ifndef RP_TREE_H
#define RP_TREE_H

#include "stacks.h"

/* A node of a finished tree. Its descendants follow it, up to end. */
struct rp_branch {
	uint32_t function;
	uint32_t parent; /* or RP_NONE */
	uint32_t end;
	uint32_t node; /* its number while the tree grew */
	uint64_t ticks, inclusive;
};

/* All zeroes is an empty tree. */
struct rp_tree {
	struct rp_table nodes; /* (parent or RP_NONE, function), with its own ticks for a value */
	struct rp_branch *branches;
	uint32_t count;
};

enum rp_tree_order {
	RP_TREE_ANY_ORDER,
	RP_TREE_BUSIEST_FIRST,
	RP_TREE_BY_RANK,
};

/* How the symbols and the tasks of some paths become functions. */
struct rp_naming {
	const uint32_t *functions; /* for each symbol; NULL if that is its own number */
	const uint32_t *tasks;	   /* for each task; NULL if they are not to be in the tree */
};

/* Returns the child's number, or RP_NONE after an error. */
uint32_t rp_tree_child(struct rp_tree *tree, uint32_t parent, uint32_t function,
		       struct rp_error *err);
int rp_tree_add(struct rp_tree *tree, const struct rp_paths *paths, struct rp_naming naming,
		struct rp_error *err);

/* Returns each node's ticks with those of its descendants, for the caller to free. */
uint64_t *rp_tree_totals(const struct rp_tree *tree, struct rp_error *err);

/* Makes the branches, leaving out what has no ticks. A function's rank also breaks ties. */
int rp_tree_finish(struct rp_tree *tree, enum rp_tree_order order, const uint32_t *ranks,
		   struct rp_error *err);
void rp_tree_free(struct rp_tree *tree);

/*
 * Whether no ancestor of a branch is the same thing as it, so that recursion counts once. It has
 * to be asked of the branches in order, with a number for that thing which starts as 0.
 */
static inline bool rp_is_outermost(const struct rp_tree *tree, uint32_t branch, uint32_t *until)
{
	if (branch < *until)
		return false;
	*until = tree->branches[branch].end;
	return true;
}

#endif
