/*
 * libreadprofile: turn the kernel's tick histogram and a symbol map into a report.
 *
 *	map = rp_map_read("System.map", 0, &err);
 *	profile = rp_profile_read("/proc/profile", map, 0, &err);
 *	report = rp_report_new(map, profile, NULL, &err);
 *	rp_report_show(report, &my_display, &my_data);
 *
 * readprofile(8) has the rules for maps, profiles and attribution. Throughout this file:
 *
 * - A call that fails returns NULL or -1, fills the caller's struct rp_error and changes nothing.
 * - The caller owns what a call returns, until the matching _free(), which accepts NULL.
 * - An input path may be "-" for standard input, or end in .gz, .xz or .zst.
 * - A call does not change what it takes as const, so threads may share maps and profiles.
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

#define RP_VERSION "1.0.0"
#define RP_LIVE_PROFILE "/proc/profile"
#define RP_UNKNOWN "*unknown*"
#define RP_NAME_MAX 4096 /* bytes in a symbol's name, at the most */

/* Errors */

enum rp_error_code {
	RP_ERROR_SYSTEM = 1, /* a system call or an allocation failed: see errnum */
	RP_ERROR_INPUT,	     /* a file or an argument is not what it has to be */
	RP_ERROR_MISMATCH,   /* sound files that do not belong together */
	RP_ERROR_HIDDEN,     /* kallsyms shows this user no addresses */
	RP_ERROR_RESET,	     /* a counter fell between two snapshots */
};

struct rp_error {
	enum rp_error_code code;
	int errnum;
	char message[8192]; /* "FILE[:LINE]: cause"; it may quote a map's bytes unescaped */
};

/* Flags for the calls that read maps and profiles; 0 is the safe default. */
enum rp_flag {
	RP_NATIVE = 1 << 0,	/* the profile is in this machine's byte order */
	RP_FORCE = 1 << 1,	/* accept a map that does not fit or has no _etext */
	RP_SAME_BUILD = 1 << 2, /* a profile with no map beside it belongs to the map given */
};

/* Maps: the symbols of a kernel's text */

struct rp_map;

struct rp_symbol {
	const char *name;	    /* the strings live as long as the map */
	const char *const *aliases; /* the other names of this address, in byte order */
	size_t alias_count;
	uint64_t address;
	uint64_t size;
};

/* Reads a System.map, a kallsyms, the output of nm or nm -S, or an ELF vmlinux. */
struct rp_map *rp_map_read(const char *path, unsigned int flags, struct rp_error *err);

/*
 * Finds the map for a profile: the one beside it, or else the running kernel's, which is also
 * the answer for NULL. rp_profile_read() then refuses any profile that is not this map's.
 */
struct rp_map *rp_map_find(const char *profile, unsigned int flags, struct rp_error *err);

/* Puts PROFILE.map in path and tells whether there is such a file. */
bool rp_map_beside(const char *profile, char *path, size_t size);

/* Finds an installed vmlinux of the same build as the map. */
struct rp_map *rp_map_find_vmlinux(const struct rp_map *map, struct rp_error *err);

/* Succeeds if both describe one build, wherever it was loaded. One may have more symbols. */
int rp_map_match(const struct rp_map *map, const struct rp_map *other, struct rp_error *err);

int rp_map_lookup(const struct rp_map *map, uint64_t address, struct rp_symbol *symbol,
		  struct rp_error *err);
const char *rp_map_path(const struct rp_map *map);
uint64_t rp_map_start(const struct rp_map *map); /* the address of _stext */
bool rp_map_is_elf(const struct rp_map *map);
void rp_map_free(struct rp_map *map);

/* Profiles: ticks per bin */

struct rp_profile;

/* The bins that have ticks, in rising order. Bin i starts i * step bytes after _stext. */
struct rp_histogram {
	uint32_t step;
	uint32_t bins; /* how many there are, the empty ones included */
	uint64_t sum;
	size_t busy; /* the length of both arrays */
	const uint32_t *index;
	const uint64_t *ticks;
};

/* The map settles step and byte order, and is refused if it is the wrong one. */
struct rp_profile *rp_profile_read(const char *path, const struct rp_map *map, unsigned int flags,
				   struct rp_error *err);

/*
 * Measures an interval: brings a snapshot of the running kernel's profile up to date, and returns
 * the ticks that came meanwhile. After RP_ERROR_RESET the snapshot is up to date as well.
 */
struct rp_profile *rp_profile_advance(struct rp_profile *snapshot, struct rp_error *err);

/* Both make a new profile, named after the first, from two of equal step and length. */
struct rp_profile *rp_profile_sum(const struct rp_profile *profile, const struct rp_profile *other,
				  struct rp_error *err);
struct rp_profile *rp_profile_since(const struct rp_profile *later,
				    const struct rp_profile *earlier, struct rp_error *err);

/*
 * Stores the profile at path and the map at path.map, both with mode 0600. The first call
 * only tells whether the second would refuse these paths.
 */
int rp_profile_can_save(const struct rp_map *map, const char *path, struct rp_error *err);
int rp_profile_save(const struct rp_profile *profile, const struct rp_map *map, const char *path,
		    struct rp_error *err);

/* The arrays live as long as the profile. */
struct rp_histogram rp_profile_histogram(const struct rp_profile *profile);

