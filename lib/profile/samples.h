/* The sample table of a sampled run. */
#ifndef RP_SAMPLES_H
#define RP_SAMPLES_H

#include "lib/base/hash-table.h"
#include "lib/map/map.h"

/* The bins of a histogram that have ticks, in rising order. */
struct rp_counts {
	uint64_t sum;
	size_t busy;
	uint32_t *index;
	uint64_t *ticks;
};

/* The value of a text label is an index into the table's names, or RP_NONE if it is not known. */
enum rp_label {
	RP_LABEL_TASK,
	RP_LABEL_PROCESS, /* "PID name" */
	RP_LABEL_CGROUP,
	RP_TEXT_LABELS,

	RP_LABEL_CPU = RP_TEXT_LABELS,
	RP_LABEL_STATE, /* an enum rp_state */
	RP_LABEL_SLICE, /* of time; 0 if the origin has no slices */
	RP_LABELS,
};

/* Where a sample was taken: a value for each label. */
struct rp_labels {
	uint32_t of[RP_LABELS];
};

/* When a run has more slices of time than this, each two become one. */
constexpr int RP_MOST_SLICES = 200;

/* The weight of a sample of waits. */
struct rp_wait_time {
	uint64_t ns, longest_ns;
};

/*
 * The model is pprof's: a sample is a stack and a set of labels, with a count and a weight. A CPU
 * sample weighs one tick for each count, so only a sample of waits stores its weight.
 *
 * A stack is stored as its leaf frame, and a frame as its caller's frame and a position. Stacks
 * that begin alike therefore share frames, and a frame always comes after its caller. Each distinct
 * set of labels is stored once too, so choosing and grouping look at each set once, however many
 * samples have it. All zeroes is an empty table.
 */
struct rp_samples {
	struct rp_table frames;	     /* key: (caller's frame or RP_NONE, position) */
	struct rp_table rows;	     /* key: (leaf frame, label set); value: count */
	struct rp_buffer label_sets; /* of struct rp_labels */
	struct rp_table label_index; /* key: the hash of the label set with the same index */
	struct rp_names names;
	struct rp_buffer waits; /* a struct rp_wait_time for each row up to the last wait */
	uint64_t wait_ns;	/* of all rows */
};

/* One row of the table. */
struct rp_sample {
	uint32_t frame, labels;
	uint64_t count;
};

/* Translates positions from one map to another. A position outside all moves becomes RP_NOWHERE. */
struct rp_moves {
	const struct rp_move *items; /* ordered by from; nullptr if all positions stay */
	size_t count;
};

/* Returns the index of the label set, which is added if it is new, or RP_NONE after an error. */
uint32_t rp_labels_put(struct rp_samples *samples, const struct rp_labels *labels,
		       struct rp_error *err);

/* Returns a copy of all label sets, for the caller to edit, pass on and free. */
struct rp_labels *rp_labels_copy(const struct rp_samples *samples, struct rp_error *err);

/* How samples change on their way into another table. All zeroes leaves them as they are. */
struct rp_addition {
	struct rp_moves moves;
	const struct rp_labels *relabel; /* replaces their label sets */
	const bool *kept;		 /* for each row, whether it is added */
};

/* Adds the samples of one table to another, or after a failure none of them. */
int rp_samples_add(struct rp_samples *to, const struct rp_samples *from, struct rp_addition how,
		   struct rp_error *err);

/* Replaces the label sets, and merges the rows that become equal. The frames keep their indexes. */
int rp_samples_relabel(struct rp_samples *samples, const struct rp_labels *relabel,
		       struct rp_error *err);

/* Fills in the symbol of each frame, or map->count where there is none. */
int rp_samples_symbols(const struct rp_samples *samples, const struct rp_map *map,
		       uint32_t *symbols, struct rp_error *err);

uint32_t rp_moved(struct rp_moves moves, uint32_t position);

/* Translates the positions of all frames. */
void rp_samples_move(struct rp_samples *samples, struct rp_moves moves);

/* Merges the smallest processes, cgroups and tasks, if there are too many. */
int rp_samples_limit(struct rp_samples *samples, struct rp_error *err);

/* Adds time to a row of waits. */
int rp_samples_add_wait(struct rp_samples *samples, uint32_t row, struct rp_wait_time time,
			struct rp_error *err);

/*
 * Makes the histogram of the CPU samples' leaves. With `owners`, which maps each leaf to the frame
 * that its waits are charged to, it is that of the waits. The caller frees it, also after a
 * failure.
 */
int rp_samples_count(const struct rp_samples *samples, struct rp_moves moves,
		     const uint32_t *owners, struct rp_counts *counts, struct rp_error *err);

/* Frees the contents, and leaves the table empty. */
void rp_samples_clear(struct rp_samples *samples);

/* Allocates the arrays for up to `most` bins. */
int rp_counts_alloc(struct rp_counts *counts, size_t most, struct rp_error *err);
void rp_counts_free(struct rp_counts *counts);

static inline uint32_t rp_frame_caller(const struct rp_samples *samples, uint32_t frame)
{
	return rp_high(rp_table_at(&samples->frames, frame)->key);
}

static inline uint32_t rp_frame_position(const struct rp_samples *samples, uint32_t frame)
{
	return rp_low(rp_table_at(&samples->frames, frame)->key);
}

static inline struct rp_sample rp_sample_at(const struct rp_samples *samples, uint32_t row)
{
	const struct rp_pair *pair = rp_table_at(&samples->rows, row);

	return (struct rp_sample){ rp_high(pair->key), rp_low(pair->key), pair->value };
}

/* All zeroes for a CPU sample. A sample of waits has at least a nanosecond. */
static inline struct rp_wait_time rp_wait_at(const struct rp_samples *samples, uint32_t row)
{
	if (row >= samples->waits.used / sizeof(struct rp_wait_time))
		return (struct rp_wait_time){};
	return ((const struct rp_wait_time *)samples->waits.data)[row];
}

/* A row's ticks, or its nanoseconds of waiting. A row of the other sort weighs 0. */
static inline uint64_t rp_sample_weight(const struct rp_samples *samples, uint32_t row, bool waits)
{
	const uint64_t ns = rp_wait_at(samples, row).ns;

	if (waits)
		return ns;
	return ns ? 0 : rp_sample_at(samples, row).count;
}

static inline uint64_t rp_labels_hash(const struct rp_labels *labels)
{
	uint64_t hash = 0;

	static_assert(RP_LABELS % 2 == 0, "labels are hashed in pairs");
	for (size_t i = 0; i < RP_LABELS; i += 2)
		hash = rp_hash_add(hash, rp_key(labels->of[i], labels->of[i + 1]));
	return hash;
}

static inline uint32_t rp_labels_count(const struct rp_samples *samples)
{
	return rp_table_count(&samples->label_index);
}

static inline const struct rp_labels *rp_labels_at(const struct rp_samples *samples, uint32_t set)
{
	return (const struct rp_labels *)samples->label_sets.data + set;
}

/* The value of a text label. */
static inline const char *rp_label_text(const struct rp_samples *samples, uint32_t value)
{
	return value == RP_NONE ? RP_UNKNOWN : rp_names_at(&samples->names, value);
}

#endif
