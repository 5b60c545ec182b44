/* The graph of a plain report. */
#include <inttypes.h>
#include <stdlib.h>

#include "graph.h"

/* Gives each stack that ends in none of the report's rows to RP_OTHER. */
static int keep_rows_only(struct rp_stacks *stacks, const struct rp_report *report,
			  struct rp_error *err)
{
	bool *is_row = rp_stacks_trim(stacks, err) ? nullptr : rp_report_rows(report, err);

	if (!is_row)
		return -1;
	rp_stacks_copy_rows(stacks);
	for (uint32_t i = 0; i < stacks->sample_count; i++) {
		const uint32_t leaf = stacks->symbols[rp_stacks_at(stacks, i).frame];

		if (rp_stacks_at(stacks, i).ticks && leaf < stacks->map->count && !is_row[leaf])
			stacks->samples[i].frame = stacks->frame_count - 1;
	}
	free(is_row);
	return 0;
}

/* Describes a frame of the stacks, unless one at its position has been. A special has one frame. */
static int add_frame(struct rp_graph *graph, struct rp_table *positions, uint32_t index,
		     const struct rp_function *function, struct rp_error *err)
{
	const struct rp_stacks *stacks = &graph->stacks;
	const uint32_t symbol = stacks->symbols[index];
	struct rp_frame frame = { .id = graph->frame_count, .function = function };
	uint64_t position = UINT64_MAX - symbol;

	if (symbol < stacks->map->count) {
		position = stacks->table ? rp_frame_position(stacks->table, index)
					 : stacks->positions[index];
		frame.offset = position - rp_map_segment_at(stacks->map, position)->position;
	}
	if (rp_table_reserve(positions, 1, err))
		return -1;
	graph->frame_ids[index] = rp_table_put(positions, position);
	if (graph->frame_ids[index] == graph->frame_count)
		graph->frames[graph->frame_count++] = frame;
	return 0;
}

/* Describes the functions and frames that samples pass through, and fills `functions` by symbol. */
static int add_functions(struct rp_graph *graph, uint32_t *functions, struct rp_error *err)
{
	const struct rp_options focus = { .name = graph->options.name };
	const struct rp_stacks *stacks = &graph->stacks;
	bool *needed = rp_alloc(stacks->frame_count, sizeof(*needed), err);
	struct rp_table positions = {};
	int rc = 0;

	if (!needed)
		return -1;
	for (uint32_t i = 0; i < stacks->sample_count; i++)
		needed[rp_stacks_at(stacks, i).frame] |=
			rp_graph_has(graph, rp_stacks_at(stacks, i));
	for (uint32_t i = stacks->frame_count; i-- > 0;)
		if (needed[i] && rp_stacks_caller(stacks, i) != RP_NONE)
			needed[rp_stacks_caller(stacks, i)] = true;

	for (uint32_t i = 0; !rc && i < stacks->frame_count; i++) {
		const uint32_t symbol = stacks->symbols[i];

		if (!needed[i])
			continue;
		if (functions[symbol] == RP_NONE) {
			const bool is_focus = rp_filter_match(&focus, stacks->map, symbol);
			const struct rp_function *function = graph->focus;

			if (!is_focus || !function)
				function = rp_graph_add_function(graph, stacks->map, symbol);
			if (is_focus)
				graph->focus = function;
			functions[symbol] = (uint32_t)function->id;
		}
		if (graph->frames)
			rc = add_frame(graph, &positions, i, &graph->functions[functions[symbol]],
				       err);
	}
	rp_table_free(&positions);
	free(needed);
	return rc;
}

/* Gives functions that share a name a unique one, with their offset. */
static int add_unique_names(struct rp_graph *graph, struct rp_error *err)
{
	const uint32_t count = graph->function_count;
	uint32_t *indexes = rp_alloc(2 * (size_t)count, sizeof(*indexes), err), *uses;
	struct rp_names names = {};
	int rc = -1;

	if (!indexes)
		return -1;
	uses = indexes + count;
	for (uint32_t i = 0; i < count; i++) {
		indexes[i] = rp_names_put(&names, graph->functions[i].name,
					  strlen(graph->functions[i].name), err);
		if (indexes[i] == RP_NONE)
			goto out;
		uses[indexes[i]]++;
	}
	for (uint32_t i = 0; i < count; i++) {
		const struct rp_function *function = &graph->functions[i];
		const struct rp_segment *segment = function->segment;
		uint64_t offset = function->offset;
		char name[RP_NAME_MAX + 128];

		if (!segment || uses[indexes[i]] == 1) {
			indexes[i] = RP_NONE;
			continue;
		}

		/* Every generated function is at offset 0, so its position has to serve. */
		if (segment->kind == RP_SEGMENT_GENERATED)
			offset = segment->position;
		snprintf(name, sizeof(name), "%s@%s%s0x%" PRIx64, function->name, segment->module,
			 segment->module[0] ? "+" : "", offset);
		indexes[i] = rp_names_put(&graph->unique_names, name, strlen(name), err);
		if (indexes[i] == RP_NONE)
			goto out;
	}

	/* Adding a name can move the others, so the pointers are taken last. */
	for (uint32_t i = 0; i < count; i++)
		if (indexes[i] != RP_NONE)
			graph->functions[i].unique_name =
				rp_names_at(&graph->unique_names, indexes[i]);
	rc = 0;
out:
	rp_names_free(&names);
	free(indexes);
	return rc;
}

