/*
 * libreadprofile: where the kernel spends its time, from its tick histogram or from samples.
 *
 *	profile = rp_profile_open("capture", NULL, 0, &map, &err);
 *	report = rp_report_new(map, profile, NULL, &err);
 *	rp_report_show(report, &my_display, &my_data);
 *
 * readprofile(8) and readprofile(5) have the rules and the formats. Throughout this file:
 *
 * - A call that fails returns NULL or -1, fills the caller's struct rp_error and changes nothing.
 * - The caller owns what a call returns, until the matching _free(), which accepts NULL.
 * - An input path may be "-" for standard input, or end in .gz, .xz or .zst.
 * - A call does not change what it takes as const, so threads may share maps and profiles.
 * - Later releases take new members out of those called "reserved". In options, leave them zero.
 */
#ifndef READPROFILE_H
#define READPROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library is built with -fvisibility=hidden, and exports only what this file declares. */
#pragma GCC visibility push(default)

#define RP_VERSION "2.2.0"
#define RP_LIVE_PROFILE "/proc/profile"
#define RP_NAME_MAX 4096 /* bytes in a symbol's name, at the most */
#define RP_DEPTH_MAX 512 /* frames in a stack, at the most */

/* The names of what is no function. */
#define RP_UNKNOWN "*unknown*"	   /* ticks at an address that has no name */
#define RP_MISSING "*missing*"	   /* kernel time that the kernel accounts for, but no tick does */
#define RP_PREEMPTED "*preempted*" /* waits for a CPU, which have no stack */
#define RP_TRUNCATED \
	"*truncated*" /* the outer callers of a stack that was too deep for the kernel */
#define RP_MERGED "*smallest, merged*" /* the groups beyond the most that a profile keeps */
#define RP_OTHER "*other*"	       /* ticks that the options of a report leave out */

/* Errors */

enum rp_error_code {
	RP_ERROR_SYSTEM = 1,  /* a system call or an allocation failed: see errnum */
	RP_ERROR_INPUT,	      /* a file or an argument is not what it has to be */
	RP_ERROR_MISMATCH,    /* sound files that do not belong together */
	RP_ERROR_HIDDEN,      /* kallsyms shows this user no addresses */
	RP_ERROR_RESET,	      /* a counter fell between two snapshots */
	RP_ERROR_UNAVAILABLE, /* the kernel will not let this process sample */
};

/* What the caller could offer its user. Only the caller knows how that is asked for. */
enum rp_remedy {
	RP_REMEDY_NONE,
	RP_REMEDY_MAP,	   /* name a whole map */
	RP_REMEDY_OWN_MAP, /* name the map of a raw profile that has none beside it */
	RP_REMEDY_FORCE,   /* RP_FORCE */
	RP_REMEDY_ENABLE,  /* rp_kernel_enable() */
	RP_REMEDY_RESET,   /* rp_kernel_reset() */
	RP_REMEDY_SAMPLE,  /* take the profile from the sampler */
	RP_REMEDY_OBJDUMP, /* name another objdump */
	RP_REMEDY_WAITS,   /* record with RP_RECORD_WAITS */
};

struct rp_error {
	enum rp_error_code code;
	int errnum;
	char message[8192]; /* "FILE[:LINE]: cause"; it may quote a map's bytes unescaped */
	enum rp_remedy remedy;
	uint32_t reserved[7];
};

