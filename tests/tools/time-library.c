/* Times each step of a report through the library, and prints the best of some rounds. */
#include <stdlib.h>
#include <time.h>

#include "readprofile.h"

constexpr int ROUNDS = 5;

enum step {
	OPEN,
	REPORT,
	WALK,
	GRAPH,
	DIFF,
	GROUPS,
	SELECT,
	WAITS,
	STEPS
};

struct watch {
	struct timespec last;
	double best[STEPS];
};

static void lap(struct watch *watch, enum step step)
{
	const struct timespec start = watch->last;
	double ms;

	clock_gettime(CLOCK_MONOTONIC, &watch->last);
	ms = (double)(watch->last.tv_sec - start.tv_sec) * 1e3 +
	     (double)(watch->last.tv_nsec - start.tv_nsec) / 1e6;
	if (watch->best[step] == 0 || ms < watch->best[step])
		watch->best[step] = ms;
}

static int add_bin(void *sum, const struct rp_row *, const struct rp_bin *bin)
{
	*(uint64_t *)sum += bin->ticks;
	return 0;
}

/* A step that the profile has no labels or waits for takes no time. */
static void time_labels(struct watch *watch, struct rp_profile *profile)
{
	const char *const tasks[] = { "*[1df]*" };
	struct rp_error ignored;

	clock_gettime(CLOCK_MONOTONIC, &watch->last);
	for (enum rp_by by = RP_BY_TASK; rp_by_name(by); by++)
		rp_report_free(rp_report_new(nullptr, profile, &(struct rp_options){ .by = by },
					     &ignored));
	lap(watch, GROUPS);
	rp_profile_free(rp_profile_select(profile, &(struct rp_selection){ .tasks = { tasks, 1 } },
					  &ignored));
	lap(watch, SELECT);
	if (rp_profile_show_waits(profile, true, &ignored) == 0)
		rp_report_free(rp_report_new(nullptr, profile, nullptr, &ignored));
	lap(watch, WAITS);
}

static bool time_round(struct watch *watch, char **paths, struct rp_error *err)
{
	struct rp_map *map = nullptr;
	struct rp_profile *profile;
	struct rp_report *report, *diff;
	struct rp_graph *graph;
	uint64_t sum = 0;
	bool done;

	clock_gettime(CLOCK_MONOTONIC, &watch->last);
	profile = rp_profile_open(paths[0], paths[1], 0, &map, err);
	lap(watch, OPEN);
	report = profile ? rp_report_new(map, profile, nullptr, err) : nullptr;
	lap(watch, REPORT);
	if (report)
		rp_report_show(report, &(struct rp_display){ .bin = add_bin }, &sum);
	lap(watch, WALK);
	graph = report ? rp_graph_new(report, nullptr, err) : nullptr;
	lap(watch, GRAPH);
	diff = graph ? rp_report_diff(map, profile, map, profile, nullptr, err) : nullptr;
	lap(watch, DIFF);
	done = diff != nullptr;
	rp_graph_free(graph);
	rp_report_free(diff);
	rp_report_free(report);
	if (done && !paths[1])
		time_labels(watch, profile);
	rp_profile_free(profile);
	rp_map_free(map);
	return done;
}

int main(int argc, char **argv)
{
	struct rp_error err = { .message = "usage: time-library PROFILE [MAP]" };
	struct watch watch = {};

	for (int round = 0; round < ROUNDS; round++) {
		if (argc < 2 || !time_round(&watch, argv + 1, &err)) {
			fprintf(stderr, "%s\n", err.message);
			return EXIT_FAILURE;
		}
	}
	for (int step = 0; step < (argc > 2 ? GROUPS : STEPS); step++)
		printf("| %.3f ", watch.best[step]);
	puts("|");
	return EXIT_SUCCESS;
}
