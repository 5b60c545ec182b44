/* What /proc says about processes and threads. */
#ifndef RP_PROCFS_H
#define RP_PROCFS_H

#include "lib/load/machine.h"

constexpr int RP_TASK_NAME_SIZE = 64; /* a kernel thread's name can be longer than 15 bytes */

/* The fields of a stat file that the sampler uses. */
struct rp_proc_stat {
	char name[RP_TASK_NAME_SIZE];
	char state;
	uint32_t parent, cpu;
	uint64_t age_ns; /* since it was forked, rounded up to a hundredth of a second */
	struct rp_times own, with_children; /* the children that it has waited for */
};

typedef int rp_visit_id(void *user, uint32_t id, struct rp_error *err);

/* Visits each process. */
int rp_each_process(rp_visit_id *visit, void *user, struct rp_error *err);

/* Visits each thread of a process. A process that has gone has none. */
int rp_each_thread(uint32_t pid, rp_visit_id *visit, void *user, struct rp_error *err);

/* Whether /proc numbers the tasks as the records do, which takes the same pid namespace. */
bool rp_proc_is_ours(void);

/* Reads a file of a thread's folder. Returns false if that fails. */
bool rp_proc_read(uint32_t tid, const char *file, char *text, size_t size);

/* Reads the stat file of a process, or of one thread. Returns false if it has gone. */
bool rp_proc_stat(uint32_t id, bool one_thread, struct rp_proc_stat *stat);

/* The process that a thread belongs to, or 0 if there is no such thread. */
uint32_t rp_proc_pid_of(uint32_t tid);

/* Finds the first mount of a type that has this in its options. The path has PATH_MAX bytes. */
bool rp_find_mount(const char *type, const char *option, char *path);

/* How far this process's monotonic clock is ahead of the records', in a time namespace. */
uint64_t rp_proc_clock_offset(void);

#endif
