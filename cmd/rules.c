/* Which options go together. One that would have no effect is refused, never ignored. */
#include <unistd.h>

#include "message.h"
#include "options.h"

#define LAYOUTS (OPT(VERBOSE) | OPT(HISTBIN) | OPT(COUNTERS))
#define BINS (OPT(HISTBIN) | OPT(COUNTERS))
#define INPUTS (OPT(MAPFILE) | OPT(PROFILE) | OPT(NO_AUTO))
#define ROWS (OPT(TOP) | OPT(SORT) | OPT(SYMBOL) | OPT(EXCLUDE))
#define ANY_REPORT \
	(INPUTS | OPT(FORCE) | OPT(SINCE) | INTERVALS | OPT(COUNT) | OPT(COLOR) | OPT(OUTPUT_FILE))

/* Scripts pass these in any mix. */
#define UTIL_LINUX \
	(INPUTS | LAYOUTS | OPT(ALL) | OPT(INFO) | OPT(TERSE) | OPT(RESET) | OPT(MULTIPLIER))

/* The options that only some formats have a use for. */
#define LISTS (OPT(ALL) | OPT(SORT) | OPT(WATCH))
#define BY_FORMAT (LAYOUTS | LISTS | OPT(DIFF) | OPT(VMLINUX) | OPT(COLOR))

const struct format formats[FORMAT_ANNOTATION + 1] = {
	[FORMAT_CLASSIC] = { "classic", show_classic, LISTS | LAYOUTS, RP_SORT_DEFAULT },
	[FORMAT_TABLE] = { "table", show_table, LISTS | OPT(VERBOSE) | OPT(DIFF) | OPT(COLOR),
			   RP_SORT_TICKS },
	[FORMAT_JSON] = { "json", show_json, LISTS | BINS | OPT(DIFF), RP_SORT_DEFAULT },
	[FORMAT_CSV] = { "csv", show_csv, LISTS | BINS | OPT(DIFF), RP_SORT_DEFAULT },
	[FORMAT_SVG] = { "svg", show_svg, OPT(ALL) | OPT(SORT), RP_SORT_TICKS },
	[FORMAT_CALLGRIND] = { "callgrind", show_callgrind, OPT(VMLINUX), RP_SORT_DEFAULT },
	[FORMAT_PPROF] = { "pprof", show_pprof, OPT(VMLINUX), RP_SORT_DEFAULT },
	[FORMAT_ANNOTATION] = { "annotation", show_annotation, BY_FORMAT, RP_SORT_DEFAULT },
};

static const struct rule {
	enum option_id option;
	uint64_t allows;
	uint64_t needs; /* any one of these, if there are any */
} rules[] = {
	{ OPT_ENABLE, 0, 0 },
	{ OPT_RESET, UTIL_LINUX, 0 },
	{ OPT_MULTIPLIER, UTIL_LINUX, 0 },
	{ OPT_INFO, UTIL_LINUX | OPT(FORCE) | OPT(OUTPUT_FILE), 0 },
	{ OPT_TERSE, UTIL_LINUX | OPT(FORCE) | OPT(OUTPUT_FILE), 0 },
	{ OPT_LOOKUP, OPT(MAPFILE) | OPT(PROFILE) | OPT(OUTPUT_FILE), 0 },
	{ OPT_SAVE, INPUTS | OPT(SINCE) | OPT(DURATION) | OPT(RUN), 0 },
	{ OPT_ANNOTATE, ANY_REPORT | OPT(ALL) | OPT(VMLINUX), 0 },
	{ OPT_DIFF, ANY_REPORT | ROWS | OPT(FORMAT) | OPT(JSON) | OPT(DIFF_MAP), 0 },
	{ OPT_SINCE, ~INTERVALS, 0 },
	{ OPT_DURATION, ~INTERVALS, 0 },
	{ OPT_RUN, ~INTERVALS, 0 },
	{ OPT_COUNT, UINT64_MAX, OPT(WATCH) },
	{ OPT_DIFF_MAP, UINT64_MAX, OPT(DIFF) },
};

