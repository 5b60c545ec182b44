/* Simulated runs: how often is a verdict, an interval or a star wrong, or a change missed? */
#include <inttypes.h>
#include <stdlib.h>

#include "harness.h"
#include "lib/report/statistics.h"

constexpr int TRIALS = 1000;
constexpr int FUNCTIONS = 40;
constexpr int MOST_RUNS = 5;

struct experiment {
	const char *name;
	size_t runs;
	double ticks,
		more; /* of a run of the baseline, and by what factor the other's work is larger */
	double variation;	/* between runs, of all functions together and of each */
	double other_variation; /* that of the other side, if it differs */
};

struct outcome {
	int verdicts, slower, stars, covered;
};

static double uniform(uint64_t *seed)
{
	return (double)random_below(seed, 1000000) / 1000000;
}

/* Twelve uniform numbers add up to nearly a normal one. */
static double normal(uint64_t *seed)
{
	double sum = -6;

	for (int i = 0; i < 12; i++)
		sum += uniform(seed);
	return sum;
}

/* Knuth's method. Sixteen squarings make the limit nearly e to the power of -mean. */
static uint64_t poisson(uint64_t *seed, double mean)
{
	double limit = 1 - mean / (1 << 16), product = uniform(seed);
	uint64_t count = 0;

	if (mean > 30)
		return (uint64_t)(mean + rp_square_root(mean) * normal(seed) + 0.5);
	for (int i = 0; i < 16; i++)
		limit *= limit;
	for (; product > limit; count++)
		product *= uniform(seed);
	return count;
}

/* The nth function has a share of 1 / (n * (n + 1)), which is about as steep as a real profile. */
static struct rp_profile *simulate(uint64_t *seed, double ticks, double variation)
{
	char text[4096], *end = text;
	struct rp_error err;

	ticks *= 1 + variation * normal(seed);
	end += sprintf(end, "readprofile capture format 1\nmode cpu\ntick_ns 1000000\n"
			    "duration_ns 1\ncommand c\ntext 100 unsized\n");
	for (unsigned int i = 0; i < FUNCTIONS; i++)
		end += sprintf(end, "symbol %x 1 t f%u\n", i, i);
	end += sprintf(end, "step 1\n");
	for (unsigned int i = 0; i < FUNCTIONS; i++) {
		const uint64_t count =
			poisson(seed, ticks / (i + 1) / (i + 2) * (1 + variation * normal(seed)));

		if (count)
			end += sprintf(end, "b %x %" PRIu64 "\n", i, count);
	}
	return must(capture_from(text, (size_t)(end - text), &err), &err);
}

static int stop_at_star(void *, const struct rp_change *change)
{
	return change->significant ? -1 : 0;
}

static void try_once(const struct experiment *experiment, uint64_t *seed, struct outcome *outcome)
{
	struct rp_profile *runs[2][MOST_RUNS];
	const double change = 100 * (experiment->more - 1);
	const struct rp_comparison *comparison;
	struct rp_runs sides[2];
	struct rp_report *diff;
	struct rp_error err;

	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < experiment->runs; i++)
			runs[side][i] =
				simulate(seed, experiment->ticks * (side ? experiment->more : 1),
					 side && experiment->other_variation > 0
						 ? experiment->other_variation
						 : experiment->variation);
		sides[side] =
			(struct rp_runs){ nullptr, (const struct rp_profile *const *)runs[side],
					  experiment->runs };
	}
	diff = must(rp_report_compare(sides[0], sides[1], nullptr, &err), &err);
	comparison = rp_report_summary(diff)->comparison;
	outcome->verdicts += comparison->verdict != RP_VERDICT_UNCLEAR;
	outcome->slower += comparison->verdict == RP_VERDICT_SLOWER;
	outcome->covered += comparison->low <= change && change <= comparison->high;
	outcome->stars +=
		rp_report_show(diff, &(struct rp_display){ .change = stop_at_star }, nullptr) < 0;
	rp_report_free(diff);
	for (size_t i = 0; i < experiment->runs; i++) {
		rp_profile_free(runs[0][i]);
		rp_profile_free(runs[1][i]);
	}
}

static struct outcome try(struct experiment experiment)
{
	struct outcome outcome = {};
	uint64_t seed = 1;

	for (int trial = 0; trial < TRIALS; trial++)
		try_once(&experiment, &seed, &outcome);
	return outcome;
}

int main(void)
{
	static const struct experiment equal[] = {
		{ "without variation", 3, 10000, 1, 0, 0 },
		{ "with 2% variation", 3, 10000, 1, 0.02, 0 },
		{ "with 10% variation", 3, 10000, 1, 0.1, 0 },
		{ "with four times the spread on one side", 3, 10000, 1, 0.02, 0.08 },
		{ "of few ticks", 3, 100, 1, 0.02, 0 },
	};
	const int seldom = TRIALS / 20 + 14; /* one in twenty, and two standard errors */
	const double t = rp_student_95(4);
	struct outcome outcome;

	verdict(t > 2.776 && t < 2.777, "Student's t for 4 degrees of freedom: %g", t);
	for (size_t i = 0; i < ARRAY_SIZE(equal); i++) {
		outcome = try(equal[i]);
		verdict(outcome.verdicts <= seldom && outcome.stars <= seldom,
			"equal runs %s: %d verdicts and %d with a star in %d", equal[i].name,
			outcome.verdicts, outcome.stars, TRIALS);
	}
	outcome = try((struct experiment){ "", 5, 10000, 1.1, 0.02, 0 });
	verdict(outcome.slower >= TRIALS * 9 / 10, "10%% more work is found %d times in %d",
		outcome.slower, TRIALS);
	outcome = try((struct experiment){ "", 3, 10000, 1.3, 0.02, 0 });
	verdict(outcome.slower >= TRIALS * 9 / 10, "30%% more is found with three runs %d times",
		outcome.slower);
	outcome = try((struct experiment){ "", 3, 10000, 2, 0.02, 0 });
	verdict(outcome.covered >= TRIALS - seldom && outcome.covered < TRIALS &&
			outcome.stars >= TRIALS - seldom && outcome.slower == TRIALS,
		"twice the work lies in the interval %d times in %d", outcome.covered, TRIALS);
	return 0;
}
