/* From records to stacks. Nothing here needs a kernel. */
#ifndef RP_COLLECTOR_H
#define RP_COLLECTOR_H

#include "address-space.h"
#include "lib/base/cpus.h"
#include "lib/map/ranges.h"
#include "pile.h"
#include "ring.h"
#include "tasks.h"

/* Frames and samples together. Past that, a stack that is new is counted by its leaf alone. */
#define RP_MOST_STACKS ((uint32_t)4 << 20)

/* Of the current interval, beside its stacks. */
struct rp_tallies {
	uint64_t user, lost, throttled, shortened;
};

struct rp_collector {
	struct rp_address_space space;
	struct rp_kernel_ranges ranges;
	struct rp_tasks tasks;
	struct rp_pile pile;
	struct rp_tallies tallies;

	uint32_t most_stacks;
	uint64_t period_ns, timer_tick_ns;
	bool sees_all_pids; /* otherwise a task of another namespace has the idle task's pid, 0 */
	uint64_t start;	    /* of the interval */

	/* The reading of symbols is no part of an interval. */
	uint32_t reader;
	uint64_t reading_from, reading_to;

	struct {
		bool idle;	    /* at its last sample */
		uint64_t throttled; /* since when, or 0 */
	} cpus[RP_MOST_CPUS];
};

/* The collector is all zeroes before. The core's text is at this address. */
void rp_collector_init(struct rp_collector *collector, const struct rp_map *core, uint64_t address);

/* A visitor for rp_rings_read(), whose user is the collector. */
int rp_collect(void *user, const struct rp_record *record, struct rp_error *err);

/* Moves the stacks to a profile, with only the source for an origin. A restart must follow. */
struct rp_profile *rp_collector_export(struct rp_collector *collector, struct rp_error *err);

/* Begins an interval. */
void rp_collector_restart(struct rp_collector *collector, uint64_t time);
void rp_collector_free(struct rp_collector *collector);

#endif