/* Fills an error, for a callback of your own. With RP_ERROR_SYSTEM, errnum is taken from errno. */
void rp_error_set(struct rp_error *err, enum rp_error_code code, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Adds to an error's message. */
void rp_error_append(struct rp_error *err, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Flags for the calls that read maps and profiles; 0 is the safe default. */
enum rp_flag {
	RP_NATIVE = 1 << 0,	/* the profile is in this machine's byte order */
	RP_FORCE = 1 << 1,	/* accept a map that does not fit or has no _etext */
	RP_SAME_BUILD = 1 << 2, /* a profile with no map beside it belongs to the map given */
	RP_MODULES = 1 << 3,	/* keep the modules of a kallsyms, for rp_map_lookup() */
	RP_OWN_MAP = 1 << 4,	/* the map given is for a raw profile only, not for a capture */
};

/* Maps: the symbols of a kernel's text */

struct rp_map;

struct rp_symbol {
	const char *name;	    /* the strings live as long as the map */
	const char *const *aliases; /* the other names of this address, in byte order */
	size_t alias_count;
	uint64_t address; /* the offset, if its segment has no address */
	uint64_t size;
	const char *module; /* NULL for the core */
	uint64_t offset;    /* from the start of its segment */
	uint64_t reserved[2];
};

enum rp_segment_kind {
	RP_SEGMENT_CORE,
	RP_SEGMENT_MODULE,
	RP_SEGMENT_GENERATED, /* one function made at run time: a BPF program or a trampoline */
};

/* A run of code. A map lays its segments end to end in one space of positions, the core at 0. */
struct rp_segment {
	enum rp_segment_kind kind;
	bool has_address; /* a capture holds none, and address is then 0 */
	uint64_t address, size, position;
	char module[64];   /* empty for the core */
	char build_id[72]; /* of a module that the sampler has seen; otherwise empty */
};

/* Reads a System.map, a kallsyms, the output of nm or nm -S, or an ELF vmlinux. */
struct rp_map *rp_map_read(const char *path, unsigned int flags, struct rp_error *err);

/*
 * Finds the map for a profile: a capture's own, the one beside a raw profile, or else the running
 * kernel's, which is also the answer for NULL. rp_profile_read() then refuses any profile that is
 * not this map's. A pipe can be read only once, so a capture in one takes rp_profile_open().
 */
struct rp_map *rp_map_find(const char *profile, unsigned int flags, struct rp_error *err);

/* Tells whether a raw profile has a map beside it, and puts its name, or PROFILE.map, in path. */
bool rp_map_beside(const char *profile, char *path, size_t size);

/* Finds an installed vmlinux of the same build as the map. */
struct rp_map *rp_map_find_vmlinux(const struct rp_map *map, struct rp_error *err);

/* Succeeds if both describe one build, wherever it was loaded. One may have more symbols. */
int rp_map_match(const struct rp_map *map, const struct rp_map *other, struct rp_error *err);

int rp_map_lookup(const struct rp_map *map, uint64_t address, struct rp_symbol *symbol,
		  struct rp_error *err);

/* Whether any symbol answers to a name or a glob, as it would in struct rp_options. */
bool rp_map_has(const struct rp_map *map, const char *pattern, bool glob);

/* Finds up to `most` names that are spelt nearly like this one, the nearest first. Counts them. */
size_t rp_map_nearest(const struct rp_map *map, const char *name, const char **names, size_t most);

/* Returns NULL past the last segment. */
const struct rp_segment *rp_map_segment(const struct rp_map *map, size_t index);

/* The name of a segment's module. NULL for the core, for what is no function, and for NULL. */
const char *rp_segment_module(const struct rp_segment *segment);
const char *rp_map_path(const struct rp_map *map);
uint64_t rp_map_start(const struct rp_map *map); /* the address of _stext */
bool rp_map_is_elf(const struct rp_map *map);
bool rp_map_is_partial(const struct rp_map *map); /* it has only the symbols that ticks touch */
bool rp_map_is_secret(const struct rp_map *map);  /* its addresses give away where a kernel runs */
void rp_map_free(struct rp_map *map);

/* Origins: where a profile came from */

enum rp_source_kind {
	RP_SOURCE_BUFFER,  /* the kernel's histogram, /proc/profile */
	RP_SOURCE_SAMPLER, /* perf_event_open(2) */
};

enum rp_mode {
	RP_MODE_UNKNOWN = -1,
	RP_MODE_OFF,
	RP_MODE_CPU,
	RP_MODE_SCHEDULE,
	RP_MODE_SLEEP,
	RP_MODE_KVM,
};

enum rp_event {
	RP_EVENT_CLOCK,
	RP_EVENT_CYCLES,
};

enum rp_scope {
	RP_SCOPE_MACHINE,
	RP_SCOPE_COMMAND,   /* a command and its descendants */
	RP_SCOPE_PROCESSES, /* processes that were running already */
	RP_SCOPE_MIXED,	    /* a sum of different ones */
};

/* How chosen processes were sampled. The two ways see different time. */
enum rp_method {
	RP_METHOD_NONE,	    /* no processes were chosen */
	RP_METHOD_PER_TASK, /* by their own events, which miss each task's start and exit */
	RP_METHOD_PER_CPU,  /* by sampling whole CPUs, and keeping their samples */
};

/* What a task was doing. All states but the first are waits. */
enum rp_state {
	RP_STATE_RUNNING,
	RP_STATE_BLOCKED, /* uninterruptible */
	RP_STATE_SLEEPING,
	RP_STATE_PREEMPTED,
	RP_STATE_WAITING, /* blocked or sleeping: without tracefs the kernel does not say which */
};

#define RP_NOT_KNOWN UINT64_MAX
#define RP_STATUS_MIXED 256 /* the status of a sum whose runs ended differently */

/* A number that is not known is RP_NOT_KNOWN, and such a string is empty. */
struct rp_origin {
	enum rp_source_kind source;
	enum rp_mode mode;
	enum rp_event event; /* of the sampler */
	enum rp_scope scope;
	uint64_t tick_ns, tick_cycles; /* the length of a tick */
	uint64_t start_ns;	       /* since 1970; of a snapshot, when it was taken */
	uint64_t duration_ns;	       /* known only for an interval */
	uint64_t runs;		       /* how many were summed */
	uint64_t cpus;
	uint64_t kernel_ns, user_ns, idle_ns; /* of all CPUs together */
	uint64_t lost, throttled;	      /* samples that the kernel dropped, or did not take */
	uint64_t unsampled_ns; /* the time of chosen processes that no sample stands for */
	uint64_t shortened;    /* ticks that were counted without their callers */
	uint64_t missing;      /* ticks of kernel time that were not seen; part of kernel_ns */
	char command[64];      /* its name only */
	char choice[128];      /* the tasks and CPUs chosen; empty for all */
	char release[72], build_id[72], boot[40];

	enum rp_method method;

	/* With kernel, user and idle time, these make up all the CPUs' or the processes' time. */
	uint64_t steal_ns, guest_ns, unaccounted_ns;
	uint64_t irq_ns, softirq_ns; /* parts of kernel_ns */
	uint64_t iowait_ns;	     /* part of idle_ns */

	uint64_t status;	 /* of the command, as a shell gives it */
	uint64_t command_cpu_ns; /* the CPU time of the command and its descendants */
	uint64_t cut_short;	 /* how many of the runs a signal ended early */
	uint64_t series;	 /* the same for all intervals of one recording */

	uint64_t switches;	/* context switches; known only if waits were recorded */
	uint64_t lost_switches; /* records of them that the kernel dropped */
	uint64_t wait_gap_ns;	/* how long waits could not be followed because of that */

	/* The samples are labelled with one of `slices` slices of time. */
	uint64_t slices, slice_ns;
	uint64_t slices_from_ns; /* the start of the first, since 1970 */

	/* These are not saved. */
	bool shows_waits;	   /* see rp_profile_show_waits() */
	uint32_t skipped_attempts; /* unfinished captures in the file, beside the whole one */
};

/* "buffer", "schedule", "cpu-clock", "machine" and so on. */
const char *rp_source_name(enum rp_source_kind source);
const char *rp_mode_name(enum rp_mode mode);
const char *rp_event_name(enum rp_event event);
const char *rp_scope_name(enum rp_scope scope);
const char *rp_method_name(enum rp_method method);
const char *rp_state_name(enum rp_state state);

/* Profiles: ticks per bin, and the stacks of a sampled run */

struct rp_profile;

/*
 * The bins that have ticks, in rising order. Bin i starts at position i * step, except that the
 * last of all bins holds what is outside the text. A sampled run has step 1.
 */
struct rp_histogram {
	uint32_t step;
	uint32_t bins; /* how many there are, the empty ones included */
	uint64_t sum;
	size_t busy; /* the length of both arrays */
	const uint32_t *index;
	const uint64_t *ticks;
};

/*
 * Reads a capture or a raw profile, and gives the caller its map too: the one at map_path, or
 * for NULL the one that rp_map_find() would find. The running kernel's profile is read first.
 */
struct rp_profile *rp_profile_open(const char *path, const char *map_path, unsigned int flags,
				   struct rp_map **map, struct rp_error *err);

/* The map settles a raw profile's step and byte order, and is refused if it is the wrong one. */
struct rp_profile *rp_profile_read(const char *path, const struct rp_map *map, unsigned int flags,
				   struct rp_error *err);

/*
 * Measures an interval: brings a snapshot of the running kernel's profile up to date, and returns
 * the ticks that came meanwhile. After RP_ERROR_RESET the snapshot is up to date as well.
 */
struct rp_profile *rp_profile_advance(struct rp_profile *snapshot, struct rp_error *err);

/* Adds to a sum. Refuses another step, length or build, and an origin that does not go with it. */
int rp_profile_add(struct rp_profile *sum, const struct rp_profile *other, struct rp_error *err);

/* Like rp_profile_add(), but makes a new profile, with the path of `profile`. */
struct rp_profile *rp_profile_sum(const struct rp_profile *profile, const struct rp_profile *other,
				  struct rp_error *err);

/* Makes a new profile of the ticks between two snapshots of the buffer. */
struct rp_profile *rp_profile_since(const struct rp_profile *later,
				    const struct rp_profile *earlier, struct rp_error *err);

/* How a run ended, which only the caller can know. A number may be RP_NOT_KNOWN. */
struct rp_ending {
	uint64_t status, command_cpu_ns;
	bool cut_short;
	uint64_t series;
	uint64_t reserved[4];
};

/* Puts the ending into the profile's origin. */
void rp_profile_set_ending(struct rp_profile *profile, const struct rp_ending *ending);

/*
 * Switches a profile between its CPU samples and its waits. While it shows its waits, a "tick" in
 * its histogram, reports and graphs is a nanosecond of waiting. A save keeps both.
 */
int rp_profile_show_waits(struct rp_profile *profile, bool waits, struct rp_error *err);

struct rp_globs {
	const char *const *patterns; /* for fnmatch(3) */
	size_t count;
};

/* The samples of some tasks on some CPUs, listed as in "0,2-3". No patterns, or NULL, means all. */
struct rp_profile *rp_profile_choose(const struct rp_profile *profile, struct rp_globs tasks,
				     const char *cpus, struct rp_error *err);

/* Which samples to keep. A member that is left zero keeps all. */
struct rp_selection {
	struct rp_globs tasks;
	struct rp_globs cgroups; /* each with those below it */
	const char *cpus;
	const int32_t *pids;
	size_t pid_count;
	uint64_t from_ns, to_ns; /* since 1970; a slice is kept if its middle lies between them */
	uint64_t reserved[4];
};

/* Makes a new profile of the selected samples. */
struct rp_profile *rp_profile_select(const struct rp_profile *profile,
				     const struct rp_selection *selection, struct rp_error *err);

/* Whether any sample is of a task that matches the pattern. */
bool rp_profile_has_task(const struct rp_profile *profile, const char *pattern);

/*
 * Fills from_ns and to_ns from "FROM-TO". Each end is a time since start_ns, such as 1.5 or 2m, or
 * a UTC clock time, [YYYY-MM-DDT]HH:MM[:SS]. A clock time without a date is the first that fits.
 */
int rp_selection_set_time(struct rp_selection *selection, const char *range, uint64_t start_ns,
			  struct rp_error *err);

/* Reads a length of time, such as 0.5, 300ms, 90s, 5m or 2h. Returns what follows it, or NULL. */
const char *rp_parse_seconds(const char *text, double *seconds);

/* Stores a capture: one text file with the origin, the counts and the symbols that they touch. */
int rp_profile_save(const struct rp_profile *profile, const struct rp_map *map, const char *path,
		    struct rp_error *err);

/* Checks the path without saving. */
int rp_profile_can_save(const struct rp_map *map, const char *path, struct rp_error *err);

/* Writes a capture to a stream. The name stands for the stream in messages. */
int rp_profile_write(const struct rp_profile *profile, const struct rp_map *map, FILE *stream,
		     const char *name, struct rp_error *err);

/* What these return lives until the profile is freed or added to. */
struct rp_histogram rp_profile_histogram(const struct rp_profile *profile);
const struct rp_origin *rp_profile_origin(const struct rp_profile *profile);
const struct rp_map *rp_profile_map(const struct rp_profile *profile); /* partial, or NULL */

/* Tells whether the path is the running kernel's profile, not a saved one. */
bool rp_profile_is_live(const char *path);
void rp_profile_free(struct rp_profile *profile);

/* What a profile says about itself, apart from its counters. */
struct rp_shape {
	const char *path; /* borrowed from the caller */
	uint32_t word;	  /* the step word as stored; 0 takes a map to interpret */
	uint32_t bins;
	bool live;
	bool capture; /* the word is simply the step */
	uint64_t reserved[2];
};

/* Reads one word of a raw profile in a regular file, and all of anything else. */
int rp_shape_read(struct rp_shape *shape, const char *path, struct rp_error *err);

/* With a NULL map, the step is the likelier reading of the word. */
int rp_shape_step(const struct rp_shape *shape, const struct rp_map *map, unsigned int flags,
		  uint32_t *step, struct rp_error *err);

/* Sources: intervals of the running kernel */

struct rp_source;

/* What the sampler records beside its CPU samples. */
enum rp_record_flag {
	RP_RECORD_WAITS = 1 << 0,
};

struct rp_source_options {
	enum rp_source_kind kind;
	const char *map;     /* the path of the core's map; NULL finds it */
	unsigned int flags;  /* for the map */
	const char *command; /* what runs meanwhile, for the origin; may be NULL */

	/* For the buffer. */
	const char *profile; /* NULL means RP_LIVE_PROFILE */

	/* For the sampler. */
	enum rp_event event;
	uint32_t frequency;  /* of the clock, in Hz; 0 means 997 */
	enum rp_scope scope; /* a command is a process that is sampled from its next exec on */
	const int32_t *pids; /* for any scope but the machine; 0 means the caller */
	size_t pid_count;
	uint64_t record; /* of enum rp_record_flag */
	uint64_t reserved[3];
};

/* Reads the symbols, and then begins the first interval. */
struct rp_source *rp_source_open(const struct rp_source_options *options, struct rp_error *err);

/* The map lives as long as the source. */
const struct rp_map *rp_source_map(const struct rp_source *source);

/* Whenever this descriptor is readable, the source has to be drained. It may be -1. */
int rp_source_fd(const struct rp_source *source);
int rp_source_drain(struct rp_source *source, struct rp_error *err);

/*
 * Ends the interval and begins the next, also if it fails with RP_ERROR_RESET. Reap a sampled
 * child only after this, since its CPU time is read from /proc.
 */
struct rp_profile *rp_source_take(struct rp_source *source, struct rp_error *err);

/* Throws the interval away and begins the next. A wait that is open then counts as a new one. */
int rp_source_restart(struct rp_source *source, struct rp_error *err);
void rp_source_free(struct rp_source *source);

/* Reports: ticks per symbol */

struct rp_report;

enum rp_sort {
	RP_SORT_DEFAULT, /* by address; by ticks with top; by the size of the change in a diff */
	RP_SORT_TICKS,
	RP_SORT_LOAD,
	RP_SORT_NAME,
	RP_SORT_ADDRESS,
	RP_SORT_INCLUSIVE, /* also adds the mere callers, and makes a diff compare these ticks */
};

enum rp_bins {
	RP_BINS_BUSY, /* bin() gets a row's bins that have ticks */
	RP_BINS_ALL,  /* the empty ones too */
};

/* What a row is. Any but a function is a group of samples, and has no address, bins or caller. */
enum rp_by {
	RP_BY_FUNCTION,
	RP_BY_TASK,
	RP_BY_CPU,
	RP_BY_MODULE,
	RP_BY_PID,
	RP_BY_CGROUP,
	RP_BY_ENTRY, /* the way into the kernel: a system call, "page fault", "irq" and so on */
	RP_BY_TIME,  /* each slice, also one without ticks */
	RP_BY_STATE,
};

/* "function", "task" and so on. Returns NULL past the last kind. */
const char *rp_by_name(enum rp_by by);

/* Makes a new profile of the samples in one group, which is named as its row is. */
struct rp_profile *rp_profile_select_group(const struct rp_profile *profile, enum rp_by by,
					   const char *name, struct rp_error *err);

enum rp_report_flag {
	RP_NO_CALLERS = 1 << 0,	  /* saves time: no caller, and in a slice no function or task */
	RP_NO_INCLUSIVE = 1 << 1, /* saves more: nor any callees' ticks, unless sorted by them */

	/* With groups, name, include and exclude choose the stacks to count, and not the rows. */
	RP_FILTER_STACKS = 1 << 2,

	/* c++filt, if it can be run, makes Rust's names readable. The mangled one is an alias. */
	RP_DEMANGLE = 1 << 3,
};

/*
 * Options choose and order rows; they change no figure. NULL or zeroes mean the defaults. A symbol
 * answers to each of its names, also without what a compiler adds to those, such as .isra.0.
 */
struct rp_options {
	bool all;	  /* symbols without ticks too */
	const char *name; /* only the symbols that answer to this name or glob */
	struct rp_globs include, exclude;
	size_t top; /* only so many of the busiest */
	enum rp_sort sort;
	enum rp_bins bins;
	enum rp_by by;
	uint64_t flags; /* of enum rp_report_flag */
	uint64_t reserved[3];
};

enum rp_verdict {
	RP_VERDICT_NONE, /* see why_no_verdict */
	RP_VERDICT_UNCLEAR,
	RP_VERDICT_SLOWER,
	RP_VERDICT_FASTER,
};

/* What a diff found overall. A figure that has no value, such as a change from zero, is NAN. */
struct rp_comparison {
	const char *why_shares; /* why time could not be compared; NULL if it was */
	bool per_run;		/* times are per run, not per second */
	bool inclusive;		/* a function's ticks include its callees' */
	bool same_build;
	size_t base_runs, runs;
	double base_ms, ms;		  /* all kernel time */
	double change_percent, low, high; /* with its 95% interval */
	enum rp_verdict verdict;
	const char *why_no_verdict; /* NULL if there is one */
};

struct rp_summary {
	const struct rp_map
		*map; /* the one given, with the profile's modules; or the profile's own */
	const struct rp_profile *profile;
	uint64_t text_size;
	uint32_t step;
	uint64_t total;		       /* ticks that went to a symbol, each counted once */
	uint64_t unknown;	       /* all other ticks */
	uint64_t shared;	       /* those of total that went to several symbols */
	size_t rows;		       /* how many rows or changes the report holds */
	const struct rp_summary *base; /* a diff's baseline; otherwise NULL */
	uint64_t missing;	       /* the origin's, or 0 */
	enum rp_by by;
	const struct rp_comparison *comparison; /* of a diff; otherwise NULL */
	uint64_t idling; /* of functions' waits, those in poll and the like; their rows rank last */
};

struct rp_row {
	struct rp_symbol symbol;
	uint64_t ticks;
	uint64_t shared;    /* the true count lies between ticks - shared and ticks */
	double percent;	    /* of total + unknown + missing */
	double margin;	    /* the 95% sampling error of percent */
	double load;	    /* ticks per byte */
	uint64_t inclusive; /* with its callees; recursion counts once */
	double inclusive_percent;

	/* Its main caller outside the scheduler's and the locks' code, or NULL. */
	const char *caller;
	double caller_percent; /* of its own ticks; of the inclusive ones if sorted by those */

	/* In a report of waits. */
	uint64_t waits, longest_ns;
	enum rp_state state; /* that has most of its time */

	/* In a slice of time: those that are furthest above their usual ticks, or NULL. */
	const char *function, *task;
};

struct rp_bin {
	uint64_t address;
	int64_t offset; /* from the symbol; negative if the bin starts before it */
	uint64_t ticks;
	uint32_t owners; /* how many symbols the bin goes to */
	bool primary;	 /* true for exactly one of them: the one that covers most of it */
};

enum rp_presence {
	RP_IN_BOTH,
	RP_ONLY_IN_BASE,
	RP_ONLY_NOW,
};

/* One function of a diff, with its clones and namesakes; or RP_UNKNOWN or RP_MISSING. */
struct rp_change {
	const char *name; /* lives as long as the report */
	uint64_t base_ticks, ticks;
	double base_percent, percent;
	double delta; /* in percentage points */
	bool significant;
	double base_ms, ms;	   /* NAN if shares are compared */
	enum rp_presence presence; /* told only across builds, where it may mean a new name */
};

/*
 * A display is called in this order, and may leave any callback NULL:
 *
 *	begin  (symbol  bin*  symbol_end)*  end		for a report
 *	begin  change*  end				for a diff
 *
 * The structures are borrowed for the call. A negative return stops the walk.
 */
struct rp_display {
	int (*begin)(void *user, const struct rp_summary *summary);
	int (*symbol)(void *user, const struct rp_row *row);
	int (*bin)(void *user, const struct rp_row *row, const struct rp_bin *bin);
	int (*symbol_end)(void *user, const struct rp_row *row);
	int (*change)(void *user, const struct rp_change *change);
	int (*end)(void *user, const struct rp_summary *summary);
};

/*
 * A report borrows its maps and profiles until it is freed. A map that is not the profile's is
 * refused, unless that was read with RP_FORCE. A capture or a sampled run needs none: give NULL.
 */
struct rp_report *rp_report_new(const struct rp_map *map, const struct rp_profile *profile,
				const struct rp_options *options, struct rp_error *err);

/* A diff has no bins and no symbols without ticks, and cannot be sorted by load or address. */
struct rp_report *rp_report_diff(const struct rp_map *base_map, const struct rp_profile *base,
				 const struct rp_map *map, const struct rp_profile *profile,
				 const struct rp_options *options, struct rp_error *err);

/* One side of a diff: runs that could be summed. */
struct rp_runs {
	const struct rp_map *map;
	const struct rp_profile *const *profiles;
	size_t count;
};

/* A diff that allows for the spread between runs, if each side has three or more. */
struct rp_report *rp_report_compare(struct rp_runs base, struct rp_runs now,
				    const struct rp_options *options, struct rp_error *err);

/* Returns 0, or the negative value that stopped it. A report can be shown any number of times. */
int rp_report_show(const struct rp_report *report, const struct rp_display *display, void *user);
const struct rp_summary *rp_report_summary(const struct rp_report *report);
void rp_report_free(struct rp_report *report);

/* A share in percent, or 0 if all is 0. */
double rp_share_percent(uint64_t ticks, uint64_t all);

/* Half the width of that share's 95% Wilson interval. */
double rp_share_margin(uint64_t ticks, uint64_t all);

/*
 * Writes a number in base 10 or 16, several times as fast as printf(). The digits end just before
 * `end`, without a NUL. Returns their start.
 */
char *rp_format_number(char *end, uint64_t value, unsigned int base);

/* Writes a time since 1970 as in 2027-01-31T03:10:00.000Z, and returns the text. */
#define RP_DATE_SIZE 40
char *rp_format_date(char *text, uint64_t ns);

/*
 * Graphs: who calls whom. Every tick is in exactly one stack. A profile without stacks gives
 * stacks of one frame, with each bin in the symbol that covers most of it.
 */

struct rp_graph;

/* The parts of a graph. Its functions are always there. */
enum rp_graph_part {
	RP_GRAPH_STACKS = 1 << 0, /* the stacks and their frames */
	RP_GRAPH_CALLS = 1 << 1,  /* the calls, and the ticks of the functions */
	RP_GRAPH_TREE = 1 << 2,
};

/* What the stacks of a graph have only on request. */
enum rp_graph_extra {
	RP_GRAPH_GROUPS = 1 << 0,     /* their group of each kind */
	RP_GRAPH_BOTH_VIEWS = 1 << 1, /* both CPU samples and waits, whichever the profile shows */
	RP_GRAPH_VANISHED = 1 << 2, /* a diff's tree has the paths that are gone, at their weight */
	RP_GRAPH_ONLY_NAMED = 1 << 3, /* saves time: drops the stacks that lack the options' name */
};

struct rp_graph_options {
	struct rp_globs through, avoid; /* keep or drop the stacks that pass through a match */
	bool rows_only;	      /* a stack that ends in none of the report's rows becomes RP_OTHER */
	bool by_task;	      /* the tree has the tasks above the functions */
	bool by_name;	      /* the tree has siblings in that order, not the busiest first */
	const char *name;     /* all that answer to it are one function */
	bool upwards;	      /* the tree starts at that function and leads to its callers */
	double least_percent; /* the tree has no children for a node with a smaller share */
	uint32_t omit;	      /* the parts that will not be walked, to save their time */
	enum rp_by by;	      /* the tree has these groups above the functions */
	uint64_t extras;      /* of enum rp_graph_extra */
	uint64_t reserved[1];
};

struct rp_function {
	size_t id; /* from 0, without gaps */
	const char *name;
	const char *unique_name;	  /* with its offset added, if it has a namesake */
	const struct rp_segment *segment; /* NULL for a task, RP_UNKNOWN and their like */
	uint64_t offset;		  /* in the segment */
	uint64_t ticks, inclusive;
};

/* A place in a function. A caller's is inside its call instruction. */
struct rp_frame {
	size_t id; /* from 0, without gaps */
	const struct rp_function *function;
	uint64_t offset; /* in the function's segment */
};

struct rp_group {
	const char *name; /* NULL if the stack is in no group of this kind */
	uint32_t id;	  /* from 0, within the kind */
};

struct rp_stack {
	const struct rp_frame *const *frames; /* the leaf comes first */
	size_t depth;
	const char *task; /* NULL in a profile without stacks */
	uint32_t task_id; /* from 0 */
	uint32_t cpu;
	uint64_t ticks; /* 0 if it is of the view that the profile does not show */

	uint64_t count;		       /* of CPU samples, or of waits */
	uint64_t wait_ns;	       /* 0 for CPU samples */
	const struct rp_group *groups; /* with RP_GRAPH_GROUPS, one for each enum rp_by */
};

struct rp_call {
	const struct rp_function *caller; /* NULL where a stack begins */
	const struct rp_function *callee;
	uint64_t ticks;	   /* of the stacks that have this call, each counted once */
	uint64_t entering; /* those in which it is the outermost call of the callee */
};

/* One path of the call tree. */
struct rp_node {
	const struct rp_function *function;
	size_t depth;		   /* 0 for a root */
	uint64_t ticks, inclusive; /* that end here, and that pass through */
	uint64_t base_inclusive;   /* in a diff, the baseline's */
	double change;		   /* in a diff, from -1 (gone) to 1 (new); 0 if within error */

	/* In a diff, each side's inclusive milliseconds; its percent if shares are compared. */
	double base_value, value;
};

/* A graph borrows its report. That of a diff has only a tree, of the ticks now. */
struct rp_graph *rp_graph_new(const struct rp_report *report,
			      const struct rp_graph_options *options, struct rp_error *err);

/* Describes the whole tree as one node without a function. */
void rp_graph_root(const struct rp_graph *graph, struct rp_node *root);

/* The function that the options' name stands for, or NULL. */
const struct rp_function *rp_graph_focus(const struct rp_graph *graph);
uint64_t rp_graph_ticks(const struct rp_graph *graph); /* of all its roots */

/*
 * Walks. Each returns 0, or the negative value that stopped it. Functions and frames live as long
 * as the graph. Calls come the busiest first, and a node comes before its children.
 */
int rp_graph_functions(const struct rp_graph *graph,
		       int (*visit)(void *user, const struct rp_function *function), void *user);
int rp_graph_frames(const struct rp_graph *graph,
		    int (*visit)(void *user, const struct rp_frame *frame), void *user);
int rp_graph_stacks(const struct rp_graph *graph,
		    int (*visit)(void *user, const struct rp_stack *stack), void *user);
int rp_graph_calls(const struct rp_graph *graph,
		   int (*visit)(void *user, const struct rp_call *call), void *user);
int rp_graph_tree(const struct rp_graph *graph,
		  int (*visit)(void *user, const struct rp_node *node), void *user);
void rp_graph_free(struct rp_graph *graph);

/* Listings: a symbol's instructions and source lines, from objdump */

struct rp_line {
	const char *text;
	bool instruction;
	uint64_t offset; /* of an instruction, from the symbol */
};

struct rp_listing {
	struct rp_line *lines;
	size_t count;
	char *text; /* the storage of the lines' text */
};

/*
 * Lists a range of a vmlinux. The address is a link-time one, as in that file. A NULL objdump means
 * "objdump".
 */
struct rp_listing *rp_listing_read(const char *vmlinux, uint64_t address, uint64_t size,
				   const char *objdump, struct rp_error *err);

/* Like rp_listing_read(), also for a vmlinux that was compressed or came through a pipe. */
struct rp_listing *rp_listing_of(const struct rp_map *vmlinux, uint64_t address, uint64_t size,
				 const char *objdump, struct rp_error *err);
void rp_listing_free(struct rp_listing *listing);

/* One function in the file that holds its code. */
struct rp_code;

/* Finds a function of the core. The code borrows the vmlinux. */
struct rp_code *rp_code_in_vmlinux(const struct rp_map *vmlinux, const struct rp_symbol *symbol,
				   struct rp_error *err);

/*
 * Finds a report's function in its module's .ko or debug file, and refuses one of another build.
 * With a NULL path, it looks for the file in the usual places.
 */
struct rp_code *rp_code_in_module(const char *path, const struct rp_summary *summary,
				  const struct rp_symbol *symbol, struct rp_error *err);
bool rp_is_module_file(const char *path);

/* Lists the function's instructions. */
struct rp_listing *rp_code_listing(const struct rp_code *code, const char *objdump,
				   struct rp_error *err);

/*
 * Gives a line for each offset that has debug information: "FILE:LINE FUNCTION", and after a tab
 * each, the same for the places that it was inlined into. It runs the addr2line beside objdump.
 */
struct rp_listing *rp_code_places(const struct rp_code *code, const uint64_t *offsets, size_t count,
				  const char *objdump, struct rp_error *err);
void rp_code_free(struct rp_code *code);

/* Outputs: files that appear whole or not at all */

struct rp_output;

/*
 * "-" is standard output. That, a device and a pipe are written in place. A file that is replaced
 * keeps its owner, and its mode too unless it is to be private.
 */
struct rp_output *rp_output_open(const char *path, struct rp_error *err);
struct rp_output *rp_output_open_private(const char *path, struct rp_error *err);
FILE *rp_output_stream(const struct rp_output *output);

/* Whether a commit would replace a file. */
bool rp_output_replaces(const struct rp_output *output);

/* Whether two outputs would end up in one file. */
bool rp_output_same(const struct rp_output *output, const struct rp_output *other);

/* Gets what was written onto the disk, ahead of the commit. */
int rp_output_sync(struct rp_output *output, struct rp_error *err);

/* Puts the file in place, once. Freeing an output without this discards what was written. */
int rp_output_commit(struct rp_output *output, struct rp_error *err);
void rp_output_free(struct rp_output *output);

/* Fails if writing to path would replace the input. */
int rp_output_spare(const char *path, const char *input, struct rp_error *err);

/* The running kernel's buffer */

/* RP_MODE_UNKNOWN if there is no /sys/kernel/profiling to ask. */
enum rp_mode rp_kernel_mode(void);

/* Turns profiling on until reboot. Already on, in this mode and at this shift, is success. */
int rp_kernel_enable(enum rp_mode mode, unsigned int shift, struct rp_error *err);

/* Both zero the counters, and refuse any path but the running kernel's profile. */
int rp_kernel_reset(const char *profile, struct rp_error *err);
int rp_kernel_set_multiplier(const char *profile, uint32_t multiplier, struct rp_error *err);

/* The time that all CPUs have spent in the kernel since boot, in timer ticks. */
int rp_kernel_ticks(uint64_t *ticks, struct rp_error *err);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
