/* Numbers and dates as text. */
#include <time.h>

#include "base.h"

/* Division by a constant is much quicker, so each base has its own loop. */
char *rp_format_number(char *end, uint64_t value, unsigned int base)
{
	if (base == 16) {
		do
			*--end = "0123456789abcdef"[value % 16];
		while (value /= 16);
		return end;
	}
	do
		*--end = (char)('0' + value % 10);
	while (value /= 10);
	return end;
}

/* strftime() would bring the time zones into a static build. */
char *rp_format_date(char *text, uint64_t ns)
{
	const time_t seconds = (time_t)(ns / RP_NS_PER_SECOND);
	struct tm date = {};

	gmtime_r(&seconds, &date);
	snprintf(text, RP_DATE_SIZE, "%04hu-%02hhu-%02hhuT%02hhu:%02hhu:%02hhu.%03huZ",
		 (uint16_t)(date.tm_year + 1900), (uint8_t)(date.tm_mon + 1), (uint8_t)date.tm_mday,
		 (uint8_t)date.tm_hour, (uint8_t)date.tm_min, (uint8_t)date.tm_sec,
		 (uint16_t)(ns % RP_NS_PER_SECOND / RP_NS_PER_MS));
	return text;
}
