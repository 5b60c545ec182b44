/* The options' arguments: numbers, times and words. */
#include <errno.h>
#include <stdlib.h>

#include "message.h"
#include "options.h"

#define DIGITS "0123456789"
#define LONGEST_INTERVAL 1e9

static const struct value {
	const char *expected;
	const char *fallback; /* for an option without its argument */
} values[OPTION_COUNT] = {
	[OPT_TOP] = { "a whole number above 0", "20" },
	[OPT_COUNT] = { "a whole number above 0", NULL },
	[OPT_MULTIPLIER] = { "a whole number", NULL },
	[OPT_DURATION] = { "a number of seconds above 0", NULL },
	[OPT_WATCH] = { "a number of seconds above 0", "2" },
	[OPT_ENABLE] = { "[schedule,|kvm,]SHIFT, with a shift from 0 to 31", "2" },
	[OPT_LOOKUP] = { "a hexadecimal address", NULL },
	[OPT_SORT] = { "ticks, load, name or address", NULL },
	[OPT_COLOR] = { "auto, never or always", "auto" },
	[OPT_FORMAT] = { "classic, table, json, csv, svg, callgrind or pprof", NULL },
	[OPT_JSON] = { NULL, "json" },
};

static bool is_made_of(const char *text, const char *characters)
{
	return *text && !text[strspn(text, characters)];
}

static bool parse_count(const char *text, uint64_t low, uint64_t high, uint64_t *value)
{
	errno = 0;
	*value = strtoull(text, NULL, 10);
	return is_made_of(text, DIGITS) && !errno && *value >= low && *value <= high;
}

bool parse_address(const char *text, uint64_t *address)
{
	const char *digits = text + (strncasecmp(text, "0x", 2) == 0 ? 2 : 0);

	errno = 0;
	*address = strtoull(digits, NULL, 16);
	return is_made_of(digits, DIGITS "abcdefABCDEF") && !errno;
}

static bool parse_seconds(const char *text, double *seconds)
{
	char *end;

	*seconds = strtod(text, &end);
	return is_made_of(text, DIGITS ".") && !*end && *seconds > 0 &&
	       *seconds <= LONGEST_INTERVAL;
}

static bool parse_enable(const char *text, struct request *request)
{
	static const enum rp_mode named[] = { RP_MODE_SCHEDULE, RP_MODE_KVM };
	const size_t length = strcspn(text, ",");

	request->mode = RP_MODE_CPU;
	for (size_t i = 0; i < ARRAY_SIZE(named); i++) {
		const char *name = rp_mode_name(named[i]);

		if (length == strlen(name) && strncmp(text, name, length) == 0) {
			request->mode = named[i];
			text = text[length] ? text + length + 1 : values[OPT_ENABLE].fallback;
			break;
		}
	}
	return parse_count(text, 0, 31, &request->shift);
}

static bool parse_sort(const char *text, enum rp_sort *sort)
{
	static const char *const keys[] = {
		[RP_SORT_TICKS] = "ticks",
		[RP_SORT_LOAD] = "load",
		[RP_SORT_NAME] = "name",
		[RP_SORT_ADDRESS] = "address",
	};

	for (*sort = RP_SORT_TICKS; *sort <= RP_SORT_ADDRESS; (*sort)++)
		if (strcmp(text, keys[*sort]) == 0)
			return true;
	return false;
}

static bool parse_color(const char *text, enum color_choice *color)
{
	*color = strcmp(text, "never") == 0    ? COLOR_NEVER
		 : strcmp(text, "always") == 0 ? COLOR_ALWAYS
					       : COLOR_AUTO;
	return *color != COLOR_AUTO || strcmp(text, "auto") == 0;
}

static bool parse_format(const char *text, enum format_id *format)
{
	for (*format = 0; *format < FORMAT_ANNOTATION; (*format)++)
		if (strcmp(text, formats[*format].name) == 0)
			return true;
	return false;
}

static bool convert(struct request *request, enum option_id id, const char *text)
{
	uint64_t address;

	switch (id) {
	case OPT_NO_AUTO:
		request->flags |= RP_NATIVE;
		return true;
	case OPT_FORCE:
		request->flags |= RP_FORCE;
		return true;
	case OPT_TOP:
		return parse_count(text, 1, UINT32_MAX, &request->top);
	case OPT_COUNT:
		return parse_count(text, 1, UINT64_MAX, &request->count);
	case OPT_MULTIPLIER:
		return parse_count(text, 0, UINT32_MAX, &request->multiplier);
	case OPT_DURATION:
	case OPT_WATCH:
		return parse_seconds(text, &request->seconds);
	case OPT_ENABLE:
		return parse_enable(text, request);
	case OPT_LOOKUP:
		return parse_address(text, &address);
	case OPT_SORT:
		return parse_sort(text, &request->sort);
	case OPT_COLOR:
		return parse_color(text, &request->color);
	case OPT_FORMAT:
	case OPT_JSON:
		return parse_format(text, &request->format);
	default:
		return true;
	}
}

int parse_value(struct request *request, enum option_id id, const char *text, struct rp_error *err)
{
	const enum format_id before = request->format;

	if (!convert(request, id, text ? text : values[id].fallback))
		return fail(err, "--%s: '%s' is not %s", option_specs[id].name, text,
			    values[id].expected);
	if (given(request, OPT(FORMAT) | OPT(JSON)) && request->format != before)
		return fail(err, "two formats, %s and %s, cannot be combined", formats[before].name,
			    formats[request->format].name);
	return 0;
}
