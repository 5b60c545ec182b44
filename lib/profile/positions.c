/* The positions of a sample table's frames: their symbols, their moves and their histogram. */
#include <stdlib.h>

#include "samples.h"

constexpr int MOST_FIRSTS = 32768; /* which stay in the cache */

/* A table of the symbol at each of some evenly spaced positions leaves only a few to search. */
int rp_samples_symbols(const struct rp_samples *samples, const struct rp_map *map,
		       uint32_t *symbols, struct rp_error *err)
{
	const uint32_t frames = rp_table_count(&samples->frames), count = (uint32_t)map->count;
	const uint64_t end = rp_min(rp_map_end(map), RP_NOWHERE);
	uint32_t *ends, *firsts;
	unsigned int shift = 0;

	while (end >> shift > rp_min(frames, MOST_FIRSTS))
		shift++;
	ends = rp_alloc(count + (size_t)(end >> shift) + 1, sizeof(*ends), err);
	if (!ends)
		return -1;
	for (uint32_t i = 0; i < count; i++)
		ends[i] = (uint32_t)rp_min(rp_map_symbol_end(map, i), end);

	/* The first symbol that ends above a position is the only one that can cover it. */
	firsts = ends + count;
	for (uint32_t i = 0, symbol = 0; i <= end >> shift; firsts[i++] = symbol)
		while (symbol < count && ends[symbol] <= (uint64_t)i << shift)
			symbol++;
	for (uint32_t i = 0; i < frames; i++) {
		const uint32_t position = rp_frame_position(samples, i);
		uint32_t symbol = firsts[rp_min(position, end) >> shift];

		while (symbol < count && ends[symbol] <= position)
			symbol++;
		symbols[i] = symbol < count && position >= map->symbols[symbol].at ? symbol : count;
	}
	free(ends);
	return 0;
}

uint32_t rp_moved(struct rp_moves moves, uint32_t position)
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

void rp_samples_move(struct rp_samples *samples, struct rp_moves moves)
{
	rp_table_drop_slots(&samples->frames);
	for (uint32_t i = 0; i < rp_table_count(&samples->frames); i++)
		rp_table_at(&samples->frames, i)->key =
			rp_key(rp_frame_caller(samples, i),
			       rp_moved(moves, rp_frame_position(samples, i)));
}

int rp_samples_count(const struct rp_samples *samples, struct rp_moves moves,
		     const uint32_t *owners, struct rp_counts *counts, struct rp_error *err)
{
	const uint32_t rows = rp_table_count(&samples->rows);
	struct rp_table leaves = {};
	int rc = -1;

	for (uint32_t first = 0; first < rows; first += RP_BATCH_SIZE) {
		const uint32_t count = (uint32_t)rp_min(rows - first, RP_BATCH_SIZE);
		uint64_t positions[RP_BATCH_SIZE];

		for (uint32_t i = 0; i < count; i++) {
			const uint32_t frame = rp_sample_at(samples, first + i).frame;

			positions[i] = rp_moved(
				moves, rp_frame_position(samples, owners ? owners[frame] : frame));
		}
		if (rp_table_reserve(&leaves, count, err))
			goto out;
		rp_table_prefetch(&leaves, positions, count);
		for (uint32_t i = 0; i < count; i++) {
			const uint64_t weight = rp_sample_weight(samples, first + i, owners);

			if (weight)
				rp_table_at(&leaves, rp_table_put(&leaves, positions[i]))->value +=
					weight;
		}
	}
	if (rp_table_sort(&leaves, err) || rp_counts_alloc(counts, rp_table_count(&leaves), err))
		goto out;
	counts->busy = rp_table_count(&leaves);
	for (uint32_t i = 0; i < counts->busy; i++) {
		counts->index[i] = (uint32_t)rp_table_at(&leaves, i)->key;
		counts->ticks[i] = rp_table_at(&leaves, i)->value;
		counts->sum += counts->ticks[i];
	}
	rc = 0;
out:
	rp_table_free(&leaves);
	return rc;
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
	*counts = (struct rp_counts){};
}
