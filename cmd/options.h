/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <glob.h>

#include "display/display.h"

/* In the order of --help. */
enum option_id {
	OPT_RUN,
	OPT_DURATION,
	OPT_WATCH,
	OPT_WAITS,
	OPT_TOP,
	OPT_CALLERS,
	OPT_BY,
	OPT_FORMAT,
	OPT_SAVE,
	OPT_DIFF,
	OPT_ONLY_COMMAND,
	OPT_PID,
	OPT_FREQUENCY,
	OPT_EVENT,
	OPT_COUNT,
	OPT_KEEP,
	OPT_TASK,
	OPT_CGROUP,
	OPT_CPU,
	OPT_TIME,
	OPT_SYMBOL,
	OPT_EXCLUDE,
	OPT_SORT,
	OPT_VERBOSE,
	OPT_ALL,
	OPT_HISTBIN,
	OPT_COUNTERS,
	OPT_JSON,
	OPT_COLOR,
	OPT_OUTPUT_FILE,
	OPT_ANNOTATE,
	OPT_VMLINUX,
	OPT_LOOKUP,
	OPT_MAPFILE,
	OPT_PROFILE,
	OPT_DIFF_MAP,
	OPT_SINCE,
	OPT_NO_AUTO,
	OPT_FORCE,
	OPT_ENABLE,
	OPT_INFO,
	OPT_TERSE,
	OPT_RESET,
	OPT_MULTIPLIER,
	OPT_HELP,
	OPT_VERSION,
	OPTION_COUNT,
};

/* A set of options. */
#define BIT(id) (UINT64_C(1) << (id))
#define OPT(name) BIT(OPT_##name)
constexpr uint64_t INTERVALS = OPT(DURATION) | OPT(RUN) | OPT(WATCH);
constexpr uint64_t SAMPLING = OPT(ONLY_COMMAND) | OPT(PID) | OPT(FREQUENCY) | OPT(EVENT);
constexpr uint64_t CHOICES = OPT(TASK) | OPT(CGROUP) | OPT(CPU) | OPT(TIME);
constexpr uint64_t LAYOUTS = OPT(VERBOSE) | OPT(HISTBIN) | OPT(COUNTERS);
constexpr uint64_t INPUTS = OPT(MAPFILE) | OPT(PROFILE) | OPT(NO_AUTO);

/* With nothing but these, --save makes no report. */
constexpr uint64_t JUST_SAVING = OPT(SAVE) | INPUTS | OPT(SINCE) | INTERVALS | SAMPLING | CHOICES |
				 OPT(WAITS) | OPT(COUNT) | OPT(KEEP);

enum value_type {
	VALUE_TEXT,  /* or none */
	VALUE_INPUT, /* a file to read */
	VALUE_NUMBER,
	VALUE_SECONDS,
	VALUE_ADDRESS,
	VALUE_WORD, /* one of the option's words, whose index is its number */
	VALUE_FORMAT,
	VALUE_GROUP, /* a name of rp_by_name() */
	VALUE_SHIFT,
	VALUE_CPUS,
	VALUE_PIDS,
	VALUE_RANGE, /* of time */
};

enum repetition {
	LAST_WINS, /* as in util-linux */
	ONCE_ONLY, /* a second one could only be ignored */
	ADDS_UP,
};

struct option_spec {
	char name[15];
	char letter;
	const char *argument; /* as --help shows it: "", " <file>" or "[=<n>]" */
	const char *help;     /* nullptr if that is the list of its words */
	const char *section;  /* of --help, if it is the first of one */

	enum value_type type;
	enum repetition repetition;
	const char *fallback; /* for an option without its argument */
	const char *const *words;
	size_t word_count;
	uint64_t low, high; /* of a number */

	uint64_t refuses;     /* the options that it makes no sense with */
	uint64_t needs;	      /* any one of these, if there are any */
	unsigned int feature; /* that the format has to have */
};

extern const struct option_spec option_specs[OPTION_COUNT];

enum color_choice {
	COLOR_AUTO,
	COLOR_NEVER,
	COLOR_ALWAYS,
};

struct strings {
	const char **items;
	size_t count;
};

struct request {
	uint64_t given;
	struct strings lists[OPTION_COUNT]; /* the arguments of each; of the profiles, never none */
	uint64_t numbers[OPTION_COUNT];
	char **command;
	const struct format *format;
	enum rp_mode mode;
	double seconds;
	int32_t *pids;
	size_t pid_count;
	glob_t baselines; /* holds the paths that the globs of --diff have matched */
};

static inline bool given(const struct request *request, uint64_t options)
{
	return (request->given & options) != 0;
}

/* The last one, or nullptr. */
static inline const char *argument(const struct request *request, enum option_id id)
{
	const struct strings *list = &request->lists[id];

	return list->count ? list->items[list->count - 1] : nullptr;
}

static inline struct rp_globs globs_of(const struct request *request, enum option_id id)
{
	return (struct rp_globs){ request->lists[id].items, request->lists[id].count };
}

/* The library's flags for the maps and profiles. */
static inline unsigned int flags_of(const struct request *request)
{
	return (given(request, OPT(NO_AUTO)) ? RP_NATIVE : 0) |
	       (given(request, OPT(FORCE)) ? RP_FORCE : 0);
}

static inline bool wants_report(const struct request *request)
{
	return !given(request, OPT(SAVE)) || given(request, ~JUST_SAVING);
}

static inline bool is_recorder(const struct request *request)
{
	return given(request, OPT(WATCH)) && given(request, OPT(SAVE));
}

static inline bool is_standard_stream(const char *path)
{
	return path && strcmp(path, "-") == 0;
}

/* A path from its last dot on, or "". */
static inline const char *extension_of(const char *path)
{
	const char *dot = strrchr(path, '.');

	return dot ? dot : "";
}

/* parse.c */

/* The request has to be freed even if this fails. */
int request_parse(struct request *request, int argc, char **argv, struct rp_error *err);
void request_free(struct request *request);

/* values.c */

/* Takes in an option's argument, which may be nullptr. */
int parse_value(struct request *request, enum option_id id, const char *text, struct rp_error *err);
bool parse_address(const char *text, uint64_t *address);

/* Writes the words that an option takes, or the formats, as "a, b or c". */
constexpr int CHOICES_SIZE = 160;
void list_choices(char *text, enum option_id id);

/* rules.c */

/* Chooses the format, and refuses options that make no sense together. */
int request_check(struct request *request, struct rp_error *err);

#endif
