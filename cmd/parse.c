/* From argv to a request. */
#include <getopt.h>
#include <stdlib.h>

#include "message.h"
#include "options.h"

#define FIRST_LONG 256 /* getopt's key for a long option is this plus its id */

struct getopt_tables {
	struct option words[OPTION_COUNT + 1];
	char letters[2 * OPTION_COUNT + 2];
};

static void make_tables(struct getopt_tables *tables)
{
	char *letter = tables->letters;

	/* No reordering: nothing after --run may be looked at. */
	*letter++ = '+';
	for (int id = 0; id < OPTION_COUNT; id++) {
		const struct option_spec *spec = &option_specs[id];
		int takes = no_argument;

		if (spec->argument[0])
			takes = spec->argument[0] == '[' ? optional_argument : required_argument;
		tables->words[id] = (struct option){ spec->name, takes, NULL, FIRST_LONG + id };
		if (spec->letter)
			*letter++ = spec->letter;
		if (spec->letter && takes)
			*letter++ = ':';
	}
}

/* Returns OPTION_COUNT for what is no option. */
static enum option_id id_of(int key)
{
	enum option_id id = 0;

	if (key >= FIRST_LONG)
		return (enum option_id)(key - FIRST_LONG);
	while (id < OPTION_COUNT && option_specs[id].letter != key)
		id++;
	return id;
}

/* There are no more arguments than words on the command line. */
static int remember(struct strings *list, const char *text, size_t most, struct rp_error *err)
{
	if (!list->items)
		list->items = calloc(most, sizeof(*list->items));
	if (!list->items)
		return fail_memory(err);
	list->items[list->count++] = text;
	return 0;
}

static int take(struct request *request, enum option_id id, const char *text, size_t most,
		struct rp_error *err)
{
	const struct option_spec *spec = &option_specs[id];

	if (spec->repetition == ONCE_ONLY && given(request, BIT(id)))
		return fail(err, "--%s can be given only once", spec->name);
	if (text && !*text)
		return fail(err, "--%s: the argument is empty", spec->name);
	if (parse_value(request, id, text, err))
		return -1;
	request->given |= BIT(id);
	if (spec->repetition != ADDS_UP)
		request->lists[id].count = 0;
	if (!text)
		return 0;
	return remember(&request->lists[id], text, most, err);
}

/* getopt has taken the command's name as the argument of --run. */
static int take_command(struct request *request, char **argv, struct rp_error *err)
{
	request->command = argv + optind - 1;
	request->command[0] = optarg;
	request->command += strcmp(optarg, "--") == 0;
	return request->command[0] ? 0 : fail(err, "--run needs a command");
}

static int take_all(struct request *request, int argc, char **argv, struct rp_error *err)
{
	struct getopt_tables tables = { 0 };
	bool only_operands = false;

	make_tables(&tables);
	while (optind < argc) {
		const bool operand = only_operands || argv[optind][0] != '-' || !argv[optind][1];
		const int key =
			operand ? 'p' : getopt_long(argc, argv, tables.letters, tables.words, NULL);
		const enum option_id id = id_of(key);

		if (key == -1) {
			only_operands = true;
			continue;
		}
		if (id == OPTION_COUNT) /* getopt has said what is wrong */
			return fail(err, "try 'readprofile --help' for more information");
		if (id == OPT_HELP || id == OPT_VERSION) {
			request->given = BIT(id);
			request->lists[OPT_OUTPUT_FILE].count = 0;
			return 0;
		}
		if (operand)
			optarg = argv[optind++];
		if (take(request, id, *option_specs[id].argument ? optarg : NULL, (size_t)argc,
			 err))
			return -1;
		if (id == OPT_RUN)
			return take_command(request, argv, err);
	}
	return 0;
}

int request_parse(struct request *request, int argc, char **argv, struct rp_error *err)
{
	struct strings *profiles = &request->lists[OPT_PROFILE];

	*request = (struct request){ 0 };
	if (take_all(request, argc, argv, err))
		return -1;
	if (given(request, OPT(HELP) | OPT(VERSION)))
		return 0;
	if (!profiles->count && remember(profiles, RP_LIVE_PROFILE, 1, err))
		return -1;
	return request_check(request, err);
}

void request_free(struct request *request)
{
	for (size_t id = 0; id < OPTION_COUNT; id++)
		free(request->lists[id].items);
}
