/*
 * The sampler wakes with cold caches, so what a sample costs is the memory that it touches. A stack
 * that was seen before takes one lookup, by its hash. A new one takes a lookup for each frame, so
 * new ones wait, and join the frames in one go.
 */
#include <stdlib.h>

#include "pile.h"

#define MOST_WAITING ((size_t)240 << 10) /* bytes */

static size_t size_of(const struct rp_sighting *sighting)
{
	return offsetof(struct rp_sighting, positions) + sighting->depth * sizeof(uint32_t);
}

/* 64 bits, so that among millions of stacks no two are likely ever to have one hash. */
static uint64_t hash_of(const struct rp_sighting *sighting)
{
	uint64_t hash = rp_key(sighting->context, sighting->depth);

	for (size_t i = 0; i < sighting->depth; i++) {
		hash *= UINT64_C(0xd6e8feb86659fd93);
		hash ^= hash >> 32;
		hash += sighting->positions[i];
	}
	return hash;
}

static int add_sample(struct rp_samples *stacks, const struct rp_sighting *sighting,
		      struct rp_error *err)
{
	uint32_t frame = RP_NONE;

	if (rp_table_reserve(&stacks->frames, sighting->depth, err))
		return -1;
	for (size_t i = 0; i < sighting->depth; i++)
		frame = rp_table_put(&stacks->frames, rp_key(frame, sighting->positions[i]));
	return rp_table_append(&stacks->rows, rp_key(frame, sighting->context), 0, err);
}

/* After a failure, those that have not joined are still waiting. */
static int add_waiting(struct rp_pile *pile, struct rp_error *err)
{
	char *waiting = pile->waiting.data;
	struct rp_sighting sighting;
	size_t done = 0;

	for (; done < pile->waiting.used; done += size_of(&sighting)) {
		memcpy(&sighting, waiting + done, offsetof(struct rp_sighting, positions));
		memcpy(&sighting, waiting + done, size_of(&sighting));
		if (add_sample(&pile->stacks, &sighting, err)) {
			pile->waiting.used -= done;
			memmove(waiting, waiting + done, pile->waiting.used);
			return -1;
		}
	}
	pile->waiting.used = 0;
	return 0;
}

int rp_pile_add(struct rp_pile *pile, const struct rp_sighting *sighting, bool may_be_new,
		struct rp_error *err)
{
	const uint64_t hash = hash_of(sighting);

	if (rp_table_reserve(&pile->seen, 1, err))
		return -1;
	if (rp_table_find(&pile->seen, hash) == RP_NONE) {
		if (!may_be_new)
			return 1;
		if (pile->waiting.used > MOST_WAITING && add_waiting(pile, err))
			return -1;
		if (rp_buffer_append(&pile->waiting, sighting, size_of(sighting), err))
			return -1;
	}
	rp_table_at(&pile->seen, rp_table_put(&pile->seen, hash))->value++;
	return 0;
}

size_t rp_pile_size(const struct rp_pile *pile)
{
	return rp_table_count(&pile->stacks.frames) + rp_table_count(&pile->stacks.rows) +
	       pile->waiting.used / sizeof(uint32_t);
}

int rp_pile_settle(struct rp_pile *pile, struct rp_error *err)
{
	if (add_waiting(pile, err))
		return -1;
	for (uint32_t i = 0; i < rp_table_count(&pile->seen); i++)
		rp_table_at(&pile->stacks.rows, i)->value = rp_table_at(&pile->seen, i)->value;

	/* That leaves room for making a profile of them. */
	rp_table_drop_slots(&pile->seen);
	rp_table_drop_slots(&pile->stacks.frames);
	return 0;
}

void rp_pile_empty(struct rp_pile *pile)
{
	rp_table_free(&pile->seen);
	rp_table_free(&pile->stacks.frames);
	rp_table_free(&pile->stacks.label_index);
	pile->stacks.label_sets.used = 0;
	rp_table_free(&pile->stacks.rows);
	free(pile->waiting.data);
	pile->waiting = (struct rp_buffer){ 0 };
}
