/* Growing the call tree, and laying it out in the order of a walk. */
#include <stdlib.h>

#include "call-tree.h"

uint32_t rp_tree_child(struct rp_tree *tree, uint32_t parent, uint32_t function,
		       struct rp_error *err)
{
	if (rp_table_reserve(&tree->nodes, 1, err))
		return RP_NONE;
	return rp_table_put(&tree->nodes, rp_key(parent, function));
}

/* Where a link was last found in the tree. Under another root it is somewhere else. */
struct memo {
	uint32_t root, node;
	bool valid;
};

/* Climbs until a link's node is known, and adds the nodes on the way back down. */
static uint32_t node_of(struct rp_tree *tree, const struct rp_paths *paths,
			const uint32_t *functions, struct memo *memos, uint32_t root, uint32_t link)
{
	uint32_t pending[RP_DEPTH_MAX], node = root;
	size_t count = 0;

	for (; link != RP_NONE; link = paths->links[link].caller) {
		if (memos[link].valid && memos[link].root == root) {
			node = memos[link].node;
			break;
		}
		pending[count++] = link;
	}
	while (count--) {
		const uint32_t symbol = paths->links[pending[count]].symbol;

		node = rp_table_put(&tree->nodes,
				    rp_key(node, functions ? functions[symbol] : symbol));
		memos[pending[count]] = (struct memo){ root, node, true };
	}
	return node;
}

int rp_tree_add(struct rp_tree *tree, const struct rp_paths *paths, struct rp_naming naming,
		struct rp_error *err)
{
	struct memo *memos = rp_alloc(paths->link_count, sizeof(*memos), err);
	int rc = memos ? 0 : -1;

	for (uint32_t i = 0; !rc && i < paths->sample_count; i++) {
		const struct rp_sample *sample = &paths->samples[i];
		uint32_t node = RP_NONE;

		rc = rp_table_reserve(&tree->nodes, RP_DEPTH_MAX + 1, err);
		if (rc)
			break;
		if (naming.tasks)
			node = rp_table_put(&tree->nodes,
					    rp_key(RP_NONE, naming.tasks[sample->task]));
		node = node_of(tree, paths, naming.functions, memos, node, sample->frame);
		rp_table_at(&tree->nodes, node)->value += sample->ticks;
	}
	free(memos);
	return rc;
}

static uint32_t parent_of(const struct rp_tree *tree, uint32_t node)
{
	return rp_high(rp_table_at(&tree->nodes, node)->key);
}

static uint32_t function_of(const struct rp_tree *tree, uint32_t node)
{
	return rp_low(rp_table_at(&tree->nodes, node)->key);
}

uint64_t *rp_tree_totals(const struct rp_tree *tree, struct rp_error *err)
{
	uint64_t *totals = rp_alloc(rp_table_count(&tree->nodes), sizeof(*totals), err);

	for (uint32_t node = rp_table_count(&tree->nodes); totals && node-- > 0;) {
		totals[node] += rp_table_at(&tree->nodes, node)->value;
		if (parent_of(tree, node) != RP_NONE)
			totals[parent_of(tree, node)] += totals[node];
	}
	return totals;
}

/* A node in the order in which places are given out: parents first, siblings as they are to be. */
struct turn {
	uint32_t family; /* its parent's number plus 1 */
	uint32_t rank;
	uint32_t node;
	uint64_t weight;
};

/* Of a node's subtree: how many branches it has, and where it and its next child go. */
struct extent {
	uint32_t size, place, next;
};

static int compare_turns(const void *left, const void *right)
{
	const struct turn *a = left, *b = right;

	if (a->family != b->family)
		return rp_order(a->family, b->family);
	if (a->weight != b->weight)
		return rp_order(b->weight, a->weight);
	return rp_order(a->rank, b->rank);
}

static void place(struct rp_tree *tree, const struct turn *turns, const uint64_t *totals,
		  struct extent *extents)
{
	uint32_t next_root = 0;

	for (uint32_t i = tree->count; i-- > 0;) {
		extents[turns[i].node].size++;
		if (turns[i].family)
			extents[turns[i].family - 1].size += extents[turns[i].node].size;
	}
	for (uint32_t i = 0; i < tree->count; i++) {
		const uint32_t node = turns[i].node, parent = parent_of(tree, node);
		uint32_t *next = parent == RP_NONE ? &next_root : &extents[parent].next;
		struct extent *extent = &extents[node];

		extent->place = *next;
		extent->next = *next + 1;
		*next += extent->size;
		tree->branches[extent->place] = (struct rp_branch){
			.function = function_of(tree, node),
			.parent = parent == RP_NONE ? RP_NONE : extents[parent].place,
			.end = *next,
			.node = node,
			.ticks = rp_table_at(&tree->nodes, node)->value,
			.inclusive = totals[node],
		};
	}
}

int rp_tree_finish(struct rp_tree *tree, enum rp_tree_order order, const uint32_t *ranks,
		   struct rp_error *err)
{
	const uint32_t nodes = rp_table_count(&tree->nodes);
	uint64_t *totals = rp_tree_totals(tree, err);
	struct turn *turns = rp_alloc(nodes, sizeof(*turns), err);
	struct extent *extents = rp_alloc(nodes, sizeof(*extents), err);
	bool ready;

	tree->branches = rp_alloc(nodes, sizeof(*tree->branches), err);
	ready = totals && turns && extents && tree->branches;
	for (uint32_t node = 0; ready && node < nodes; node++)
		if (totals[node])
			turns[tree->count++] = (struct turn){
				.family = parent_of(tree, node) + 1,
				.rank = ranks ? ranks[function_of(tree, node)] : 0,
				.node = node,
				.weight = order == RP_TREE_BUSIEST_FIRST ? totals[node] : 0,
			};
	if (ready && order != RP_TREE_ANY_ORDER)
		qsort(turns, tree->count, sizeof(*turns), compare_turns);
	if (ready)
		place(tree, turns, totals, extents);
	free(totals);
	free(turns);
	free(extents);
	rp_table_free(&tree->nodes);
	return ready ? 0 : -1;
}

void rp_tree_free(struct rp_tree *tree)
{
	rp_table_free(&tree->nodes);
	free(tree->branches);
	*tree = (struct rp_tree){ 0 };
}
