/*
 * Pairing context switches into waits. As a thread leaves its CPU, a sample with its stack comes
 * first, if the kernel's filter lets it through, and then the record of the switch out. Its wait
 * ends with its switch in, on any CPU.
 */
#include <stdlib.h>

#include "collector.h"

constexpr int UNINTERRUPTIBLE = 2; /* a bit of the tracepoint's prev_state */

void rp_waits_begin(struct rp_collector *collector)
{
	collector->origin.switches = 0;
	collector->wait_gap_to = RP_GAP_IS_OPEN;
}

/* Adds a thread's wait up to this time, with a part in each slice that it spans. */
static int add_wait(struct rp_collector *collector, struct rp_thread *thread, uint64_t time,
		    struct rp_error *err)
{
	struct rp_open_wait *wait = &thread->wait;
	const uint64_t start = collector->start.time, from = rp_max(wait->since, start);
	struct rp_labels labels = { .of = { [RP_LABEL_CPU] = wait->cpu,
					    [RP_LABEL_STATE] = wait->state } };
	uint32_t frame;

	if (time <= from)
		return 0;
	if (collector->has_cgroups && !thread->cgroup && collector->threads.has_proc)
		rp_thread_set_cgroup(thread, rp_cgroup_of(&collector->cgroups, thread->tid));
	if (rp_stack_compact(collector, time, false, err) ||
	    rp_stack_label(collector, thread, &labels, err))
		return -1;
	if (wait->state == RP_STATE_PREEMPTED)
		frame = rp_stack_add(collector, &(uint64_t){ RP_PREEMPTED_ADDRESS }, 1, time, err);
	else
		frame = rp_stack_add(collector, wait->addresses, wait->depth, wait->since, err);
	if (frame == RP_NONE)
		return -1;
	for (uint64_t at = from, next; at < time; at = next) {
		const uint64_t slice = (at - start) / collector->slice_ns;
		uint32_t row;

		next = rp_min(start + (slice + 1) * collector->slice_ns, time);
		labels.of[RP_LABEL_SLICE] = (uint32_t)slice;
		row = rp_stack_row(collector, frame, &labels, err);
		if (row == RP_NONE ||
		    rp_samples_add_wait(&collector->samples, row,
					(struct rp_wait_time){ next - at, time - from }, err))
			return -1;
		rp_table_at(&collector->samples.rows, row)->value += !wait->counted;
		wait->counted = true;
	}
	return 0;
}

int rp_wait_set_stack(struct rp_collector *collector, struct rp_thread *thread,
		      const struct rp_callchain *chain, struct rp_error *err)
{
	const struct rp_thread *process = rp_thread_find(&collector->threads, thread->pid);
	const bool is_parent =
		collector->origin.scope == RP_SCOPE_MACHINE || (process && process->has_children);
	struct rp_open_wait *wait = &thread->wait;

	/* A child that is measured itself has this time already. */
	for (size_t i = 1; is_parent && i <= chain->depth; i++) {
		if (rp_is_in(collector, RP_RANGE_CHILD_WAIT, chain->addresses[i - 1]))
			return 1;
		if (i > 1 && !rp_is_in(collector, RP_RANGE_SCHEDULER, chain->addresses[i - 1]) &&
		    rp_is_in(collector, RP_RANGE_SCHEDULER, chain->addresses[i - 2]))
			break;
	}
	if (chain->depth > wait->capacity) {
		uint64_t *addresses = realloc(wait->addresses, chain->depth * sizeof(*addresses));

		if (!addresses)
			return rp_fail_memory(err);
		wait->addresses = addresses;
		wait->capacity = (uint32_t)chain->depth;
	}
	wait->depth = (uint32_t)chain->depth;
	if (chain->depth)
		memcpy(wait->addresses, chain->addresses, chain->depth * sizeof(*wait->addresses));
	return 0;
}

/* The idle task, a reaped task and one of another pid namespace cannot be followed. */
static bool can_follow(const struct rp_collector *collector, const struct rp_record *record)
{
	return record->tid && record->tid <= INT32_MAX && record->time > collector->wait_gap_to;
}

