/*
 * Three things make equal work look unequal: the sampling of each run, the spread between runs, and
 * time that was not seen. A difference has to be too large for each of them.
 */
#include <math.h>

#include "significance.h"
#include "statistics.h"

constexpr double FALSE_ALARM_RATE = 0.05;
constexpr int FEWEST_RUNS = 3;

/* Fewer ticks than this, all on one of two equal sides, are not significant even alone. */
constexpr int FEWEST_TELLING_TICKS = 6;

/* Scales the trials up, so that Fisher's test approximates a Poisson test. */
constexpr double POISSON_SCALE = 1e6;

static const char *why_no_time(const struct rp_origin *origin)
{
	if (origin->mode != RP_MODE_CPU && origin->mode != RP_MODE_UNKNOWN)
		return "these counts are not time";
	if (!rp_or_zero(origin->duration_ns))
		return "a side is not an interval of known length";
	if (!rp_or_zero(origin->tick_ns) && !origin->shows_waits)
		return "the length of a tick is not known";
	if (origin->scope == RP_SCOPE_MIXED)
		return "a side's runs differ in scope";
	return nullptr;
}

static bool methods_differ(const struct rp_origin *base, const struct rp_origin *now)
{
	return base->method && now->method && base->method != now->method && !now->shows_waits;
}

static const char *why_shares(const struct rp_origin *base, const struct rp_origin *now)
{
	if (base->source != now->source)
		return "the sides differ in source";
	if (methods_differ(base, now))
		return "one side was sampled per task and one per CPU, and these methods see "
		       "different time: record the baseline again";
	if (base->event != now->event)
		return "the sides differ in event";
	if (why_no_time(base))
		return why_no_time(base);
	if (why_no_time(now))
		return why_no_time(now);
	if (base->scope != now->scope || strcmp(base->choice, now->choice) != 0)
		return "the sides differ in scope";
	return nullptr;
}

/* Notes a fact of a run, and tells whether an earlier run had another value. */
static bool is_another(uint64_t *first, uint64_t value)
{
	if (*first == RP_NOT_KNOWN)
		*first = value;
	return value != RP_NOT_KNOWN && value != *first;
}

/* Runs that did not do the same work have no verdict. A fact that is not known never stops one. */
static const char *why_unlike(const struct rp_runs inputs[RP_SIDES])
{
	uint64_t status = RP_NOT_KNOWN, cut_short = RP_NOT_KNOWN, cpus = RP_NOT_KNOWN;

	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++) {
		for (size_t i = 0; i < inputs[side].count; i++) {
			const struct rp_origin *run = &inputs[side].profiles[i]->origin;
			const uint64_t cut =
				run->cut_short == RP_NOT_KNOWN ? RP_NOT_KNOWN : run->cut_short > 0;

			if (is_another(&cut_short, cut))
				return "the runs ended differently: some were cut short";
			if (run->status == RP_STATUS_MIXED || is_another(&status, run->status))
				return "the runs ended differently: their commands' exit statuses differ";
			if (is_another(&cpus, run->cpus))
				return "the runs had different numbers of CPUs";
		}
	}
	return nullptr;
}

/* The ticks that a side may lack, beyond those that it counts as missing. */
static double gap_of(const struct rp_profile *sum)
{
	const struct rp_origin *origin = &sum->origin;
	const double kernel = (double)rp_or_zero(origin->kernel_ns);
	const double busy =
		kernel + (double)rp_or_zero(origin->user_ns) + (double)rp_or_zero(origin->guest_ns);
	const double missing = (double)rp_profile_missing(sum);
	const double dropped =
		(double)rp_or_zero(origin->lost) + (double)rp_or_zero(origin->throttled);
	double steal = (double)rp_or_zero(origin->steal_ns), unseen;

	if (origin->shows_waits)
		return (double)sum->counts.sum * (double)rp_or_zero(origin->wait_gap_ns) /
		       (double)rp_max(
			       rp_less_by(origin->duration_ns, rp_or_zero(origin->wait_gap_ns)), 1);

	/* A hypervisor takes its time from whatever runs, so the kernel has lost only its share. */
	if (busy > 0)
		steal *= kernel / busy;
	unseen = (steal + (double)rp_or_zero(origin->unaccounted_ns)) / (double)origin->tick_ns;

	/* A dropped sample is a period without one, which the other figures may have already. */
	return dropped > missing + unseen ? dropped - missing : unseen;
}

