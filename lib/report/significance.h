/* Whether two sides of a diff differ by more than chance. */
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
	double sum, squares; /* of what they are worth in each run */
};

/* One row on both sides. */
struct rp_observation {
	struct rp_side_ticks of[RP_SIDES];
};

struct rp_test {
	struct rp_comparison comparison;
	bool same_bins; /* both sides share ticks between the same symbols */
	uint64_t all[RP_SIDES];
	double tick_weight[RP_SIDES]; /* of a tick in a side's sum */
};

/* Decides between time and shares. The sums are those of each side's runs. */
void rp_test_init(struct rp_test *test, const struct rp_runs inputs[RP_SIDES],
		  const struct rp_profile *const sums[RP_SIDES]);

/* What a tick of this profile is worth: milliseconds per run or second, or percentage points. */
double rp_test_tick_weight(const struct rp_test *test, const struct rp_profile *profile);

/* The level at which each of these is tested, so that the whole list has a 5% chance of a star. */
double rp_test_threshold(const struct rp_test *test, const struct rp_observation *list,
			 size_t count);
bool rp_test_differs(const struct rp_test *test, const struct rp_observation *row,
		     double threshold);

/* Fills in the comparison's times, interval and verdict from the seen of all ticks. */
void rp_test_conclude(struct rp_test *test, const struct rp_observation *total);

static inline void rp_observe(struct rp_side_ticks *seen, uint64_t ticks, double tick_weight)
{
	const double value = (double)ticks * tick_weight;

	seen->ticks += ticks;
	seen->sum += value;
	seen->squares += value * value;
}

static inline double rp_test_value(const struct rp_test *test, const struct rp_observation *row,
				   enum rp_side side)
{
	return (double)row->of[side].ticks * test->tick_weight[side];
}

#endif
