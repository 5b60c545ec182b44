/* Sorting by address. A vmlinux is never in order, and qsort() would triple its cost. */
#include <stdlib.h>

#include "map-builder.h"

#define DIGIT_BITS 9
#define DIGITS (1 << DIGIT_BITS)

static bool is_sorted(const struct rp_entry *entries, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (entries[i].address < entries[i - 1].address)
			return false;
	return true;
}

/* One stable pass of a radix sort, on the digit of the offset that starts at bit shift. */
static void distribute(struct rp_entry *to, const struct rp_entry *from, size_t count,
		       uint64_t start, unsigned int shift)
{
	size_t next[DIGITS + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		next[((from[i].address - start) >> shift) % DIGITS + 1]++;
	for (size_t digit = 1; digit < DIGITS; digit++)
		next[digit] += next[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[next[((from[i].address - start) >> shift) % DIGITS]++] = from[i];
}

int rp_entries_sort(struct rp_buffer *entries, uint64_t start, struct rp_error *err)
{
	const struct rp_entry *unsorted = entries->data;
	const size_t count = entries->used / sizeof(*unsorted);
	struct rp_buffer spare = { 0 };
	uint64_t bits = 0;

	if (is_sorted(unsorted, count))
		return 0;
	if (!rp_buffer_push(&spare, entries->used, err))
		return -1;
	for (size_t i = 0; i < count; i++)
		bits |= unsorted[i].address - start;
	for (unsigned int shift = 0; shift < 64 && bits >> shift; shift += DIGIT_BITS) {
		const struct rp_buffer from = *entries;

		distribute(spare.data, from.data, count, start, shift);
		*entries = spare;
		spare = from;
	}
	free(spare.data);
	return 0;
}