static const char *first_of(uint64_t options)
{
	return option_specs[__builtin_ctzll(options)].name;
}

static int check_rule(const struct request *request, const struct rule *rule, struct rp_error *err)
{
	const uint64_t refused = request->given & ~rule->allows & ~BIT(rule->option);
	const char *name = option_specs[rule->option].name;

	if (!given(request, BIT(rule->option)))
		return 0;
	if (refused)
		return fail(err, "--%s cannot be combined with --%s", name, first_of(refused));
	if (rule->needs && !given(request, rule->needs))
		return fail(err, "--%s needs --%s", name, first_of(rule->needs));
	return 0;
}

static enum format_id implied_format(const struct request *request)
{
	if (given(request, OPT(ANNOTATE)))
		return FORMAT_ANNOTATION;
	if (given(request, OPT(TOP) | OPT(WATCH) | OPT(DIFF)) && !given(request, LAYOUTS))
		return FORMAT_TABLE;
	return FORMAT_CLASSIC;
}

static int check_format(const struct request *request, struct rp_error *err)
{
	const struct format *format = &formats[request->format];

	/* Every format is right without colour, so only "always" can be let down. */
	const uint64_t harmless = request->color == COLOR_ALWAYS ? 0 : OPT(COLOR);
	const uint64_t refused = request->given & BY_FORMAT & ~format->takes & ~harmless;

	if (refused & OPT(VMLINUX))
		return fail(err, "--vmlinux needs --annotate, or the callgrind or pprof format");
	if (refused)
		return fail(err, "--%s cannot be combined with the %s format", first_of(refused),
			    format->name);
	if (given(request, OPT(DIFF)) &&
	    (request->sort == RP_SORT_LOAD || request->sort == RP_SORT_ADDRESS))
		return fail(err, "--diff can be sorted by ticks or name only");
	return 0;
}

/* An optional argument has to be attached, so the 5 of "--top 5" arrives as a profile. */
static int check_detached(const struct request *request, struct rp_error *err)
{
	static const enum option_id optional[] = { OPT_TOP, OPT_WATCH, OPT_ENABLE, OPT_COLOR };

	for (size_t i = 0; i < ARRAY_SIZE(optional); i++) {
		const enum option_id id = optional[i];

		if (!given(request, BIT(id)) || request->argument[id])
			continue;
		for (size_t j = 0; j < request->profiles.count; j++) {
			const char *operand = request->profiles.items[j];

			if (parse_value(&(struct request){ 0 }, id, operand, err) == 0 &&
			    access(operand, F_OK))
				return fail(err, "%s: no such profile; did you mean --%s=%s?",
					    operand, option_specs[id].name, operand);
		}
	}
	return 0;
}

static int check_inputs(const struct request *request, struct rp_error *err)
{
	const uint64_t single = request->given & (OPT(SINCE) | OPT(LOOKUP) | INTERVALS);
	size_t from_stdin = 0;

	if (single && request->profiles.count > 1)
		return fail(err, "--%s takes one profile", first_of(single));
	for (size_t i = 0; i < request->profiles.count; i++)
		from_stdin += strcmp(request->profiles.items[i], "-") == 0;
	for (size_t id = 0; id < OPTION_COUNT; id++)
		from_stdin += given(request, BIT(id) & OTHER_INPUTS) &&
			      strcmp(request->argument[id], "-") == 0;
	return from_stdin > 1 ? fail(err, "standard input can be read only once") : 0;
}

int request_check(struct request *request, struct rp_error *err)
{
	if (!given(request, OPT(FORMAT) | OPT(JSON)))
		request->format = implied_format(request);
	if (check_detached(request, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (check_rule(request, &rules[i], err))
			return -1;
	return check_format(request, err) ? -1 : check_inputs(request, err);
}
