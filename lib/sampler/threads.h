/* The threads that the sampler knows: their names, their waits, and whether they are measured. */
#ifndef RP_THREADS_H
#define RP_THREADS_H

#include "procfs.h"

/* The addresses of a stack, the leaf first. A caller's lies inside its call instruction. */
struct rp_callchain {
	size_t depth;
	uint64_t addresses[RP_DEPTH_MAX];
};

/* A thread's wait, from its switch out to its switch in. */
struct rp_open_wait {
	enum rp_state state;	  /* RP_STATE_RUNNING if it is not waiting */
	enum rp_state next_state; /* from a sample whose switch has not been recorded yet */
	bool counted;		  /* by an earlier interval */
	uint32_t cpu;
	uint64_t since;
	uint64_t *addresses; /* of its callchain */
	uint32_t depth, capacity;
};

/* The thread whose tid is the pid also stands for its process, and is kept as long as that. */
struct rp_thread {
	uint32_t tid, pid;
	char name[RP_TASK_NAME_SIZE];
	bool doubtful;	/* records were lost, so the name has to be read again */
	uint32_t ended; /* the sweep after which it was last seen exiting, or 0 while it lives */
	uint64_t cgroup;
	struct rp_open_wait wait;

	/* Its text labels in the interval's sample table, if the generation is that table's. */
	uint32_t generation;
	uint32_t labels[RP_TEXT_LABELS];

	/* These describe the process. */
	bool is_member;	  /* it was chosen, or descends from one that was */
	bool is_root;	  /* it was chosen */
	bool before_exec; /* it is a command that has not started yet */
	bool has_children;
	uint64_t alive_at; /* a process of this pid that was forked later is another one */
};

/* A pointer to a thread lasts until the next one is added, or the next sweep. */
struct rp_threads {
	struct rp_table index; /* key: the tid of the item with the same index */
	struct rp_buffer items;
	bool has_proc; /* /proc numbers the threads as the records do */
	uint32_t sweeps, ended;
};

/* Returns the thread, or nullptr if it is not known. */
static inline struct rp_thread *rp_thread_find(const struct rp_threads *threads, uint32_t tid)
{
	const uint32_t index = rp_table_find(&threads->index, tid);

	return index == RP_NONE ? nullptr : (struct rp_thread *)threads->items.data + index;
}

static inline struct rp_thread *rp_thread_at(const struct rp_threads *threads, uint32_t index)
{
	return (struct rp_thread *)threads->items.data + index;
}

static inline void rp_thread_set_cgroup(struct rp_thread *thread, uint64_t cgroup)
{
	if (thread->cgroup != cgroup)
		thread->labels[RP_LABEL_CGROUP] = RP_NONE;
	thread->cgroup = cgroup;
}

/* Adds a thread that knows nothing, in place of any earlier one with its tid. */
struct rp_thread *rp_thread_new(struct rp_threads *threads, uint32_t pid, uint32_t tid,
				struct rp_error *err);

/* Returns the thread, and makes sure of its process's entry. Asks /proc for names that it lacks. */
struct rp_thread *rp_thread_get(struct rp_threads *threads, uint32_t pid, uint32_t tid,
				struct rp_error *err);

/* Notes an exit. The thread is kept for a while, since its last samples come after that. */
void rp_thread_end(struct rp_threads *threads, struct rp_thread *thread);

/* Records were lost, so any thread may have a new name or have ended. */
void rp_threads_doubt(struct rp_threads *threads);

/* Forgets the threads that ended some sweeps ago, once there are many. */
int rp_threads_sweep(struct rp_threads *threads, struct rp_error *err);
void rp_threads_free(struct rp_threads *threads);

/* members.c */

/* What the kernel has charged the chosen processes. It starts as all zeroes. */
struct rp_charges {
	struct rp_times own, with_children; /* at the last reading */
	uint32_t processes;
	struct rp_buffer outsiders; /* the pids of older children, which are not measured */
};

/* Whether the samples of a process are kept. */
static inline bool rp_is_member(const struct rp_threads *threads, uint32_t pid)
{
	const struct rp_thread *process = rp_thread_find(threads, pid);

	return process && process->is_member && !process->before_exec;
}

/* Finds the members again in /proc. `lost_at` is when records were lost, on the clock of `now`. */
int rp_members_rebuild(struct rp_threads *threads, uint64_t lost_at, uint64_t now,
		       struct rp_error *err);

/* Lists the children that the chosen processes have already. */
int rp_charges_begin(struct rp_charges *charges, struct rp_threads *threads, struct rp_error *err);

/* Puts into the account what the members were charged since the last reading. */
void rp_charges_read(struct rp_charges *charges, const struct rp_threads *threads, uint64_t now,
		     struct rp_account *account);

#endif
