/* The name that each thread has at the moment. */
#ifndef RP_TASKS_H
#define RP_TASKS_H

#include "lib/base/hash-table.h"

/* All zeroes to begin with, but for the names. */
struct rp_tasks {
	struct rp_names *names;
	struct rp_table threads; /* for a value (when it ended or 0, its name's number) */
	bool has_proc;		 /* /proc numbers the threads as the records do */
	uint32_t round;		 /* how often it has been swept */
	uint32_t ended;
};

/* Calls visit for each thread of a process, or for 0 of all processes. */
int rp_each_thread(uint32_t pid, int (*visit)(void *user, uint32_t thread, struct rp_error *err),
		   void *user, struct rp_error *err);
bool rp_proc_is_ours(void);

/* These return the number of a name, or RP_NONE after an error. The second may ask /proc. */
uint32_t rp_tasks_intern(struct rp_tasks *tasks, const char *name, struct rp_error *err);
uint32_t rp_tasks_name(struct rp_tasks *tasks, uint32_t thread, struct rp_error *err);

/* The name may be RP_NONE, to pass an error on. */
int rp_tasks_set(struct rp_tasks *tasks, uint32_t thread, uint32_t name, struct rp_error *err);
void rp_tasks_end(struct rp_tasks *tasks, uint32_t thread);

/* Records were missed, so any thread may have a new name. */
void rp_tasks_doubt(struct rp_tasks *tasks);

/* Forgets threads that ended some calls ago. Their last samples come after their exit. */
int rp_tasks_sweep(struct rp_tasks *tasks, struct rp_error *err);

#endif
