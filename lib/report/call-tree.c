/* Building, ordering and walking the call tree. */
#include <stdlib.h>

#include "call-tree.h"

/* Makes room for more nodes, and adds the root if there is none. */
static int reserve(struct rp_tree *tree, size_t more, struct rp_error *err)
{
	if (rp_table_reserve(&tree->nodes, more + 1, err))
		return -1;
	rp_table_put(&tree->nodes, rp_key(RP_NONE, RP_NONE));
	return 0;
}

/* Copies the path to a node of `plain` below a group's node. `copies` has those made so far. */
static int copy_path(struct rp_tree *tree, const struct rp_tree *plain, uint32_t *copies,
		     uint32_t node, struct rp_error *err)
{
	uint32_t path[RP_TREE_DEPTH];
	size_t depth = 0;

	/* A copy from before the group's node belongs to an earlier group. */
	for (; copies[node] < copies[RP_ROOT]; node = rp_node_parent(plain, node))
		path[depth++] = node;
	for (; depth; node = path[--depth]) {
		const uint32_t child = path[depth - 1];

		copies[child] = rp_table_count(&tree->nodes);
		if (rp_table_append(&tree->nodes,
				    rp_key(copies[node], rp_node_function(plain, child)), 0, err))
			return -1;
	}
	return 0;
}

/* Gives each group its own copy of the paths that its samples have in the plain tree. */
static int add_groups(struct rp_tree *tree, const struct rp_tree *plain,
		      const struct rp_stacks *stacks, const uint32_t *nodes,
		      const struct rp_groups *groups, uint32_t first_group, struct rp_error *err)
{
	uint32_t *copies = rp_alloc(rp_table_count(&plain->nodes), sizeof(*copies), err);
	struct rp_table order = {}; /* key: group; value: sample */
	int rc = -1;

	if (!copies || reserve(tree, 0, err))
		goto out;
	for (uint32_t i = 0; i < stacks->sample_count; i++)
		if (rp_stacks_at(stacks, i).ticks &&
		    rp_table_append(&order, groups->of_sample[i], i, err))
			goto out;
	if (rp_table_sort(&order, err))
		goto out;
	for (uint32_t i = 0; i < rp_table_count(&order); i++) {
		const struct rp_pair *entry = rp_table_at(&order, i);
		const struct rp_resolved_sample sample =
			rp_stacks_at(stacks, (uint32_t)entry->value);
		const uint32_t group = first_group + (uint32_t)entry->key;

		if (i == 0 || entry->key != entry[-1].key) {
			copies[RP_ROOT] = rp_table_count(&tree->nodes);
			if (rp_table_append(&tree->nodes, rp_key(RP_ROOT, group), 0, err))
				goto out;
		}
		if (copy_path(tree, plain, copies, nodes[sample.frame], err))
			goto out;
		rp_table_at(&tree->nodes, copies[nodes[sample.frame]])->value += sample.ticks;
	}
	rc = 0;
out:
	rp_table_free(&order);
	free(copies);
	return rc;
}

int rp_tree_add(struct rp_tree *tree, const struct rp_stacks *stacks, const uint32_t *functions,
		const struct rp_groups *groups, uint32_t first_group, struct rp_error *err)
{
	uint32_t *nodes = rp_alloc_block(stacks->frame_count * sizeof(*nodes), err);
	struct rp_tree ungrouped = {}, *plain = groups ? &ungrouped : tree;
	int rc = -1;

	if (!nodes || reserve(plain, stacks->frame_count, err))
		goto out;
	for (uint32_t i = 0; i < stacks->frame_count; i++) {
		const uint32_t caller = rp_stacks_caller(stacks, i), symbol = stacks->symbols[i];
		const uint32_t parent = caller == RP_NONE ? RP_ROOT : nodes[caller];

		nodes[i] = rp_table_put(&plain->nodes, rp_key(parent, functions[symbol]));
	}
	if (groups) {
		rc = add_groups(tree, plain, stacks, nodes, groups, first_group, err);
		goto out;
	}
	for (uint32_t i = 0; i < stacks->sample_count; i++)
		rp_table_at(&tree->nodes, nodes[rp_stacks_at(stacks, i).frame])->value +=
			rp_stacks_at(stacks, i).ticks;
	rc = 0;
out:
	rp_tree_free(&ungrouped);
	free(nodes);
	return rc;
}

