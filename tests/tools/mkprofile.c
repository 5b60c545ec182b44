/*
 * Writes a profile for the tests, in this machine's byte order, big-endian, little-endian, or
 * swapped from this machine's:
 *
 *	mkprofile [-b|-l|-s] STEP-WORD BINS [INDEX=COUNT | FIRST-LAST=COUNT]...
 */
#include <byteswap.h>
#include <endian.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t encode(char order, uint64_t value)
{
	const uint32_t word = (uint32_t)value;

	if (order == 'b')
		return htobe32(word);
	if (order == 'l')
		return htole32(word);
	return order == 's' ? bswap_32(word) : word;
}

int main(int argc, char **argv)
{
	const int first = argc > 1 && argv[1][0] == '-' ? 2 : 1;
	const char order = (char)(first == 2 ? argv[1][1] : 'n');
	const size_t bins = argc > first + 1 ? strtoul(argv[first + 1], nullptr, 0) : 0;
	uint32_t *words = argc > first + 1 ? calloc(bins + 1, sizeof(*words)) : nullptr;
	size_t written;

	if (!words)
		return EXIT_FAILURE;
	words[0] = encode(order, strtoull(argv[first], nullptr, 0));
	for (int i = first + 2; i < argc; i++) {
		char *rest;
		const size_t from = strtoul(argv[i], &rest, 0);
		const size_t to = *rest == '-' ? strtoul(rest + 1, &rest, 0) : from;
		const uint32_t count = encode(order, strtoull(rest + 1, nullptr, 0));

		for (size_t bin = from; bin <= to && bin < bins; bin++)
			words[bin + 1] = count;
	}
	written = fwrite(words, sizeof(*words), bins + 1, stdout);
	free(words);
	return written == bins + 1 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
