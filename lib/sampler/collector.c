/* What each record means for the samples of an interval, and the accounting at its end. */
#include <stdlib.h>

#include "collector.h"

constexpr uint64_t FIRST_SLICE_NS = 10 * RP_NS_PER_MS;
#define LIVE_NAME "the running kernel"

/* The tids of what is no known thread. The kernel itself gives a reaped task the first. */
constexpr uint32_t REAPED_TID = UINT32_MAX;
constexpr uint32_t FOREIGN_TID = UINT32_MAX - 1;
constexpr int IDLE_TID = 0;

static int add_made_up(struct rp_collector *collector, const char *name, uint64_t address,
		       struct rp_error *err)
{
	const struct rp_symbol symbol = { .name = name, .address = address, .size = 1 };

	return rp_space_add_generated(&collector->space, name, &symbol, err);
}

int rp_collector_init(struct rp_collector *collector, const struct rp_map *core, uint64_t address,
		      struct rp_error *err)
{
	collector->most_entries = RP_DEPTH_MAX;
	collector->space.core = core;
	collector->space.core_address = address;
	collector->most_stacks = RP_MOST_STACKS;
	collector->slice_ns = FIRST_SLICE_NS;
	collector->generation = 1;
	rp_origin_init(&collector->origin);
	collector->origin.source = RP_SOURCE_SAMPLER;
	collector->origin.mode = RP_MODE_CPU;
	rp_kernel_ranges_find(&collector->ranges, core);
	if (add_made_up(collector, RP_PREEMPTED, RP_PREEMPTED_ADDRESS, err))
		return -1;
	return add_made_up(collector, RP_TRUNCATED, RP_TRUNCATED_ADDRESS, err);
}

static bool passes_through(const struct rp_collector *collector, const struct rp_callchain *chain,
			   enum rp_range_kind kind)
{
	for (size_t i = 0; i < chain->depth; i++)
		if (rp_is_in(collector, kind, chain->addresses[i]))
			return true;
	return false;
}

/* Returns the thread of a sample. The idle task, reaped tasks and foreign tasks have one each. */
static struct rp_thread *thread_of(struct rp_collector *collector, const struct rp_record *record,
				   bool idle, struct rp_error *err)
{
	struct rp_thread *thread;
	uint32_t tid = record->tid;
	const char *name = "*exited*";

	if (tid && tid < FOREIGN_TID)
		return rp_thread_get(&collector->threads, record->pid, tid, err);
	if (tid != REAPED_TID) {
		tid = idle ? IDLE_TID : FOREIGN_TID;
		name = idle ? "swapper" : RP_UNKNOWN;
	}
	thread = rp_thread_find(&collector->threads, tid);
	if (thread)
		return thread;
	thread = rp_thread_new(&collector->threads, tid, tid, err);
	if (thread)
		memcpy(thread->name, name, strlen(name) + 1);
	return thread;
}

static int add_tick(struct rp_collector *collector, const struct rp_record *record,
		    const struct rp_callchain *chain, bool idle, struct rp_error *err)
{
	struct rp_thread *thread = thread_of(collector, record, idle, err);
	struct rp_labels labels = { .of[RP_LABEL_CPU] = record->ring->cpu };
	uint32_t frame, row;

	if (!thread || rp_stack_compact(collector, record->time, false, err))
		return -1;
	if (thread->ended)
		rp_thread_end(&collector->threads, thread);
	rp_thread_set_cgroup(thread, record->cgroup);
	labels.of[RP_LABEL_SLICE] = (uint32_t)collector->slice;
	frame = rp_stack_add(collector, chain->addresses, chain->depth, record->time, err);
	if (frame == RP_NONE || rp_stack_label(collector, thread, &labels, err))
		return -1;
	row = rp_stack_row(collector, frame, &labels, err);
	if (row == RP_NONE)
		return -1;
	rp_table_at(&collector->samples.rows, row)->value++;
	return 0;
}

static int add_sample(struct rp_collector *collector, const struct rp_record *record,
		      struct rp_error *err)
{
	const unsigned int mode = record->header.misc & PERF_MODE_MASK;
	struct rp_counters *counters = &collector->counters;
	struct rp_callchain chain;
	bool idle;

	collector->cpus[record->ring->cpu].idle = false;
	if (record->time <= collector->start.time || !rp_is_measured(collector, record->pid))
		return 0;
	if (mode == PERF_MODE_GUEST_KERNEL || mode == PERF_MODE_GUEST_USER) {
		counters->guest++;
		return 0;
	}
	if (mode != PERF_MODE_KERNEL) {
		struct rp_thread *thread = rp_thread_find(&collector->threads, record->tid);

		/* A wait for a CPU has no sample of its own to tell the cgroup. */
		if (thread)
			rp_thread_set_cgroup(thread, record->cgroup);
		counters->user++;
		return 0;
	}
	if (record->pid == collector->reader && record->time >= collector->reading_from &&
	    record->time <= collector->reading_to) {
		counters->own++;
		return 0;
	}
	rp_callchain_of(collector, record, &chain);
	idle = record->tid == IDLE_TID &&
	       (collector->sees_all_pids || passes_through(collector, &chain, RP_RANGE_IDLE));

