/*
 * Two things make equal work look unequal: the sampling of each run, and the spread between runs.
 * A difference has to be too large for each of them.
 */
#include <math.h>

#include "significance.h"
#include "statistics.h"

#define FALSE_ALARM_RATE 0.05
#define FEWEST_RUNS 3
#define NS_PER_MS 1e6
#define NS_PER_SECOND 1e9

/* Lost samples make the time too short. One in so many is too few to matter. */
#define TICKS_PER_LOSS 100

/* Fewer ticks than this, all on one of two equal sides, are not significant even alone. */
#define FEWEST_TELLING_TICKS 6

/* Among so many more ticks that did not come, a count is as good as Poisson's. */
#define RARE 1e6

static bool is_known(uint64_t number)
{
	return number != RP_NOT_KNOWN;
}

static bool lost_too_many(const struct rp_profile *profile)
{
	const struct rp_origin *origin = &profile->origin;
	const uint64_t most = profile->counts.sum / TICKS_PER_LOSS;

	return (is_known(origin->lost) && origin->lost > most) ||
	       (is_known(origin->throttled) && origin->throttled > most);
}

static const char *why_no_time(const struct rp_profile *profile)
{
	const struct rp_origin *origin = &profile->origin;

	if (origin->mode != RP_MODE_CPU && origin->mode != RP_MODE_UNKNOWN)
		return "these counts are not time";
	if (!is_known(origin->duration_ns) || !origin->duration_ns)
		return "a side is not an interval of known length";
	if (!is_known(origin->tick_ns) || !origin->tick_ns)
		return "the length of a tick is not known";
	if (origin->scope == RP_SCOPE_MIXED)
		return "a side's runs differ in scope";
	if (lost_too_many(profile))
		return "over 1% of a side's samples were lost";
	return NULL;
}

static const char *why_shares(const struct rp_profile *const sums[RP_SIDES])
{
	const struct rp_origin *base = &sums[RP_BASE]->origin, *now = &sums[RP_NOW]->origin;

	if (base->source != now->source)
		return "the sides differ in source";
	if (base->event != now->event)
		return "the sides differ in event";
	if (why_no_time(sums[RP_BASE]))
		return why_no_time(sums[RP_BASE]);
	if (why_no_time(sums[RP_NOW]))
		return why_no_time(sums[RP_NOW]);
	if (base->scope != now->scope || strcmp(base->choice, now->choice) != 0)
		return "the sides differ in scope";
	return NULL;
}

static bool are_commands(struct rp_runs runs)
{
	for (size_t i = 0; i < runs.count; i++)
		if (!runs.profiles[i]->origin.command[0])
			return false;
	return true;
}

void rp_test_init(struct rp_test *test, const struct rp_runs inputs[RP_SIDES],
		  const struct rp_profile *const sums[RP_SIDES])
{
	struct rp_comparison *comparison = &test->comparison;

	comparison->why_shares = why_shares(sums);
	comparison->per_run = are_commands(inputs[RP_BASE]) && are_commands(inputs[RP_NOW]);
	comparison->base_runs = inputs[RP_BASE].count;
	comparison->runs = inputs[RP_NOW].count;
	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++) {
		test->all[side] = rp_profile_all(sums[side]);
		test->tick_weight[side] = rp_test_tick_weight(test, sums[side]);
	}
}

double rp_test_tick_weight(const struct rp_test *test, const struct rp_profile *profile)
{
	const struct rp_origin *origin = &profile->origin;
	const double tick_ms = (double)origin->tick_ns / NS_PER_MS;

	if (test->comparison.why_shares)
		return rp_share_percent(1, rp_profile_all(profile));
	if (test->comparison.per_run)
		return tick_ms / (double)origin->runs;
	return tick_ms * NS_PER_SECOND / (double)rp_max(origin->duration_ns, 1);
}

static size_t runs_of(const struct rp_test *test, enum rp_side side)
{
	return side == RP_BASE ? test->comparison.base_runs : test->comparison.runs;
}

/* Of the spread between runs, or 0 if there are too few. The smaller side sets them. */
static size_t degrees_of_freedom(const struct rp_test *test)
{
	const size_t fewest = (size_t)rp_min(runs_of(test, RP_BASE), runs_of(test, RP_NOW));

	return fewest >= FEWEST_RUNS ? 2 * (fewest - 1) : 0;
}

/* A figure for each side, with its variance. */
struct estimate {
	double mean[RP_SIDES], variance[RP_SIDES];
};

static struct estimate by_spread(const struct rp_test *test, const struct rp_observation *row)
{
	struct estimate estimate;

	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++) {
		const struct rp_side_ticks *seen = &row->of[side];
		const double runs = (double)runs_of(test, side);
		const double scatter = seen->squares - seen->sum * seen->sum / runs;

		estimate.mean[side] = rp_test_value(test, row, side);
		estimate.variance[side] = scatter > 0 ? scatter / (runs - 1) / runs : 0;
	}
	return estimate;
}