void rp_test_init(struct rp_test *test, const struct rp_runs inputs[RP_SIDES],
		  const struct rp_profile *const sums[RP_SIDES])
{
	const struct rp_origin *base = &sums[RP_BASE]->origin, *now = &sums[RP_NOW]->origin;
	struct rp_comparison *comparison = &test->comparison;

	comparison->why_shares = why_shares(base, now);
	comparison->base_runs = inputs[RP_BASE].count;
	comparison->runs = inputs[RP_NOW].count;
	comparison->per_run = true;
	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++)
		for (size_t i = 0; i < inputs[side].count; i++)
			comparison->per_run &= inputs[side].profiles[i]->origin.command[0] != '\0';
	test->of_waits = now->shows_waits;
	test->no_stars = methods_differ(base, now);
	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++) {
		test->all[side] = rp_profile_all(sums[side]);
		test->tick_weight[side] = rp_test_tick_weight(test, sums[side]);
		if (comparison->why_shares)
			continue;
		test->missing[side] = (double)rp_profile_missing(sums[side]);
		test->gap[side] = gap_of(sums[side]);
	}
	comparison->why_no_verdict = comparison->why_shares;
	if (comparison->why_shares)
		return;
	comparison->why_no_verdict = why_unlike(inputs);
	if (now->choice[0] && !sums[RP_BASE]->counts.sum != !sums[RP_NOW]->counts.sum)
		comparison->why_no_verdict = "what was chosen has samples on one side only";
	test->no_stars = comparison->why_no_verdict != nullptr;
}

double rp_test_tick_weight(const struct rp_test *test, const struct rp_profile *profile)
{
	const struct rp_origin *origin = &profile->origin;
	const double tick_ms = (double)(origin->shows_waits ? 1 : origin->tick_ns) / RP_NS_PER_MS;

	if (test->comparison.why_shares)
		return rp_share_percent(1, rp_profile_all(profile));
	if (test->comparison.per_run)
		return tick_ms / (double)origin->runs;
	return tick_ms * RP_NS_PER_SECOND / (double)rp_max(origin->duration_ns, 1);
}

static size_t runs_of(const struct rp_test *test, enum rp_side side)
{
	return side == RP_BASE ? test->comparison.base_runs : test->comparison.runs;
}

static bool has_spread(const struct rp_test *test)
{
	return runs_of(test, RP_BASE) >= FEWEST_RUNS && runs_of(test, RP_NOW) >= FEWEST_RUNS;
}

/* A figure for each side, with its variance. */
struct estimate {
	double mean[RP_SIDES], variance[RP_SIDES];
	double degrees; /* of freedom, if the variances come from the spread between runs */
};

/*
 * Welch's degrees of freedom allow for unequal spread. They are taken from the relative spreads:
 * where the work is equal those are the same, and where it has grown its spread has grown too.
 */
static struct estimate by_spread(const struct rp_test *test, const struct rp_observation *row)
{
	struct estimate estimate = { .degrees = FEWEST_RUNS - 1 };
	double sum = 0, squares = 0;

	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++) {
		const struct rp_side_ticks *seen = &row->of[side];
		const double runs = (double)runs_of(test, side),
			     mean = rp_test_value(test, row, side);
		const double scatter = seen->squares - seen->sum * seen->sum / runs;
		double relative;

		estimate.mean[side] = mean;
		estimate.variance[side] = scatter > 0 ? scatter / (runs - 1) / runs : 0;
		relative = mean > 0 ? estimate.variance[side] / (mean * mean) : 0;
		sum += relative;
		squares += relative * relative / (runs - 1);
	}
	if (squares > 0)
		estimate.degrees = sum * sum / squares;
	return estimate;
}

/* The variance of a count is the count. */
static struct estimate by_sampling(const struct rp_test *test, const struct rp_observation *row)
{
	struct estimate estimate = {};

	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++) {
		estimate.mean[side] = rp_test_value(test, row, side);
		if (!test->of_waits)
			estimate.variance[side] = estimate.mean[side] * test->tick_weight[side];
	}
	return estimate;
}

/* The number of trials for Fisher's test. For time, it is in proportion to the side's length. */
static double trials(const struct rp_test *test, enum rp_side side)
{
	if (test->comparison.why_shares)
		return (double)test->all[side];
	return POISSON_SCALE * ((double)test->all[RP_BASE] + (double)test->all[RP_NOW]) *
	       (test->tick_weight[RP_BASE] + test->tick_weight[RP_NOW]) / test->tick_weight[side];
}

/* Whether one side is above the other even at its lowest, with the other at its highest. */
static bool is_above(const struct rp_test *test, const struct rp_observation *row,
		     enum rp_side side, double threshold)
{
	const enum rp_side other = side == RP_BASE ? RP_NOW : RP_BASE;
	const double seen = (double)test->all[other] - test->missing[other];
	const double low =
		(double)(row->of[side].ticks - (test->same_bins ? 0 : row->of[side].shared));
	double high = (double)row->of[other].ticks, error;
	struct estimate spread;

