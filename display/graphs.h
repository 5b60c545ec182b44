/* What the formats that are built on a graph share. */
#ifndef GRAPHS_H
#define GRAPHS_H

#include "display.h"

/* The graph of the stacks that the style's filters let through. NULL is left in the sink. */
struct rp_graph *filtered_graph(const struct rp_report *report, const struct style *style,
				struct rp_graph_options options, struct sink *sink);

/* The graph for a viewer, whose total has to be the true one whatever the rows leave out. */
struct rp_graph *export_graph(const struct rp_report *report, struct sink *sink);

/* NULL for the core, and for what is in no segment. */
const char *module_of(const struct rp_function *function);

#define LABEL_SIZE (RP_NAME_MAX + 80)

/* The name, and after it the module in brackets if there is one. It may be made in the buffer. */
const char *label_of(char *buffer, const char *name, const char *module);

#endif
