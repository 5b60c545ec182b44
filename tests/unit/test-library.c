/* The library's contracts that the command does not show. */
#include <errno.h>

#include "harness.h"

#define BINS 8
#define ROUNDS 500

static const char small_map[] = "1000 T _stext\n1000 T a\n1038 T b\n1080 T _etext\n";

/* Writes a letter for each call, and stops the walk at a chosen one. */
struct trace {
	char calls[32];
	size_t count, stop_at;
};

static int record(struct trace *trace, char letter)
{
	trace->calls[trace->count++] = letter;
	return trace->count == trace->stop_at ? -7 : 1;
}

static int on_summary(void *user, const struct rp_summary *summary)
{
	return record(user, summary->base ? 'D' : 'R');
}

static int on_row(void *user, const struct rp_row *row)
{
	return record(user, row->symbol.name[0]);
}

static int on_bin(void *user, const struct rp_row *row, const struct rp_bin *bin)
{
	(void)row;
	return record(user, (char)('0' + bin->ticks));
}

static int on_change(void *user, const struct rp_change *change)
{
	return record(user, change->name[0]);
}

static void test_walk(struct rp_report *report, const char *expected)
{
	const struct rp_display display = { on_summary, on_row,	   on_bin,
					    on_row,	on_change, on_summary };
	struct trace whole = { 0 };
	bool stops = true;

	verdict(rp_report_show(report, &display, &whole) == 0 && strcmp(whole.calls, expected) == 0,
		"the callbacks come in the order %s", expected);
	for (size_t stop_at = 1; stop_at <= strlen(expected); stop_at++) {
		struct trace part = { .stop_at = stop_at };

		stops &= rp_report_show(report, &display, &part) == -7 && part.count == stop_at;
	}
	verdict(stops, "each of them can stop the walk");
	verdict(rp_report_show(report, &(struct rp_display){ 0 }, NULL) == 0, "all may be NULL");
	rp_report_free(report);
}

static struct rp_profile *random_profile(const struct rp_map *map, uint64_t *seed)
{
	uint32_t words[BINS + 1] = { 16 };
	struct rp_error err;

	for (size_t i = 1; i <= BINS; i++)
		words[i] = random_below(seed, 2) ? (uint32_t)random_below(seed, UINT32_MAX) : 0;
	return must(profile_from(words, sizeof(words), map, 0, &err), &err);
}

static bool are_equal(struct rp_histogram a, struct rp_histogram b)
{
	bool equal = a.busy == b.busy && a.sum == b.sum;

	for (size_t i = 0; equal && i < a.busy; i++)
		equal = a.index[i] == b.index[i] && a.ticks[i] == b.ticks[i];
	return equal;
}

static void test_arithmetic(const struct rp_map *map)
{
	bool restored = true;
	struct rp_error err;
	uint64_t seed = 1;

	for (int round = 0; round < ROUNDS; round++) {
		struct rp_profile *a = random_profile(map, &seed), *b = random_profile(map, &seed);
		struct rp_profile *sum = must(rp_profile_sum(a, b, &err), &err);
		struct rp_profile *back = must(rp_profile_since(sum, b, &err), &err);

		restored &= are_equal(rp_profile_histogram(a), rp_profile_histogram(back));
		rp_profile_free(a);
		rp_profile_free(b);
		rp_profile_free(sum);
		rp_profile_free(back);
	}
	verdict(restored, "adding and then subtracting restores a profile");
}

static void test_errors(const struct rp_map *map)
{
	const uint32_t longer[BINS + 2] = { 16 };
	struct rp_profile *forced;
	struct rp_error err;

	verdict(!rp_map_read("/nonexistent/map", 0, &err) && err.code == RP_ERROR_SYSTEM &&
			err.errnum == ENOENT,
		"a system error has its errno");
	verdict(!profile_from(longer, sizeof(longer), map, 0, &err) &&
			err.code == RP_ERROR_MISMATCH,
		"a wrong map is a mismatch");
	forced = must(profile_from(longer, sizeof(longer), map, RP_FORCE, &err), &err);
	verdict(rp_profile_save(forced, map, "/nonexistent/capture", &err) &&
			err.code == RP_ERROR_MISMATCH,
		"and is not saved beside the profile");
	rp_profile_free(forced);
}

int main(void)
{
	const uint32_t words[BINS + 1] = { 16, 3, 0, 0, 9, 0, 0, 0, 4 };
	struct rp_error err;
	struct rp_map *map = must(map_from(small_map, strlen(small_map), 0, &err), &err);
	struct rp_profile *profile = must(profile_from(words, sizeof(words), map, 0, &err), &err);

	test_walk(must(rp_report_new(map, profile, NULL, &err), &err), "Ra39ab9bR");
	test_walk(must(rp_report_diff(map, profile, map, profile, NULL, &err), &err), "D*abD");
	test_arithmetic(map);
	test_errors(map);
	rp_profile_free(profile);
	rp_map_free(map);
	return 0;
}
