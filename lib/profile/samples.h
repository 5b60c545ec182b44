/* The samples of a run, each distinct one stored once with its count. */
#ifndef RP_STACKS_H
#define RP_STACKS_H

#include "lib/base/hash-table.h"
#include "lib/map/map.h"

/* The bins of a histogram that have ticks, in rising order. */
struct rp_counts {
	uint64_t sum;
	size_t busy;
	uint32_t *index;
	uint64_t *ticks;
};

/* Stacks that begin alike share their frames. A frame comes after its caller's. */
struct rp_stacks {
	struct rp_table frames;	  /* (the caller's frame or RP_NONE, position) */
	struct rp_table contexts; /* (task, CPU) */
	struct rp_table samples;  /* (the leaf's frame, context), with the ticks for a value */
	struct rp_names tasks;
};

/* In the order of from. A position that none of them has is nowhere. */
struct rp_moves {
	const struct rp_move *items; /* NULL if all positions stay */
	size_t count;
};

/* Adds the samples whose context is kept, or for NULL all. After a failure it has added none. */
int rp_stacks_add(struct rp_stacks *to, const struct rp_stacks *from, struct rp_moves moves,
		  const bool *kept, struct rp_error *err);

/* The same for all samples and an empty sum, but without a copy: from loses them. */
int rp_stacks_take(struct rp_stacks *to, struct rp_stacks *from, struct rp_moves moves,
		   struct rp_error *err);

/* Makes the histogram of the leaves. The caller frees it, always. */
int rp_stacks_count(const struct rp_stacks *stacks, struct rp_moves moves, struct rp_counts *counts,
		    struct rp_error *err);
void rp_stacks_clear(struct rp_stacks *stacks);

/* Makes the arrays, for at most so many bins. */
int rp_counts_alloc(struct rp_counts *counts, size_t most, struct rp_error *err);
void rp_counts_free(struct rp_counts *counts);

static inline uint32_t rp_frame_caller(const struct rp_stacks *stacks, uint32_t frame)
{
	return rp_high(rp_table_at(&stacks->frames, frame)->key);
}

static inline uint32_t rp_frame_position(const struct rp_stacks *stacks, uint32_t frame)
{
	return rp_low(rp_table_at(&stacks->frames, frame)->key);
}

struct rp_sample {
	uint32_t frame, context, task, cpu;
	uint64_t ticks;
};

static inline struct rp_sample rp_sample_at(const struct rp_stacks *stacks, uint32_t number)
{
	const struct rp_pair *sample = rp_table_at(&stacks->samples, number);
	const uint64_t context = rp_table_at(&stacks->contexts, rp_low(sample->key))->key;

	return (struct rp_sample){ rp_high(sample->key), rp_low(sample->key), rp_high(context),
				   rp_low(context), sample->value };
}

#endif
