/* What each record means for the stacks of an interval. */
#include "collector.h"

#define IDLE_TASK "swapper"
#define REAPED_TASK "*exited*"
#define REAPED_TID UINT32_MAX
#define LIVE_NAME "the running kernel"

/* The addresses of a sample, the leaf first. A caller's lies inside its call instruction. */
struct chain {
	uint64_t addresses[RP_DEPTH_MAX];
	size_t depth;
};

void rp_collector_init(struct rp_collector *collector, const struct rp_map *core, uint64_t address)
{
	collector->space.core = core;
	collector->space.core_address = address;
	collector->tasks.names = &collector->pile.stacks.names;
	collector->most_stacks = RP_MOST_STACKS;
	rp_kernel_ranges_find(&collector->ranges, core);
}

static bool is_in(const struct rp_collector *collector, const struct rp_ranges *ranges,
		  uint64_t address)
{
	return rp_ranges_have(ranges, address - collector->space.core_address);
}

/*
 * A call that never returns can end its function, so a return address counts as the byte before
 * it. An address that was interrupted is exact, and can be the first of its function.
 */
static void unwind(const struct rp_collector *collector, const struct rp_record *record,
		   struct chain *chain)
{
	const uint64_t *entries = record->words + sizeof(record->sample) / sizeof(*entries);
	bool exact = false;

	chain->addresses[0] = record->sample.ip;
	chain->depth = 1;
	for (size_t i = 0; i < record->sample.depth && chain->depth < RP_DEPTH_MAX; i++) {
		const uint64_t entry = entries[i];

		if (entry >= PERF_FIRST_MARKER) {
			exact = entry == PERF_MARKER_KERNEL && i > 0;
			continue;
		}

		/* A chain begins with the leaf again, on s390 twice; powerpc zeroes its doubts. */
		if (!entry || (chain->depth == 1 && entry == record->sample.ip))
			continue;
		exact |= is_in(collector, &collector->ranges.entry,
			       chain->addresses[chain->depth - 1]);
		chain->addresses[chain->depth++] = exact ? entry : entry - 1;
		exact = false;
	}
}

static bool passes_through(const struct rp_collector *collector, const struct chain *chain,
			   const struct rp_ranges *ranges)
{
	for (size_t i = 0; i < chain->depth; i++)
		if (is_in(collector, ranges, chain->addresses[i]))
			return true;
	return false;
}

static bool is_idle_task(const struct rp_collector *collector, const struct rp_record *record,
			 const struct chain *chain)
{
	return record->sample.tid == 0 &&
	       (collector->sees_all_pids ||
		passes_through(collector, chain, &collector->ranges.idle));
}

static uint32_t task_of(struct rp_collector *collector, uint32_t tid, bool idle,
			struct rp_error *err)
{
	if (idle)
		return rp_tasks_intern(&collector->tasks, IDLE_TASK, err);
	if (tid == 0)
		return rp_tasks_intern(&collector->tasks, RP_UNKNOWN, err);
	if (tid == REAPED_TID)
		return rp_tasks_intern(&collector->tasks, REAPED_TASK, err);
	return rp_tasks_name(&collector->tasks, tid, err);
}

/* A second unknown caller in a row tells nothing, nor does an outermost one. */
static int locate(struct rp_address_space *space, const struct chain *chain, uint64_t time,
		  struct rp_sighting *stack, struct rp_error *err)
{
	uint32_t caller = RP_NOWHERE;

	stack->depth = 0;
	for (size_t i = chain->depth; i-- > 0;) {
		uint32_t position = (uint32_t)(chain->addresses[i] - space->core_address);

		if (rarely(chain->addresses[i] - space->core_address >=
			   rp_map_text_size(space->core)) &&
		    rp_space_locate(space, chain->addresses[i], time, &position, err))
			return -1;
		if (position != RP_NOWHERE || caller != RP_NOWHERE || (i == 0 && !stack->depth))
			stack->positions[stack->depth++] = position;
		caller = position;
	}
	return 0;
}

static int add_stack(struct rp_collector *collector, const struct chain *chain,
		     const struct rp_record *record, uint32_t task, struct rp_error *err)
{
	struct rp_pile *pile = &collector->pile;
	const bool has_room = rp_pile_size(pile) < collector->most_stacks;
	struct rp_sighting stack;
	int rc;

	stack.context =
		rp_labels_put(&pile->stacks, &(struct rp_labels){ { task, record->cpu } }, err);
	if (stack.context == RP_NONE || locate(&collector->space, chain, record->time, &stack, err))
		return -1;
	rc = rp_pile_add(pile, &stack, has_room || stack.depth == 1, err);
	if (rc <= 0)
		return rc;
	collector->tallies.shortened++;
	stack.positions[0] = stack.positions[stack.depth - 1];
	stack.depth = 1;
	return rp_pile_add(pile, &stack, true, err);
}

