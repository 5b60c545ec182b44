/* The call tree, and what is computed from it: inclusive costs, callers and callees. */
#ifndef RP_CALL_TREE_H
#define RP_CALL_TREE_H

#include "stacks.h"

constexpr int RP_ROOT = 0;

/* A group can stand above the functions, and the root above that. */
constexpr int RP_TREE_DEPTH = RP_DEPTH_MAX + 2;

/* What rp_tree_link() adds to a node. RP_ROOT stands for no node. */
struct rp_links {
	uint32_t first_child, next_sibling;
	uint64_t total; /* its own ticks and those of its descendants */
};

/*
 * Stacks merged function by function: a node is one path of calls from the root. What counts as
 * one function is up to the tree's user, who numbers them. A node comes after its parent, so totals
 * take one pass from the end. The tree first grows as a hash table, and is then linked for walking.
 * Children are unordered until rp_tree_sort(), which only a tree that is shown needs. All zeroes is
 * an empty tree.
 */
struct rp_tree {
	struct rp_table nodes; /* key: (parent, function); value: its own ticks */
	struct rp_links *links;
};

/* A walk in preorder through the descendants of one node. It starts at that node, with depth 0. */
struct rp_walk {
	uint32_t top, node;
	uint32_t depth; /* 1 for a child of top */
};

/* The calls from one function to another. */
struct rp_edge {
	uint32_t caller, callee; /* the caller is RP_NONE where a stack begins */
	uint64_t ticks;		 /* of the stacks that have this call, each counted once */
	uint64_t entering;	 /* of those in which it is the outermost call of the callee */
	uint64_t own;	/* of those that end in the callee, if need be after it has called itself */
	uint32_t depth; /* private to rp_tree_calls() */
};

/*
 * Adds the stacks. `functions` has the function of each symbol. With groups, the children of the
 * root are those, numbered on from first_group, and the tree must be empty.
 */
int rp_tree_add(struct rp_tree *tree, const struct rp_stacks *stacks, const uint32_t *functions,
		const struct rp_groups *groups, uint32_t first_group, struct rp_error *err);

/* Computes the totals, and links the nodes that have ticks. */
int rp_tree_link(struct rp_tree *tree, struct rp_error *err);

/*
 * Builds and links a tree for costs and calls, in which equal paths are not merged. Counts the
 * subject's waits if it shows those. For nullptr `functions`, each symbol is one. The caller frees
 * the tree, also after a failure.
 */
int rp_tree_of(struct rp_tree *tree, struct rp_subject *subject, const uint32_t *functions,
	       struct rp_error *err);

/* Turns the tree into that of one function's callers. Groups stay the children of the root. */
int rp_tree_reverse(struct rp_tree *tree, uint32_t function, bool grouped, struct rp_error *err);

/*
 * Orders the children of each node that has at least `least` ticks: the busiest first if by_ticks
 * is set, and then by the rank of their function.
 */
int rp_tree_sort(struct rp_tree *tree, const uint32_t *ranks, bool by_ticks, uint64_t least,
		 struct rp_error *err);

/* Returns the cost of each function, for the caller to free. */
struct rp_cost *rp_tree_costs(const struct rp_tree *tree, size_t functions, struct rp_error *err);

/*
 * Appends a struct rp_edge for each call of the functions that are set in `callees`, or for nullptr
 * of all. A function that is set in `skipped` passes its calls on to its own caller. Functions from
 * first_group on are groups, and call nothing.
 */
int rp_tree_calls(const struct rp_tree *tree, uint32_t first_group, const bool *callees,
		  const bool *skipped, struct rp_buffer *edges, struct rp_error *err);
void rp_tree_free(struct rp_tree *tree);

static inline uint32_t rp_node_parent(const struct rp_tree *tree, uint32_t node)
{
	return rp_high(rp_table_at(&tree->nodes, node)->key);
}

static inline uint32_t rp_node_function(const struct rp_tree *tree, uint32_t node)
{
	return rp_low(rp_table_at(&tree->nodes, node)->key);
}

static inline uint64_t rp_node_ticks(const struct rp_tree *tree, uint32_t node)
{
	return rp_table_at(&tree->nodes, node)->value;
}

/* Moves to the next node, skipping this one's children unless descend is set. False at the end. */
static inline bool rp_walk_next(const struct rp_tree *tree, struct rp_walk *walk, bool descend)
{
	if (descend && tree->links[walk->node].first_child) {
		walk->node = tree->links[walk->node].first_child;
		walk->depth++;
		return true;
	}
	for (; walk->node != walk->top; walk->node = rp_node_parent(tree, walk->node)) {
		if (tree->links[walk->node].next_sibling) {
			walk->node = tree->links[walk->node].next_sibling;
			return true;
		}
		walk->depth--;
	}
	return false;
}

#endif
