/* The table of threads. Their names come from /proc for those that were there first. */
#include <stdlib.h>

#include "threads.h"

constexpr int WORTH_SWEEPING = 1024;
constexpr int SWEEPS_KEPT = 2;
#define WORKER "kworker/"

struct rp_thread *rp_thread_new(struct rp_threads *threads, uint32_t pid, uint32_t tid,
				struct rp_error *err)
{
	struct rp_thread *thread = rp_thread_find(threads, tid);

	if (thread) {
		free(thread->wait.addresses);
	} else {
		if (rp_table_reserve(&threads->index, 1, err))
			return nullptr;
		thread = rp_buffer_push(&threads->items, sizeof(*thread), err);
		if (!thread)
			return nullptr;
		rp_table_put(&threads->index, tid);
	}
	*thread = (struct rp_thread){ .tid = tid, .pid = pid, .name = RP_UNKNOWN };
	return thread;
}

static struct rp_thread *get_one(struct rp_threads *threads, uint32_t pid, uint32_t tid,
				 struct rp_error *err)
{
	struct rp_thread *thread = rp_thread_find(threads, tid);
	char name[RP_TASK_NAME_SIZE];

	if (!thread || thread->pid != pid)
		thread = rp_thread_new(threads, pid, tid, err);
	else if (!thread->doubtful)
		return thread;
	if (!thread)
		return nullptr;
	thread->doubtful = false;
	if (!threads->has_proc || !rp_proc_read(tid, "comm", name, sizeof(name)) || !*name)
		return thread;

	/* /proc adds the last queue that a pool's worker has served. A rescuer's is its name. */
	if (rp_starts_with(name, WORKER) && name[strlen(WORKER)] != 'R')
		name[strcspn(name, "-+")] = '\0';
	memcpy(thread->name, name, sizeof(name));
	thread->generation = thread->ended = 0;
	return thread;
}

struct rp_thread *rp_thread_get(struct rp_threads *threads, uint32_t pid, uint32_t tid,
				struct rp_error *err)
{
	if (pid != tid && !get_one(threads, pid, pid, err))
		return nullptr;
	return get_one(threads, pid, tid, err);
}

void rp_thread_end(struct rp_threads *threads, struct rp_thread *thread)
{
	threads->ended += !thread->ended;
	thread->ended = threads->sweeps + 1;
}

void rp_threads_doubt(struct rp_threads *threads)
{
	for (uint32_t i = 0; i < rp_table_count(&threads->index); i++) {
		rp_thread_at(threads, i)->doubtful = true;
		rp_thread_end(threads, rp_thread_at(threads, i));
	}
}

int rp_threads_sweep(struct rp_threads *threads, struct rp_error *err)
{
	const uint32_t count = rp_table_count(&threads->index);
	struct rp_table index = {};
	uint32_t kept = 0;

	threads->sweeps++;
	if (threads->ended < WORTH_SWEEPING || threads->ended < count / 2)
		return 0;
	if (rp_table_reserve(&index, count, err)) {
		rp_table_free(&index);
		return -1;
	}

	/* A process outlives its first thread for as long as another one runs. */
	for (uint32_t i = 0; i < count; i++) {
		const struct rp_thread *thread = rp_thread_at(threads, i);
		struct rp_thread *process = rp_thread_find(threads, thread->pid);

		if (process && process->ended && (!thread->ended || thread->is_root))
			process->ended = threads->sweeps;
	}
	threads->ended = 0;
	for (uint32_t i = 0; i < count; i++) {
		struct rp_thread *thread = rp_thread_at(threads, i);

		if (thread->ended && threads->sweeps - thread->ended >= SWEEPS_KEPT) {
			free(thread->wait.addresses);
			continue;
		}
		threads->ended += thread->ended != 0;
		rp_table_put(&index, thread->tid);
		*rp_thread_at(threads, kept++) = *thread;
	}
	threads->items.used = kept * sizeof(struct rp_thread);
	rp_table_free(&threads->index);
	threads->index = index;
	return 0;
}

void rp_threads_free(struct rp_threads *threads)
{
	for (uint32_t i = 0; i < rp_table_count(&threads->index); i++)
		free(rp_thread_at(threads, i)->wait.addresses);
	rp_table_free(&threads->index);
	free(threads->items.data);
}
