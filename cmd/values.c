/* The options' arguments: numbers, times and words. */
#include <inttypes.h>
#include <stdlib.h>

#include "message.h"
#include "options.h"

#define DIGITS "0123456789"
constexpr int MOST_WORDS = 16;

static bool is_made_of(const char *text, const char *characters)
{
	return *text && !text[strspn(text, characters)];
}

static bool parse_number(const char *text, const struct option_spec *spec, uint64_t *value)
{
	errno = 0;
	*value = strtoull(text, nullptr, 10);
	return is_made_of(text, DIGITS) && !errno && *value >= spec->low && *value <= spec->high;
}

bool parse_address(const char *text, uint64_t *address)
{
	const char *digits = text + (strncasecmp(text, "0x", 2) == 0 ? 2 : 0);

	errno = 0;
	*address = strtoull(digits, nullptr, 16);
	return is_made_of(digits, DIGITS "abcdefABCDEF") && !errno;
}

static bool parse_seconds(const char *text, double *seconds)
{
	const char *end = rp_parse_seconds(text, seconds);

	return end && !*end && *seconds > 0;
}

/* Appends to the request's pids, which have room for one for each character. */
static bool parse_pids(const char *text, struct request *request)
{
	for (char *end; *text >= '0' && *text <= '9'; text = end + 1) {
		const long long pid = strtoll(text, &end, 10);

		if (pid < 1 || pid > INT32_MAX)
			return false;
		request->pids[request->pid_count++] = (int32_t)pid;
		if (*end != ',')
			return !*end;
	}
	return false;
}

static bool parse_shift(const char *text, const struct option_spec *spec, enum rp_mode *mode,
			uint64_t *shift)
{
	static const enum rp_mode named[] = { RP_MODE_SCHEDULE, RP_MODE_KVM };
	const size_t length = strcspn(text, ",");

	*mode = RP_MODE_CPU;
	for (size_t i = 0; i < ARRAY_SIZE(named); i++) {
		const char *name = rp_mode_name(named[i]);

		if (length == strlen(name) && strncmp(text, name, length) == 0) {
			*mode = named[i];
			text = text[length] ? text + length + 1 : spec->fallback;
			break;
		}
	}
	return parse_number(text, spec, shift);
}

/* The word with this index among those that an option takes, or nullptr. Indexes can have gaps. */
static const char *word_of(const struct option_spec *spec, size_t index)
{
	if (spec->type == VALUE_GROUP && index != RP_BY_FUNCTION)
		return rp_by_name((enum rp_by)index);
	for (size_t i = 0; spec->type == VALUE_FORMAT && formats[i]; i++)
		if (i == index)
			return formats[i]->name;
	return index < spec->word_count ? spec->words[index] : nullptr;
}

static bool parse_word(const char *text, const struct option_spec *spec, uint64_t *index)
{
	for (size_t i = 0; i < MOST_WORDS; i++) {
		*index = i;
		if (word_of(spec, i) && strcmp(text, word_of(spec, i)) == 0)
			return true;
	}
	return false;
}

static bool convert(struct request *request, enum option_id id, const char *text)
{
	const struct option_spec *spec = &option_specs[id];

	switch (spec->type) {
	case VALUE_NUMBER:
		return parse_number(text, spec, &request->numbers[id]);
	case VALUE_SECONDS:
		return parse_seconds(text, &request->seconds);
	case VALUE_ADDRESS:
		return parse_address(text, &request->numbers[id]);
	case VALUE_WORD:
	case VALUE_GROUP:
		return parse_word(text, spec, &request->numbers[id]);
	case VALUE_FORMAT:
		if (!parse_word(text, spec, &request->numbers[id]))
			return false;
		request->format = formats[request->numbers[id]];
		return true;
	case VALUE_SHIFT:
		return parse_shift(text, spec, &request->mode, &request->numbers[id]);
	case VALUE_CPUS:
		return is_made_of(text, DIGITS ",-");
	case VALUE_PIDS:
		return parse_pids(text, request);
	default:
		return true;
	}
}

void list_choices(char *text, enum option_id id)
{
	const struct option_spec *spec = &option_specs[id];
	const char *words[MOST_WORDS];
	size_t count = 0, used = 0;

	for (size_t i = 0; i < MOST_WORDS; i++)
		if (word_of(spec, i))
			words[count++] = word_of(spec, i);
	for (size_t i = 0; i < count; i++) {
		const char *before = i + 1 == count ? " or " : ", ";

		snprintf(text + used, CHOICES_SIZE - used, "%s%s", i ? before : "", words[i]);
		used += strlen(text + used);
	}
}

static const char *expected(char *choices, enum option_id id)
{
	switch (option_specs[id].type) {
	case VALUE_NUMBER:
		return option_specs[id].low ? "a whole number above 0" : "a whole number";
	case VALUE_SECONDS:
		return "a time above 0, such as 5, 90s, 5m or 2h";
	case VALUE_PIDS:
		return "a list of pids, such as 100,200";
	case VALUE_ADDRESS:
		return "a hexadecimal address";
	case VALUE_SHIFT:
		return "[schedule,|kvm,]SHIFT, with a shift from 0 to 31";
	case VALUE_CPUS:
		return "a list of CPUs, such as 0,2-3";
	default:
		list_choices(choices, id);
		return choices;
	}
}

int parse_value(struct request *request, enum option_id id, const char *text, struct rp_error *err)
{
	const struct format *before = request->format;
	char choices[CHOICES_SIZE];

	if (option_specs[id].type == VALUE_RANGE)
		return rp_selection_set_time(&(struct rp_selection){}, text, 0, err);
	if (option_specs[id].type == VALUE_PIDS) {
		int32_t *pids =
			realloc(request->pids, (request->pid_count + strlen(text)) * sizeof(*pids));

		if (!pids)
			return fail_memory(err);
		request->pids = pids;
	}
	if (!convert(request, id, text ? text : option_specs[id].fallback))
		return fail(err, "--%s: '%s' is not %s", option_specs[id].name, text,
			    expected(choices, id));
	if (before && request->format != before)
		return fail(err, "two formats, %s and %s, cannot be combined", before->name,
			    request->format->name);
	return 0;
}