static int busiest_first(const void *left, const void *right)
{
	const struct rp_call *a = left, *b = right;

	if (a->ticks != b->ticks)
		return rp_order(b->ticks, a->ticks);
	if (a->caller == b->caller)
		return strcmp(a->callee->unique_name, b->callee->unique_name);
	if (!a->caller || !b->caller)
		return a->caller ? 1 : -1;
	return strcmp(a->caller->unique_name, b->caller->unique_name);
}

/* Fills in the ticks of the functions, and lists the calls. */
static int add_calls(struct rp_graph *graph, struct rp_error *err)
{
	const uint32_t count = graph->function_count + rp_names_count(&graph->groups.names);
	struct rp_cost *costs = rp_tree_costs(&graph->tree, count, err);
	struct rp_buffer edges = {};

	if (!costs ||
	    rp_tree_calls(&graph->tree, graph->function_count, nullptr, nullptr, &edges, err))
		goto out;
	for (uint32_t i = 0; i < count; i++) {
		graph->functions[i].ticks = costs[i].own;
		graph->functions[i].inclusive = costs[i].inclusive;
	}
	graph->calls = rp_alloc(edges.used / sizeof(struct rp_edge), sizeof(*graph->calls), err);
	if (!graph->calls)
		goto out;
	for (; graph->call_count < edges.used / sizeof(struct rp_edge); graph->call_count++) {
		const struct rp_edge *edge = (const struct rp_edge *)edges.data + graph->call_count;

		graph->calls[graph->call_count] = (struct rp_call){
			.caller =
				edge->caller == RP_NONE ? nullptr : &graph->functions[edge->caller],
			.callee = &graph->functions[edge->callee],
			.ticks = edge->ticks,
			.entering = edge->entering,
		};
	}
	qsort(graph->calls, graph->call_count, sizeof(*graph->calls), busiest_first);
out:
	free(edges.data);
	free(costs);
	return graph->calls ? 0 : -1;
}

/* Makes the groups that stand above the functions. Missing time is a group of its own. */
static int add_groups(struct rp_graph *graph, const struct rp_profile *profile,
		      struct rp_error *err)
{
	struct rp_groups *groups = &graph->groups;
	enum rp_by by = graph->options.by;
	uint32_t missing;

	for (enum rp_by kind = RP_BY_TASK;
	     (graph->options.extras & RP_GRAPH_GROUPS) && rp_by_name(kind); kind++)
		if (profile->samples && rp_groups_check(profile, kind, err) == 0 &&
		    rp_groups_make(&graph->all_groups[kind], &graph->stacks, kind, err))
			return -1;
	if (!by && graph->options.by_task && profile->samples)
		by = RP_BY_TASK;
	if (!by)
		return 0;
	if (rp_groups_check(profile, by, err) || rp_groups_make(groups, &graph->stacks, by, err))
		return -1;
	missing = rp_names_put(&groups->names, RP_MISSING, strlen(RP_MISSING), err);
	for (uint32_t i = 0; i < graph->stacks.sample_count; i++)
		if (groups->of_sample[i] == RP_NONE)
			groups->of_sample[i] = missing;
	return missing == RP_NONE ? -1 : 0;
}

int rp_graph_of_report(struct rp_graph *graph, const struct rp_report *report, struct rp_error *err)
{
	const struct rp_graph_options *options = &graph->options;
	const size_t symbols = report->subject.map->count + RP_SPECIALS;
	const struct rp_groups *groups = &graph->groups;
	struct rp_stacks *stacks = &graph->stacks;
	uint32_t *functions = rp_alloc_indexes(symbols, err);
	int rc = -1;

	if (!functions || rp_graph_resolve(graph, stacks, &report->subject, err) ||
	    add_groups(graph, report->subject.profile, err))
		goto out;
	if (options->rows_only && keep_rows_only(stacks, report, err))
		goto out;
	graph->functions = rp_alloc((size_t)rp_min(symbols, stacks->frame_count) +
					    rp_names_count(&groups->names),
				    sizeof(*graph->functions), err);
	if (!graph->functions)
		goto out;
	if (!(options->omit & RP_GRAPH_STACKS)) {
		graph->frames = rp_alloc(stacks->frame_count, sizeof(*graph->frames), err);
		graph->frame_ids = rp_alloc(stacks->frame_count, sizeof(*graph->frame_ids), err);
		if (!graph->frames || !graph->frame_ids)
			goto out;
	}
	if (add_functions(graph, functions, err) || add_unique_names(graph, err))
		goto out;
	for (uint32_t i = 0, id = graph->function_count; i < rp_names_count(&groups->names); i++) {
		const char *name = rp_names_at(&groups->names, i);

		graph->functions[id + i] =
			(struct rp_function){ .id = id + i, .name = name, .unique_name = name };
	}
	if (!(options->omit & RP_GRAPH_TREE) || !(options->omit & RP_GRAPH_CALLS)) {
		if (rp_tree_add(&graph->tree, stacks, functions,
				groups->of_sample ? groups : nullptr, graph->function_count, err))
			goto out;
		if (options->omit & RP_GRAPH_STACKS)
			rp_stacks_free(stacks);
		if (rp_tree_link(&graph->tree, err))
			goto out;
	}
	rc = options->omit & RP_GRAPH_CALLS ? 0 : add_calls(graph, err);
out:
	free(functions);
	return rc;
}
