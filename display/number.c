/* Numbers as text. */
#include "number.h"

char *format_signed(char *end, int64_t value)
{
	char *start = rp_format_number(end, magnitude(value), 10);

	if (value < 0)
		*--start = '-';
	return start;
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
	return rp_format_number(end, units, 10);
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

char *format_duration(char *text, uint64_t ns)
{
	const double ms = (double)ns / 1e6;

	if (ms >= 999.5)
		snprintf(text, NUMBER_SIZE, "%.*f s", ms < 99995 ? 2 : 0, ms / 1e3);
	else if (ms >= 0.9995)
		snprintf(text, NUMBER_SIZE, "%.*f ms", ms < 9.95, ms);
	else
		snprintf(text, NUMBER_SIZE, "%.0f us", ms * 1e3);
	return text;
}

void put_count(struct sink *sink, uint64_t value, size_t field)
{
	size_t digits = 1;

	for (uint64_t rest = value; rest >= 10; rest /= 10)
		digits++;
	if (digits < field)
		put_padding(sink, digits, field);
	rp_format_number(sink_push(sink, digits) + digits, value, 10);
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
	const size_t digits = larger(16 - (size_t)__builtin_clzll(value | 1) / 4, min_digits);
	char *start = sink_push(sink, digits);

	memset(start, '0', digits);
	rp_format_number(start + digits, value, 16);
}
