/* The library's contracts that the command does not show. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"

constexpr int BINS = 8;
constexpr int ROUNDS = 500;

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

static int on_bin(void *user, const struct rp_row *, const struct rp_bin *bin)
{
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
	struct trace whole = {};
	bool stops = true;

	verdict(rp_report_show(report, &display, &whole) == 0 && strcmp(whole.calls, expected) == 0,
		"the callbacks come in the order %s", expected);
	for (size_t stop_at = 1; stop_at <= strlen(expected); stop_at++) {
		struct trace part = { .stop_at = stop_at };

		stops &= rp_report_show(report, &display, &part) == -7 && part.count == stop_at;
	}
	verdict(stops, "each of them can stop the walk");
	verdict(rp_report_show(report, &(struct rp_display){}, nullptr) == 0, "all may be NULL");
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
	verdict(rp_profile_save(forced, map, "/dev/null", &err) && err.code == RP_ERROR_MISMATCH,
		"and is not saved");
	rp_profile_free(forced);
}

static bool is_refused(const char *text, const struct rp_profile *profile)
{
	struct rp_error err;
	struct rp_map *map = must(map_from(text, strlen(text), 0, &err), &err);
	struct rp_report *report = rp_report_new(map, profile, nullptr, &err);

	rp_report_free(report);
	rp_map_free(map);
	return !report && err.code == RP_ERROR_MISMATCH;
}

static void test_wrong_maps(const struct rp_map *map, const struct rp_profile *profile,
			    const uint32_t *words)
{
	static const char swapped[] = "1000 T _stext\n1000 T b\n1038 T a\n1080 T _etext\n";
	struct rp_error err;
	struct rp_profile *forced =
		must(profile_from(words, (BINS + 1) * sizeof(*words), map, RP_FORCE, &err), &err);

	verdict(is_refused(swapped, profile), "a report refuses a map of other names");
	verdict(is_refused("1000 T _stext\n1000 T a\n1038 T b\n1100 T _etext\n", profile),
		"and one of another size");
	verdict(!is_refused("5000 T _stext\n5000 T a\n5038 T b\n5080 T _etext\n", profile),
		"but not one that has moved");
	verdict(!is_refused(swapped, forced), "nor any for a profile that was forced");
	rp_profile_free(forced);
}

static void test_second_commit(void)
{
	struct rp_error err;
	struct rp_output *output = must(rp_output_open("/dev/null", &err), &err);
	const int first = rp_output_commit(output, &err);

	verdict(first == 0 && rp_output_commit(output, &err) && err.code == RP_ERROR_INPUT,
		"a second commit is an error");
	rp_output_free(output);
}

static void test_ignored_children(void)
{
	char damaged[] = "/tmp/readprofile-XXXXXX.gz";
	const int fd = mkstemps(damaged, 3);
	struct rp_error err;
	struct rp_map *map;

	signal(SIGCHLD, SIG_IGN);
	map = rp_map_read("System.map-samples/demo.map.gz", 0, &err);
	verdict(map, "a program that ignores SIGCHLD can read a .gz");
	rp_map_free(map);
	verdict(write(fd, "no gzip", 7) == 7 && !rp_map_read(damaged, 0, &err) &&
			strstr(err.message, "gzip failed"),
		"and still learns of a damaged one");
	close(fd);
	unlink(damaged);
}

int main(void)
{
	const uint32_t words[BINS + 1] = { 16, 3, 0, 0, 9, 0, 0, 0, 4 };
	struct rp_error err;
	struct rp_map *map = must(map_from(small_map, strlen(small_map), 0, &err), &err);
	struct rp_profile *profile = must(profile_from(words, sizeof(words), map, 0, &err), &err);

	test_walk(must(rp_report_new(map, profile, nullptr, &err), &err), "Ra39ab9bR");
	test_walk(must(rp_report_diff(map, profile, map, profile, nullptr, &err), &err), "D*abD");
	test_arithmetic(map);
	test_errors(map);
	test_wrong_maps(map, profile, words);
	test_second_commit();
	test_ignored_children();
	rp_profile_free(profile);
	rp_map_free(map);
	return 0;
}
