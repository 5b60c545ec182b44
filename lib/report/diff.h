/* The inside of a diff: its runs, and the functions that their symbols are parts of. */
#ifndef RP_DIFF_H
#define RP_DIFF_H

#include "significance.h"
#include "stacks.h"

/* One input of the diff, attributed. */
struct rp_run {
	enum rp_side side;
	struct rp_subject subject;
	struct rp_summary summary;
	struct rp_claim *claims;
	uint32_t *functions; /* for each symbol that it touches, and each special */
	double tick_weight;
};

/* Where a function was first seen. */
struct rp_member {
	const struct rp_run *run;
	uint32_t symbol;
	uint32_t name;	 /* among the diff's names */
	uint8_t matches; /* the bits of enum rp_match */
};

struct rp_diff {
	struct rp_test test;
	struct rp_summary base;
	struct rp_subject sums[RP_SIDES];
	struct rp_map *common; /* the symbols of both sides, if that had to be made */
	struct rp_run *runs;   /* those of now come first */
	size_t run_count;

	struct rp_names names;
	struct rp_member *functions;
	uint32_t function_count;
};

/* Sums the runs of each side, chooses the maps, and attributes each run. */
int rp_diff_prepare(struct rp_diff *diff, const struct rp_runs inputs[RP_SIDES],
		    const struct rp_options *options, struct rp_summary *now, struct rp_error *err);

/* Fails if only one side has stacks, since ticks with callees would meet ticks without them. */
int rp_diff_check_stacks(const struct rp_diff *diff, struct rp_error *err);

/* Fills the diff's functions, and each run's list of them. */
int rp_diff_match(struct rp_diff *diff, const struct rp_options *options, struct rp_error *err);

#endif
