/* Numbers as text. */
#include "number.h"

char *format_count(char *end, uint64_t value)
{
	do
		*--end = (char)('0' + value % 10);
	while (value /= 10);
	return end;
}

char *format_signed(char *end, int64_t value)
{
	char *start = format_count(end, magnitude(value));

	if (value < 0)
		*--start = '-';
	return start;
}

static size_t hex_digits(uint64_t value, size_t min_digits)
{
	const size_t digits = 16 - (size_t)__builtin_clzll(value | 1) / 4;

	return digits > min_digits ? digits : min_digits;
}

char *format_hex(char *end, uint64_t value, size_t min_digits)
{
	const char *const start = end - hex_digits(value, min_digits);

#pragma GCC unroll 4
	for (; end > start; value /= 16)
		*--end = "0123456789abcdef"[value % 16];
	return end;
}

static char *format_with_printf(char *end, double value, unsigned int decimals)
{
	char text[NUMBER_SIZE];
	const size_t length = (size_t)snprintf(text, sizeof(text), "%.*f", (int)decimals, value);

	return memcpy(end - length, text, length);
}

static char *format_positive(char *end, double value, unsigned int decimals)
{
	static const double scales[] = { 1, 10, 100, 1000, 10000 };
	const double scaled = value * scales[decimals];
	uint64_t units;
	double rest;

	/* Scaling rounds too, so only printf() can settle what is huge, or close to a tie. */
	if (scaled > 1e11)
		return format_with_printf(end, value, decimals);
	units = (uint64_t)scaled;
	rest = scaled - (double)units;
	if (rest > 0.4999 && rest < 0.5001)
		return format_with_printf(end, value, decimals);
	units += rest > 0.5;
	for (unsigned int i = 0; i < decimals; i++, units /= 10)
		*--end = (char)('0' + units % 10);
	if (decimals)
		*--end = '.';
	return format_count(end, units);
}

char *format_fixed(char *end, double value, unsigned int decimals)
{
	char *start = format_positive(end, value < 0 ? -value : value, decimals);

	for (const char *digit = start; value < 0 && digit < end; digit++) {
		if (*digit > '0') {
			*--start = '-';
			break;
		}
	}
	return start;
}

void put_count(struct sink *sink, uint64_t value, size_t field)
{
	size_t digits = 1;

	for (uint64_t rest = value; rest >= 10; rest /= 10)
		digits++;
	if (digits < field)
		put_padding(sink, digits, field);
	format_count(sink_push(sink, digits) + digits, value);
}

void put_fixed(struct sink *sink, double value, unsigned int decimals, size_t field)
{
	char text[NUMBER_SIZE], *const end = text + sizeof(text);
	const char *start = format_fixed(end, value, decimals);

	put_padding(sink, (size_t)(end - start), field);
	put_bytes(sink, start, (size_t)(end - start));
}

void put_hex(struct sink *sink, uint64_t value, size_t min_digits)
{
	const size_t digits = hex_digits(value, min_digits);

	format_hex(sink_push(sink, digits) + digits, value, digits);
}
