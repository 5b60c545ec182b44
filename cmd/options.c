/* From argv to a request. */
#include <getopt.h>
#include <stdlib.h>

#include "message.h"
#include "options.h"

#define FIRST_LONG 256 /* getopt's key for a long option is this plus its id */

/* A second one of these could only be ignored. util-linux's options keep their last value. */
#define ONCE_ONLY                                                                    \
	(OPT(SINCE) | OPT(OUTPUT_FILE) | OPT(DIFF) | OPT(DIFF_MAP) | OPT(ANNOTATE) | \
	 OPT(VMLINUX) | OPT(SAVE) | OPT(ENABLE) | OPT(DURATION))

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
		const int argument = spec->argument[0] == ' '	? required_argument
				     : spec->argument[0] == '[' ? optional_argument
								: no_argument;

		tables->words[id] = (struct option){ spec->name, argument, NULL, FIRST_LONG + id };
		if (spec->letter)
			*letter++ = spec->letter;
		if (spec->letter && argument)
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

static struct strings *list_for(struct request *request, enum option_id id)
{
	switch (id) {
	case OPT_PROFILE:
		return &request->profiles;
	case OPT_SYMBOL:
		return &request->include;
	case OPT_EXCLUDE:
		return &request->exclude;
	case OPT_LOOKUP:
		return &request->addresses;
	default:
		return NULL;
	}
}

static int take(struct request *request, enum option_id id, const char *text, struct rp_error *err)
{
	struct strings *list = list_for(request, id);

	if (given(request, BIT(id) & ONCE_ONLY))
		return fail(err, "--%s can be given only once", option_specs[id].name);
	if (text && !*text)
		return fail(err, "--%s: the argument is empty", option_specs[id].name);
	if (list)
		list->items[list->count++] = text;
	if (parse_value(request, id, text, err))
		return -1;
	request->argument[id] = text;
	request->given |= BIT(id);
	return 0;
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
			*request =
				(struct request){ .given = BIT(id), .profiles = request->profiles };
			return 0;
		}
		if (operand)
			optarg = argv[optind++];
		if (take(request, id, *option_specs[id].argument ? optarg : NULL, err))
			return -1;
		if (id == OPT_RUN)
			return take_command(request, argv, err);
	}
	return 0;
}

int request_parse(struct request *request, int argc, char **argv, struct rp_error *err)
{
	const size_t most = (size_t)argc + 1;
	const char **lists = calloc(4 * most, sizeof(*lists));

	*request = (struct request){ .profiles.items = lists };
	if (!lists)
		return fail_memory(err);
	request->include.items = lists + most;
	request->exclude.items = lists + 2 * most;
	request->addresses.items = lists + 3 * most;
	if (take_all(request, argc, argv, err))
		return -1;
	if (!request->profiles.count)
		request->profiles.items[request->profiles.count++] = RP_LIVE_PROFILE;
	return given(request, OPT(HELP) | OPT(VERSION)) ? 0 : request_check(request, err);
}

void request_free(struct request *request)
{
	free(request->profiles.items);
}
