/* The command of --run. It is made early and held back, so as to be sampled from its start. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "signals.h"

/* All zeroes if there is none. */
struct workload {
	char *const *command;
	pid_t pid;
	int gate;	  /* a byte lets it go; an errno comes back if it cannot be run */
	int status;	  /* as a shell gives it */
	bool interrupted; /* by Ctrl-C */
};

int prepare_workload(struct workload *workload, char *const command[], bool spare_stdout,
		     const struct signals *signals, struct rp_error *err);

/* Runs it to its end, and drains the source meanwhile. */
int run_workload(struct workload *workload, struct rp_source *source, struct rp_error *err);

/* Ends one that was prepared and never run. */
void abandon_workload(struct workload *workload);

#endif
