/* The options' names and descriptions, for getopt and for --help. */
#include "options.h"

#define HELP_COLUMN 28

const struct option_spec option_specs[OPTION_COUNT] = {
	[OPT_MAPFILE] = { "mapfile", 'm', " <file>",
			  "System.map, kallsyms or vmlinux (default: search)" },
	[OPT_PROFILE] = { "profile", 'p', " <file>",
			  "like an operand (default: " RP_LIVE_PROFILE ")" },
	[OPT_NO_AUTO] = { "no-auto", 'n', "", "take the profile in this machine's byte order" },
	[OPT_FORCE] = { "force", 0, "", "report even if the map does not fit" },
	[OPT_SINCE] = { "since", 0, " <file>", "subtract an earlier snapshot" },

	[OPT_VERBOSE] = { "verbose", 'v', "", "show addresses" },
	[OPT_ALL] = { "all", 'a', "", "show symbols without ticks too" },
	[OPT_HISTBIN] = { "histbin", 'b', "", "show the bins that have ticks" },
	[OPT_COUNTERS] = { "counters", 's', "", "show every bin of each symbol" },
	[OPT_TOP] = { "top", 0, "[=<n>]", "a table of the n busiest symbols (default: 20)" },
	[OPT_SORT] = { "sort", 0, " <key>", "order by ticks, load, name or address" },
	[OPT_SYMBOL] = { "symbol", 0, " <glob>", "show only matching symbols" },
	[OPT_EXCLUDE] = { "exclude", 0, " <glob>", "leave out matching symbols" },
	[OPT_FORMAT] = { "format", 0, " <name>",
			 "classic, table, json, csv, svg, callgrind or pprof" },
	[OPT_JSON] = { "json", 'J', "", "the same as --format json" },
	[OPT_COLOR] = { "color", 0, "[=<when>]", "auto, never or always" },
	[OPT_OUTPUT_FILE] = { "output-file", 0, " <file>", "write there, whole or not at all" },

	[OPT_DIFF] = { "diff", 0, " <file>", "compare with a baseline profile" },
	[OPT_DIFF_MAP] = { "diff-map", 0, " <file>", "the baseline's map" },
	[OPT_ANNOTATE] = { "annotate", 0, " <name>", "show where in a function the ticks are" },
	[OPT_VMLINUX] = { "vmlinux", 0, " <file>", "the kernel to disassemble" },
	[OPT_LOOKUP] = { "lookup", 0, " <address>", "name the symbol at an address" },
	[OPT_INFO] = { "info", 'i', "", "print only the sampling step" },
	[OPT_TERSE] = { "terse", 't', "", "with --info, print the bare number" },
	[OPT_SAVE] = { "save", 0, " <file>", "store the profile there and its map beside it" },

	[OPT_ENABLE] = { "enable", 0, "[=<shift>]", "turn profiling on until reboot (root only)" },
	[OPT_DURATION] = { "duration", 0, " <seconds>", "report the ticks of an interval" },
	[OPT_RUN] = { "run", 0, " <command>...", "report the ticks while a command runs" },
	[OPT_WATCH] = { "watch", 0, "[=<seconds>]", "report every interval (default: 2)" },
	[OPT_COUNT] = { "count", 0, " <n>", "stop watching after n intervals" },
	[OPT_RESET] = { "reset", 'r', "", "zero the counters (root only)" },
	[OPT_MULTIPLIER] = { "multiplier", 'M', " <n>",
			     "set the multiplier and zero them (root only)" },

	[OPT_HELP] = { "help", 'h', "", "display this help" },
	[OPT_VERSION] = { "version", 'V', "", "display version" },
};

/* What stands above the option that starts a section. */
static const char *const headings[OPTION_COUNT] = {
	[OPT_MAPFILE] = "\nOptions:\n",
	[OPT_VERBOSE] = "\nReport options:\n",
	[OPT_DIFF] = "\nOther questions:\n",
	[OPT_ENABLE] = "\nThe running kernel:\n",
	[OPT_HELP] = "\n",
};

static void put_option(struct sink *sink, const struct option_spec *spec)
{
	const char letter[] = { '-', spec->letter, ',', '\0' };
	char usage[64];

	snprintf(usage, sizeof(usage), " %3s --%s%s", spec->letter ? letter : "", spec->name,
		 spec->argument);
	put_format(sink, "%-*s%s\n", HELP_COLUMN, usage, spec->help);
}

void put_help(struct sink *sink)
{
	put_string(sink, "\nUsage:\n"
			 " readprofile [options] [<profile>...]\n"
			 " readprofile [options] --run <command> [<argument>...]\n"
			 "\nShow where the kernel spends its time.\n");
	for (size_t id = 0; id < OPTION_COUNT; id++) {
		put_string(sink, headings[id] ? headings[id] : "");
		put_option(sink, &option_specs[id]);
	}
	put_string(sink, "\nFor more details see readprofile(8).\n");
}