int rp_tree_link(struct rp_tree *tree, struct rp_error *err)
{
	rp_table_drop_slots(&tree->nodes);
	free(tree->links);
	tree->links = rp_alloc(rp_table_count(&tree->nodes), sizeof(*tree->links), err);
	if (!tree->links)
		return -1;
	for (uint32_t node = rp_table_count(&tree->nodes) - 1; node != RP_ROOT; node--) {
		struct rp_links *links = &tree->links[node];
		struct rp_links *parent = &tree->links[rp_node_parent(tree, node)];

		links->total += rp_node_ticks(tree, node);
		if (!links->total)
			continue;
		links->next_sibling = parent->first_child;
		parent->first_child = node;
		parent->total += links->total;
	}
	return 0;
}

/* Adds a node for each frame. Costs and calls come out the same, and no hashing is needed. */
static int add_unmerged(struct rp_tree *tree, const struct rp_stacks *stacks,
			const uint32_t *functions, struct rp_error *err)
{
	struct rp_pair *nodes =
		rp_buffer_push(&tree->nodes.pairs, (stacks->frame_count + 1) * sizeof(*nodes), err);

	if (!nodes)
		return -1;
	nodes[RP_ROOT] = (struct rp_pair){ rp_key(RP_NONE, RP_NONE), 0 };
	for (uint32_t i = 0; i < stacks->frame_count; i++) {
		const uint32_t caller = rp_stacks_caller(stacks, i), symbol = stacks->symbols[i];
		const uint32_t parent = caller == RP_NONE ? RP_ROOT : caller + 1;
		const uint32_t function = functions ? functions[symbol] : symbol;

		nodes[i + 1] = (struct rp_pair){ rp_key(parent, function), 0 };
	}
	for (uint32_t i = 0; i < stacks->sample_count; i++)
		nodes[rp_stacks_at(stacks, i).frame + 1].value += rp_stacks_at(stacks, i).ticks;
	return 0;
}

int rp_tree_of(struct rp_tree *tree, struct rp_subject *subject, const uint32_t *functions,
	       struct rp_error *err)
{
	struct rp_stacks stacks;
	int rc = -1;

	if (rp_stacks_resolve(&stacks, subject, err))
		goto out;
	if (subject->profile->origin.shows_waits) {
		if (rp_stacks_trim(&stacks, err))
			goto out;
		subject->waits = rp_stacks_count_waits(&stacks, nullptr,
						       subject->map->count + RP_SPECIALS, err);
		if (!subject->waits)
			goto out;
	}
	rc = add_unmerged(tree, &stacks, functions, err);
out:
	rp_stacks_free(&stacks);
	return rc ? -1 : rp_tree_link(tree, err);
}

int rp_tree_reverse(struct rp_tree *tree, uint32_t function, bool grouped, struct rp_error *err)
{
	struct rp_walk walk = { .top = RP_ROOT, .node = RP_ROOT };
	struct rp_tree callers = {};
	uint32_t path[RP_TREE_DEPTH];
	int rc = reserve(&callers, 0, err);

	/* Only outermost calls count, so the walk does not go below the function. */
	for (bool found = false; !rc && rp_walk_next(tree, &walk, !found);) {
		uint32_t node = RP_ROOT;

		path[walk.depth] = rp_node_function(tree, walk.node);
		found = path[walk.depth] == function;
		if (!found)
			continue;
		rc = reserve(&callers, walk.depth, err);
		if (rc)
			break;
		if (grouped)
			node = rp_table_put(&callers.nodes, rp_key(node, path[1]));
		for (uint32_t depth = walk.depth; depth > grouped; depth--)
			node = rp_table_put(&callers.nodes, rp_key(node, path[depth]));
		rp_table_at(&callers.nodes, node)->value += tree->links[walk.node].total;
	}
	rp_tree_free(tree);
	*tree = callers;
	return rc ? -1 : rp_tree_link(tree, err);
}

struct child {
	uint64_t ticks;
	uint32_t rank, node;
};

static int compare_children(const void *left, const void *right)
{
	const struct child *a = left, *b = right;

	if (a->ticks != b->ticks)
		return rp_order(b->ticks, a->ticks);
	return rp_order(a->rank, b->rank);
}

int rp_tree_sort(struct rp_tree *tree, const uint32_t *ranks, bool by_ticks, uint64_t least,
		 struct rp_error *err)
{
	struct rp_links *links = tree->links;
	struct rp_buffer list = {};
	int rc = 0;

