/* Getting a graph, and naming its functions. */
#include "graphs.h"

static struct rp_graph *graph_or_fail(const struct rp_report *report,
				      const struct rp_graph_options *options, struct sink *sink)
{
	struct rp_error err;
	struct rp_graph *graph = rp_graph_new(report, options, &err);

	if (!graph)
		fail_display(sink);
	return graph;
}

struct rp_graph *filtered_graph(const struct rp_report *report, const struct style *style,
				struct rp_graph_options options, struct sink *sink)
{
	options.through = style->include;
	options.avoid = style->exclude;
	options.name = style->focus;
	return graph_or_fail(report, &options, sink);
}

struct rp_graph *export_graph(const struct rp_report *report, struct sink *sink)
{
	return graph_or_fail(report, &(struct rp_graph_options){ .rows_only = true }, sink);
}

const char *module_of(const struct rp_function *function)
{
	if (!function->segment || function->segment->kind == RP_SEGMENT_CORE)
		return NULL;
	return function->segment->module;
}

const char *label_of(char *buffer, const char *name, const char *module)
{
	if (!module)
		return name;
	snprintf(buffer, LABEL_SIZE, "%s [%s]", name, module);
	return buffer;
}
