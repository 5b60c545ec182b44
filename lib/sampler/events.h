/* The kernel's side of sampling: the events, and their rings. */
#ifndef RP_EVENTS_H
#define RP_EVENTS_H

#include "ring.h"

constexpr int RP_ALL_THREADS = -1;

/* One sort of event, opened on each CPU for each of some threads, with a ring for each CPU. */
struct rp_events {
	struct perf_attributes attributes;
	const char *filter; /* of a tracepoint, or nullptr */
	enum rp_scope scope;
	int poll_fd; /* the epoll descriptor to wake when a ring fills, or -1 */
	uint32_t ring_size;

	struct rp_ring *rings;
	size_t cpu_count;
	const int32_t *threads; /* or the one item RP_ALL_THREADS, for events on whole CPUs */
	size_t thread_count;
	int *fds;	      /* for each ring, one for each thread, or -1 */
	uint64_t lost_before; /* by events that are closed now */
};

/* What the kernel has counted for all events of a sort, since the start. */
struct rp_event_counts {
	uint64_t value; /* nanoseconds, cycles or switches */
	uint64_t lost;	/* records; RP_NOT_KNOWN before Linux 6.0 */
};

/* event-types.c */

/* Describes the event that takes CPU samples. */
int rp_describe_ticks(struct rp_events *events, const struct rp_source_options *options,
		      struct rp_error *err);

/* Describes the event of context switches, and finds prev_state in its raw data, if it has that. */
int rp_describe_switches(struct rp_events *events, size_t *state_offset, size_t *state_size,
			 struct rp_error *err);

/* The time from one CPU sample to the next. For cycles it is that of a fast CPU. */
uint64_t rp_events_period_ns(const struct rp_events *events);

/* events.c */

/* Opens all events and maps their rings. Returns RP_REFUSED if the kernel forbids them. */
constexpr int RP_REFUSED = -2;
int rp_events_open(struct rp_events *events, struct rp_error *err);

/* Sets the period of one CPU's event, which also restarts it if it was throttled. */
int rp_events_set_period(const struct rp_events *events, size_t cpu_index, uint64_t period,
			 struct rp_error *err);

/* A CPU that goes offline loses its event. Reopens those that are back, and counts them. */
int rp_events_reopen(struct rp_events *events, struct rp_error *err);
struct rp_event_counts rp_events_read(const struct rp_events *events);

/* Closes the events. They can be opened again. */
void rp_events_close(struct rp_events *events);

/* permissions.c */

/* Says why the kernel refused an event with this errno, and what can be done. Returns -1. */
int rp_explain_refusal(const struct perf_attributes *attributes, enum rp_scope scope,
		       struct rp_error *err);

static inline bool rp_events_are_per_cpu(const struct rp_events *events)
{
	return events->thread_count && events->threads[0] == RP_ALL_THREADS;
}

#endif
