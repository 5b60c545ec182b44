/* The stacks of an interval, while they are being counted. */
#ifndef RP_PILE_H
#define RP_PILE_H

#include "lib/profile/samples.h"

/* One stack, and where it was seen. */
struct rp_sighting {
	uint32_t context;
	uint32_t depth;
	uint32_t positions[RP_DEPTH_MAX]; /* the outermost first */
};

/* All zeroes is an empty pile. */
struct rp_pile {
	struct rp_table seen;	  /* from a sighting's hash to its ticks */
	struct rp_buffer waiting; /* the latest of those, each cut to its depth */
	struct rp_samples stacks; /* a sample for each of the others, under the same number */
};

/* Counts a tick. If the sighting is new, and that is not allowed, it returns 1 instead. */
int rp_pile_add(struct rp_pile *pile, const struct rp_sighting *sighting, bool may_be_new,
		struct rp_error *err);

/* No fewer than the frames and samples that it has. */
size_t rp_pile_size(const struct rp_pile *pile);

/* Brings pile->stacks up to date. */
int rp_pile_settle(struct rp_pile *pile, struct rp_error *err);

/* Frees all but the names of the tasks. */
void rp_pile_empty(struct rp_pile *pile);

#endif
