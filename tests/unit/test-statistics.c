/* Samples drawn from the demo's real distribution: are the errors and the verdicts honest? */
#include <stdlib.h>

#include "harness.h"
#include "lib/report/statistics.h"

constexpr int TRIALS = 200;
constexpr int HOTTEST = 30;

/* The ticks of the real capture, each as its offset in the text. */
struct population {
	struct rp_map *map;
	struct rp_profile *profile;
	uint32_t *offsets;
	uint64_t count, text_size;
	uint64_t seed;
};

static void load(struct population *all)
{
	struct rp_histogram histogram;
	struct rp_error err = { .message = "out of memory" };

	all->map = must(rp_map_read("System.map-samples/demo.map.gz", 0, &err), &err);
	all->profile = must(
		rp_profile_read("System.map-samples/demo.profile.gz", all->map, 0, &err), &err);
	histogram = rp_profile_histogram(all->profile);
	all->text_size = (uint64_t)histogram.bins * histogram.step;
	all->offsets = must(calloc((size_t)histogram.sum, sizeof(*all->offsets)), &err);
	for (size_t i = 0; i < histogram.busy; i++)
		for (uint64_t tick = 0; tick < histogram.ticks[i]; tick++)
			all->offsets[all->count++] = histogram.index[i] * histogram.step;
}

/* The first so many ticks of the population are drawn twice as often. */
static struct rp_profile *draw(struct population *all, uint64_t ticks, unsigned int shift,
			       uint64_t favoured)
{
	const size_t count = (size_t)(all->text_size >> shift) + 1;
	struct rp_error err = { .message = "out of memory" };
	uint32_t *words = must(calloc(count, sizeof(*words)), &err);
	struct rp_profile *profile;

	words[0] = UINT32_C(1) << shift;
	while (ticks--)
		words[1 +
		      (all->offsets[random_below(&all->seed, all->count + favoured) % all->count] >>
		       shift)]++;
	profile = must(profile_from(words, count * sizeof(*words), all->map, 0, &err), &err);
	free(words);
	return profile;
}

static int stop_if_significant(void *, const struct rp_change *change)
{
	return change->significant ? -1 : 0;
}

struct experiment {
	const char *name;
	uint64_t base_ticks, ticks;
	unsigned int base_shift, shift;
	uint64_t favoured;
};

/* How many of the diffs have any significant row. */
static int count_alarms(struct population *all, const struct experiment *experiment)
{
	const struct rp_display display = { .change = stop_if_significant };
	struct rp_error err;
	int alarms = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		struct rp_profile *base =
			draw(all, experiment->base_ticks, experiment->base_shift, 0);
		struct rp_profile *now =
			draw(all, experiment->ticks, experiment->shift, experiment->favoured);
		struct rp_report *diff =
			must(rp_report_diff(all->map, base, all->map, now, nullptr, &err), &err);

		alarms += rp_report_show(diff, &display, nullptr) < 0;
		rp_report_free(diff);
		rp_profile_free(base);
		rp_profile_free(now);
	}
	return alarms;
}

static void test_diffs(struct population *all)
{
	static const struct experiment alike[] = {
		{ "of equal size", 3000, 3000, 6, 6, 0 },
		{ "of unequal size", 100, 30000, 8, 8, 0 },
		{ "at shifts 4 and 8", 5000, 5000, 4, 8, 0 },
		{ "at shifts 12 and 6", 50000, 50000, 12, 6, 0 },
	};
	const struct experiment unlike = { "", 5000, 5000, 8, 8, all->count / 2 };
	int alarms;

	for (size_t i = 0; i < ARRAY_SIZE(alike); i++) {
		alarms = count_alarms(all, &alike[i]);
		verdict(alarms <= TRIALS / 20, "samples %s: %d false alarms in %d", alike[i].name,
			alarms, TRIALS);
	}
	alarms = count_alarms(all, &unlike);
	verdict(alarms >= TRIALS * 19 / 20, "a real change: found %d times in %d", alarms, TRIALS);
}

struct coverage {
	uint64_t seed;
	int covered, tried;
};

static int try_margin(void *user, const struct rp_row *row)
{
	struct coverage *coverage = user;
	const uint64_t all = 2000;

	for (int trial = 0; trial < TRIALS; trial++, coverage->tried++) {
		uint64_t ticks = 0;
		double miss;

		for (uint64_t i = 0; i < all; i++)
			ticks += (double)random_below(&coverage->seed, 1000000) <
				 row->percent * 10000;
		miss = rp_share_percent(ticks, all) - row->percent;
		coverage->covered += (miss < 0 ? -miss : miss) <= rp_share_margin(ticks, all);
	}
	return 0;
}

static void test_margins(const struct population *all)
{
	const struct rp_options options = { .top = HOTTEST };
	struct coverage coverage = { .seed = 1 };
	struct rp_error err;
	struct rp_report *report =
		must(rp_report_new(all->map, all->profile, &options, &err), &err);
	double rate;

	rp_report_show(report, &(struct rp_display){ .symbol = try_margin }, &coverage);
	rate = 100.0 * coverage.covered / coverage.tried;
	verdict(rate > 93 && rate < 97, "the 95%% error covers the true share %.1f%% of the time",
		rate);
	rp_report_free(report);
}

static void expect_near(const char *name, double actual, double expected)
{
	verdict(actual > expected * 0.999 && actual < expected * 1.001, "%s: %g", name, actual);
}

int main(void)
{
	struct population all = { .seed = 1 };

	/* The right values come from the closed forms, worked out with exact fractions. */
	expect_near("Wilson's error of 5 in 100", rp_share_margin(5, 100), 4.51034);
	expect_near("Fisher's test of 1 in 10 and 8 in 10", rp_chance_of_difference(1, 10, 8, 10),
		    0.00547749);
	expect_near("its normal form, for 50000 and 50700 in 100000",
		    rp_chance_of_difference(50000, 100000, 50700, 100000), 0.00177135);
	load(&all);
	test_margins(&all);
	test_diffs(&all);
	free(all.offsets);
	rp_profile_free(all.profile);
	rp_map_free(all.map);
	return 0;
}
