/* From argv to a request. */
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#include "message.h"
#include "options.h"

constexpr int FIRST_LONG = 256; /* getopt's key for a long option is this plus its id */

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
		tables->words[id] = (struct option){ spec->name, takes, nullptr, FIRST_LONG + id };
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

static int remember(struct strings *list, const char *text, struct rp_error *err)
{
	const char **items = realloc(list->items, (list->count + 1) * sizeof(*items));

	if (!items)
		return fail_memory(err);
	list->items = items;
	list->items[list->count++] = text;
	return 0;
}

/* Adds the files that a glob matches to the baselines, but not the maps of raw profiles. */
static int take_baselines(struct request *request, const char *pattern, struct rp_error *err)
{
	glob_t *found = &request->baselines;
	size_t next = found->gl_pathc;

	if (glob(pattern, next ? GLOB_APPEND : 0, nullptr, found))
		return fail(err, "--diff: no file matches %s", pattern);
	for (; next < found->gl_pathc; next++) {
		const char *path = found->gl_pathv[next];

		if (strcmp(extension_of(path), ".map") != 0 &&
		    remember(&request->lists[OPT_DIFF], path, err))
			return -1;
	}
	return request->lists[OPT_DIFF].count ? 0
					      : fail(err, "--diff: only maps match %s", pattern);
}

static int take(struct request *request, enum option_id id, const char *text, struct rp_error *err)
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
	if (id == OPT_DIFF && strpbrk(text, "*?[") && access(text, F_OK))
		return take_baselines(request, text, err);
	return remember(&request->lists[id], text, err);
}

/* The shell has expanded "--diff before?", and argv[first] is the second of its files. */
static int refuse_stray_baselines(char **argv, int first, struct rp_error *err)
{
	bool stray = false;

	rp_error_set(err, RP_ERROR_INPUT,
		     "there are operands on both sides of --diff, so %s could belong to either.\n"
		     "--diff takes a quoted glob, as in --diff 'before?', or one baseline each:\n"
		     "  readprofile",
		     argv[first]);
	for (int i = 1; argv[i]; i++) {
		stray = (stray || i == first) && argv[i][0] != '-';
		if (stray)
			append_word(err, "--diff");
		append_word(err, argv[i]);
	}
	return -1;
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
	struct getopt_tables tables = {};
	bool only_operands = false, operand_before_diff = false;

	make_tables(&tables);
	while (optind < argc) {
		const bool operand = only_operands || argv[optind][0] != '-' || !argv[optind][1];
		const int key =
			operand ? 'p'
				: getopt_long(argc, argv, tables.letters, tables.words, nullptr);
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
		if (operand && operand_before_diff && given(request, OPT(DIFF)))
			return refuse_stray_baselines(argv, optind, err);
		if (operand) {
			operand_before_diff = !given(request, OPT(DIFF));
			optarg = argv[optind++];
		}
		if (take(request, id, *option_specs[id].argument ? optarg : nullptr, err))
			return -1;
		if (id == OPT_RUN)
			return take_command(request, argv, err);
	}
	return 0;
}

int request_parse(struct request *request, int argc, char **argv, struct rp_error *err)
{
	struct strings *profiles = &request->lists[OPT_PROFILE];

	*request = (struct request){};
	if (take_all(request, argc, argv, err))
		return -1;
	if (given(request, OPT(HELP) | OPT(VERSION)))
		return 0;
	if (!profiles->count && remember(profiles, RP_LIVE_PROFILE, err))
		return -1;
	return request_check(request, err);
}

void request_free(struct request *request)
{
	for (size_t id = 0; id < OPTION_COUNT; id++)
		free(request->lists[id].items);
	free(request->pids);
	globfree(&request->baselines);
}
