/* POSIX's CRC, 16 bytes at a time: table[n] has what a byte adds when n more follow it. */
#include <inttypes.h>

#include "capture.h"

constexpr uint32_t POLYNOMIAL = 0x04c11db7;

static uint32_t add_byte(const struct rp_checksum *sum, uint32_t crc, uint8_t byte)
{
	return crc << 8 ^ sum->table[0][crc >> 24 ^ byte];
}

/* What four bytes add when so many more follow them. */
static inline uint32_t add_word(const struct rp_checksum *sum, uint32_t word, size_t after)
{
	return sum->table[after + 3][word >> 24] ^ sum->table[after + 2][word >> 16 & 0xff] ^
	       sum->table[after + 1][word >> 8 & 0xff] ^ sum->table[after][word & 0xff];
}

void rp_checksum_init(struct rp_checksum *sum)
{
	for (uint32_t byte = 0; byte < 256; byte++) {
		uint32_t crc = byte << 24;

		for (int bit = 0; bit < 8; bit++)
			crc = crc << 1 ^ (crc >> 31) * POLYNOMIAL;
		sum->table[0][byte] = crc;
	}
	for (size_t n = 1; n < ARRAY_SIZE(sum->table); n++)
		for (size_t byte = 0; byte < 256; byte++)
			sum->table[n][byte] = add_byte(sum, sum->table[n - 1][byte], 0);
	sum->crc = 0;
	sum->length = 0;
}

void rp_checksum_add(struct rp_checksum *sum, const char *text, size_t length)
{
	uint32_t crc = sum->crc;
	uint32_t words[4];
	constexpr size_t step = sizeof(words);

	sum->length += length;
	for (; length >= step; text += step, length -= step) {
		memcpy(words, text, step);
		crc = add_word(sum, be32toh(words[0]) ^ crc, 12) ^
		      add_word(sum, be32toh(words[1]), 8) ^ add_word(sum, be32toh(words[2]), 4) ^
		      add_word(sum, be32toh(words[3]), 0);
	}
	while (length--)
		crc = add_byte(sum, crc, (uint8_t)*text++);
	sum->crc = crc;
}

void rp_checksum_line(const struct rp_checksum *sum, char *line)
{
	uint32_t crc = sum->crc;

	for (uint64_t length = sum->length; length; length >>= 8)
		crc = add_byte(sum, crc, (uint8_t)length);
	snprintf(line, RP_END_LINE_SIZE, "end %" PRIu32 " %" PRIu64, ~crc, sum->length);
}
