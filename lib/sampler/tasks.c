/* The names of threads: from /proc for those that were there first, then from the records. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/io.h"
#include "tasks.h"

#define MOST_NAMES 65536
#define WORTH_SWEEPING 1024
#define ROUNDS_KEPT 2
#define DOUBTFUL (UINT32_C(1) << 31) /* beside the number of a name */

typedef int visit_thread(void *user, uint32_t thread, struct rp_error *err);

struct visitor {
	visit_thread *visit;
	void *user;
};

/* Calls visit for each entry of the folder that is a number. Returns 1 if it is not there. */
static int each_number(const char *path, struct visitor visitor, struct rp_error *err)
{
	DIR *folder = opendir(path);
	int rc = 0;

	if (!folder && (errno == ENOMEM || errno == EMFILE))
		return rp_fail_errno(err, path);
	if (!folder)
		return 1;
	for (const struct dirent *entry; rc >= 0 && (entry = readdir(folder));)
		if (rp_is_digit(entry->d_name[0]))
			rc = visitor.visit(visitor.user, (uint32_t)strtoul(entry->d_name, NULL, 10),
					   err);
	closedir(folder);
	return rc < 0 ? -1 : 0;
}

static int visit_process(void *visitor, uint32_t pid, struct rp_error *err)
{
	char path[48];

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/task", pid);
	return each_number(path, *(const struct visitor *)visitor, err);
}

int rp_each_thread(uint32_t pid, visit_thread *visit, void *user, struct rp_error *err)
{
	struct visitor visitor = { visit, user };
	int rc;

	if (!rp_proc_is_ours())
		return rp_fail(
			err, RP_ERROR_INPUT,
			"/proc: it is of another pid namespace, so it cannot list the threads");
	if (pid)
		rc = visit_process(&visitor, pid, err);
	else
		rc = each_number("/proc", (struct visitor){ visit_process, &visitor }, err);
	if (rc > 0)
		return rp_fail(err, RP_ERROR_INPUT, "cannot sample: there is no process %" PRIu32,
			       pid);
	return rc;
}

bool rp_proc_is_ours(void)
{
	char self[24] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

uint32_t rp_tasks_intern(struct rp_tasks *tasks, const char *name, struct rp_error *err)
{
	const uint32_t count = rp_names_count(tasks->names);

	if (!*name || (count >= MOST_NAMES && rp_names_find(tasks->names, name) == RP_NONE))
		name = RP_UNKNOWN;
	return rp_names_put(tasks->names, name, strlen(name), err);
}

int rp_tasks_set(struct rp_tasks *tasks, uint32_t thread, uint32_t name, struct rp_error *err)
{
	struct rp_pair *pair;

	if (name == RP_NONE)
		return -1;
	pair = rp_table_get(&tasks->threads, thread, err);
	if (!pair)
		return -1;
	pair->value = name;
	return 0;
}

/* /proc adds to a worker's name the queue that it served last, which need not be the next. */
static uint32_t ask_proc(struct rp_tasks *tasks, uint32_t thread, uint32_t fallback,
			 struct rp_error *err)
{
	char path[48], name[80];

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/comm", thread);
	if (!tasks->has_proc || rp_read_small_file(path, name, sizeof(name), err) < 0)
		return fallback == RP_NONE ? rp_tasks_intern(tasks, "", err) : fallback;
	if (rp_starts_with(name, "kworker/") && strchr(name, ':'))
		name[strcspn(name, "-+")] = '\0';
	return rp_tasks_intern(tasks, name, err);
}

uint32_t rp_tasks_name(struct rp_tasks *tasks, uint32_t thread, struct rp_error *err)
{
	const uint32_t known = rp_table_find(&tasks->threads, thread);
	uint32_t name = RP_NONE;

	if (known != RP_NONE) {
		name = rp_low(rp_table_at(&tasks->threads, known)->value);
		if (!(name & DOUBTFUL))
			return name;
		name &= ~DOUBTFUL;
	}
	name = ask_proc(tasks, thread, name, err);
	return rp_tasks_set(tasks, thread, name, err) ? RP_NONE : name;
}

/* A thread whose exit was among what was lost would otherwise be kept for ever. */
void rp_tasks_doubt(struct rp_tasks *tasks)
{
	for (uint32_t i = 0; i < rp_table_count(&tasks->threads); i++) {
		struct rp_pair *pair = rp_table_at(&tasks->threads, i);

		tasks->ended += !rp_high(pair->value);
		pair->value = rp_key(tasks->round + 1, rp_low(pair->value) | DOUBTFUL);
	}
}

void rp_tasks_end(struct rp_tasks *tasks, uint32_t thread)
{
	const uint32_t known = rp_table_find(&tasks->threads, thread);
	struct rp_pair *pair;

	if (known == RP_NONE)
		return;
	pair = rp_table_at(&tasks->threads, known);
	pair->value = rp_key(tasks->round + 1, rp_low(pair->value));
	tasks->ended++;
}

int rp_tasks_sweep(struct rp_tasks *tasks, struct rp_error *err)
{
	const uint32_t count = rp_table_count(&tasks->threads);
	struct rp_table kept = { 0 };

	tasks->round++;
	if (tasks->ended < WORTH_SWEEPING || tasks->ended < count / 2)
		return 0;
	if (rp_table_reserve(&kept, count, err)) {
		rp_table_free(&kept);
		return -1;
	}
	tasks->ended = 0;
	for (uint32_t i = 0; i < count; i++) {
		const struct rp_pair *pair = rp_table_at(&tasks->threads, i);
		const uint32_t ended = rp_high(pair->value);

		if (ended && tasks->round - ended >= ROUNDS_KEPT)
			continue;
		rp_table_at(&kept, rp_table_put(&kept, pair->key))->value = pair->value;
		tasks->ended += ended != 0;
	}
	rp_table_free(&tasks->threads);
	tasks->threads = kept;
	return 0;
}