static int add_sample(struct rp_collector *collector, const struct rp_record *record,
		      struct rp_error *err)
{
	struct chain chain;
	uint32_t task;
	bool idle;

	collector->cpus[record->cpu].idle = false;
	if (record->sample.pid == collector->reader && record->time >= collector->reading_from &&
	    record->time <= collector->reading_to)
		return 0;

	/* /proc/stat, too, counts a guest's time as user time. */
	if ((record->header.misc & PERF_MODE_MASK) != PERF_MODE_KERNEL) {
		collector->tallies.user++;
		return 0;
	}
	unwind(collector, record, &chain);
	idle = is_idle_task(collector, record, &chain);
	if (idle && !passes_through(collector, &chain, &collector->ranges.interrupt)) {
		collector->cpus[record->cpu].idle = true;
		return 0;
	}
	task = task_of(collector, record->sample.tid, idle, err);
	if (task == RP_NONE)
		return -1;
	return add_stack(collector, &chain, record, task, err);
}

static int change_code(struct rp_collector *collector, const struct rp_record *record,
		       struct rp_error *err)
{
	const struct rp_symbol symbol = {
		.name = record->bytes + sizeof(record->ksymbol),
		.address = record->ksymbol.address,
		.size = record->ksymbol.length,
	};
	const char *module = "__builtin__kprobes"; /* these are kallsyms' tags */

	if (record->ksymbol.flags & PERF_KSYMBOL_UNREGISTER) {
		rp_space_remove(&collector->space, symbol.address);
		return 0;
	}
	if (record->ksymbol.type == PERF_KSYMBOL_BPF)
		module = "bpf";
	else if (rp_starts_with(symbol.name, "ftrace"))
		module = "__builtin__ftrace";
	return rp_space_add_generated(&collector->space, module, &symbol, err);
}

/*
 * Throttling lasts until the next timer tick, and costs at least one sample. An idle CPU has no
 * ticks, so it is throttled sooner or later, at no cost.
 */
static void count_throttled(struct rp_collector *collector, const struct rp_record *record)
{
	uint64_t *since = &collector->cpus[record->cpu].throttled;
	const uint64_t gap = rp_min(record->time - *since, collector->timer_tick_ns);

	if (record->time <= collector->start || collector->cpus[record->cpu].idle) {
		*since = 0;
	} else if (record->header.type == PERF_RECORD_THROTTLE) {
		*since = record->time;
		collector->tallies.throttled++;
	} else if (*since && collector->period_ns && gap > collector->period_ns) {
		*since = 0;
		collector->tallies.throttled += gap / collector->period_ns - 1;
	}
}

int rp_collect(void *user, const struct rp_record *record, struct rp_error *err)
{
	struct rp_collector *collector = user;
	struct rp_tasks *tasks = &collector->tasks;
	const bool counts = record->time > collector->start;

	switch (record->header.type) {
	case PERF_RECORD_SAMPLE:
		if (!counts)
			return 0;
		return add_sample(collector, record, err);
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		count_throttled(collector, record);
		return 0;
	case PERF_RECORD_KSYMBOL:
		return change_code(collector, record, err);
	case PERF_RECORD_COMM:
		return rp_tasks_set(
			tasks, record->comm.tid,
			rp_tasks_intern(tasks, record->bytes + sizeof(record->comm), err), err);
	case PERF_RECORD_FORK:
		return rp_tasks_set(tasks, record->task.tid,
				    task_of(collector, record->task.parent_tid, false, err), err);
	case PERF_RECORD_EXIT:
		rp_tasks_end(tasks, record->task.tid);
		return 0;
	default:
		collector->tallies.lost += counts ? record->lost.count : 0;
		rp_tasks_doubt(tasks);
		return 0;
	}
}

struct rp_profile *rp_collector_export(struct rp_collector *collector, struct rp_error *err)
{
	struct rp_profile *profile = rp_profile_new(LIVE_NAME, err);

	if (profile && rp_profile_make_sampled(profile, err) == 0 &&
	    rp_pile_settle(&collector->pile, err) == 0 &&
	    rp_space_export(&collector->space, &collector->pile.stacks, profile, err) == 0)
		return profile;
	rp_profile_free(profile);
	return NULL;
}

void rp_collector_restart(struct rp_collector *collector, uint64_t time)
{
	rp_pile_empty(&collector->pile);
	rp_space_restart(&collector->space);
	collector->tallies = (struct rp_tallies){ 0 };
	collector->start = time;
}

void rp_collector_free(struct rp_collector *collector)
{
	rp_space_free(&collector->space);
	rp_pile_empty(&collector->pile);
	rp_samples_clear(&collector->pile.stacks);
	rp_table_free(&collector->tasks.threads);
}
