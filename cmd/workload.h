/* The command of --run. It is made early and held back, so as to be sampled from its start. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "signals.h"

/* All zeroes if there is none. */
struct workload {
	char *const *command;
	pid_t pid;
	int gate; /* a byte lets it go; an errno comes back if it cannot be run */
	bool started;
	int failure; /* the status that a shell gives if it cannot be run; otherwise 0 */
};

int prepare_workload(struct workload *workload, char *const command[], bool spare_stdout,
		     const struct signals *signals, struct rp_error *err);

/* Runs it until it ends or a fatal signal comes, and drains the source meanwhile. */
int run_workload(struct workload *workload, struct rp_source *source, struct signals *signals,
		 struct rp_error *err);

/* Reaps it if it has ended, and then fills in its status and its CPU time. */
void reap_workload(struct workload *workload, struct rp_ending *ending);

/* Ends one that was prepared and never run. */
void abandon_workload(struct workload *workload);

#endif
