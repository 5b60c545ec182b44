/* Whether the two sides of a diff differ by more than chance and their gaps can explain. */
#ifndef RP_SIGNIFICANCE_H
#define RP_SIGNIFICANCE_H

#include "lib/profile/profile.h"

enum rp_side {
	RP_BASE,
	RP_NOW,
	RP_SIDES,
};

/* The ticks of one row in the runs of one side. */
struct rp_side_ticks {
	uint64_t ticks, shared;
	double sum, squares; /* of its weighted ticks in each run */
};

/* The ticks of one row on both sides. */
struct rp_observation {
	struct rp_side_ticks of[RP_SIDES];
};

/* What the tests of all rows of a diff have in common. */
struct rp_test {
	struct rp_comparison comparison;
	bool same_bins; /* both sides share ticks between the same symbols */
	bool of_waits;	/* nanoseconds are no counts, so only the spread between runs can tell */
	bool no_stars;
	uint64_t all[RP_SIDES];	      /* with the missing ticks */
	double missing[RP_SIDES];     /* the ticks among those that were not seen */
	double gap[RP_SIDES];	      /* ticks that may be lacking beyond those */
	double tick_weight[RP_SIDES]; /* in a side's sum */
};

/* Decides between time and shares, and whether the runs can have a verdict at all. */
void rp_test_init(struct rp_test *test, const struct rp_runs inputs[RP_SIDES],
		  const struct rp_profile *const sums[RP_SIDES]);

/* The weight of a tick of this profile: milliseconds per run or second, or percentage points. */
double rp_test_tick_weight(const struct rp_test *test, const struct rp_profile *profile);

/* Fills in the comparison's times, interval and verdict from all ticks. It comes before any row. */
void rp_test_conclude(struct rp_test *test, const struct rp_observation *total);

/* The level at which each row is tested, so that the whole list has a 5% chance of a false star. */
double rp_test_threshold(const struct rp_test *test, const struct rp_observation *list,
			 size_t count);

/* Whether a row's change is significant at that level. */
bool rp_test_differs(const struct rp_test *test, const struct rp_observation *row,
		     double threshold);

/* Adds a row's ticks in one run. */
static inline void rp_observe(struct rp_side_ticks *side, uint64_t ticks, double tick_weight)
{
	const double value = (double)ticks * tick_weight;

	side->ticks += ticks;
	side->sum += value;
	side->squares += value * value;
}

/* A row's weighted ticks on one side. */
static inline double rp_test_value(const struct rp_test *test, const struct rp_observation *row,
				   enum rp_side side)
{
	return (double)row->of[side].ticks * test->tick_weight[side];
}

#endif
