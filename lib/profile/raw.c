/* The kernel's own format: a step word, then a 32-bit counter per bin. */
#include <byteswap.h>
#include <inttypes.h>
#include <stdlib.h>

#include "profile.h"

constexpr size_t WORD = sizeof(uint32_t);
constexpr uint64_t PROFILE_LIMIT = (uint64_t)4 << 30;
constexpr int MOST_BUSY = 30'000'000; /* bins with ticks, which take 12 bytes each */

/* A block of a file stays in the cache. A live one is larger: each read may stop every CPU. */
constexpr size_t FILE_BLOCK = 128 << 10;
constexpr size_t LIVE_BLOCK = 1 << 20;

/* Zeroes are skipped a cache line at a time. */
constexpr size_t LINE_BYTES = 64;
constexpr size_t LINE_WORDS = LINE_BYTES / WORD;

struct scan {
	struct rp_input *input;
	struct rp_shape *shape;
	uint64_t wanted; /* how many bins are worth keeping */
	struct rp_buffer index, ticks;
};

static uint32_t first_word(const struct rp_input *input)
{
	uint32_t word;

	memcpy(&word, input->ahead, sizeof(word));
	return word;
}

bool rp_raw_is(const struct rp_input *input)
{
	return input->ahead_count < WORD || (first_word(input) & (first_word(input) - 1)) == 0;
}

int rp_raw_reject(const struct rp_input *input, struct rp_error *err)
{
	const char *wrong = rp_wrong_file(input->ahead, WORD);
	const uint32_t word = first_word(input);

	if (wrong)
		return rp_fail(err, RP_ERROR_INPUT, "%s: %s", input->path, wrong);
	if (!memchr(input->ahead, '\0', WORD))
		return rp_fail(
			err, RP_ERROR_INPUT,
			"%s: not a profile: it has neither a step nor a capture's first line",
			input->path);
	return rp_fail(err, RP_ERROR_INPUT,
		       "%s: not a profile: its step, %" PRIu32 ", is no power of two", input->path,
		       (uint32_t)rp_min(word, bswap_32(word)));
}

static int check_length(struct rp_shape *shape, uint64_t length, struct rp_error *err)
{
	if (length == 0)
		return rp_fail(err, RP_ERROR_INPUT, "%s: the profile is empty", shape->path);
	if (length > PROFILE_LIMIT)
		return rp_fail(err, RP_ERROR_INPUT, "%s: over a profile's limit of 4 GiB",
			       shape->path);
	if (length % WORD)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: its length, %" PRIu64
			       ", is no multiple of 4: it is cut short, or was copied as text",
			       shape->path, length);
	if (length == WORD)
		return rp_fail(err, RP_ERROR_INPUT, "%s: the profile has no bins", shape->path);
	shape->bins = (uint32_t)(length / WORD - 1);
	return 0;
}

/* Not memcmp(): it goes byte by byte in a small libc, and its vectors are slow in an emulator. */
static bool is_zero_line(const uint32_t *words)
{
	uint64_t bits = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < LINE_WORDS; i += 2) {
		uint64_t pair;

		memcpy(&pair, words + i, sizeof(pair));
		bits |= pair;
	}
	return bits == 0;
}

/* The first word is at this position in the file, where the step word is at 0. */
static int keep_line(struct scan *scan, const uint32_t *words, uint64_t position,
		     struct rp_error *err)
{
	uint32_t *index = rp_buffer_push(&scan->index, LINE_WORDS * sizeof(*index), err);
	uint64_t *ticks = rp_buffer_push(&scan->ticks, LINE_WORDS * sizeof(*ticks), err);
	size_t kept = 0;

	if (!index || !ticks)
		return -1;
	for (size_t i = 0; i < LINE_WORDS; i++) {
		index[kept] = (uint32_t)(position + i - 1);
		ticks[kept] = words[i];
		kept += words[i] != 0;
	}
	scan->index.used -= (LINE_WORDS - kept) * sizeof(*index);
	scan->ticks.used -= (LINE_WORDS - kept) * sizeof(*ticks);
	return 0;
}

