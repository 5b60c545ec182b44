/* The parts of the core text that tell what a CPU was doing. */
#ifndef RP_RANGES_H
#define RP_RANGES_H

#include "map.h"

struct rp_ranges {
	size_t count;
	struct {
		uint64_t start, size;
	} items[24];
};

struct rp_kernel_ranges {
	struct rp_ranges idle;	    /* the idle loop */
	struct rp_ranges interrupt; /* hard and soft ones, which are work even on an idle CPU */
	struct rp_ranges entry;	    /* what this code seems to return to, it has interrupted */
};

void rp_kernel_ranges_find(struct rp_kernel_ranges *ranges, const struct rp_map *map);

/*
 * The ticks of kernel time that a profile from the buffer lacks, or 0 if chance can explain the
 * gap. The time and the length of a tick are the origin's.
 */
uint64_t rp_missing_ticks(const struct rp_kernel_ranges *ranges, struct rp_histogram histogram,
			  const struct rp_origin *origin);

static inline bool rp_ranges_have(const struct rp_ranges *ranges, uint64_t position)
{
	for (size_t i = 0; i < ranges->count; i++)
		if (position - ranges->items[i].start < ranges->items[i].size)
			return true;
	return false;
}

#endif
