/*
 * A program that is built with the header of release 2.0, and has to work with every later library.
 * It prints a capture's ticks twice: from its rows, and from its tree. Do not bring it up to date.
 */
#include <inttypes.h>

#include "readprofile-2.0.h"

static int on_symbol(void *user, const struct rp_row *row)
{
	*(uint64_t *)user += row->ticks;
	return 0;
}

static int on_node(void *user, const struct rp_node *node)
{
	*(uint64_t *)user += node->ticks;
	return 0;
}

int main(int argc, char **argv)
{
	const struct rp_options options = { .by = RP_BY_TASK };
	struct rp_error err = { .message = "usage: program-2.0 CAPTURE" };
	struct rp_profile *profile = argc == 2 ? rp_profile_read(argv[1], NULL, 0, &err) : NULL;
	struct rp_report *tasks = profile ? rp_report_new(NULL, profile, &options, &err) : NULL;
	struct rp_report *report = tasks ? rp_report_new(NULL, profile, NULL, &err) : NULL;
	struct rp_graph *graph = report ? rp_graph_new(report, NULL, &err) : NULL;
	const bool ok = graph != NULL;
	uint64_t rows = 0, nodes = 0;

	if (ok) {
		rp_report_show(tasks, &(struct rp_display){ .symbol = on_symbol }, &rows);
		rp_graph_tree(graph, on_node, &nodes);
		printf("%" PRIu64 " %" PRIu64 "\n", rows, nodes);
	} else {
		fprintf(stderr, "%s\n", err.message);
	}
	rp_graph_free(graph);
	rp_report_free(report);
	rp_report_free(tasks);
	rp_profile_free(profile);
	return !ok;
}