	/* The row may have its share of the other side's gaps. */
	if (seen > 0)
		high *= 1 + (test->missing[other] + test->gap[other]) / seen;
	if (high < (double)INT64_MAX)
		high = (double)(int64_t)(high + 0.5);
	if (low * test->tick_weight[side] <= high * test->tick_weight[other])
		return false;
	if (!test->of_waits && rp_chance_of_difference(low, trials(test, side), high,
						       trials(test, other)) >= threshold)
		return false;
	if (!has_spread(test))
		return !test->of_waits;
	spread = by_spread(test, row);
	error = rp_square_root(spread.variance[RP_BASE] + spread.variance[RP_NOW]);
	return error == 0 ||
	       rp_student_tails((spread.mean[side] - high * test->tick_weight[other]) / error,
				spread.degrees) < threshold;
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
	return !test->no_stars && can_tell(test, row) &&
	       (is_above(test, row, RP_BASE, threshold) || is_above(test, row, RP_NOW, threshold));
}

struct interval {
	double low, high;
};

/* Widens an interval to Fieller's: the ratios r for which now - r * base is within its error. */
static void widen(struct interval *ratios, struct estimate estimate, const double shift[RP_SIDES],
		  double errors)
{
	const double base = estimate.mean[RP_BASE] + shift[RP_BASE];
	const double now = estimate.mean[RP_NOW] + shift[RP_NOW];
	const double a = base * base - errors * errors * estimate.variance[RP_BASE];
	const double c = now * now - errors * errors * estimate.variance[RP_NOW];
	const double root = base * now + rp_square_root(base * base * now * now - a * c);
	const double high = a > 0 ? root / a : INFINITY;
	double low = 0;

	if (c > 0)
		low = root > 0 ? c / root : INFINITY;
	if (low < ratios->low)
		ratios->low = low;
	if (high > ratios->high)
		ratios->high = high;
}

/* The 95% interval of now over base, with so many milliseconds added to each side. */
static struct interval ratio_interval(const struct rp_test *test,
				      const struct rp_observation *total, double base_shift,
				      double now_shift)
{
	const double shift[RP_SIDES] = { base_shift, now_shift };
	struct interval ratios = { INFINITY, 0 };

	widen(&ratios, by_sampling(test, total), shift, RP_Z_95);
	if (has_spread(test)) {
		const struct estimate spread = by_spread(test, total);

		widen(&ratios, spread, shift, rp_student_95(spread.degrees));
	}
	return ratios;
}

static enum rp_verdict verdict_of(struct interval ratios)
{
	if (ratios.low > 1)
		return RP_VERDICT_SLOWER;
	return ratios.high < 1 ? RP_VERDICT_FASTER : RP_VERDICT_UNCLEAR;
}

static double as_change(double ratio)
{
	return isfinite(ratio) ? 100 * (ratio - 1) : NAN;
}

void rp_test_conclude(struct rp_test *test, const struct rp_observation *total)
{
	struct rp_comparison *comparison = &test->comparison;
	double least[RP_SIDES], most[RP_SIDES];
	struct interval ratios;

	comparison->base_ms = comparison->ms = NAN;
	comparison->change_percent = comparison->low = comparison->high = NAN;
	if (comparison->why_shares)
		return;
	comparison->base_ms = rp_test_value(test, total, RP_BASE);
	comparison->ms = rp_test_value(test, total, RP_NOW);
	ratios = ratio_interval(test, total, 0, 0);
	if (comparison->base_ms > 0)
		comparison->change_percent = as_change(comparison->ms / comparison->base_ms);
	if (comparison->base_ms > 0 && (has_spread(test) || !test->of_waits)) {
		comparison->low = as_change(ratios.low);
		comparison->high = as_change(ratios.high);
	}
	if (comparison->why_no_verdict)
		return;

	/* The outcome has to be the same whichever side has all of its gaps, and the other none. */
	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++) {
		least[side] = -test->missing[side] * test->tick_weight[side];
		most[side] = test->gap[side] * test->tick_weight[side];
	}
	test->no_stars = verdict_of(ratio_interval(test, total, least[RP_BASE], most[RP_NOW])) !=
			 verdict_of(ratio_interval(test, total, most[RP_BASE], least[RP_NOW]));
	if (test->no_stars)
		comparison->why_no_verdict =
			"time that was not seen (lost, throttled, missing, stolen or "
			"unaccounted) could change the outcome";
	else if (!has_spread(test))
		comparison->why_no_verdict = "a verdict takes three runs a side";
	else
		comparison->verdict = verdict_of(ratios);
}
