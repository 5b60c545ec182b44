/* Which options go together. One that would have no effect is refused, never ignored. */
#include <unistd.h>

#include "message.h"
#include "options.h"

static const char *first_of(uint64_t options)
{
	return option_specs[__builtin_ctzll(options)].name;
}

static int check_option(const struct request *request, enum option_id id, struct rp_error *err)
{
	const struct option_spec *spec = &option_specs[id];
	const uint64_t refused = request->given & spec->refuses & ~BIT(id);

	if (refused)
		return fail(err, "--%s cannot be combined with --%s", spec->name,
			    first_of(refused));
	if (!spec->needs || given(request, spec->needs))
		return 0;
	if (spec->needs == INTERVALS)
		return fail(err, "--%s needs --run, --duration or --watch", spec->name);
	return fail(err, "--%s needs --%s", spec->name, first_of(spec->needs));
}

static bool can_serve(const struct request *request, const struct format *format)
{
	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		if (given(request, BIT(id)) && (option_specs[id].feature & ~format->features))
			return false;
	return true;
}

/* The format that the name of --output-file asks for, or nullptr. */
static const struct format *format_of_file(const struct request *request)
{
	static const struct {
		const char *extension;
		const struct format *format;
	} known[] = { { ".svg", &flame_format },
		      { ".json", &json_format },
		      { ".csv", &csv_format },
		      { ".folded", &folded_format },
		      { ".pb", &pprof_format } };
	const char *path = argument(request, OPT_OUTPUT_FILE);

	for (size_t i = 0; path && i < ARRAY_SIZE(known); i++) {
		if (strcmp(extension_of(path), known[i].extension) != 0)
			continue;

		/* --top and --sort ask for rows, which only the bar chart has. */
		if (known[i].format == &flame_format && !can_serve(request, &flame_format))
			return &svg_format;
		return known[i].format;
	}
	return nullptr;
}

static const struct format *chosen_format(const struct request *request)
{
	if (!request->format && !given(request, OPT(ANNOTATE)) && format_of_file(request))
		return format_of_file(request);
	if (given(request, OPT(CALLERS)) && !given(request, OPT(BY)) &&
	    (!request->format || request->format == &table_format))
		return &callers_format;
	if (request->format)
		return request->format;
	if (given(request, OPT(ANNOTATE)))
		return &annotation_format;
	if (given(request, LAYOUTS))
		return &classic_format;
	if (given(request, OPT(TOP) | OPT(WATCH) | OPT(DIFF) | OPT(BY) | OPT(WAITS)) ||
	    request->numbers[OPT_SORT] == RP_SORT_INCLUSIVE)
		return &table_format;
	return &classic_format;
}

static int check_feature(const struct request *request, enum option_id id, struct rp_error *err)
{
	const struct option_spec *spec = &option_specs[id];

	/* Every format is right without colour, so only "always" can be let down. */
	if (!(spec->feature & ~request->format->features) ||
	    (id == OPT_COLOR && request->numbers[id] != COLOR_ALWAYS))
		return 0;
	if (id == OPT_CALLERS && given(request, OPT(BY)) &&
	    !(request->format->features & HAS_STACKS))
		return 0;
	if (id == OPT_VMLINUX)
		return fail(err, "--vmlinux needs --annotate, or the callgrind or pprof format");
	if (request->format == &callers_format)
		return fail(err, "--%s cannot be combined with --callers", spec->name);
	if (request->format == &classic_format && !given(request, OPT(FORMAT)) &&
	    given(request, LAYOUTS))
		return fail(err,
			    "--%s cannot be combined with --%s, which asks for the classic format",
			    spec->name, first_of(request->given & LAYOUTS));
	return fail(err, "--%s cannot be combined with the %s format", spec->name,
		    request->format->name);
}

