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

char *format_hex(char *end, uint64_t value, size_t min_digits)
{
	const char *const shortest = end - min_digits;

	do
		*--end = "0123456789abcdef"[value % 16];
	while ((value /= 16) || end > shortest);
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

static void put_right(struct sink *sink, const char *start, const char *end, size_t field)
{
	put_padding(sink, (size_t)(end - start), field);
	put_bytes(sink, start, (size_t)(end - start));
}

void put_count(struct sink *sink, uint64_t value, size_t field)
{
	char text[NUMBER_SIZE], *const end = text + sizeof(text);

	put_right(sink, format_count(end, value), end, field);
}

void put_fixed(struct sink *sink, double value, unsigned int decimals, size_t field)
{
	char text[NUMBER_SIZE], *const end = text + sizeof(text);

	put_right(sink, format_fixed(end, value, decimals), end, field);
}

void put_hex(struct sink *sink, uint64_t value, size_t min_digits)
{
	char text[NUMBER_SIZE], *const end = text + sizeof(text);

	put_right(sink, format_hex(end, value, min_digits), end, 0);
}
