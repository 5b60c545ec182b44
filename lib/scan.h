/*
 * The fields of a map's line. Scanning them is most of a report's cost, so it is done eight
 * bytes at a time: the text must end in a newline with RP_SCAN_SLACK readable bytes after it.
 */
#ifndef RP_SCAN_H
#define RP_SCAN_H

#include "base.h"

#define RP_SCAN_SLACK 32
#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Eight bytes of text, the first of them in the lowest bits. */
static inline uint64_t load_word(const char *text)
{
	uint64_t word;

	memcpy(&word, text, sizeof(word));
	return le64toh(word);
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *skip_blanks(const char *text)
{
	while (is_blank(*text))
		text++;
	return text;
}

/* Sets the top bit of each byte that lies in [low, high]. Only exact if all bytes are ASCII. */
static inline uint64_t bytes_between(uint64_t word, uint8_t low, uint8_t high)
{
	return (word + EACH_BYTE(0x80U - low)) & ~(word + EACH_BYTE(0x7fU - high));
}

/* Sets the top bit, and no other, of the first byte that is no hex digit, and of some later. */
static inline uint64_t non_hex_bytes(uint64_t word)
{
	const uint64_t digits = bytes_between(word, '0', '9');
	const uint64_t letters = bytes_between(word | EACH_BYTE(0x20), 'a', 'f');

	return (~(digits | letters) | word) & EACH_BYTE(0x80);
}

/* The value of eight hex digits. A zero byte counts as the digit 0. */
static inline uint32_t hex_value(uint64_t word)
{
	/* Letters have bit 6 set, and are worth 9 more than their low four bits. */
	word = (word & EACH_BYTE(0x0f)) + (word >> 6 & EACH_BYTE(1)) * 9;
	word = (word << 4 | word >> 8) & UINT64_C(0x00ff00ff00ff00ff);
	word = (word << 8 | word >> 16) & UINT64_C(0x0000ffff0000ffff);
	return (uint32_t)(word << 16 | word >> 32);
}

/* How many bytes come before the first marked one. */
static inline unsigned int first_marked(uint64_t marks)
{
	return (unsigned int)__builtin_ctzll(marks) / 8;
}

/* Reads up to 16 hex digits and a blank, and returns what follows the blanks, or NULL. */
static inline const char *scan_hex(const char *text, uint64_t *value)
{
	const char *limit;

	if (text[0] == '0' && (text[1] | 0x20) == 'x')
		text += 2;
	*value = 0;
	for (limit = text + 16; text < limit;) {
		const uint64_t word = load_word(text), stops = non_hex_bytes(word);
		const unsigned int digits = stops ? first_marked(stops) : 8;

		if (digits == 0)
			return NULL;
		*value = *value << 4 * digits | hex_value(word << (64 - 8 * digits));
		text += digits;
		if (is_blank(*text))
			return skip_blanks(text + 1);
		if (stops)
			return NULL;
	}
	return NULL;
}

/* Returns the end of a name: the first blank, newline or NUL. */
static inline const char *scan_name(const char *text)
{
	for (;;) {
		const uint64_t word = load_word(text);
		const uint64_t controls = (word - EACH_BYTE(' ' + 1)) & ~word & EACH_BYTE(0x80);

		if (!controls) {
			text += sizeof(word);
			continue;
		}
		text += first_marked(controls);
		if (*text == '\n' || is_blank(*text) || *text == '\0')
			return text;
		text++;
	}
}

#endif
