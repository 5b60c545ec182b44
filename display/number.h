/* Numbers as text: what printf() gives in the C locale, several times faster. */
#ifndef NUMBER_H
#define NUMBER_H

#include "sink.h"

/* A function with an `end` writes up to so many bytes before it, and returns their start. */
constexpr int NUMBER_SIZE = 48;

char *format_signed(char *end, int64_t value);

/* Up to 4 decimals, of a value within 128 bits. What rounds to zero has no minus sign. */
char *format_fixed(char *end, double value, unsigned int decimals);

/* Writes "5.05 s", "48 ms" or "120 us" into text of NUMBER_SIZE bytes, and returns that. */
char *format_duration(char *text, uint64_t ns);

/* These right-align the number in a field, which may be 0. */
void put_count(struct sink *sink, uint64_t value, size_t field);
void put_fixed(struct sink *sink, double value, unsigned int decimals, size_t field);

void put_hex(struct sink *sink, uint64_t value, size_t min_digits);

static inline uint64_t magnitude(int64_t value)
{
	return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

#endif