	for (uint32_t parent = 0; !rc && parent < rp_table_count(&tree->nodes); parent++) {
		uint32_t *link = &links[parent].first_child;
		const struct child *children;

		if (links[parent].total < least || !*link || !links[*link].next_sibling)
			continue;
		list.used = 0;
		for (uint32_t node = *link; !rc && node; node = links[node].next_sibling) {
			const struct child child = { by_ticks ? links[node].total : 0,
						     ranks[rp_node_function(tree, node)], node };

			rc = rp_buffer_append(&list, &child, sizeof(child), err);
		}
		if (rc)
			break;
		qsort(list.data, list.used / sizeof(*children), sizeof(*children),
		      compare_children);
		children = list.data;
		for (size_t i = 0; i < list.used / sizeof(*children); i++) {
			*link = children[i].node;
			link = &links[*link].next_sibling;
		}
		*link = RP_ROOT;
	}
	free(list.data);
	return rc;
}

/*
 * Puts a function or a call on the path of a walk, and tells whether it was not on it already.
 * *first is the depth of its outermost place when it was last seen, and starts as 0.
 */
static bool enter(uint32_t *path, uint32_t depth, uint32_t id, uint32_t *first)
{
	path[depth] = id;
	if (*first && *first < depth && path[*first] == id)
		return false;
	*first = depth;
	return true;
}

struct rp_cost *rp_tree_costs(const struct rp_tree *tree, size_t functions, struct rp_error *err)
{
	uint32_t *firsts = rp_alloc(functions, sizeof(*firsts), err), path[RP_TREE_DEPTH] = {};
	struct rp_cost *costs = firsts ? rp_alloc(functions, sizeof(*costs), err) : nullptr;
	struct rp_walk walk = { .top = RP_ROOT, .node = RP_ROOT };

	while (costs && rp_walk_next(tree, &walk, true)) {
		const uint32_t function = rp_node_function(tree, walk.node);

		costs[function].own += rp_node_ticks(tree, walk.node);
		if (enter(path, walk.depth, function, &firsts[function]))
			costs[function].inclusive += tree->links[walk.node].total;
	}
	free(firsts);
	return costs;
}

int rp_tree_calls(const struct rp_tree *tree, uint32_t first_group, const bool *callees,
		  const bool *skipped, struct rp_buffer *edges, struct rp_error *err)
{
	uint32_t *firsts = rp_alloc(first_group, sizeof(*firsts), err);
	uint32_t functions[RP_TREE_DEPTH] = { RP_NONE }, calls[RP_TREE_DEPTH] = {};
	uint32_t callers[RP_TREE_DEPTH] = { RP_NONE }; /* of each node's children */
	uint32_t entered_by[RP_TREE_DEPTH] = {};       /* the call before any direct recursion */
	struct rp_walk walk = { .top = RP_ROOT, .node = RP_ROOT };
	struct rp_table index = {};
	int rc = -1;

	while (firsts && rp_walk_next(tree, &walk, true)) {
		const uint32_t depth = walk.depth, callee = rp_node_function(tree, walk.node);
		/* NOLINTNEXTLINE(*ArrayBound): the walk begins below the root */
		const struct rp_edge fresh = { .caller = callers[depth - 1], .callee = callee };
		const uint64_t total = tree->links[walk.node].total;
		struct rp_edge *list;
		uint32_t call;

		functions[depth] = callee < first_group ? callee : RP_NONE;
		callers[depth] = skipped && skipped[callee] ? fresh.caller : functions[depth];
		calls[depth] = RP_NONE;
		entered_by[depth] = entered_by[depth - 1];
		if (callee >= first_group || (callees && !callees[callee]))
			continue;
		if (rp_table_reserve(&index, 1, err))
			goto out;
		call = rp_table_put(&index, rp_key(fresh.caller, callee));
		if (call == edges->used / sizeof(fresh) &&
		    rp_buffer_append(edges, &fresh, sizeof(fresh), err))
			goto out;
		list = edges->data;
		if (enter(calls, depth, call, &list[call].depth))
			list[call].ticks += total;
		if (enter(functions, depth, callee, &firsts[callee]))
			list[call].entering += total;
		if (fresh.caller != callee)
			entered_by[depth] = call;
		list[entered_by[depth]].own += rp_node_ticks(tree, walk.node);
	}
	if (firsts)
		rc = 0;
out:
	rp_table_free(&index);
	free(firsts);
	return rc;
}

void rp_tree_free(struct rp_tree *tree)
{
	rp_table_free(&tree->nodes);
	free(tree->links);
	tree->links = nullptr;
}
