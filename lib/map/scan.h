/*
 * The fields of a map's line. Scanning them is most of a report's cost, so it is done 16 bytes
 * at a time, with the compiler's portable vectors. That looks past the end of a field: the text
 * must end in a newline, with RP_SCAN_SLACK readable bytes after it.
 */
#ifndef RP_SCAN_H
#define RP_SCAN_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "lib/base/base.h"

/* An operator acts on each element, and a comparison gives all ones where it holds. */
union chunk {
	uint8_t bytes [[gnu::vector_size(16)]];
	int8_t flags [[gnu::vector_size(16)]];
	uint64_t halves [[gnu::vector_size(16)]];
};

constexpr size_t CHUNK = sizeof(union chunk);
constexpr size_t RP_SCAN_SLACK = 3 * CHUNK;

static inline union chunk load_chunk(const char *text)
{
	union chunk chunk;

	memcpy(&chunk, text, sizeof(chunk));
	return chunk;
}

/* A bit for each flag, the first in the lowest. */
static inline uint64_t flag_bits(union chunk chunk)
{
#ifdef __SSE2__
	return (unsigned int)_mm_movemask_epi8((__m128i)chunk.flags);
#else
	const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;

	return (le64toh(chunk.halves[0]) & tops) * gather >> 56 |
	       (le64toh(chunk.halves[1]) & tops) * gather >> 56 << 8;
#endif
}

static inline const char *skip_blanks(const char *text)
{
	while (rarely((uint8_t)*text <= ' ') && rp_is_blank(*text))
		text++;
	return text;
}

/* The number whose 16 hexadecimal digits these are: neighbours are joined, again and again. */
static inline uint64_t join_digits(union chunk n)
{
	n.halves[0] = le64toh(n.halves[0]);
	n.halves[1] = le64toh(n.halves[1]);
	n.halves = (n.halves << 4 | n.halves >> 8) & 0x00ff00ff00ff00ff;
#ifdef __SSE2__
	n.halves = (typeof(n.halves))_mm_packus_epi16((__m128i)n.halves, (__m128i)n.halves);
	return be64toh(n.halves[0]);
#else
	n.halves = (n.halves << 8 | n.halves >> 16) & 0x0000ffff0000ffff;
	n.halves = n.halves << 16 | n.halves >> 32;
	return n.halves[0] << 32 | (uint32_t)n.halves[1];
#endif
}

/* Reads a hexadecimal field, and returns what follows its blanks, or nullptr. */
HOT_INLINE const char *scan_hex(const char *text, uint64_t *value)
{
	union chunk chunk, letters, digits;
	size_t count = CHUNK;

	if (rarely((text[1] | 0x20) == 'x') && text[0] == '0')
		text += 2;
	chunk = load_chunk(text);
	letters.flags = (chunk.bytes | 0x20) - 'a' <= 5;
	digits.flags = letters.flags | (chunk.bytes - '0' <= 9);

	/* A letter is worth 9 more than its low four bits. */
	chunk.bytes = (chunk.bytes + (letters.bytes & 9)) & 0xf;
	*value = join_digits(chunk);

	/* A branch for each usual width lets the processor run ahead to the next field. */
	if (flag_bits(digits) % 0x200 == 0xff) {
		count = 8;
		*value >>= 32;
	} else if (rarely(flag_bits(digits) != 0xffff)) {
		count = (size_t)__builtin_ctzll(~flag_bits(digits));
		if (count == 0)
			return nullptr;
		*value >>= 4 * (CHUNK - count);
	}
	return usually(rp_is_blank(text[count])) ? skip_blanks(text + count + 1) : nullptr;
}

/* A bit for each blank or control byte of a chunk. */
static inline uint64_t breaks_in(const char *text)
{
	return flag_bits((union chunk){ .flags = load_chunk(text).bytes <= ' ' });
}

/* Returns the end of a name: the first blank, newline or NUL. Few names need a second round. */
static inline const char *scan_name(const char *text)
{
	for (;;) {
		const uint64_t breaks = breaks_in(text) | breaks_in(text + CHUNK) << CHUNK |
					breaks_in(text + 2 * CHUNK) << 2 * CHUNK;

		if (rarely(!breaks)) {
			text += 3 * CHUNK;
			continue;
		}
		text += __builtin_ctzll(breaks);
		if (usually(*text == '\n') || rp_is_blank(*text) || *text == '\0')
			return text;
		text++;
	}
}

#endif