static int check_values(const struct request *request, struct rp_error *err)
{
	const bool has_stacks = request->format->features & HAS_STACKS;
	const uint64_t sort = request->numbers[OPT_SORT];
	const bool by_place = sort == RP_SORT_LOAD || sort == RP_SORT_ADDRESS;

	if (given(request, OPT(DIFF)) && by_place)
		return fail(err, "--diff can be sorted by inclusive, ticks or name only");
	if (given(request, OPT(BY)) && (by_place || sort == RP_SORT_INCLUSIVE))
		return fail(err, "--by can be sorted by ticks or name only");
	if (given(request, OPT(BY)) && given(request, OPT(ALL)) && !has_stacks)
		return fail(err, "--all cannot be combined with --by, except in the tree");
	if (given(request, OPT(BY)) && given(request, OPT(DIFF)) && has_stacks)
		return fail(err, "--by cannot be combined with --diff in the %s format",
			    request->format->name);
	if (request->numbers[OPT_BY] == RP_BY_STATE && !given(request, OPT(WAITS)))
		return fail(err, "--by state needs --waits");
	if (request->numbers[OPT_BY] == RP_BY_TIME && given(request, OPT(DIFF)))
		return fail(err, "--by time cannot be combined with --diff");
	if (given(request, OPT(KEEP)) && !given(request, OPT(SAVE)))
		return fail(err, "--keep needs --save");
	if (given(request, OPT(FREQUENCY)) && request->numbers[OPT_EVENT] == RP_EVENT_CYCLES)
		return fail(err, "--frequency cannot be combined with --event cycles, "
				 "whose tick is a fixed number of them");
	return 0;
}

/* An optional argument has to be attached, so the 5 of "--top 5" arrives as a profile. */
static int check_detached(const struct request *request, enum option_id id, struct rp_error *err)
{
	const struct strings *profiles = &request->lists[OPT_PROFILE];

	if (option_specs[id].argument[0] != '[' || argument(request, id))
		return 0;
	for (size_t i = 0; i < profiles->count; i++) {
		const char *operand = profiles->items[i];

		if (parse_value(&(struct request){}, id, operand, err) == 0 &&
		    access(operand, F_OK))
			return fail(err, "%s: no such profile; did you mean --%s=%s?", operand,
				    option_specs[id].name, operand);
	}
	return 0;
}

static int check_files(const struct request *request, struct rp_error *err)
{
	const uint64_t single = request->given & (OPT(SINCE) | OPT(LOOKUP) | INTERVALS);
	const char *output = argument(request, OPT_OUTPUT_FILE);
	size_t from_stdin = 0;

	if (single && request->lists[OPT_PROFILE].count > 1)
		return fail(err, "--%s takes one profile", first_of(single));
	for (size_t id = 0; id < OPTION_COUNT; id++)
		for (size_t i = 0;
		     option_specs[id].type == VALUE_INPUT && i < request->lists[id].count; i++)
			from_stdin += is_standard_stream(request->lists[id].items[i]);
	if (from_stdin > 1)
		return fail(err, "standard input can be read only once");
	if (is_standard_stream(argument(request, OPT_SAVE)) && given(request, OPT(WATCH)))
		return fail(err, "with --watch, --save takes a folder");
	if (is_standard_stream(argument(request, OPT_SAVE)) && wants_report(request) &&
	    (!output || is_standard_stream(output)))
		return fail(err, "--save - takes standard output, so --%s needs --output-file",
			    first_of(request->given & ~JUST_SAVING));
	return 0;
}

static int check_each(const struct request *request,
		      int (*check)(const struct request *, enum option_id, struct rp_error *),
		      struct rp_error *err)
{
	/* The options that leave the least room come last in --help, and are the ones to name. */
	for (enum option_id id = OPTION_COUNT; id-- > 0;)
		if (given(request, BIT(id)) && check(request, id, err))
			return -1;
	return 0;
}

int request_check(struct request *request, struct rp_error *err)
{
	request->format = chosen_format(request);
	if (check_each(request, check_detached, err) || check_each(request, check_option, err) ||
	    check_each(request, check_feature, err) || check_values(request, err))
		return -1;
	return check_files(request, err);
}
