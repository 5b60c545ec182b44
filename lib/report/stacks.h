/* Resolved stacks: the samples of a profile, with a symbol for each frame. */
#ifndef RP_STACKS_H
#define RP_STACKS_H

#include "report.h"

struct rp_resolved_sample {
	uint32_t frame;
	uint32_t labels; /* RP_NONE unless it is a row of the sample table */
	uint64_t ticks;	 /* 0 once a filter has dropped it */
};

/*
 * Every tick of the profile is in exactly one of these samples. A histogram gives stacks of one
 * frame, so whatever is built on them serves both sources. The frames and rows of a sample table
 * keep their indexes. After them come the stacks of one frame that stand for the specials.
 */
struct rp_stacks {
	const struct rp_map *map;
	const struct rp_profile *profile;
	const struct rp_samples *table;	    /* nullptr for a histogram */
	uint64_t *positions;		    /* of a histogram's frames */
	uint32_t *symbols;		    /* of the frames; the last one is RP_OTHER's */
	struct rp_resolved_sample *samples; /* read them with rp_stacks_at() */
	uint32_t frame_count, sample_count;
	uint32_t in_table; /* so many of the first samples have not been copied from the table */
};

/* Returns an earlier frame, or RP_NONE. */
static inline uint32_t rp_stacks_caller(const struct rp_stacks *stacks, uint32_t frame)
{
	if (!stacks->table || frame >= rp_table_count(&stacks->table->frames))
		return RP_NONE;
	return rp_frame_caller(stacks->table, frame);
}

static inline struct rp_resolved_sample rp_stacks_at(const struct rp_stacks *stacks, uint32_t index)
{
	struct rp_sample row;

	if (index >= stacks->in_table)
		return stacks->samples[index - stacks->in_table];
	row = rp_sample_at(stacks->table, index);
	return (struct rp_resolved_sample){ row.frame, row.labels,
					    rp_sample_weight(stacks->table, index,
							     stacks->profile->origin.shows_waits) };
}

/* Copies the table's rows to the samples, so that they can be changed. */
void rp_stacks_copy_rows(struct rp_stacks *stacks);

/* The caller frees the stacks, also after a failure. */
int rp_stacks_resolve(struct rp_stacks *stacks, const struct rp_subject *subject,
		      struct rp_error *err);

/*
 * Like rp_stacks_resolve(), but quicker. It takes either the sample table, whose frames then stay
 * unset, or for nullptr the histogram, which has only the leaves.
 */
int rp_stacks_list(struct rp_stacks *stacks, const struct rp_subject *subject,
		   const struct rp_samples *table, struct rp_error *err);

/* Cuts the stack of each wait off at the function that it is charged to. */
int rp_stacks_trim(struct rp_stacks *stacks, struct rp_error *err);

/* Adds up the waits of each of so many rows: the groups, or for nullptr the leaves' symbols. */
struct rp_waits *rp_stacks_count_waits(const struct rp_stacks *stacks, const uint32_t *groups,
				       size_t rows, struct rp_error *err);

/* Drops the samples whose stack the filter does not pass. Any frame can match it. */
int rp_stacks_filter(struct rp_stacks *stacks, const struct rp_options *filter,
		     struct rp_error *err);
void rp_stacks_free(struct rp_stacks *stacks);

/* The groups of one kind, such as the tasks. */
struct rp_groups {
	struct rp_names names;
	uint32_t *of_sample; /* an index into the names; RP_NONE for a sample in no group */
};

/* Puts each sample into a group. The caller frees the groups, also after a failure. */
int rp_groups_make(struct rp_groups *groups, const struct rp_stacks *stacks, enum rp_by by,
		   struct rp_error *err);

/* The part of rp_groups_make() for RP_BY_ENTRY. */
int rp_group_by_entry(struct rp_groups *groups, const struct rp_stacks *stacks,
		      struct rp_error *err);
void rp_groups_free(struct rp_groups *groups);

#endif
