/* The one table of options: their names, help, values and conflicts. */
#include "options.h"

#define ALL_BUT(options) (~(uint64_t)(options))
constexpr uint64_t ANY_REPORT = JUST_SAVING | OPT(FORCE) | OPT(COLOR) | OPT(OUTPUT_FILE);
constexpr uint64_t FILTERS = OPT(SYMBOL) | OPT(EXCLUDE);
constexpr uint64_t RANKING = OPT(TOP) | OPT(SORT) | OPT(FORMAT) | OPT(JSON);

/* Scripts pass these in any mix. */
constexpr uint64_t UTIL_LINUX =
	INPUTS | LAYOUTS | OPT(ALL) | OPT(INFO) | OPT(TERSE) | OPT(RESET) | OPT(MULTIPLIER);
constexpr uint64_t NOT_WITH_INFO = ALL_BUT(UTIL_LINUX | OPT(FORCE) | OPT(OUTPUT_FILE));

#define WORDS(list) .type = VALUE_WORD, .words = (list), .word_count = ARRAY_SIZE(list)

static const char *const events[] = { [RP_EVENT_CLOCK] = "cpu-clock",
				      [RP_EVENT_CYCLES] = "cycles" };
static const char *const sort_keys[] = { [RP_SORT_TICKS] = "ticks",
					 [RP_SORT_LOAD] = "load",
					 [RP_SORT_NAME] = "name",
					 [RP_SORT_ADDRESS] = "address",
					 [RP_SORT_INCLUSIVE] = "inclusive" };
static const char *const color_choices[] = { [COLOR_AUTO] = "auto",
					     [COLOR_NEVER] = "never",
					     [COLOR_ALWAYS] = "always" };

