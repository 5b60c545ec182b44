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

struct rp_report {
	struct rp_summary summary, base;
	enum rp_bins bins;
	struct rp_claim *claims;   /* summary.rows of them in a plain report */
	struct rp_change *changes; /* or of these in a diff */
	char *names;		   /* of the changes */
};

/* Which of the options' filters some name has matched so far. */
struct rp_matches {
	bool name, include, exclude;
};

#pragma GCC visibility push(hidden)

/* Fills the summary, and the chosen rows' claims in address order. The caller frees those, always.
 */
int rp_attribute(const struct rp_map *map, const struct rp_profile *profile,
		 const struct rp_options *options, struct rp_summary *summary,
		 struct rp_claim **claims, struct rp_error *err);

void rp_filter_name(const struct rp_options *options, const char *name, struct rp_matches *matches);
void rp_filter_symbol(const struct rp_options *options, const struct rp_map *map, size_t index,
		      struct rp_matches *matches);
bool rp_filter_passes(const struct rp_options *options, const struct rp_matches *matches);

/* The chance that two samples of one distribution differ this much: a of a_all, b of b_all. */
double rp_chance_of_difference(uint64_t a, uint64_t a_all, uint64_t b, uint64_t b_all);

#pragma GCC visibility pop

static inline struct rp_stake rp_claim_stake(const struct rp_claim *claim, uint32_t bin)
{
	if (bin == claim->first_bin)
		return claim->head;
	return bin + 1 == claim->end_bin ? claim->tail : (struct rp_stake){ 1, true };
}

/* Whether the claim reaches the busy bin at this place in the profile's arrays. */
static inline bool rp_claim_reaches(const struct rp_claim *claim, const struct rp_profile *profile,
				    size_t busy)
{
	return busy < profile->busy && profile->index[busy] < claim->end_bin;
}

/* A symbol's size. A map without _etext leaves the last one to end with the profile. */
static inline uint64_t rp_symbol_size(const struct rp_summary *summary, size_t index)
{
	const struct rp_map *map = summary->map;

	return rp_min(rp_map_symbol_end(map, index), map->start + summary->text_size) -
	       map->symbols[index].address;
}

static inline double rp_claim_load(const struct rp_summary *summary, const struct rp_claim *claim)
{
	return (double)claim->ticks / (double)rp_symbol_size(summary, claim->symbol);
}

#endif