static enum rp_state state_of(const struct rp_collector *collector, const struct rp_record *record)
{
	uint64_t state = 0;
	uint32_t short_state;

	/* The whole machine's filter lets only blocked tasks through. */
	if (!record->ring->has_raw)
		return collector->origin.scope == RP_SCOPE_MACHINE ? RP_STATE_BLOCKED
								   : RP_STATE_WAITING;
	if (!record->raw || collector->state_offset + collector->state_size > record->raw_size)
		return RP_STATE_WAITING;
	if (collector->state_size == sizeof(state)) {
		memcpy(&state, record->raw + collector->state_offset, sizeof(state));
	} else {
		memcpy(&short_state, record->raw + collector->state_offset, sizeof(short_state));
		state = short_state;
	}
	return state & UNINTERRUPTIBLE ? RP_STATE_BLOCKED : RP_STATE_SLEEPING;
}

int rp_wait_sample(struct rp_collector *collector, const struct rp_record *record,
		   struct rp_error *err)
{
	struct rp_callchain chain;
	struct rp_thread *thread;
	int rc;

	if (!can_follow(collector, record))
		return 0;
	thread = rp_thread_get(&collector->threads, record->pid, record->tid, err);
	if (!thread)
		return -1;
	rp_thread_set_cgroup(thread, record->cgroup);
	rp_callchain_of(collector, record, &chain);
	rc = rp_wait_set_stack(collector, thread, &chain, err);
	thread->wait.state = RP_STATE_RUNNING;
	thread->wait.next_state = rc ? RP_STATE_RUNNING : state_of(collector, record);
	return rc < 0 ? -1 : 0;
}

int rp_wait_switch(struct rp_collector *collector, const struct rp_record *record,
		   struct rp_error *err)
{
	const bool out = record->header.misc & PERF_MISC_SWITCH_OUT;
	const bool preempted = out && (record->header.misc & PERF_MISC_PREEMPTED);
	struct rp_thread *thread;
	struct rp_open_wait *wait;
	int rc = 0;

	collector->counters.switches += out && record->time > collector->start.time;
	if (!can_follow(collector, record))
		return 0;
	thread = rp_thread_find(&collector->threads, record->tid);
	if (preempted) {
		thread = rp_thread_get(&collector->threads, record->pid, record->tid, err);
		if (!thread)
			return -1;
		thread->wait.next_state = RP_STATE_PREEMPTED;
	}
	if (!thread)
		return 0;
	wait = &thread->wait;
	if (!out && wait->state != RP_STATE_RUNNING)
		rc = add_wait(collector, thread, record->time, err);
	wait->state = out ? wait->next_state : RP_STATE_RUNNING;
	wait->next_state = RP_STATE_RUNNING;
	wait->since = record->time;
	wait->cpu = record->ring->cpu;
	wait->counted = false;
	return rc;
}

int rp_waits_flush(struct rp_collector *collector, uint64_t time, bool end, struct rp_error *err)
{
	for (uint32_t i = 0; i < rp_table_count(&collector->threads.index); i++) {
		struct rp_thread *thread = rp_thread_at(&collector->threads, i);

		/* An exiting thread may come back without its tid, so its wait may be over. */
		if (thread->wait.state != RP_STATE_RUNNING && !thread->ended &&
		    add_wait(collector, thread, time, err))
			return -1;
		if (end)
			thread->wait.state = thread->wait.next_state = RP_STATE_RUNNING;
	}
	return 0;
}

int rp_waits_break(struct rp_collector *collector, uint64_t time, struct rp_error *err)
{
	if (collector->origin.switches == RP_NOT_KNOWN || time <= collector->wait_gap_to)
		return 0;
	collector->counters.wait_gap_ns +=
		rp_less_by(collector->now, rp_max(time, collector->start.time));
	collector->wait_gap_to = RP_GAP_IS_OPEN;
	return rp_waits_flush(collector, time, true, err);
}