/* Tells whether the path is the running kernel's profile, not a saved one. */
bool rp_profile_is_live(const char *path);
void rp_profile_free(struct rp_profile *profile);

/* What a profile says about itself, apart from its counters. */
struct rp_shape {
	const char *path; /* borrowed from the caller */
	uint32_t word;	  /* the step word as stored; 0 takes a map to interpret */
	uint32_t bins;
	bool live;
};

/* Reads one word of a regular file, and all of anything else. */
int rp_shape_read(struct rp_shape *shape, const char *path, struct rp_error *err);

/* With a NULL map, the step is the likelier reading of the word. */
int rp_shape_step(const struct rp_shape *shape, const struct rp_map *map, unsigned int flags,
		  uint32_t *step, struct rp_error *err);

/* Reports: ticks per symbol */

struct rp_report;

enum rp_sort {
	RP_SORT_DEFAULT, /* by address; by ticks with top; by change of share in a diff */
	RP_SORT_TICKS,
	RP_SORT_LOAD,
	RP_SORT_NAME,
	RP_SORT_ADDRESS,
};

enum rp_bins {
	RP_BINS_BUSY, /* bin() gets a row's bins that have ticks */
	RP_BINS_ALL,  /* the empty ones too */
};

struct rp_globs {
	const char *const *patterns; /* for fnmatch(3); tried on every name of a symbol */
	size_t count;
};

/* Options choose and order rows; they change no figure. NULL or zeroes mean the defaults. */
struct rp_options {
	bool all;	  /* symbols without ticks too */
	const char *name; /* only the symbols that have exactly this name */
	struct rp_globs include, exclude;
	size_t top; /* only so many of the busiest */
	enum rp_sort sort;
	enum rp_bins bins;
};

struct rp_summary {
	const struct rp_map *map;
	const struct rp_profile *profile;
	uint64_t text_size;
	uint32_t step;
	uint64_t total;		       /* ticks that went to a symbol, each counted once */
	uint64_t unknown;	       /* all other ticks */
	uint64_t shared;	       /* those of total that went to several symbols */
	size_t rows;		       /* how many rows or changes the report holds */
	const struct rp_summary *base; /* a diff's baseline; otherwise NULL */
};

struct rp_row {
	struct rp_symbol symbol;
	uint64_t ticks;
	uint64_t shared; /* the true count lies between ticks - shared and ticks */
	double percent;	 /* of total + unknown */
	double margin;	 /* the 95% sampling error of percent */
	double load;	 /* ticks per byte */
};

struct rp_bin {
	uint64_t address;
	int64_t offset; /* from the symbol; negative if the bin starts before it */
	uint64_t ticks;
	uint32_t owners; /* how many symbols the bin goes to */
	bool primary;	 /* true for exactly one of them: the one that covers most of it */
};

/* One function of a diff, with its clones and namesakes, or RP_UNKNOWN. */
struct rp_change {
	const char *name; /* lives as long as the report */
	uint64_t base_ticks, ticks;
	double base_percent, percent;
	double delta; /* in percentage points */
	bool significant;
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

/* A report borrows its maps and profiles until it is freed. */
struct rp_report *rp_report_new(const struct rp_map *map, const struct rp_profile *profile,
				const struct rp_options *options, struct rp_error *err);

/* A diff has no bins and no symbols without ticks, and cannot be sorted by load or address. */
struct rp_report *rp_report_diff(const struct rp_map *base_map, const struct rp_profile *base,
				 const struct rp_map *map, const struct rp_profile *profile,
				 const struct rp_options *options, struct rp_error *err);

/* Returns 0, or the negative value that stopped it. A report can be shown any number of times. */
int rp_report_show(const struct rp_report *report, const struct rp_display *display, void *user);
const struct rp_summary *rp_report_summary(const struct rp_report *report);
void rp_report_free(struct rp_report *report);

/* A share in percent, and half the width of its 95% Wilson interval. Both are 0 if all is. */
double rp_share_percent(uint64_t ticks, uint64_t all);
double rp_share_margin(uint64_t ticks, uint64_t all);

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

/* The address is a link-time one, as in the vmlinux. A NULL objdump means "objdump". */
struct rp_listing *rp_listing_read(const char *vmlinux, uint64_t address, uint64_t size,
				   const char *objdump, struct rp_error *err);
void rp_listing_free(struct rp_listing *listing);

/* Outputs: files that appear whole or not at all */

struct rp_output;

/* "-" is standard output. That, a device and a pipe are written in place. */
struct rp_output *rp_output_open(const char *path, struct rp_error *err);
FILE *rp_output_stream(const struct rp_output *output);

/* Puts the file in place. Freeing an output without this discards what was written. */
int rp_output_commit(struct rp_output *output, struct rp_error *err);
void rp_output_free(struct rp_output *output);

/* Fails if writing to path would replace the input. */
int rp_output_spare(const char *path, const char *input, struct rp_error *err);

/* The running kernel */

enum rp_mode {
	RP_MODE_UNKNOWN = -1, /* no /sys/kernel/profiling to ask */
	RP_MODE_OFF,
	RP_MODE_CPU,
	RP_MODE_SCHEDULE,
	RP_MODE_SLEEP,
	RP_MODE_KVM,
};

enum rp_mode rp_kernel_mode(void);

/* "cpu", "schedule" and so on. */
const char *rp_mode_name(enum rp_mode mode);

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
