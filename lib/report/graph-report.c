/* The graph of a plain report. */
#include <stdlib.h>

#include "graph.h"

struct making {
	struct rp_graph *graph;
	const struct rp_map *map;
	const struct rp_graph_options *options;
	uint32_t *functions; /* for each symbol, or RP_NONE */
	uint32_t *tasks;
	struct rp_table frames;
};

static int keep_rows_only(struct rp_paths *paths, const struct rp_report *report,
			  struct rp_error *err)
{
	const struct rp_map *map = report->subject.map;
	bool *is_row = rp_alloc(map->count, sizeof(*is_row), err);

	if (!is_row)
		return -1;
	for (size_t i = 0; i < report->summary.rows; i++)
		is_row[report->claims[i].symbol] = true;
	for (uint32_t i = 0; i < paths->sample_count; i++) {
		const uint32_t leaf = paths->links[paths->samples[i].frame].symbol;

		if (leaf < map->count && !is_row[leaf])
			paths->samples[i].frame = paths->link_count - 1;
	}
	free(is_row);
	return 0;
}

static bool is_focus(const struct making *making, uint32_t symbol)
{
	const struct rp_options filter = { .name = making->options->name };
	struct rp_matches matches = { 0 };

	rp_filter_link(&filter, making->map, symbol, &matches);
	return matches.name;
}

static uint32_t function_of(struct making *making, uint32_t symbol)
{
	struct rp_graph *graph = making->graph;
	const struct rp_function *function = &graph->functions[graph->function_count];

	if (making->functions[symbol] != RP_NONE)
		return making->functions[symbol];
	if (is_focus(making, symbol)) {
		if (!graph->focus)
			graph->focus = function;
		function = graph->focus;
	}
	if (function == &graph->functions[graph->function_count])
		rp_graph_add_function(graph, making->map, symbol);
	making->functions[symbol] = (uint32_t)function->id;
	return making->functions[symbol];
}

/* All that is in no function has one frame. */
static int add_frame(struct making *making, uint32_t index, struct rp_error *err)
{
	struct rp_graph *graph = making->graph;
	const struct rp_link *link = &graph->paths.links[index];
	const struct rp_function *function = &graph->functions[function_of(making, link->symbol)];
	const bool placed = link->symbol < making->map->count;
	struct rp_frame frame = { .id = graph->frame_count, .function = function };

	if (rp_table_reserve(&making->frames, 1, err))
		return -1;
	graph->frame_of_link[index] =
		rp_table_put(&making->frames, placed ? link->position : UINT64_MAX - link->symbol);
	if (graph->frame_of_link[index] < graph->frame_count)
		return 0;
	if (placed)
		frame.offset =
			link->position - rp_map_segment_at(making->map, link->position)->position;
	graph->frames[graph->frame_count++] = frame;
	return 0;
}

/* Only the links that a sample leads through get a frame and a function. */
static int add_frames(struct making *making, struct rp_error *err)
{
	const struct rp_paths *paths = &making->graph->paths;
	uint32_t *needed = making->graph->frame_of_link;

	for (uint32_t i = 0; i < paths->sample_count; i++)
		needed[paths->samples[i].frame] = true;
	for (uint32_t i = paths->link_count; i-- > 0;)
		if (needed[i] && paths->links[i].caller != RP_NONE)
			needed[paths->links[i].caller] = true;
	for (uint32_t i = 0; i < paths->link_count; i++)
		if (needed[i] && add_frame(making, i, err))
			return -1;
	return 0;
}

static void add_tasks(const struct making *making)
{
	struct rp_graph *graph = making->graph;

	for (uint32_t i = 0; making->tasks && i < graph->task_count; i++) {
		const char *name = rp_names_at(graph->paths.tasks, i);

		making->tasks[i] = graph->function_count + i;
		graph->functions[making->tasks[i]] = (struct rp_function){ .id = making->tasks[i],
									   .name = name,
									   .unique_name = name };
	}
}

/* Each outermost call of the focus becomes a path from there up to its root. */
static int turn_upwards(struct rp_graph *graph, struct rp_error *err)
{
	struct rp_tree down = graph->tree;
	uint32_t until = 0;
	int rc = 0;

	graph->tree = (struct rp_tree){ 0 };
	for (uint32_t i = 0; !rc && i < down.count; i++) {
		uint32_t node = RP_NONE;

		if (&graph->functions[down.branches[i].function] != graph->focus ||
		    !rp_is_outermost(&down, i, &until))
			continue;
		for (uint32_t above = i; !rc && above != RP_NONE;
		     above = down.branches[above].parent) {
			node = rp_tree_child(&graph->tree, node, down.branches[above].function,
					     err);
			rc = node == RP_NONE ? -1 : 0;
		}
		if (!rc)
			rp_table_at(&graph->tree.nodes, node)->value += down.branches[i].inclusive;
	}
	rp_tree_free(&down);
	return rc;
}

static int make_room(struct making *making, struct rp_error *err)
{
	struct rp_graph *graph = making->graph;
	const size_t symbols = making->map->count + RP_SPECIALS;
	const uint32_t links = graph->paths.link_count;

	if (making->options->by_task && graph->paths.tasks)
		graph->task_count = rp_names_count(graph->paths.tasks);
	making->functions = rp_alloc(symbols + graph->task_count, sizeof(*making->functions), err);
	graph->functions = rp_alloc((size_t)rp_min(symbols, links) + graph->task_count,
				    sizeof(*graph->functions), err);
	graph->frames = rp_alloc(links, sizeof(*graph->frames), err);
	graph->frame_of_link = rp_alloc(links, sizeof(*graph->frame_of_link), err);
	if (!making->functions || !graph->functions || !graph->frames || !graph->frame_of_link)
		return -1;
	memset(making->functions, 0xff, symbols * sizeof(*making->functions));
	if (graph->task_count)
		making->tasks = making->functions + symbols;
	return 0;
}

static int make(struct making *making, const struct rp_report *report, struct rp_error *err)
{
	const struct rp_graph_options *options = making->options;
	struct rp_graph *graph = making->graph;

	if (rp_paths_make(&graph->paths, &report->subject, err) ||
	    rp_paths_filter(&graph->paths, making->map, options, err))
		return -1;
	if (options->rows_only && keep_rows_only(&graph->paths, report, err))
		return -1;
	if (make_room(making, err) || add_frames(making, err) ||
	    rp_graph_tell_namesakes_apart(graph, err))
		return -1;
	add_tasks(making);
	if (rp_tree_add(&graph->tree, &graph->paths,
			(struct rp_naming){ making->functions, making->tasks }, err) ||
	    rp_graph_order(graph, options, err) || rp_graph_count(graph, err))
		return -1;
	if (!options->upwards)
		return 0;
	if (turn_upwards(graph, err))
		return -1;
	return rp_graph_order(graph, options, err);
}

int rp_graph_of_report(struct rp_graph *graph, const struct rp_report *report,
		       const struct rp_graph_options *options, struct rp_error *err)
{
	struct making making = { .graph = graph, .map = report->subject.map, .options = options };
	const int rc = make(&making, report, err);

	free(making.functions);
	rp_table_free(&making.frames);
	return rc;
}
