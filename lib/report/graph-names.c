/* What a graph's functions are called, and the order that follows from it. */
#include <inttypes.h>
#include <stdlib.h>

#include "graph.h"

void rp_graph_add_function(struct rp_graph *graph, const struct rp_map *map, uint32_t symbol)
{
	struct rp_function *function = &graph->functions[graph->function_count];

	function->id = graph->function_count++;
	function->name = function->unique_name = rp_link_name(map, symbol);
	if (symbol >= map->count)
		return;
	function->segment = rp_map_segment_at(map, map->symbols[symbol].at);
	function->offset = map->symbols[symbol].at - function->segment->position;
}

static int by_name(const void *left, const void *right, void *context)
{
	const struct rp_function *functions = context;
	const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const int order = strcmp(functions[a].name, functions[b].name);

	return order ? order : rp_order(a, b);
}

/* The numbers of so many functions, by name. The caller frees them. */
static uint32_t *sort_by_name(const struct rp_graph *graph, uint32_t count, struct rp_error *err)
{
	uint32_t *sorted = rp_alloc(count, sizeof(*sorted), err);

	if (!sorted)
		return NULL;
	for (uint32_t i = 0; i < count; i++)
		sorted[i] = i;
	qsort_r(sorted, count, sizeof(*sorted), by_name, graph->functions);
	return sorted;
}

/* Generated functions are all at offset 0 of their segments, so their positions have to serve. */
static uint32_t add_unique_name(struct rp_graph *graph, const struct rp_function *function,
				struct rp_error *err)
{
	const struct rp_segment *segment = function->segment;
	char name[RP_NAME_MAX + 128];
	int length;

	length = snprintf(name, sizeof(name), "%s@%s%s0x%" PRIx64, function->name, segment->module,
			  segment->module[0] ? "+" : "",
			  function->offset +
				  (segment->kind == RP_SEGMENT_GENERATED ? segment->position : 0));
	return rp_names_put(&graph->unique_names, name, (size_t)length, err);
}

static bool has_namesake(const struct rp_graph *graph, const uint32_t *sorted, uint32_t i)
{
	const struct rp_function *functions = graph->functions;
	const char *name = functions[sorted[i]].name;

	return functions[sorted[i]].segment &&
	       ((i > 0 && strcmp(functions[sorted[i - 1]].name, name) == 0) ||
		(i + 1 < graph->function_count &&
		 strcmp(functions[sorted[i + 1]].name, name) == 0));
}

/* Names move while others are added, so a second round takes their final places. */
int rp_graph_tell_namesakes_apart(struct rp_graph *graph, struct rp_error *err)
{
	uint32_t *sorted = sort_by_name(graph, graph->function_count, err);
	int rc = sorted ? 0 : -1;

	for (int round = 0; round < 2; round++) {
		for (uint32_t i = 0; !rc && i < graph->function_count; i++) {
			struct rp_function *function = &graph->functions[sorted[i]];
			uint32_t name;

			if (!has_namesake(graph, sorted, i))
				continue;
			name = add_unique_name(graph, function, err);
			if (name == RP_NONE)
				rc = -1;
			else
				function->unique_name = rp_names_at(&graph->unique_names, name);
		}
	}
	free(sorted);
	return rc;
}

int rp_graph_order(struct rp_graph *graph, const struct rp_graph_options *options,
		   struct rp_error *err)
{
	const uint32_t count = graph->function_count + graph->task_count;
	uint32_t *sorted = sort_by_name(graph, count, err);
	uint32_t *ranks = sorted ? rp_alloc(count, sizeof(*ranks), err) : NULL;
	int rc = -1;

	for (uint32_t i = 0; ranks && i < count; i++)
		ranks[sorted[i]] = i;
	if (ranks)
		rc = rp_tree_finish(&graph->tree,
				    options->by_name ? RP_TREE_BY_RANK : RP_TREE_BUSIEST_FIRST,
				    ranks, err);
	free(sorted);
	free(ranks);
	return rc;
}
