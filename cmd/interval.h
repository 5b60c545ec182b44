/* The ticks between two snapshots of the running kernel's profile: no reset, and no root. */
#ifndef INTERVAL_H
#define INTERVAL_H

#include "session.h"

/* The session's profile is the snapshot that the current interval began with. */
struct interval {
	double start;
	uint64_t kernel_ticks; /* by /proc/stat, at the start */
	bool counts_time;      /* ticks are time, and /proc/stat can be compared with them */

	/* Of the interval that ended last. */
	struct rp_profile *ticks;
	char note[256]; /* what the user should know about it, or "" */
};

int interval_begin(struct interval *interval, struct session *session);

/* Ends the interval and begins the next, also if it fails with RP_ERROR_RESET. */
int interval_lap(struct interval *interval, struct session *session);

/* Measures for --duration or --run, and leaves the ticks as the session's profile. */
int measure(struct session *session);

/* Runs the command to its end, and sets the session's status. */
int run_workload(struct session *session);

#endif
