/* The kernel's side of sampling: an event for each CPU and thread, and a ring for each CPU. */
#ifndef RP_EVENTS_H
#define RP_EVENTS_H

#include "ring.h"

/* All zeroes to begin with. */
struct rp_events {
	struct perf_attributes attributes;
	enum rp_scope scope;
	struct rp_rings rings;
	uint32_t ring_size;
	struct rp_buffer threads; /* of int32_t; the one thread -1 stands for all */
	int *fds;		  /* for each ring, one for each thread, or -1 */
	uint64_t lost_before;	  /* by events that are closed now */
};

/* events.c */

int rp_events_open(struct rp_events *events, const struct rp_source_options *options,
		   struct rp_error *err);

/*
 * Sampling the whole machine slows this process too. Resting events take next to no samples, but
 * still report what comes and goes.
 */
int rp_events_rest(const struct rp_events *events, bool resting, struct rp_error *err);

/*
 * A CPU that goes offline loses its event for good. This gives one to each that is back, and
 * returns how many did.
 */
int rp_events_revive(struct rp_events *events, struct rp_error *err);

/* Since the start. */
struct rp_totals {
	uint64_t count; /* of the event: nanoseconds or cycles */
	uint64_t lost;	/* records; RP_NOT_KNOWN before Linux 6.0 */
};

struct rp_totals rp_events_totals(const struct rp_events *events);

/* How long the rings can be left alone. */
uint64_t rp_events_patience_ns(const struct rp_events *events);
void rp_events_close(struct rp_events *events);

/* obstacles.c */

/* Says why the kernel refused an event with this errno, and what can be done. Returns -1. */
int rp_explain_refusal(const struct perf_attributes *attributes, enum rp_scope scope,
		       struct rp_error *err);

#endif