const struct option_spec option_specs[OPTION_COUNT] = {
	[OPT_RUN] = { "run", 0, " <command>...", "measure while a command runs",
		      .section = "Everyday options", .refuses = INTERVALS },
	[OPT_DURATION] = { "duration", 0, " <seconds>", "measure for so long",
			   .type = VALUE_SECONDS, .repetition = ONCE_ONLY, .refuses = INTERVALS },
	[OPT_WATCH] = { "watch", 0, "[=<seconds>]", "report every interval (default: 2)",
			.type = VALUE_SECONDS, .fallback = "2", .feature = CAN_REPEAT },
	[OPT_WAITS] = { "waits", 0, "", "show where tasks wait, not where they run",
			.feature = CAN_SHOW_WAITS },
	[OPT_TOP] = { "top", 0, "[=<n>]", "a table of the n busiest functions (default: 20)",
		      .type = VALUE_NUMBER, .fallback = "20", .low = 1, .high = UINT32_MAX,
		      .feature = CAN_LIMIT },
	[OPT_CALLERS] = { "callers", 0, " <name>", "show who calls a function, and whom it calls",
			  .repetition = ONCE_ONLY,
			  .refuses = ALL_BUT(ANY_REPORT | FILTERS | OPT(TOP) | OPT(FORMAT) |
					     OPT(JSON) | OPT(ALL) | OPT(BY)),
			  .feature = CAN_FOCUS },
	[OPT_BY] = { "by", 0, " <kind>", .type = VALUE_GROUP, .repetition = ONCE_ONLY,
		     .refuses = ALL_BUT(ANY_REPORT | RANKING | FILTERS | OPT(CALLERS) | OPT(ALL) |
					OPT(DIFF) | OPT(DIFF_MAP)),
		     .feature = CAN_GROUP },
	[OPT_FORMAT] = { "format", 0, " <name>", .type = VALUE_FORMAT },
	[OPT_SAVE] = { "save", 0, " <file>", "keep the run in one small file",
		       .repetition = ONCE_ONLY, .refuses = OPT(FORCE) },
	[OPT_DIFF] = { "diff", 0, " <file>", "compare with baseline runs; takes a quoted glob",
		       .type = VALUE_INPUT, .repetition = ADDS_UP,
		       .refuses = ALL_BUT(ANY_REPORT | FILTERS | RANKING | OPT(DIFF_MAP) | OPT(BY)),
		       .feature = CAN_COMPARE },

	[OPT_ONLY_COMMAND] = { "only-command", 0, "", "only the command and its descendants",
			       .section = "What to measure", .refuses = OPT(PID),
			       .needs = OPT(RUN) },
	[OPT_PID] = { "pid", 0, " <list>", "only these processes, as in 100,200",
		      .type = VALUE_PIDS, .repetition = ADDS_UP },
	[OPT_FREQUENCY] = { "frequency", 0, " <hz>", "samples per second (default: 997)",
			    .type = VALUE_NUMBER, .repetition = ONCE_ONLY, .low = 1,
			    .high = UINT32_MAX, .needs = INTERVALS },
	[OPT_EVENT] = { "event", 0, " <name>", WORDS(events), .repetition = ONCE_ONLY,
			.needs = INTERVALS },
	[OPT_COUNT] = { "count", 0, " <n>", "stop watching after n intervals", .type = VALUE_NUMBER,
			.low = 1, .high = UINT64_MAX, .needs = OPT(WATCH) },
	[OPT_KEEP] = { "keep", 0, " <n>", "with --watch --save FOLDER, keep the newest n",
		       .type = VALUE_NUMBER, .repetition = ONCE_ONLY, .low = 1, .high = UINT32_MAX,
		       .needs = OPT(WATCH) },

	[OPT_TASK] = { "task", 0, " <glob>", "count only matching tasks", .section = "What to show",
		       .repetition = ADDS_UP },
	[OPT_CGROUP] = { "cgroup", 0, " <glob>", "count only matching cgroups, and those below",
			 .repetition = ADDS_UP },
	[OPT_CPU] = { "cpu", 0, " <list>", "count only these CPUs, as in 0,2-3", .type = VALUE_CPUS,
		      .repetition = ONCE_ONLY },
	[OPT_TIME] = { "time", 0, " <from>-<to>", "count only this range, as in 2-3 or 03:10-03:15",
		       .type = VALUE_RANGE, .repetition = ONCE_ONLY, .refuses = OPT(WATCH) },
	[OPT_SYMBOL] = { "symbol", 0, " <glob>", "show only matching functions",
			 .repetition = ADDS_UP },
	[OPT_EXCLUDE] = { "exclude", 0, " <glob>", "leave out matching functions",
			  .repetition = ADDS_UP },
	[OPT_SORT] = { "sort", 0, " <key>", WORDS(sort_keys), .feature = CAN_SORT },
	[OPT_VERBOSE] = { "verbose", 'v', "", "show addresses", .feature = CAN_BE_VERBOSE },
	[OPT_ALL] = { "all", 'a', "", "show what has few or no ticks too",
		      .feature = CAN_SHOW_ALL },
	[OPT_HISTBIN] = { "histbin", 'b', "", "show the bins that have ticks",
			  .feature = CAN_SHOW_BINS },
	[OPT_COUNTERS] = { "counters", 's', "", "show every bin of each function",
			   .feature = CAN_SHOW_BINS },
	[OPT_JSON] = { "json", 'J', "", "the same as --format json", .type = VALUE_FORMAT,
		       .fallback = "json" },
	[OPT_COLOR] = { "color", 0, "[=<when>]", WORDS(color_choices), .fallback = "auto",
			.feature = CAN_COLOR },
	[OPT_OUTPUT_FILE] = { "output-file", 0, " <file>", "write there, whole or not at all",
			      .repetition = ONCE_ONLY },
	[OPT_ANNOTATE] = { "annotate", 0, " <name>", "show where in a function the ticks are",
			   .repetition = ONCE_ONLY,
			   .refuses = ALL_BUT(ANY_REPORT | OPT(ALL) | OPT(VMLINUX)) },
	[OPT_VMLINUX] = { "vmlinux", 0, " <file>", "the kernel or module to disassemble",
			  .type = VALUE_INPUT, .repetition = ONCE_ONLY, .feature = CAN_LINK },
	[OPT_LOOKUP] = { "lookup", 0, " <address>", "name the function at an address",
			 .type = VALUE_ADDRESS, .repetition = ADDS_UP,
			 .refuses = ALL_BUT(OPT(MAPFILE) | OPT(PROFILE) | OPT(OUTPUT_FILE)) },

	[OPT_MAPFILE] = { "mapfile", 'm', " <file>",
			  "System.map, kallsyms or vmlinux (default: search)", .section = "Input",
			  .type = VALUE_INPUT },
	[OPT_PROFILE] = { "profile", 'p', " <file>",
			  "like an operand (default: " RP_LIVE_PROFILE ")", .type = VALUE_INPUT,
			  .repetition = ADDS_UP },
	[OPT_DIFF_MAP] = { "diff-map", 0, " <file>", "the baseline's map", .type = VALUE_INPUT,
			   .repetition = ONCE_ONLY, .needs = OPT(DIFF) },
	[OPT_SINCE] = { "since", 0, " <file>", "subtract an earlier snapshot", .type = VALUE_INPUT,
			.repetition = ONCE_ONLY, .refuses = INTERVALS },
	[OPT_NO_AUTO] = { "no-auto", 'n', "",
			  .help = "take the profile in this machine's byte order" },
	[OPT_FORCE] = { "force", 0, "", .help = "report even if the map does not fit" },

	[OPT_ENABLE] = { "enable", 0, "[=<shift>]", "turn it on until reboot (root only)",
			 .section = "The kernel's buffer", .type = VALUE_SHIFT,
			 .repetition = ONCE_ONLY, .fallback = "2", .high = 31,
			 .refuses = ALL_BUT(0) },
	[OPT_INFO] = { "info", 'i', "", "print only the sampling step", .refuses = NOT_WITH_INFO },
	[OPT_TERSE] = { "terse", 't', "", "with --info, print the bare number",
			.refuses = NOT_WITH_INFO },
	[OPT_RESET] = { "reset", 'r', "", "zero the counters (root only)",
			.refuses = ALL_BUT(UTIL_LINUX) },
	[OPT_MULTIPLIER] = { "multiplier", 'M', " <n>",
			     "set the multiplier and zero them (root only)", .type = VALUE_NUMBER,
			     .high = UINT32_MAX, .refuses = ALL_BUT(UTIL_LINUX) },

	[OPT_HELP] = { "help", 'h', "", "display this help", .section = "" },
	[OPT_VERSION] = { "version", 'V', "", .help = "display version" },
};
