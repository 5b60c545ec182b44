/* The command's displays. They use only readprofile.h, as anyone else's would. */
#ifndef DISPLAY_H
#define DISPLAY_H

#include <errno.h>

#include "number.h"
#include "readprofile.h"
#include "text.h"

constexpr uint64_t NS_PER_MS = 1'000'000;
constexpr uint64_t NS_PER_SECOND = 1'000'000'000;

/* What binutils say about one function. Either listing may be nullptr. */
struct listed {
	char module[64]; /* empty for the core */
	uint64_t offset;
	bool unavailable; /* it has been looked for in vain */
	struct rp_listing *listing;
	struct rp_listing *places; /* the source line of each bin that has ticks */
};

/* The inputs of a report, for its heading. */
struct files {
	const char *const *paths;
	size_t count;
};

/* The chosen row of the live screen. A display counts its rows here, and notes the chosen name. */
struct cursor {
	size_t row, rows;
	char name[RP_NAME_MAX + 1];
};

/* How the user wants a report to look. */
struct style {
	bool verbose, all, histogram, counters; /* -v, -a, -b and -s */
	bool ranked;				/* the rows come busiest first */
	bool inclusive;				/* they are sorted with their callees */
	bool series;				/* it is one of several, as under --watch */
	bool continued;				/* and not the first of them */

	bool color, utf8;
	bool steady;  /* the table is redrawn, so its names must not move the bars */
	size_t width; /* of the terminal, or 0 if nothing has to be cut to fit */

	size_t height;			/* that the table has to fit, or 0 */
	struct cursor *cursor;		/* may be nullptr */
	struct files files, base_files; /* may be empty */

	bool filters_stacks;		  /* the filters choose stacks, and not rows */
	size_t top;			  /* for what has lists of its own; 0 means all */
	const char *focus;		  /* the function of --callers, or nullptr */
	enum rp_by roots;		  /* the groups at the top of a call tree */
	struct rp_globs include, exclude; /* for the formats that choose whole stacks */

	/* Exports give no address away: theirs are offsets plus this, which may be 0. */
	uint64_t export_base;
	const char *vmlinux; /* its path, or nullptr */
	const struct listed *listings;
	size_t listing_count;
};

/* What a format can do. The options say which of these each of them needs. */
enum feature {
	CAN_BE_VERBOSE = 1 << 0,
	CAN_SHOW_BINS = 1 << 1,
	CAN_SHOW_ALL = 1 << 2,
	CAN_SORT = 1 << 3,
	CAN_LIMIT = 1 << 4,
	CAN_REPEAT = 1 << 5,
	CAN_COMPARE = 1 << 6,
	CAN_LINK = 1 << 7, /* it has a use for a vmlinux */
	CAN_COLOR = 1 << 8,
	CAN_GROUP = 1 << 9,
	CAN_FOCUS = 1 << 10,

	HAS_HEADING = 1 << 11,	 /* it tells of lost and missing ticks by itself */
	HAS_ADDRESSES = 1 << 12, /* even without -v, -b or -s */
	HAS_STACKS = 1 << 13,	 /* the filters choose those, not rows */
	IS_BINARY = 1 << 14,
	IS_FOR_PEOPLE = 1 << 15, /* a blank line goes between two of them */
	HAS_INCLUSIVE = 1 << 16, /* its rows have the ticks of their callees */
	HAS_CALLERS = 1 << 17,	 /* its rows have their main caller */

	CAN_SHOW_WAITS = 1 << 18,

	CAN_LIST = CAN_SHOW_ALL | CAN_SORT | CAN_LIMIT,
};

struct format {
	const char *name;

	/* Returns 0 or -1. A failed write is in sink->errnum, and any other cause in err. */
	int (*show)(const struct rp_report *report, const struct style *style, struct sink *sink,
		    struct rp_error *err);
	unsigned int features;
	enum rp_sort sort; /* without --sort */
	size_t top;	   /* without --top or -a; 0 means all */
};

/* Those that --format can name. nullptr ends the list. */
extern const struct format *const formats[];

/* Those that other options imply. */
extern const struct format classic_format, table_format, json_format, annotation_format,
	callers_format, csv_format, svg_format, flame_format, folded_format, pprof_format;

static inline bool is_listing_of(const struct listed *listed, const struct rp_symbol *symbol)
{
	return listed->offset == symbol->offset &&
	       strcmp(listed->module, symbol->module ? symbol->module : "") == 0;
}

/* Counts a row of the live screen, and tells whether it is the chosen one. */
static inline bool is_at_cursor(const struct style *style, const char *name)
{
	if (!style->cursor || style->cursor->rows++ != style->cursor->row)
		return false;
	snprintf(style->cursor->name, sizeof(style->cursor->name), "%s", name);
	return true;
}

/* nullptr for RP_VERDICT_NONE. */
static inline const char *verdict_name(enum rp_verdict verdict)
{
	static const char *const names[] = { [RP_VERDICT_UNCLEAR] = "unclear",
					     [RP_VERDICT_SLOWER] = "slower",
					     [RP_VERDICT_FASTER] = "faster" };

	return names[verdict];
}

static inline bool shows_bins(const struct style *style)
{
	return style->histogram || style->counters;
}

static inline uint64_t all_ticks(const struct rp_summary *summary)
{
	return summary->total + summary->unknown + summary->missing;
}

static inline const struct rp_origin *origin_of(const struct rp_summary *summary)
{
	return rp_profile_origin(summary->profile);
}

static inline bool is_sampled(const struct rp_summary *summary)
{
	return origin_of(summary)->source == RP_SOURCE_SAMPLER;
}

static inline int fail_memory(struct rp_error *err)
{
	errno = ENOMEM;
	rp_error_set(err, RP_ERROR_SYSTEM, "out of memory");
	return -1;
}

#endif