/* The words are a whole number of lines. */
static int keep_busy(struct scan *scan, const uint32_t *words, size_t count, uint64_t position,
		     struct rp_error *err)
{
	if (position > scan->wanted)
		return 0;
	if (scan->index.used > MOST_BUSY * sizeof(uint32_t))
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: over a profile's limit of 30 million bins with ticks",
			       scan->shape->path);
#pragma GCC unroll 4
	for (size_t i = 0; i < count; i += LINE_WORDS)
		if (rarely(!is_zero_line(words + i)) &&
		    keep_line(scan, words + i, position + i, err))
			return -1;
	return 0;
}

/* Takes the step word out of the first block, and with it limits what is kept. */
static void take_word(struct scan *scan, uint32_t *block)
{
	const uint32_t word = block[0];

	block[0] = 0;
	scan->shape->word = word;
	if (word)
		scan->wanted >>= rp_min(rp_word_shift(word, false), rp_word_shift(word, true));
}

static int read_blocks(struct scan *scan, uint32_t *block, size_t size, struct rp_error *err)
{
	uint64_t length = 0;
	size_t got;

	do {
		const ssize_t rc = rp_input_read(scan->input, block, size, err);
		size_t padding;

		if (rc < 0)
			return -1;
		got = (size_t)rc;
		padding = -got % LINE_BYTES;
		memset((char *)block + got, 0, padding);
		if (length == 0 && got >= WORD)
			take_word(scan, block);
		if (keep_busy(scan, block, (got + padding) / WORD, length / WORD, err))
			return -1;
		length += got;
	} while (got == size && length <= PROFILE_LIMIT);
	return check_length(scan->shape, length, err);
}

static int read_counters(struct scan *scan, uint32_t **block, struct rp_error *err)
{
	const size_t size = scan->shape->live ? LIVE_BLOCK : FILE_BLOCK;

	if (scan->input->size > PROFILE_LIMIT)
		return check_length(scan->shape, scan->input->size, err);

	/* Aligned by hand, since repeated aligned_alloc() lets glibc's heap grow. */
	if (!*block)
		*block = rp_alloc_block(size + LINE_BYTES, err);
	if (!*block)
		return -1;
	return read_blocks(scan, *block + -(uintptr_t)*block % LINE_BYTES / WORD, size, err);
}

int rp_raw_scan(struct rp_profile *profile, struct rp_input *input, uint64_t text_size,
		uint32_t **block, struct rp_error *err)
{
	struct scan scan = { .input = input, .shape = &profile->shape, .wanted = text_size };
	int rc;

	profile->shape.live = input->procfs;
	rc = read_counters(&scan, block, err);
	profile->counts.index = scan.index.data;
	profile->counts.ticks = scan.ticks.data;
	profile->counts.busy = scan.ticks.used / sizeof(*profile->counts.ticks);
	return rc;
}

int rp_raw_shape(struct rp_shape *shape, struct rp_input *input, struct rp_error *err)
{
	struct scan scan = { .input = input, .shape = shape };
	uint32_t *block = nullptr;
	int rc;

	*shape = (struct rp_shape){ .path = input->path, .live = input->procfs };
	if (input->ahead_count < WORD)
		return check_length(shape, input->ahead_count, err);
	shape->word = first_word(input);
	if (input->size)
		return check_length(shape, input->size, err);
	rc = read_counters(&scan, &block, err);
	free(block);
	free(scan.index.data);
	free(scan.ticks.data);
	return rc;
}

void rp_raw_decode(struct rp_profile *profile)
{
	struct rp_counts *counts = &profile->counts;
	uint64_t sum = 0;

	for (size_t i = 0; i < counts->busy; i++) {
		if (profile->swapped)
			counts->ticks[i] = bswap_32((uint32_t)counts->ticks[i]);
		sum += counts->ticks[i];
	}
	counts->sum = sum;
}
