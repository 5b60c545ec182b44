/* Whether two sides of a diff differ by more than chance. */
#ifndef RP_JUDGE_H
#define RP_JUDGE_H

#include "lib/profile/profile.h"

enum rp_side {
	RP_BASE,
	RP_NOW,
	RP_SIDES,
};

/* The ticks of one thing in the runs of one side. */
struct rp_tally {
	uint64_t ticks, shared;
	double sum, squares; /* of what they are worth in each run */
};

/* One thing on both sides. */
struct rp_tallied {
	struct rp_tally sides[RP_SIDES];
};

struct rp_judge {
	struct rp_comparison comparison;
	bool same_bins; /* both sides share ticks between the same symbols */
	uint64_t all[RP_SIDES];
	double worth[RP_SIDES]; /* of a tick in a side's sum */
};

/* Decides between time and shares. The sums are those of each side's runs. */
void rp_judge_init(struct rp_judge *judge, const struct rp_runs sides[RP_SIDES],
		   const struct rp_profile *const sums[RP_SIDES]);

/* What a tick of this profile is worth: milliseconds per run or second, or percentage points. */
double rp_judge_worth(const struct rp_judge *judge, const struct rp_profile *profile);

/* The level at which each of these is tested, so that the whole list has a 5% chance of a star. */
double rp_judge_threshold(const struct rp_judge *judge, const struct rp_tallied *list,
			  size_t count);
bool rp_judge_differs(const struct rp_judge *judge, const struct rp_tallied *thing,
		      double threshold);

/* Fills in the comparison's times, interval and verdict from the tally of all ticks. */
void rp_judge_conclude(struct rp_judge *judge, const struct rp_tallied *total);

static inline void rp_tally_add(struct rp_tally *tally, uint64_t ticks, double worth)
{
	const double value = (double)ticks * worth;

	tally->ticks += ticks;
	tally->sum += value;
	tally->squares += value * value;
}

static inline double rp_judge_value(const struct rp_judge *judge, const struct rp_tallied *thing,
				    enum rp_side side)
{
	return (double)thing->sides[side].ticks * judge->worth[side];
}

#endif
