/* A radix sort. With qsort(), sorting would be most of the cost of a vmlinux or a capture. */
#include <stdlib.h>

#include "base.h"

constexpr int DIGIT_BITS = 9;
constexpr int DIGITS = 1 << DIGIT_BITS;

struct digit {
	uint64_t low, range; /* of the keys that matter */
	unsigned int shift;
};

static size_t digit_of(const char *record, struct digit digit)
{
	uint64_t key;

	memcpy(&key, record, sizeof(key));
	return (size_t)((rp_min(key - digit.low, digit.range) >> digit.shift) % DIGITS);
}

/* One stable pass. */
static void distribute(char *to, const char *from, size_t size, struct digit digit)
{
	size_t next[DIGITS + 1] = {};

	for (size_t at = 0; at < size; at += RP_SORTED_SIZE)
		next[digit_of(from + at, digit) + 1]++;
	for (size_t value = 1; value < DIGITS; value++)
		next[value] += next[value - 1];
	for (size_t at = 0; at < size; at += RP_SORTED_SIZE)
		memcpy(to + next[digit_of(from + at, digit)]++ * RP_SORTED_SIZE, from + at,
		       RP_SORTED_SIZE);
}

int rp_buffer_sort(struct rp_buffer *records, uint64_t low, uint64_t range, struct rp_error *err)
{
	struct digit digit = { .low = low, .range = range };
	struct rp_buffer spare = {};

	if (!rp_buffer_push(&spare, records->used, err))
		return -1;
	for (; digit.shift < 64 && range >> digit.shift; digit.shift += DIGIT_BITS) {
		const struct rp_buffer from = *records;

		distribute(spare.data, from.data, from.used, digit);
		*records = spare;
		spare = from;
	}
	free(spare.data);
	return 0;
}
