/* Saving and reading back change nothing, and no damage goes unnoticed. */
#include <stdlib.h>

#include "harness.h"

static bool are_equal(struct text a, struct text b)
{
	return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static bool is_refused(const char *bytes, size_t size)
{
	struct rp_error err;
	struct rp_profile *profile = profile_from(bytes, size, nullptr, 0, &err);

	rp_profile_free(profile);
	return !profile && err.code == RP_ERROR_INPUT;
}

/* What is taken for part of a log, such as another line ending, has to change nothing. */
static bool is_noticed(const char *bytes, size_t size, struct text clean)
{
	struct rp_error err;
	struct rp_profile *profile = profile_from(bytes, size, nullptr, 0, &err);
	struct text text;
	bool same;

	if (!profile)
		return err.code == RP_ERROR_INPUT;
	text = capture_text(profile, nullptr);
	same = are_equal(text, clean);
	free(text.bytes);
	rp_profile_free(profile);
	return same;
}

static void test_round_trips(void)
{
	bool same = true;
	uint64_t seed = 1;

	for (size_t stacks = 0; stacks < 200; stacks++) {
		struct rp_profile *run = random_run(&seed, stacks, true), *back;
		struct text first = capture_text(run, nullptr), second;
		struct rp_error err;

		back = must(profile_from(first.bytes, first.size, nullptr, 0, &err), &err);
		second = capture_text(back, nullptr);
		same &= are_equal(first, second) &&
			rp_profile_histogram(run).sum == rp_profile_histogram(back).sum &&
			strcmp(rp_profile_origin(back)->command, "a b") == 0;
		free(first.bytes);
		free(second.bytes);
		rp_profile_free(run);
		rp_profile_free(back);
	}
	verdict(same, "saving and reading back change nothing");
}

static void test_damage(const char *kind, struct text text)
{
	static const char bytes[] = { '\0', '\t', '\n', '\r', ' ', '0',
				      '1',  '9',  '\\', 'a',  'f', '\377' };
	const struct text clean = { strndup(text.bytes, text.size), text.size };
	size_t cuts = 0, changes = 0;

	for (size_t size = 0; size < text.size - 1; size++)
		cuts += !is_refused(text.bytes, size);
	for (size_t at = 0; at < text.size; at++) {
		const char original = text.bytes[at];

		for (size_t i = 0; i < sizeof(bytes) + 8; i++) {
			text.bytes[at] = (char)(i < 8 ? original ^ (1 << i) : bytes[i - 8]);
			changes += !is_noticed(text.bytes, text.size, clean);
		}
		text.bytes[at] = original;
	}
	verdict(!is_refused(text.bytes, text.size) && !cuts, "every cut of %s is refused", kind);
	verdict(!changes, "no change of one byte gives other figures (%zu did)", changes);
	free(text.bytes);
	free(clean.bytes);
}

static void test_nonsense(void)
{
	static const char *const bodies[] = {
		"text 80 sized\n",
		"text 80 sized\nstep 3\n",
		"text 80 sized\nsymbol 10 10 T a\nsymbol 18 8 T overlaps\nstep 4\n",
		"text 80 sized\nsymbol 70 11 T past_the_end\nstep 4\n",
		"text 80 sized\nsymbol 0 1 T a\nalias c\nalias b\nstep 4\n",
		"text 80 sized\nstep 4\nb 8 1\nb 8 1\n",
		"text 80 sized\nstep 4\nb 80 1\n",
		"text 80 sized\nstep 4\nb 0 18446744073709551614\nb 4 1\n",
		"text 80 sized\nmodule 10 m\nsymbol 0 1 t f\nstep 4\n",
		"source sampler\ntext 80 sized\ntask t\nf 1 0\n",
		"source sampler\ntext 80 sized\ntask t\nf 0 0\ns 1 0 0 1\n",
		"source sampler\ntext 80 sized\ntask t\nf 0 0\ns 0 1 0 1\n",
		"source sampler\ntext 80 sized\ntask t\nf 0 0\ns 0 0 8192 1\n",
		"source sampler\ntext 80 sized\nmodule fffffff0 m\nsymbol 0 1 t f\n",
	};
	size_t accepted = 0;

	for (size_t i = 0; i < ARRAY_SIZE(bodies); i++) {
		char text[256];
		const int size =
			snprintf(text, sizeof(text), "readprofile capture format 1\n%s", bodies[i]);
		struct rp_error err;
		struct rp_profile *profile = capture_from(text, (size_t)size, &err);

		accepted += profile != nullptr;
		rp_profile_free(profile);
	}
	verdict(!accepted, "nonsense is refused even with the right checksum (%zu was not)",
		accepted);
}

int main(void)
{
	static const char symbols[] = "1000 T _stext\n1000 T a\n1038 T b\n1080 T _etext\n";
	const uint32_t words[] = { 16, 3, 0, 0, 9, 0, 0, 0, 4 };
	uint64_t seed = 2;
	struct rp_error err;
	struct rp_map *map = must(map_from(symbols, strlen(symbols), 0, &err), &err);
	struct rp_profile *raw = must(profile_from(words, sizeof(words), map, 0, &err), &err);
	struct rp_profile *run = random_run(&seed, 3, true);

	test_round_trips();
	test_damage("the buffer's capture", capture_text(raw, map));
	test_damage("a sampled one", capture_text(run, nullptr));
	test_nonsense();
	rp_profile_free(raw);
	rp_profile_free(run);
	rp_map_free(map);
	return 0;
}