	/* An interrupt is work even on an idle CPU. */
	if (!idle || passes_through(collector, &chain, RP_RANGE_SOFTIRQ) ||
	    passes_through(collector, &chain, RP_RANGE_IRQ))
		return add_tick(collector, record, &chain, idle, err);
	collector->cpus[record->ring->cpu].idle = true;
	counters->idle++;
	return 0;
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
	if (record->ksymbol.type == PERF_KSYMBOL_BPF) {
		/* The record of a BPF trampoline gives a whole page, which other code shares. */
		if (!rp_starts_with(symbol.name, "bpf_prog_"))
			return 0;
		module = "bpf";
	} else if (rp_starts_with(symbol.name, "ftrace")) {
		module = "__builtin__ftrace";
	}
	return rp_space_add_generated(&collector->space, module, &symbol, err);
}

/* Throttling lasts until the next timer tick, and costs a busy CPU at least one sample. */
static void count_throttled(struct rp_collector *collector, const struct rp_record *record)
{
	const bool begins = record->header.type == PERF_RECORD_THROTTLE;
	const uint64_t since = collector->cpus[record->ring->cpu].throttled;
	const uint64_t gap = rp_min(record->time - since, collector->timer_tick_ns);

	collector->cpus[record->ring->cpu].throttled = begins ? record->time : 0;
	if (record->time <= collector->start.time || collector->cpus[record->ring->cpu].idle)
		return;
	if (begins)
		collector->counters.throttled++;
	else if (since && gap > collector->origin.tick_ns)
		collector->counters.throttled += gap / collector->origin.tick_ns - 1;
}

/* A new thread has its parent's name and cgroup, and a new process its parent's membership. */
static int add_fork(struct rp_collector *collector, const struct rp_record *record,
		    struct rp_error *err)
{
	const struct perf_task *fork = &record->task;
	struct rp_threads *threads = &collector->threads;
	struct rp_thread parent = { .name = RP_UNKNOWN }, *thread;

	if (!fork->tid)
		return 0;
	if (!rp_is_measured(collector, fork->parent_pid)) {
		/* A stranger may be taking the pid of a member that has ended. */
		thread = rp_thread_find(threads, fork->tid);
		if (thread)
			thread->is_member = thread->is_root = false;
		return 0;
	}
	if (fork->parent_tid) {
		thread = rp_thread_get(threads, fork->parent_pid, fork->parent_tid, err);
		if (!thread)
			return -1;
		parent = *thread;
		rp_thread_find(threads, fork->parent_pid)->has_children |= fork->pid == fork->tid;
	}
	thread = rp_thread_new(threads, fork->pid, fork->tid, err);
	if (!thread)
		return -1;
	memcpy(thread->name, parent.name, sizeof(thread->name));
	thread->cgroup = parent.cgroup;
	thread->is_member = fork->pid == fork->tid && collector->origin.method != RP_METHOD_NONE;
	thread->alive_at = record->time;
	return 0;
}

static int change_name(struct rp_collector *collector, const struct rp_record *record,
		       struct rp_error *err)
{
	const struct perf_comm *comm = &record->comm;
	struct rp_thread *thread = rp_thread_find(&collector->threads, comm->tid);

	/* A thread that execs takes the place of its process's first, which has just ended. */
	if (thread && (record->header.misc & PERF_MISC_COMM_EXEC)) {
		thread->before_exec = false;
		thread->ended = 0;
	}
	if (!comm->tid || !rp_is_measured(collector, comm->pid))
		return 0;
	if (!thread || thread->pid != comm->pid)
		thread = rp_thread_new(&collector->threads, comm->pid, comm->tid, err);
	if (!thread)
		return -1;
	return rp_stack_rename(collector, thread, record->bytes + sizeof(*comm), err);
}

int rp_collector_recover(struct rp_collector *collector, uint64_t time, struct rp_error *err)
{
	if (collector->rebuilt_at == collector->now)
		return 0;
	collector->rebuilt_at = collector->now;

	/* Threads are about to be taken for ended, and an ended thread's wait would be dropped. */
	if (rp_waits_break(collector, time, err))
		return -1;
	rp_threads_doubt(&collector->threads);
	if (collector->origin.method == RP_METHOD_NONE)
		return 0;
	return rp_members_rebuild(&collector->threads, time, collector->now, err);
}

static int add_loss(struct rp_collector *collector, const struct rp_record *record,
		    struct rp_error *err)
{
	const uint64_t count = record->time > collector->start.time ? record->lost.count : 0;

	if (record->ring->of_switches) {
		collector->counters.lost_switches += count;
		return rp_waits_break(collector, record->time, err);
	}
	collector->counters.lost += count;
	return rp_collector_recover(collector, record->time, err);
}

