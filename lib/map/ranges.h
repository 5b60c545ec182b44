/* Kernel ranges: the parts of the core text that tell what a CPU or a task was doing. */
#ifndef RP_RANGES_H
#define RP_RANGES_H

#include "map.h"

enum rp_range_kind {
	/* A capture stores these, since its own symbols cannot tell where they are. */
	RP_RANGE_SCHEDULER, /* the code of the scheduler and the locks, which wchan skips */
	RP_RANGE_IRQ,	    /* the entries of hard interrupts */

	/* Only the sources need these. */
	RP_RANGE_SOFTIRQ,
	RP_RANGE_IDLE,	     /* the idle loop */
	RP_RANGE_ENTRY,	     /* the entries of exceptions and system calls */
	RP_RANGE_CHILD_WAIT, /* where a parent waits for its child */
	RP_RANGE_KINDS,
};

constexpr int RP_MOST_RANGES = 16;

struct rp_ranges {
	size_t count;
	struct {
		uint64_t start, size;
	} items[RP_MOST_RANGES];
};

struct rp_kernel_ranges {
	struct rp_ranges of[RP_RANGE_KINDS];
};

/* Finds the ranges in a whole map. */
void rp_kernel_ranges_find(struct rp_kernel_ranges *ranges, const struct rp_map *map);

/* Adds a range, unless it is empty or the list is full. */
void rp_ranges_add(struct rp_ranges *ranges, uint64_t start, uint64_t end);

/* The word for a kind in a capture, or nullptr if captures do not store it. */
const char *rp_range_name(enum rp_range_kind kind);

/* Whether any range overlaps so many bytes from a position. */
static inline bool rp_ranges_overlap(const struct rp_ranges *ranges, uint64_t position,
				     uint64_t size)
{
	for (size_t i = 0; i < ranges->count; i++)
		if (position + size - 1 - ranges->items[i].start < ranges->items[i].size + size - 1)
			return true;
	return false;
}

#endif