/* The variance of a count is the count. */
static struct estimate by_sampling(const struct rp_test *test, const struct rp_observation *row)
{
	struct estimate estimate;

	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++) {
		estimate.mean[side] = rp_test_value(test, row, side);
		estimate.variance[side] = estimate.mean[side] * test->tick_weight[side];
	}
	return estimate;
}

static bool beats_spread(const struct rp_test *test, const struct rp_observation *row,
			 double threshold)
{
	const size_t degrees = degrees_of_freedom(test);
	struct estimate estimate;
	double error;

	if (!degrees)
		return true;
	estimate = by_spread(test, row);
	error = rp_square_root(estimate.variance[RP_BASE] + estimate.variance[RP_NOW]);
	return error == 0 ||
	       rp_student_tails((estimate.mean[RP_NOW] - estimate.mean[RP_BASE]) / error, degrees) <
		       threshold;
}

/* How many ticks a side's could have been among. For time that is in proportion to its length. */
static double trials(const struct rp_test *test, enum rp_side side)
{
	if (test->comparison.why_shares)
		return (double)test->all[side];
	return RARE * ((double)test->all[RP_BASE] + (double)test->all[RP_NOW]) *
	       (test->tick_weight[RP_BASE] + test->tick_weight[RP_NOW]) / test->tick_weight[side];
}

/* Whether one side is above the other even at its lowest, with the other at its highest. */
static bool is_above(const struct rp_test *test, const struct rp_observation *row,
		     enum rp_side side, double threshold)
{
	const enum rp_side other = side == RP_BASE ? RP_NOW : RP_BASE;
	const struct rp_side_ticks *seen = &row->of[side];
	const double low = (double)(seen->ticks - (test->same_bins ? 0 : seen->shared));
	const double high = (double)row->of[other].ticks;

	return low * test->tick_weight[side] > high * test->tick_weight[other] &&
	       rp_chance_of_difference(low, trials(test, side), high, trials(test, other)) <
		       threshold;
}

static bool can_tell(const struct rp_test *test, const struct rp_observation *row)
{
	const uint64_t base = row->of[RP_BASE].ticks, now = row->of[RP_NOW].ticks;

	if (test->comparison.why_shares)
		return base || now;
	return base >= FEWEST_TELLING_TICKS || now >= FEWEST_TELLING_TICKS - base;
}

/* Bonferroni's correction. What is too small to be tested does not make the test stricter. */
double rp_test_threshold(const struct rp_test *test, const struct rp_observation *list,
			 size_t count)
{
	size_t tested = 0;

	for (size_t i = 0; i < count; i++)
		tested += can_tell(test, &list[i]);
	return FALSE_ALARM_RATE / (double)rp_max(tested, 1);
}

bool rp_test_differs(const struct rp_test *test, const struct rp_observation *row, double threshold)
{
	if (!can_tell(test, row))
		return false;
	if (!is_above(test, row, RP_BASE, threshold) && !is_above(test, row, RP_NOW, threshold))
		return false;
	return beats_spread(test, row, threshold);
}

struct interval {
	double low, high;
};

/* Fieller's interval: the ratios r for which now - r * base is within so many errors of 0. */
static struct interval ratio_interval(struct estimate estimate, double errors)
{
	const double base = estimate.mean[RP_BASE], now = estimate.mean[RP_NOW];
	const double a = base * base - errors * errors * estimate.variance[RP_BASE];
	const double c = now * now - errors * errors * estimate.variance[RP_NOW];
	const double root = rp_square_root(base * base * now * now - a * c);
	struct interval ratios = { 0, INFINITY };

	if (c > 0 && base * now + root > 0)
		ratios.low = c / (base * now + root);
	if (a > 0)
		ratios.high = (base * now + root) / a;
	return ratios;
}

static double as_change(double ratio)
{
	return isfinite(ratio) ? 100 * (ratio - 1) : NAN;
}

void rp_test_conclude(struct rp_test *test, const struct rp_observation *total)
{
	struct rp_comparison *comparison = &test->comparison;
	const size_t degrees = degrees_of_freedom(test);
	struct interval ratios;

	comparison->base_ms = comparison->ms = NAN;
	comparison->change_percent = comparison->low = comparison->high = NAN;
	if (comparison->why_shares)
		return;
	comparison->base_ms = rp_test_value(test, total, RP_BASE);
	comparison->ms = rp_test_value(test, total, RP_NOW);
	ratios = ratio_interval(by_sampling(test, total), RP_Z_95);
	if (degrees) {
		const struct interval spread =
			ratio_interval(by_spread(test, total), rp_student_95(degrees));

		ratios.low = spread.low < ratios.low ? spread.low : ratios.low;
		ratios.high = spread.high > ratios.high ? spread.high : ratios.high;
		comparison->verdict = RP_VERDICT_UNCLEAR;
		if (ratios.low > 1)
			comparison->verdict = RP_VERDICT_SLOWER;
		if (ratios.high < 1)
			comparison->verdict = RP_VERDICT_FASTER;
	}
	if (comparison->base_ms == 0)
		return;
	comparison->change_percent = as_change(comparison->ms / comparison->base_ms);
	comparison->low = as_change(ratios.low);
	comparison->high = as_change(ratios.high);
}
