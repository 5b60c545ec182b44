/* From the kernel's records to the sample table of an interval. Nothing here needs a kernel. */
#ifndef RP_COLLECTOR_H
#define RP_COLLECTOR_H

#include "address-space.h"
#include "cgroups.h"
#include "ring.h"
#include "threads.h"

/* Past so many frames and rows together, a stack that is new is counted by its leaf alone. */
constexpr uint32_t RP_MOST_STACKS = 4 << 20;

/* The addresses of the made-up functions. No code can be there. */
enum {
	RP_PREEMPTED_ADDRESS = 1,
	RP_TRUNCATED_ADDRESS,
};

/* The end of a gap in the switches, until the drain that has found it is over. */
constexpr uint64_t RP_GAP_IS_OPEN = UINT64_MAX;

/* What an interval counts beside its stacks. Most are numbers of samples. */
struct rp_counters {
	uint64_t user, guest, idle;
	uint64_t own; /* of the reading of symbols */
	uint64_t lost, throttled, shortened;
	uint64_t switches, lost_switches, wait_gap_ns;
};

constexpr int RP_CACHED_FRAMES = 4096;

struct rp_cached_frame {
	uint64_t hash; /* of its position and those of all its callers */
	uint32_t frame;
};

/* What the kernel has counted since the start. */
struct rp_totals {
	uint64_t time;
	uint64_t counted;	      /* by per-task events: nanoseconds or cycles */
	uint64_t lost, lost_switches; /* records; RP_NOT_KNOWN before Linux 6.0 */
	struct rp_times machine;      /* if that is the scope */
};

/*
 * Records come in the order of time. Forks, execs and exits keep the table of threads up to date,
 * and so decide a sample's labels and whether it is kept. A sample's callchain becomes positions in
 * the address space, and those a leaf frame of the sample table. A wait is added to the same table
 * when it ends, or when the interval does.
 */
struct rp_collector {
	struct rp_origin origin; /* what all intervals have in common */
	struct rp_address_space space;
	struct rp_kernel_ranges ranges;
	struct rp_threads threads;
	struct rp_cgroups cgroups;
	struct rp_charges charges;

	uint32_t most_stacks;
	uint32_t most_entries; /* in a callchain, at which the kernel stops unwinding */
	uint64_t timer_tick_ns;
	bool sees_all_pids; /* otherwise a task of another namespace has the idle task's pid, 0 */
	bool has_cgroups;
	size_t state_offset, state_size; /* of prev_state in the raw data of a switch */

	/* The current interval. */
	struct rp_totals start;
	struct rp_samples samples;
	struct rp_cached_frame cache[RP_CACHED_FRAMES];
	struct rp_table recent; /* the rows that this slice has added to; value: the row */
	uint64_t slice;
	struct rp_table renamed; /* key: a process's label before an exec; value: that after it */
	struct rp_counters counters;
	uint64_t slice_ns;
	uint32_t generation;  /* of the indexes of the table's names */
	uint32_t merged_size; /* the number of names after the last merge */

	/* The current drain. */
	uint64_t now;
	uint64_t drained_stacks;
	uint64_t drained_to;  /* the records up to this time have been taken in */
	uint64_t rebuilt_at;  /* the last drain in which the members were found again */
	uint64_t wait_gap_to; /* switches are ignored up to this time */
	uint32_t reader;      /* the sampler's own pid */
	uint64_t reading_from, reading_to; /* when it last read symbols */

	struct {
		bool idle;	    /* at its last sample */
		uint64_t throttled; /* since when, or 0 */
	} cpus[RP_MOST_CPUS];
};

/* collector.c */

/* The collector has to be all zeroes before. The core's text is at this address. */
int rp_collector_init(struct rp_collector *collector, const struct rp_map *core, uint64_t address,
		      struct rp_error *err);

/* Takes in one record. It is a visitor for rp_rings_read(), whose user is the collector. */
int rp_collect(void *user, const struct rp_record *record, struct rp_error *err);

/* Records of tasks may have been lost at this time, so their state is read again from /proc. */
int rp_collector_recover(struct rp_collector *collector, uint64_t time, struct rp_error *err);

/* Ends the interval, makes its profile and begins the next. `date` is the end, since 1970. */
struct rp_profile *rp_collector_take(struct rp_collector *collector, const struct rp_totals *end,
				     uint64_t date, struct rp_error *err);
void rp_collector_free(struct rp_collector *collector);

/* stack-table.c */

/* Turns a sample's entries into a callchain. */
void rp_callchain_of(const struct rp_collector *collector, const struct rp_record *record,
		     struct rp_callchain *chain);

/* Returns the leaf frame of a callchain from this time, or RP_NONE after an error. */
uint32_t rp_stack_add(struct rp_collector *collector, const uint64_t *addresses, size_t depth,
		      uint64_t time, struct rp_error *err);

/* Before a drain, gets the frames into the processor's cache, if the last drain was large. */
void rp_stack_warm(struct rp_collector *collector);

/* Fills in the text labels of a thread's sample. */
int rp_stack_label(struct rp_collector *collector, struct rp_thread *thread,
		   struct rp_labels *labels, struct rp_error *err);

/* Returns the row of a frame and its labels, or RP_NONE after an error. */
uint32_t rp_stack_row(struct rp_collector *collector, uint32_t frame,
		      const struct rp_labels *labels, struct rp_error *err);

/* Gives a thread a new name. Earlier samples keep the task's old name, but not the process's. */
int rp_stack_rename(struct rp_collector *collector, struct rp_thread *thread, const char *name,
		    struct rp_error *err);

/*
 * Moves on to the slice of this time. Merges slices and labels, if that is needed or `always` is
 * set.
 */
int rp_stack_compact(struct rp_collector *collector, uint64_t time, bool always,
		     struct rp_error *err);

/* waits.c */

/* Makes the collector record waits. It begins in a gap, whose end finds the threads that wait. */
void rp_waits_begin(struct rp_collector *collector);

/* Takes in the sample of a thread that is about to leave its CPU. */
int rp_wait_sample(struct rp_collector *collector, const struct rp_record *record,
		   struct rp_error *err);

/* Takes in the record of a switch in or out. */
int rp_wait_switch(struct rp_collector *collector, const struct rp_record *record,
		   struct rp_error *err);

/* Stores the callchain of a thread's next wait. Returns 1 if that wait is to be left out. */
int rp_wait_set_stack(struct rp_collector *collector, struct rp_thread *thread,
		      const struct rp_callchain *chain, struct rp_error *err);

/* Adds the open waits, up to this time. They go on from there, unless `end` is set. */
int rp_waits_flush(struct rp_collector *collector, uint64_t time, bool end, struct rp_error *err);

/* Switches may have been lost from this time on. Ends all waits there, so that none is made up. */
int rp_waits_break(struct rp_collector *collector, uint64_t time, struct rp_error *err);

/* stuck.c */

/* Opens a wait for each measured thread that /proc shows as waiting, from this time. */
int rp_waits_find_stuck(struct rp_collector *collector, uint64_t time, struct rp_error *err);

/* Whether an address of the running kernel lies in the core's ranges of this kind. */
static inline bool rp_is_in(const struct rp_collector *collector, enum rp_range_kind kind,
			    uint64_t address)
{
	return rp_ranges_overlap(&collector->ranges.of[kind],
				 address - collector->space.core_address, 1);
}

/* Whether a record is of a task that is measured. Per-task events report no others. */
static inline bool rp_is_measured(const struct rp_collector *collector, uint32_t pid)
{
	return collector->origin.method != RP_METHOD_PER_CPU ||
	       rp_is_member(&collector->threads, pid);
}

#endif
