/* The inside of a report: which ticks each symbol can claim. */
#ifndef RP_REPORT_H
#define RP_REPORT_H

#include <stdlib.h>

#include "lib/profile/profile.h"

/* A symbol's part in one bin. With no owners, the bin goes elsewhere. */
struct rp_stake {
	uint32_t owners;
	bool primary;
};

/* The bins that a symbol overlaps. Only the two at its edges can be anyone else's. */
struct rp_claim {
	uint64_t ticks, shared;
	uint32_t symbol;
	uint32_t first_bin, end_bin;
	uint32_t first_busy; /* where those bins begin in the profile's arrays */
	struct rp_stake head, tail;
};

/* The waits of one row. */
struct rp_waits {
	uint64_t count, longest_ns;
	uint64_t state_ns[RP_STATE_WAITING + 1];
	bool idling; /* it waits for nothing in particular, and so ranks below all others */
};

/* What stands out in a slice of time. Each is an index into the subject's names, or RP_NONE. */
struct rp_standout {
	uint32_t function, task;
};

/* A profile and the map that names its ticks. Either is borrowed, or was made for the report. */
struct rp_subject {
	const struct rp_map *map;
	const struct rp_profile *profile;
	struct rp_map *made_map, *readable_map;
	struct rp_profile *made_profile;

	/* Either has an item for each symbol, or is nullptr. */
	struct rp_waits *waits;
	struct rp_standout *standouts;
	struct rp_names function_names, task_names;
};

/* The rows that are no symbol of the map are numbered on from its count. */
enum rp_special {
	RP_SPECIAL_UNKNOWN,
	RP_SPECIAL_MISSING,
	RP_SPECIAL_OTHER,
	RP_SPECIALS,
};

/* The ticks of one function. Recursion counts once. */
struct rp_cost {
	uint64_t own, inclusive;
};

struct rp_diff;

struct rp_report {
	struct rp_summary summary;
	enum rp_bins bins;
	enum rp_sort sort;

	/* Only a plain report has these. */
	struct rp_subject subject;
	struct rp_claim *claims; /* summary.rows of them */
	struct rp_cost *costs;	 /* for each symbol; nullptr if they were not computed */
	struct rp_pair
		*callers; /* for each symbol its main caller and that one's ticks, or nullptr */

	/* Only a diff has these. */
	struct rp_change *changes; /* summary.rows of them */
	struct rp_diff *diff;
	void (*free_diff)(struct rp_diff *diff);
};

/* The parts of a filter that a symbol matches. */
enum rp_match {
	RP_MATCHES_NAME = 1 << 0,
	RP_MATCHES_INCLUDE = 1 << 1,
	RP_MATCHES_EXCLUDE = 1 << 2,
};

/*
 * Fills the summary, and the chosen rows' claims in address order. The caller frees those, also
 * after a failure. With costs, a symbol that is only a caller gets a row too.
 */
int rp_attribute(const struct rp_subject *subject, const struct rp_options *options,
		 const struct rp_cost *costs, struct rp_summary *summary, struct rp_claim **claims,
		 struct rp_error *err);

/* With RP_DEMANGLE, gives the subject a map whose Rust names are readable. */
int rp_subject_demangle(struct rp_subject *subject, const struct rp_options *options,
			struct rp_error *err);

/* Fails unless the profile can be grouped in this way. */
int rp_groups_check(const struct rp_profile *profile, enum rp_by by, struct rp_error *err);

/* Turns the subject into one whose symbols are the groups of options->by. */
int rp_subject_group(struct rp_subject *subject, const struct rp_options *options,
		     struct rp_error *err);

/* The name of a symbol or a special. */
const char *rp_row_name(const struct rp_map *map, uint32_t symbol);

/* Returns the bits of enum rp_match for a symbol or a special. */
uint8_t rp_filter_match(const struct rp_options *filter, const struct rp_map *map, uint32_t index);

static inline bool rp_filter_is_set(const struct rp_options *filter)
{
	return filter->name || filter->include.count || filter->exclude.count;
}

static inline bool rp_filter_passes(const struct rp_options *filter, uint8_t matches)
{
	return (!filter->name || (matches & RP_MATCHES_NAME)) &&
	       (!filter->include.count || (matches & RP_MATCHES_INCLUDE)) &&
	       !(matches & RP_MATCHES_EXCLUDE);
}

/* Whether a row with these matches is shown. A filter that chose stacks does not choose rows. */
static inline bool rp_row_passes(const struct rp_options *options, uint8_t matches)
{
	return (options->by && (options->flags & RP_FILTER_STACKS)) ||
	       rp_filter_passes(options, matches);
}

static inline uint32_t rp_special(const struct rp_map *map, enum rp_special special)
{
	return (uint32_t)map->count + special;
}

/* What a walk returns after its last callback has returned this. */
static inline int rp_walk_status(int rc)
{
	return rc < 0 ? rc : 0;
}

/* Returns for each symbol and special whether it is one of the rows, for the caller to free. */
static inline bool *rp_report_rows(const struct rp_report *report, struct rp_error *err)
{
	bool *is_row = rp_alloc(report->subject.map->count + RP_SPECIALS, sizeof(*is_row), err);

	for (size_t i = 0; is_row && i < report->summary.rows; i++)
		is_row[report->claims[i].symbol] = true;
	return is_row;
}

static inline void rp_subject_free(struct rp_subject *subject)
{
	rp_map_free(subject->made_map);
	rp_map_free(subject->readable_map);
	rp_profile_free(subject->made_profile);
	free(subject->waits);
	free(subject->standouts);
	rp_names_free(&subject->function_names);
	rp_names_free(&subject->task_names);
}

static inline struct rp_stake rp_claim_stake(const struct rp_claim *claim, uint32_t bin)
{
	if (bin == claim->first_bin)
		return claim->head;
	return bin + 1 == claim->end_bin ? claim->tail : (struct rp_stake){ 1, true };
}

/* Whether the claim reaches the busy bin at this place in the profile's arrays. */
static inline bool rp_claim_reaches(const struct rp_claim *claim, const struct rp_counts *counts,
				    size_t busy)
{
	return busy < counts->busy && counts->index[busy] < claim->end_bin;
}

/* Where the symbols end. A map without _etext leaves that to the profile. */
static inline uint64_t rp_summary_end(const struct rp_summary *summary)
{
	return summary->map->open_ended ? summary->text_size : rp_map_end(summary->map);
}

static inline uint64_t rp_symbol_size(const struct rp_summary *summary, size_t index)
{
	const struct rp_map *map = summary->map;

	return rp_min(rp_map_symbol_end(map, index), rp_summary_end(summary)) -
	       map->symbols[index].at;
}

static inline double rp_claim_load(const struct rp_summary *summary, const struct rp_claim *claim)
{
	return (double)claim->ticks / (double)rp_symbol_size(summary, claim->symbol);
}

static inline uint64_t rp_claim_inclusive(const struct rp_report *report,
					  const struct rp_claim *claim)
{
	return report->costs ? report->costs[claim->symbol].inclusive : claim->ticks;
}

#endif
