/* The inside of a report: which ticks each symbol can claim. */
#ifndef RP_REPORT_H
#define RP_REPORT_H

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

/* A profile with the map that names its ticks, and whatever had to be made for that. */
struct rp_subject {
	const struct rp_map *map;
	const struct rp_profile *profile;
	struct rp_map *made_map;
	struct rp_profile *made_profile;
};

/* What the stacks say about each symbol of the map. Both are NULL if there are none. */
struct rp_lineage {
	uint64_t *inclusive;
	uint32_t *callers; /* a symbol, or RP_NONE */
};

struct rp_diff;

struct rp_report {
	struct rp_summary summary;
	enum rp_bins bins;

	/* Of a plain report. */
	struct rp_subject subject;
	struct rp_claim *claims; /* summary.rows of them */
	struct rp_lineage lineage;

	/* Of a diff. */
	struct rp_change *changes; /* summary.rows of them */
	struct rp_diff *diff;
	void (*free_diff)(struct rp_diff *diff);
};

/* Which of the options' filters some name has matched so far. */
struct rp_matches {
	bool name, include, exclude;
};

/*
 * Fills the summary, and the chosen rows' claims in address order. The caller frees those, always.
 * Unless it is NULL, a symbol gets a row without ticks if its item in also is not 0.
 */
int rp_attribute(const struct rp_subject *subject, const struct rp_options *options,
		 const uint64_t *also, struct rp_summary *summary, struct rp_claim **claims,
		 struct rp_error *err);

/* Turns the subject into one whose symbols are the tasks, the CPUs or the modules. */
int rp_subject_group(struct rp_subject *subject, enum rp_by by, struct rp_error *err);

/* A caller is chosen by the ticks that end in the symbol, or by all that pass through it. */
int rp_lineage_trace(struct rp_lineage *lineage, const struct rp_subject *subject,
		     bool by_inclusive, struct rp_error *err);

void rp_filter_name(const struct rp_options *options, const char *name, struct rp_matches *matches);
void rp_filter_symbol(const struct rp_options *options, const struct rp_map *map, size_t index,
		      struct rp_matches *matches);
bool rp_filter_passes(const struct rp_options *options, const struct rp_matches *matches);

static inline void rp_subject_free(struct rp_subject *subject)
{
	rp_map_free(subject->made_map);
	rp_profile_free(subject->made_profile);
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
	return report->lineage.inclusive ? report->lineage.inclusive[claim->symbol] : claim->ticks;
}

#endif
