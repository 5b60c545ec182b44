/* The fast ways of reading and writing numbers, against libc's. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "display/number.h"
#include "harness.h"
#include "lib/map/scan.h"

constexpr int ROUNDS = 200000;

/* Small and large numbers alike. */
static uint64_t any_size(uint64_t *seed)
{
	const uint64_t bits = random_below(seed, 64);

	return random_below(seed, UINT64_MAX) >> bits;
}

static bool writes_like_printf(uint64_t count, double ratio)
{
	char ours[NUMBER_SIZE + 1] = "", *const end = ours + NUMBER_SIZE, theirs[4][NUMBER_SIZE];

	snprintf(theirs[0], NUMBER_SIZE, "%" PRIu64, count);
	snprintf(theirs[1], NUMBER_SIZE, "%" PRIx64, count);
	snprintf(theirs[2], NUMBER_SIZE, "%.2f", ratio);
	snprintf(theirs[3], NUMBER_SIZE, "%.4f", ratio);
	return strcmp(rp_format_number(end, count, 10), theirs[0]) == 0 &&
	       strcmp(rp_format_number(end, count, 16), theirs[1]) == 0 &&
	       strcmp(format_fixed(end, ratio, 2), theirs[2]) == 0 &&
	       strcmp(format_fixed(end, ratio, 4), theirs[3]) == 0;
}

static void test_writing(void)
{
	char text[NUMBER_SIZE + 1] = "";
	uint64_t seed = 1;
	bool same = true;

	/* Dividing by 160 gives ties, both exact ones and those that only look so. */
	for (int round = 0; round < ROUNDS; round++) {
		const uint64_t count = any_size(&seed);

		same &= writes_like_printf(count,
					   (double)count / (double)(1 + random_below(&seed, 5000)));
		same &= writes_like_printf(count, round / 160.0);
	}
	verdict(same, "numbers are written as printf() writes them");
	verdict(strcmp(format_fixed(text + NUMBER_SIZE, -0.004, 2), "0.00") == 0 &&
			strcmp(format_fixed(text + NUMBER_SIZE, -0.006, 2), "-0.01") == 0,
		"only what is below zero as written has a minus sign");
}

/* Any byte, at any place of a field of any length. */
static void test_reading(void)
{
	static const char digits[] = "19aF5bE0c7D3e8A2f";
	bool same = true;

	for (size_t length = 1; length <= strlen(digits); length++) {
		for (size_t variant = 0; variant < length * 256; variant++) {
			char text[20 + RP_SCAN_SLACK] = "";
			size_t valid = 0;
			uint64_t value;

			snprintf(text, sizeof(text), "%.*s T\n", (int)length, digits);
			text[variant / 256] = (char)(variant % 256);
			while (isxdigit((unsigned char)text[valid]))
				valid++;
			if (valid > 0 && valid <= 16 && rp_is_blank(text[valid]))
				same &= scan_hex(text, &value) &&
					value == strtoull(text, nullptr, 16);
			else
				same &= !scan_hex(text, &value);
		}
	}
	verdict(same, "addresses are read as strtoull() reads them");
}

int main(void)
{
	test_writing();
	test_reading();
	return 0;
}
