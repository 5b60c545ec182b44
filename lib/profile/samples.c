/* Adding up stacks, and counting their leaves. */
#include <stdlib.h>

#include "samples.h"

static uint32_t moved(struct rp_moves moves, uint32_t position)
{
	const struct rp_move *move = moves.items;

	if (!move)
		return position;
	for (size_t span = moves.count; span > 1; span -= span / 2)
		if (move[span / 2].from <= position)
			move += span / 2;
	if (position - move->from >= move->size)
		return RP_NOWHERE;
	return (uint32_t)(move->to + position - move->from);
}

/* The numbers in the sum of the other's frames and contexts. RP_NONE is one that is not needed. */
struct numbers {
	uint32_t *frames, *contexts;
};

static void mark_needed(const struct numbers *numbers, const struct rp_stacks *from,
			const bool *kept)
{
	const uint32_t frames = rp_table_count(&from->frames);

	memset(numbers->frames, 0xff, frames * sizeof(uint32_t));
	memset(numbers->contexts, 0xff, rp_table_count(&from->contexts) * sizeof(uint32_t));
	for (uint32_t i = 0; i < rp_table_count(&from->samples); i++) {
		const struct rp_sample sample = rp_sample_at(from, i);

		if (!kept || kept[sample.context])
			numbers->frames[sample.frame] = numbers->contexts[sample.context] = 0;
	}
	for (uint32_t frame = frames; frame-- > 0;)
		if (numbers->frames[frame] != RP_NONE && rp_frame_caller(from, frame) != RP_NONE)
			numbers->frames[rp_frame_caller(from, frame)] = 0;
}

static int add_contexts(struct rp_stacks *to, const struct rp_stacks *from, uint32_t *numbers,
			struct rp_error *err)
{
	const uint32_t count = rp_table_count(&from->contexts);

	if (rp_table_reserve(&to->contexts, count, err))
		return -1;
	for (uint32_t i = 0; i < count; i++) {
		const uint64_t context = rp_table_at(&from->contexts, i)->key;
		const char *name = rp_names_at(&from->tasks, rp_high(context));
		uint32_t task;

		if (numbers[i] == RP_NONE)
			continue;
		task = rp_names_put(&to->tasks, name, strlen(name), err);
		if (task == RP_NONE)
			return -1;
		numbers[i] = rp_table_put(&to->contexts, rp_key(task, rp_low(context)));
	}
	return 0;
}

static int add_numbered(struct rp_stacks *to, const struct rp_stacks *from, struct rp_moves moves,
			const struct numbers *numbers, struct rp_error *err)
{
	const uint32_t frames = rp_table_count(&from->frames);
	const uint32_t samples = rp_table_count(&from->samples);

	if (add_contexts(to, from, numbers->contexts, err) ||
	    rp_table_reserve(&to->frames, frames, err) ||
	    rp_table_reserve(&to->samples, samples, err))
		return -1;
	for (uint32_t i = 0; i < frames; i++) {
		uint32_t caller = rp_frame_caller(from, i);

		if (numbers->frames[i] == RP_NONE)
			continue;
		if (caller != RP_NONE)
			caller = numbers->frames[caller];
		numbers->frames[i] = rp_table_put(
			&to->frames, rp_key(caller, moved(moves, rp_frame_position(from, i))));
	}
	for (uint32_t i = 0; i < samples; i++) {
		const struct rp_sample sample = rp_sample_at(from, i);
		const uint64_t key =
			rp_key(numbers->frames[sample.frame], numbers->contexts[sample.context]);

		if (rp_low(key) != RP_NONE)
			rp_table_at(&to->samples, rp_table_put(&to->samples, key))->value +=
				sample.ticks;
	}
	return 0;
}

int rp_stacks_add(struct rp_stacks *to, const struct rp_stacks *from, struct rp_moves moves,
		  const bool *kept, struct rp_error *err)
{
	const size_t frames = rp_table_count(&from->frames);
	uint32_t *all = rp_alloc(frames + rp_table_count(&from->contexts), sizeof(*all), err);
	struct numbers numbers;
	int rc;

	if (!all)
		return -1;
	numbers = (struct numbers){ all, all + frames };
	mark_needed(&numbers, from, kept);
	rc = add_numbered(to, from, moves, &numbers, err);
	free(all);
	return rc;
}

int rp_stacks_take(struct rp_stacks *to, struct rp_stacks *from, struct rp_moves moves,
		   struct rp_error *err)
{
	uint32_t *numbers = rp_alloc(rp_table_count(&from->contexts), sizeof(*numbers), err);
	int rc;

	if (!numbers)
		return -1;

	/* All are needed, so in an empty table each keeps its number. */
	rc = add_contexts(to, from, numbers, err);
	free(numbers);
	if (rc)
		return -1;
	to->frames = from->frames;
	to->samples = from->samples;
	from->frames = from->samples = (struct rp_table){ 0 };
	rp_table_drop_slots(&to->frames);
	for (uint32_t i = 0; i < rp_table_count(&to->frames); i++)
		rp_table_at(&to->frames, i)->key =
			rp_key(rp_frame_caller(to, i), moved(moves, rp_frame_position(to, i)));
	return 0;
}

static int count_leaves(const struct rp_stacks *stacks, struct rp_moves moves,
			struct rp_table *leaves, struct rp_counts *counts, struct rp_error *err)
{
	for (uint32_t i = 0; i < rp_table_count(&stacks->samples); i++) {
		const struct rp_sample sample = rp_sample_at(stacks, i);
		const uint32_t position = moved(moves, rp_frame_position(stacks, sample.frame));
		struct rp_pair *leaf = rp_table_get(leaves, position, err);

		if (!leaf)
			return -1;
		leaf->value += sample.ticks;
	}
	if (rp_table_sort(leaves, err) || rp_counts_alloc(counts, rp_table_count(leaves), err))
		return -1;
	counts->busy = rp_table_count(leaves);
	for (uint32_t i = 0; i < counts->busy; i++) {
		counts->index[i] = (uint32_t)rp_table_at(leaves, i)->key;
		counts->ticks[i] = rp_table_at(leaves, i)->value;
		counts->sum += counts->ticks[i];
	}
	return 0;
}

int rp_stacks_count(const struct rp_stacks *stacks, struct rp_moves moves, struct rp_counts *counts,
		    struct rp_error *err)
{
	struct rp_table leaves = { 0 };
	const int rc = count_leaves(stacks, moves, &leaves, counts, err);

	rp_table_free(&leaves);
	return rc;
}

void rp_stacks_clear(struct rp_stacks *stacks)
{
	rp_table_free(&stacks->frames);
	rp_table_free(&stacks->contexts);
	rp_table_free(&stacks->samples);
	rp_names_free(&stacks->tasks);
}

int rp_counts_alloc(struct rp_counts *counts, size_t most, struct rp_error *err)
{
	*counts = (struct rp_counts){ .index = rp_alloc(most, sizeof(*counts->index), err) };
	if (counts->index)
		counts->ticks = rp_alloc(most, sizeof(*counts->ticks), err);
	return counts->ticks ? 0 : -1;
}

void rp_counts_free(struct rp_counts *counts)
{
	free(counts->index);
	free(counts->ticks);
	*counts = (struct rp_counts){ 0 };
}
