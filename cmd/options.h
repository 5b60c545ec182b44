/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "display/display.h"

/* In the order of --help. */
enum option_id {
	OPT_MAPFILE,
	OPT_PROFILE,
	OPT_NO_AUTO,
	OPT_FORCE,
	OPT_SINCE,
	OPT_VERBOSE,
	OPT_ALL,
	OPT_HISTBIN,
	OPT_COUNTERS,
	OPT_TOP,
	OPT_SORT,
	OPT_SYMBOL,
	OPT_EXCLUDE,
	OPT_FORMAT,
	OPT_JSON,
	OPT_COLOR,
	OPT_OUTPUT_FILE,
	OPT_DIFF,
	OPT_DIFF_MAP,
	OPT_ANNOTATE,
	OPT_VMLINUX,
	OPT_LOOKUP,
	OPT_INFO,
	OPT_TERSE,
	OPT_SAVE,
	OPT_ENABLE,
	OPT_DURATION,
	OPT_RUN,
	OPT_WATCH,
	OPT_COUNT,
	OPT_RESET,
	OPT_MULTIPLIER,
	OPT_HELP,
	OPT_VERSION,
	OPTION_COUNT,
};

/* A set of options. */
#define BIT(id) (UINT64_C(1) << (id))
#define OPT(name) BIT(OPT_##name)
#define INTERVALS (OPT(DURATION) | OPT(RUN) | OPT(WATCH))

/* The options, apart from --profile, that name a file to read. */
#define OTHER_INPUTS (OPT(MAPFILE) | OPT(SINCE) | OPT(DIFF) | OPT(DIFF_MAP) | OPT(VMLINUX))

struct option_spec {
	const char *name;
	char letter;
	const char *argument; /* as --help shows it: "", " <file>" or "[=<n>]" */
	const char *help;
};

extern const struct option_spec option_specs[OPTION_COUNT];

enum format_id {
	FORMAT_CLASSIC,
	FORMAT_TABLE,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_SVG,
	FORMAT_CALLGRIND,
	FORMAT_PPROF,
	FORMAT_ANNOTATION, /* the only one that --format cannot name */
};

struct format {
	const char *name;
	int (*show)(const struct rp_report *report, const struct style *style, struct sink *sink);
	uint64_t takes;	   /* of the options that only some formats have a use for */
	enum rp_sort sort; /* without --sort */
};

extern const struct format formats[FORMAT_ANNOTATION + 1];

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
	const char *argument[OPTION_COUNT]; /* the last one of each option, or NULL */
	struct strings profiles;	    /* never empty */
	struct strings include, exclude, addresses;
	char **command;

	unsigned int flags; /* enum rp_flag */
	enum format_id format;
	enum color_choice color;
	enum rp_sort sort;
	uint64_t top, count, multiplier, shift;
	enum rp_mode mode;
	double seconds;
};

static inline bool given(const struct request *request, uint64_t options)
{
	return (request->given & options) != 0;
}

/* The request has to be freed even if this fails. */
int request_parse(struct request *request, int argc, char **argv, struct rp_error *err);
void request_free(struct request *request);

/* Takes in the argument of an option whose value is more than a string. */
int parse_value(struct request *request, enum option_id id, const char *text, struct rp_error *err);
bool parse_address(const char *text, uint64_t *address);

/* Chooses the format, and refuses options that make no sense together. */
int request_check(struct request *request, struct rp_error *err);

void put_help(struct sink *sink);

#endif
