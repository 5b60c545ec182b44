/* Putting callchains and labels into an interval's sample table, and bounding its size. */
#include <inttypes.h>
#include <stdlib.h>

#include "collector.h"

constexpr int NAMES_BETWEEN_MERGES = 2048;

/* Reading so many bytes in a row costs less than the cache misses of one stack. */
constexpr int WARMED_PER_STACK = 1024;
constexpr size_t MOST_WARMED = 4 << 20;

/*
 * A call that never returns can end its function, so a return address counts as the byte before
 * it. An address that was interrupted is exact, and can be the first of its function.
 */
void rp_callchain_of(const struct rp_collector *collector, const struct rp_record *record,
		     struct rp_callchain *chain)
{
	const uint64_t *entries = record->words + sizeof(record->sample) / sizeof(*entries);
	bool interrupted = false;
	size_t unwound = 0;

	chain->addresses[0] = record->sample.ip;
	chain->depth = 1;
	for (size_t i = 0; i < record->sample.depth && chain->depth < RP_DEPTH_MAX - 1; i++) {
		const uint64_t entry = entries[i], callee = chain->addresses[chain->depth - 1];

		if (entry >= PERF_FIRST_MARKER) {
			interrupted = entry == PERF_MARKER_KERNEL && i > 0;
			continue;
		}

		unwound++;

		/* The leaf comes first, on s390 twice. powerpc writes 0 for an unreliable entry. */
		if (!entry || (chain->depth == 1 && entry == record->sample.ip))
			continue;
		interrupted = interrupted || rp_is_in(collector, RP_RANGE_ENTRY, callee) ||
			      rp_is_in(collector, RP_RANGE_IRQ, callee);
		chain->addresses[chain->depth++] = entry - !interrupted;
		interrupted = false;
	}
	if (unwound >= collector->most_entries || chain->depth == RP_DEPTH_MAX - 1)
		chain->addresses[chain->depth++] = RP_TRUNCATED_ADDRESS;
}

/* Lists the positions, the outermost first. Of unknown callers, only the first in a row is kept. */
static int locate(struct rp_address_space *space, const uint64_t *addresses, size_t *depth,
		  uint64_t time, uint32_t *positions, struct rp_error *err)
{
	const uint64_t core_size = rp_map_text_size(space->core);
	uint32_t caller = RP_NOWHERE;
	size_t count = 0;

	for (size_t i = *depth; i-- > 0;) {
		uint32_t position = (uint32_t)(addresses[i] - space->core_address);

		if (rarely(addresses[i] - space->core_address >= core_size) &&
		    rp_space_locate(space, addresses[i], time, &position, err))
			return -1;
		if (position != RP_NOWHERE || caller != RP_NOWHERE)
			positions[count++] = position;
		caller = position;
	}
	if (!count)
		positions[count++] = RP_NOWHERE;
	*depth = count;
	return 0;
}

/*
 * The sampler wakes with cold caches, and finding each frame through its caller would take most of
 * its time. So recent frames are cached by the hash of their whole stack.
 */
uint32_t rp_stack_add(struct rp_collector *collector, const uint64_t *addresses, size_t depth,
		      uint64_t time, struct rp_error *err)
{
	struct rp_table *frames = &collector->samples.frames;
	const bool is_full = rp_table_count(frames) + rp_table_count(&collector->samples.rows) >=
			     collector->most_stacks;
	uint32_t positions[RP_DEPTH_MAX], frame;
	uint64_t hashes[RP_DEPTH_MAX + 1]; /* of so many of the outermost positions */
	size_t known;

	collector->drained_stacks++;
	if (locate(&collector->space, addresses, &depth, time, positions, err) ||
	    rp_table_reserve(frames, depth, err))
		return RP_NONE;
	hashes[0] = 0;
	for (size_t i = 0; i < depth; i++)
		hashes[i + 1] = rp_hash_add(hashes[i], positions[i] + UINT64_C(1));
	known = depth;
	while (known && collector->cache[hashes[known] % RP_CACHED_FRAMES].hash != hashes[known])
		known--;
	frame = known ? collector->cache[hashes[known] % RP_CACHED_FRAMES].frame : RP_NONE;
	while (known < depth) {
		const uint64_t key = rp_key(frame, positions[known++]);

		if (is_full && depth > 1 && rp_table_find(frames, key) == RP_NONE) {
			collector->counters.shortened++;
			return rp_table_put(frames, rp_key(RP_NONE, positions[depth - 1]));
		}
		frame = rp_table_put(frames, key);
		collector->cache[hashes[known] % RP_CACHED_FRAMES] =
			(struct rp_cached_frame){ hashes[known], frame };
	}
	return frame;
}

/* These are loads, since a processor drops most prefetches when they come so fast. */
static void warm(const volatile void *memory, size_t size)
{
	for (size_t at = 0; at < size; at += RP_CACHE_LINE)
		(void)((const volatile char *)memory)[at];
}

void rp_stack_warm(struct rp_collector *collector)
{
	const struct rp_table *frames = &collector->samples.frames;
	const size_t slots_size = frames->slot_count * sizeof(*frames->slots);

	if (sizeof(collector->cache) + slots_size + frames->pairs.used <=
	    rp_min(collector->drained_stacks * WARMED_PER_STACK, MOST_WARMED)) {
		warm(collector->cache, sizeof(collector->cache));
		warm(frames->slots, slots_size);
		warm(frames->pairs.data, frames->pairs.used);
	}
	collector->drained_stacks = 0;
}

