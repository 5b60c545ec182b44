/*
 * libreadprofile: where the kernel spends its time, from its tick histogram or from samples.
 *
 *	profile = rp_profile_open("capture", NULL, 0, &map, &err);
 *	report = rp_report_new(map, profile, NULL, &err);
 *	rp_report_show(report, &my_display, &my_data);
 *
 * readprofile(8) has the rules for maps, profiles and attribution. Throughout this file:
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

#define RP_VERSION "2.0.0"
#define RP_LIVE_PROFILE "/proc/profile"
#define RP_NAME_MAX 4096 /* bytes in a symbol's name, at the most */
#define RP_DEPTH_MAX 512 /* frames in a stack, at the most */

/* The names of what is no function. */
#define RP_UNKNOWN "*unknown*" /* ticks at an address that has no name */
#define RP_MISSING "*missing*" /* kernel time that the kernel's buffer did not count */
#define RP_OTHER "*other*"     /* ticks that the options of a report leave out */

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
};

struct rp_error {
	enum rp_error_code code;
	int errnum;
	char message[8192]; /* "FILE[:LINE]: cause"; it may quote a map's bytes unescaped */
	enum rp_remedy remedy;
	uint32_t reserved[7];
};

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
	char module[64]; /* empty for the core */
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

/* Returns NULL past the last segment. */
const struct rp_segment *rp_map_segment(const struct rp_map *map, size_t index);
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

#define RP_NOT_KNOWN UINT64_MAX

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
	uint64_t missing;      /* ticks of kernel time that the buffer lacks */
	char command[64];      /* its name only */
	char choice[128];      /* the tasks and CPUs chosen; empty for all */
	char release[72], build_id[72], boot[40];
};

/* "buffer", "schedule", "cpu-clock", "machine" and so on. */
const char *rp_source_name(enum rp_source_kind source);
const char *rp_mode_name(enum rp_mode mode);
const char *rp_event_name(enum rp_event event);
const char *rp_scope_name(enum rp_scope scope);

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

/*
 * These refuse what differs in step, length or symbols, and what the origins show cannot be
 * combined. The first two make a new profile, named after their first argument.
 */
struct rp_profile *rp_profile_sum(const struct rp_profile *profile, const struct rp_profile *other,
				  struct rp_error *err);
struct rp_profile *rp_profile_since(const struct rp_profile *later,
				    const struct rp_profile *earlier, struct rp_error *err);
int rp_profile_add(struct rp_profile *sum, const struct rp_profile *other, struct rp_error *err);

struct rp_globs {
	const char *const *patterns; /* for fnmatch(3) */
	size_t count;
};

/* The samples of some tasks on some CPUs, listed as in "0,2-3". No patterns, or NULL, means all. */
struct rp_profile *rp_profile_choose(const struct rp_profile *profile, struct rp_globs tasks,
				     const char *cpus, struct rp_error *err);

/*
 * Stores a capture: one text file with the origin, the counts and the symbols that they touch.
 * The first call only tells whether the last would refuse this path. The second writes to a
 * stream, which the name stands for in messages.
 */
int rp_profile_can_save(const struct rp_map *map, const char *path, struct rp_error *err);
int rp_profile_write(const struct rp_profile *profile, const struct rp_map *map, FILE *stream,
		     const char *name, struct rp_error *err);
int rp_profile_save(const struct rp_profile *profile, const struct rp_map *map, const char *path,
		    struct rp_error *err);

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
	const int32_t *pids; /* for any scope but the machine */
	size_t pid_count;
	uint64_t reserved[4];
};

/* Reads the symbols, and then begins the first interval. */
struct rp_source *rp_source_open(const struct rp_source_options *options, struct rp_error *err);

/* The map lives as long as the source. */
const struct rp_map *rp_source_map(const struct rp_source *source);

/* Whenever this descriptor is readable, the source has to be drained. It may be -1. */
int rp_source_fd(const struct rp_source *source);
int rp_source_drain(struct rp_source *source, struct rp_error *err);

/* Ends the interval and begins the next, also if it fails with RP_ERROR_RESET. */
struct rp_profile *rp_source_take(struct rp_source *source, struct rp_error *err);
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

/* What a row is. Any but a function has only a name and ticks. */
enum rp_by {
	RP_BY_FUNCTION,
	RP_BY_TASK,
	RP_BY_CPU,
	RP_BY_MODULE,
};

/*
 * Options choose and order rows; they change no figure. NULL or zeroes mean the defaults. A symbol
 * answers to each of its names, also without what a compiler adds to those, such as .isra.0.
 */
struct rp_options {
	bool all;	  /* symbols without ticks too */
	const char *name; /* only the symbols that answer to this name */
	struct rp_globs include, exclude;
	size_t top; /* only so many of the busiest */
	enum rp_sort sort;
	enum rp_bins bins;
	enum rp_by by;
	uint64_t reserved[4];
};

enum rp_verdict {
	RP_VERDICT_NONE, /* shares were compared, or there are under three runs a side */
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
	const char *caller; /* that most of its ticks came through, or NULL */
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

/* A share in percent, and half the width of its 95% Wilson interval. Both are 0 if all is. */
double rp_share_percent(uint64_t ticks, uint64_t all);
double rp_share_margin(uint64_t ticks, uint64_t all);

/*
 * Graphs: who calls whom. Every tick is in exactly one stack. A profile without stacks gives
 * stacks of one frame, with each bin in the symbol that covers most of it.
 */

struct rp_graph;

struct rp_graph_options {
	struct rp_globs through, avoid; /* keep or drop the stacks that pass through a match */
	bool rows_only;	  /* a stack that ends in none of the report's rows becomes RP_OTHER */
	bool by_task;	  /* the tree has the tasks above the functions */
	bool by_name;	  /* the tree has siblings in that order, not the busiest first */
	const char *name; /* all that answer to it are one function */
	bool upwards;	  /* the tree starts at that function and leads to its callers */
	uint64_t reserved[4];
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

struct rp_stack {
	const struct rp_frame *const *frames; /* the leaf comes first */
	size_t depth;
	const char *task; /* NULL in a profile without stacks */
	uint32_t task_id; /* from 0 */
	uint32_t cpu;
	uint64_t ticks;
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
};

/* A graph borrows its report. That of a diff has only a tree, of the ticks now. */
struct rp_graph *rp_graph_new(const struct rp_report *report,
			      const struct rp_graph_options *options, struct rp_error *err);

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
 * The address is a link-time one, as in the vmlinux. A NULL objdump means "objdump". The second
 * call also serves a vmlinux that was compressed, or came through a pipe.
 */
struct rp_listing *rp_listing_read(const char *vmlinux, uint64_t address, uint64_t size,
				   const char *objdump, struct rp_error *err);
struct rp_listing *rp_listing_of(const struct rp_map *vmlinux, uint64_t address, uint64_t size,
				 const char *objdump, struct rp_error *err);
void rp_listing_free(struct rp_listing *listing);

/* Outputs: files that appear whole or not at all */

struct rp_output;

/*
 * "-" is standard output. That, a device and a pipe are written in place. A file that is replaced
 * keeps its owner, and its mode too unless it is to be private.
 */
struct rp_output *rp_output_open(const char *path, struct rp_error *err);
struct rp_output *rp_output_open_private(const char *path, struct rp_error *err);
FILE *rp_output_stream(const struct rp_output *output);

/* Whether a commit would replace a file, and whether two outputs would end up in one. */
bool rp_output_replaces(const struct rp_output *output);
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

#ifdef __cplusplus
}
#endif

#endif
