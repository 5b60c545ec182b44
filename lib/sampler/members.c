/* The chosen processes and their descendants, as /proc shows them, and the time charged to them. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "threads.h"

constexpr uint64_t HUNDREDTH_NS = 10 * RP_NS_PER_MS;

/* Reads a process's stat, unless the process with this pid was forked after `alive_at`. */
static bool read_same_process(uint32_t pid, uint64_t alive_at, uint64_t now,
			      struct rp_proc_stat *stat)
{
	/* After a fork storm most have gone, which this tells much sooner than /proc does. */
	if (getpgid((pid_t)pid) < 0 && errno == ESRCH)
		return false;
	return rp_proc_stat(pid, false, stat) &&
	       stat->age_ns + HUNDREDTH_NS >= rp_less_by(now, alive_at);
}

struct scan {
	struct rp_threads *threads;
	uint64_t lost_at, now;
	bool changed;
	struct rp_buffer *outsiders;
};

/* A process that a member has forked since the loss is one too. */
static int adopt(void *user, uint32_t pid, struct rp_error *err)
{
	struct scan *scan = user;
	struct rp_thread *process = rp_thread_find(scan->threads, pid);
	struct rp_proc_stat stat;

	if ((process && process->is_member) || !rp_proc_stat(pid, false, &stat) ||
	    stat.age_ns > scan->now - scan->lost_at + 2 * HUNDREDTH_NS ||
	    !rp_is_member(scan->threads, stat.parent))
		return 0;
	rp_thread_find(scan->threads, stat.parent)->has_children = true;
	process = rp_thread_new(scan->threads, pid, pid, err);
	if (!process)
		return -1;
	process->is_member = process->doubtful = scan->changed = true;
	process->alive_at = scan->now;
	return 0;
}

int rp_members_rebuild(struct rp_threads *threads, uint64_t lost_at, uint64_t now,
		       struct rp_error *err)
{
	struct scan scan = { .threads = threads, .lost_at = lost_at, .now = now, .changed = true };

	for (uint32_t i = 0; i < rp_table_count(&threads->index); i++) {
		struct rp_thread *process = rp_thread_at(threads, i);
		struct rp_proc_stat stat;

		if (!process->is_member)
			continue;
		process->before_exec = false;
		if (threads->has_proc)
			process->is_member =
				read_same_process(process->pid, process->alive_at, now, &stat);
		if (process->is_member)
			process->ended = 0;
	}

	/* Once the pids have wrapped, a child can be listed before its parent. */
	while (threads->has_proc && scan.changed) {
		scan.changed = false;
		if (rp_each_process(adopt, &scan, err))
			return -1;
	}
	return 0;
}

static int note_outsider(void *user, uint32_t pid, struct rp_error *err)
{
	const struct scan *scan = user;
	struct rp_proc_stat stat;

	if (rp_is_member(scan->threads, pid) || !rp_proc_stat(pid, false, &stat) ||
	    !rp_is_member(scan->threads, stat.parent))
		return 0;
	return rp_buffer_append(scan->outsiders, &pid, sizeof(pid), err);
}

int rp_charges_begin(struct rp_charges *charges, struct rp_threads *threads, struct rp_error *err)
{
	struct scan scan = { .threads = threads, .outsiders = &charges->outsiders };

	return rp_each_process(note_outsider, &scan, err);
}

static void add_times(struct rp_times *sum, const struct rp_times *times)
{
	sum->known = true;
	sum->kernel_ns += times->kernel_ns;
	sum->user_ns += times->user_ns;
	sum->guest_ns += times->guest_ns;
}

/* Forgets the outsiders that have been reaped, and tells whether there were any. */
static bool drop_reaped(struct rp_buffer *outsiders)
{
	const size_t count = outsiders->used / sizeof(uint32_t);
	uint32_t *pids = outsiders->data;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if (rp_proc_pid_of(pids[i]))
			pids[kept++] = pids[i];
	outsiders->used = kept * sizeof(*pids);
	return kept < count;
}

/* The time of a member that was reaped has gone to its parent's figure for its children. */
static void add_up_members(struct rp_charges *charges, const struct rp_threads *threads,
			   uint64_t now)
{
	charges->own = charges->with_children = (struct rp_times){};
	charges->processes = 0;
	for (uint32_t i = 0; threads->has_proc && i < rp_table_count(&threads->index); i++) {
		const struct rp_thread *process = rp_thread_at(threads, i);
		struct rp_proc_stat stat;

		if (!process->is_member ||
		    !read_same_process(process->pid, process->alive_at, now, &stat))
			continue;
		add_times(&charges->own, &stat.own);
		add_times(&charges->with_children, &stat.with_children);
		charges->processes += !process->before_exec;
	}
}

void rp_charges_read(struct rp_charges *charges, const struct rp_threads *threads, uint64_t now,
		     struct rp_account *account)
{
	const struct rp_charges before = *charges;

	/* A child that is reaped between its parent's reading and its own is in neither. */
	add_up_members(charges, threads, now);
	if (charges->with_children.kernel_ns < before.with_children.kernel_ns)
		add_up_members(charges, threads, now);

	/* A reaped outsider has added all the time of its life to a member's children. */
	if (drop_reaped(&charges->outsiders))
		account->charged = rp_times_since(before.own, charges->own);
	else
		account->charged = rp_times_since(before.with_children, charges->with_children);

	/* Each of the earlier figures was rounded down: the process's own, and its children's. */
	account->rounding_ns = 2 * HUNDREDTH_NS * before.processes;
}
