/* Sorting by address. A vmlinux is never in order, and qsort() would triple its cost. */
#include <stdlib.h>

#include "builder.h"

#define DIGIT_BITS 9
#define DIGITS (1 << DIGIT_BITS)

struct digit {
	uint64_t start, size; /* of the text */
	unsigned int shift;
};

static size_t digit_of(const struct rp_entry *entry, struct digit digit)
{
	return (size_t)((rp_min(entry->at - digit.start, digit.size) >> digit.shift) % DIGITS);
}

/* One stable pass of a radix sort. */
static void distribute(struct rp_entry *to, const struct rp_entry *from, size_t count,
		       struct digit digit)
{
	size_t next[DIGITS + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		next[digit_of(&from[i], digit) + 1]++;
	for (size_t value = 1; value < DIGITS; value++)
		next[value] += next[value - 1];
	for (size_t i = 0; i < count; i++)
		to[next[digit_of(&from[i], digit)]++] = from[i];
}

int rp_entries_sort(struct rp_buffer *entries, const struct rp_map *map, struct rp_error *err)
{
	struct digit digit = { .start = rp_map_start(map), .size = rp_map_text_size(map) };
	struct rp_buffer spare = { 0 };

	if (!rp_buffer_push(&spare, entries->used, err))
		return -1;
	for (; digit.shift < 64 && digit.size >> digit.shift; digit.shift += DIGIT_BITS) {
		const struct rp_buffer from = *entries;

		distribute(spare.data, from.data, from.used / sizeof(struct rp_entry), digit);
		*entries = spare;
		spare = from;
	}
	free(spare.data);
	return 0;
}