/* Returns a thread's text label, which is made when first needed, or RP_NONE after an error. */
static uint32_t label_of(struct rp_collector *collector, struct rp_thread *thread,
			 enum rp_label label, struct rp_error *err)
{
	char process[RP_TASK_NAME_SIZE + 16];
	const char *text = thread->name;

	if (thread->generation != collector->generation) {
		thread->generation = collector->generation;
		memset(thread->labels, 0xff, sizeof(thread->labels));
	}
	if (thread->labels[label] != RP_NONE)
		return thread->labels[label];
	if (label == RP_LABEL_CGROUP)
		text = rp_cgroup_path(&collector->cgroups, thread->cgroup);
	if (label == RP_LABEL_PROCESS && thread->pid <= INT32_MAX) {
		snprintf(process, sizeof(process), "%" PRIu32 " %s", thread->pid, thread->name);
		text = process;
	}

	/* A capture cannot hold an empty name. */
	if (!*text)
		text = RP_UNKNOWN;
	thread->labels[label] = rp_names_put(&collector->samples.names, text, strlen(text), err);
	return thread->labels[label];
}

int rp_stack_label(struct rp_collector *collector, struct rp_thread *thread,
		   struct rp_labels *labels, struct rp_error *err)
{
	struct rp_thread *process = thread;

	if (thread->pid != thread->tid && rp_thread_find(&collector->threads, thread->pid))
		process = rp_thread_find(&collector->threads, thread->pid);
	for (enum rp_label label = 0; label < RP_TEXT_LABELS; label++) {
		labels->of[label] = RP_NONE;
		if (label == RP_LABEL_CGROUP && !collector->has_cgroups)
			continue;
		labels->of[label] = label_of(
			collector, label == RP_LABEL_PROCESS ? process : thread, label, err);
		if (labels->of[label] == RP_NONE)
			return -1;
	}
	return 0;
}

/*
 * Nearly all samples are of the current slice, so only its rows are searched. That keeps the index
 * small. A wait that reaches back into an earlier slice may repeat a row, until the next merge.
 */
uint32_t rp_stack_row(struct rp_collector *collector, uint32_t frame,
		      const struct rp_labels *labels, struct rp_error *err)
{
	struct rp_table *rows = &collector->samples.rows;
	const uint32_t set = rp_labels_put(&collector->samples, labels, err);
	const uint32_t known = rp_table_find(&collector->recent, rp_key(frame, set));

	if (known != RP_NONE)
		return (uint32_t)rp_table_at(&collector->recent, known)->value;
	if (set == RP_NONE || rp_table_append(rows, rp_key(frame, set), 0, err) ||
	    rp_table_set(&collector->recent, rp_key(frame, set), rp_table_count(rows) - 1, err))
		return RP_NONE;
	return rp_table_count(rows) - 1;
}

int rp_stack_rename(struct rp_collector *collector, struct rp_thread *thread, const char *name,
		    struct rp_error *err)
{
	const uint32_t old = thread->labels[RP_LABEL_PROCESS];
	const bool has_samples = thread->generation == collector->generation && old != RP_NONE;
	uint32_t new;

	snprintf(thread->name, sizeof(thread->name), "%s", *name ? name : RP_UNKNOWN);
	thread->doubtful = false;
	thread->generation = 0;
	if (!has_samples)
		return 0;
	new = label_of(collector, thread, RP_LABEL_PROCESS, err);
	if (new == RP_NONE || rp_table_set(&collector->renamed, old, new, err))
		return -1;

	/* The newest name leads to itself, so that no chain of names is a loop. */
	return rp_table_set(&collector->renamed, new, new, err);
}

static uint32_t newest_name(const struct rp_table *renamed, uint32_t name)
{
	for (;;) {
		const uint32_t index = rp_table_find(renamed, name);

		if (index == RP_NONE || rp_table_at(renamed, index)->value == name)
			return name;
		name = (uint32_t)rp_table_at(renamed, index)->value;
	}
}

int rp_stack_compact(struct rp_collector *collector, uint64_t time, bool always,
		     struct rp_error *err)
{
	struct rp_samples *samples = &collector->samples;
	const uint64_t elapsed = rp_less_by(time, collector->start.time);
	const bool has_many_names =
		rp_names_count(&samples->names) > collector->merged_size + NAMES_BETWEEN_MERGES;
	struct rp_labels *labels;
	unsigned int shift = 0;
	uint64_t slice;
	int rc;

	while (elapsed / RP_MOST_SLICES >= collector->slice_ns << shift)
		shift++;
	slice = elapsed / (collector->slice_ns << shift);
	if (slice != collector->slice || shift || has_many_names || always)
		rp_table_free(&collector->recent);
	collector->slice = slice;
	if (!shift && !has_many_names &&
	    !(always && (rp_table_count(&collector->renamed) || samples->wait_ns)))
		return always ? rp_samples_limit(samples, err) : 0;
	labels = rp_labels_copy(samples, err);
	if (!labels)
		return -1;
	for (uint32_t i = 0; i < rp_labels_count(samples); i++) {
		uint32_t *values = labels[i].of;

		values[RP_LABEL_SLICE] = (uint32_t)((uint64_t)values[RP_LABEL_SLICE] >> shift);
		values[RP_LABEL_PROCESS] =
			newest_name(&collector->renamed, values[RP_LABEL_PROCESS]);
	}
	rc = rp_samples_relabel(samples, labels, err);
	free(labels);
	if (rc)
		return -1;
	collector->slice_ns <<= shift;
	collector->generation++;
	rp_table_free(&collector->renamed);
	rc = rp_samples_limit(samples, err);
	collector->merged_size = rp_names_count(&samples->names);
	return rc;
}