int rp_collect(void *user, const struct rp_record *record, struct rp_error *err)
{
	struct rp_collector *collector = user;
	struct rp_thread *thread;

	switch (record->header.type) {
	case PERF_RECORD_SAMPLE:
		if (record->ring->of_switches)
			return rp_wait_sample(collector, record, err);
		return add_sample(collector, record, err);
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return rp_wait_switch(collector, record, err);
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		if (!record->ring->of_switches)
			count_throttled(collector, record);
		return 0;
	case PERF_RECORD_KSYMBOL:
		return change_code(collector, record, err);
	case PERF_RECORD_CGROUP:
		return rp_cgroups_add(&collector->cgroups, record->new_cgroup.id,
				      record->bytes + sizeof(record->new_cgroup), err);
	case PERF_RECORD_COMM:
		return change_name(collector, record, err);
	case PERF_RECORD_FORK:
		return add_fork(collector, record, err);
	case PERF_RECORD_EXIT:
		thread = rp_thread_find(&collector->threads, record->task.tid);
		if (thread)
			rp_thread_end(&collector->threads, thread);
		return 0;
	default:
		return add_loss(collector, record, err);
	}
}

/* A loss is recorded only once there is room again, so the kernel's own count is the better one. */
static uint64_t losses(uint64_t recorded, uint64_t start, uint64_t end)
{
	return end == RP_NOT_KNOWN ? recorded : rp_less_by(end, start);
}

/* Fills in the origin of the interval that ends with these totals. */
static void describe(struct rp_collector *collector, struct rp_profile *profile,
		     const struct rp_totals *end, uint64_t date)
{
	const struct rp_counters *counters = &collector->counters;
	const struct rp_totals *start = &collector->start;
	struct rp_origin *origin = &profile->origin;
	struct rp_account account = { .charged = rp_times_since(start->machine, end->machine),
				      .rounding_ns = RP_STAT_ROUNDING_NS,
				      .timer_tick_ns = collector->timer_tick_ns };

	*origin = collector->origin;
	origin->duration_ns = rp_less_by(end->time, start->time);
	origin->start_ns = origin->slices_from_ns = rp_less_by(date, origin->duration_ns);
	origin->slice_ns = collector->slice_ns;
	origin->slices = origin->duration_ns / origin->slice_ns + 1;
	origin->lost = losses(counters->lost, start->lost, end->lost);
	origin->throttled = counters->throttled;
	origin->shortened = counters->shortened;
	if (origin->switches != RP_NOT_KNOWN) {
		origin->switches = counters->switches;
		origin->lost_switches =
			losses(counters->lost_switches, start->lost_switches, end->lost_switches);
		origin->wait_gap_ns = counters->wait_gap_ns;
	}
	if (origin->scope != RP_SCOPE_MACHINE)
		rp_charges_read(&collector->charges, &collector->threads, end->time, &account);
	if (origin->tick_ns != RP_NOT_KNOWN) {
		account.sampled =
			(struct rp_times){ .known = true,
					   .kernel_ns = profile->counts.sum * origin->tick_ns,
					   .user_ns = counters->user * origin->tick_ns,
					   .guest_ns = counters->guest * origin->tick_ns,
					   .idle_ns = counters->idle * origin->tick_ns };
		account.own_ns = counters->own * origin->tick_ns;
		account.counted_ns = rp_less_by(end->counted, start->counted);
	}
	rp_account_for(origin, &account);
}

struct rp_profile *rp_collector_take(struct rp_collector *collector, const struct rp_totals *end,
				     uint64_t date, struct rp_error *err)
{
	struct rp_profile *profile = rp_profile_new(LIVE_NAME, err);

	if (!profile || rp_profile_make_sampled(profile, err) ||
	    rp_waits_flush(collector, end->time, false, err) ||
	    rp_stack_compact(collector, end->time, true, err))
		goto fail;
	memset(collector->cache, 0, sizeof(collector->cache));
	rp_table_free(&collector->recent);
	if (rp_space_export(&collector->space, &collector->samples, profile, err))
		goto fail;
	profile->ranges = collector->ranges;
	describe(collector, profile, end, date);

	rp_space_restart(&collector->space);
	collector->start = *end;
	collector->counters = (struct rp_counters){};
	collector->slice_ns = FIRST_SLICE_NS;
	collector->merged_size = 0;
	collector->generation++;
	return profile;
fail:
	rp_profile_free(profile);
	return nullptr;
}

void rp_collector_free(struct rp_collector *collector)
{
	rp_space_free(&collector->space);
	rp_samples_clear(&collector->samples);
	rp_table_free(&collector->recent);
	rp_table_free(&collector->renamed);
	rp_threads_free(&collector->threads);
	rp_cgroups_free(&collector->cgroups);
	free(collector->charges.outsiders.data);
}
