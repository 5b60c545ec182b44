/* From an interval's samples to a profile that stands alone, with the symbols that it needs. */
#include <stdlib.h>

#include "address-space.h"
#include "lib/map/compose.h"

/* The core and the regions that frames lie in, with an item in each array for each of them. */
struct export {
	struct rp_table positions; /* those of the frames, sorted */
	uint32_t next;		   /* the first of them that no piece has yet */
	struct rp_buffer *rows;
	struct rp_piece *pieces;
	struct rp_move *moves;
	size_t count;
};

/* Adds the symbols of a map that starts at this position. A module without frames gets no piece. */
static int add_piece(struct export *export, const struct rp_map *map, uint64_t position,
		     struct rp_error *err)
{
	struct rp_buffer *rows = &export->rows[export->count];
	const uint64_t size = rp_map_text_size(map);

	if (rp_buffer_reserve(rows, 0, err))
		return -1;
	for (; export->next < rp_table_count(&export->positions); export->next++) {
		const uint64_t offset =
			rp_table_at(&export->positions, export->next)->key - position;

		if (offset >= size)
			break;
		if (rp_rows_add(rows, map, offset, 1, err))
			return -1;
	}
	if (!position || rows->used) {
		export->pieces[export->count] = rp_piece_of(map, rows);
		export->moves[export->count++] = (struct rp_move){ .from = position, .size = size };
	}
	return 0;
}

int rp_space_export(const struct rp_address_space *space, struct rp_samples *samples,
		    struct rp_profile *profile, struct rp_error *err)
{
	const size_t regions = rp_region_count(&space->used);
	struct export export = {
		.rows = rp_alloc(regions + 1, sizeof(*export.rows), err),
		.pieces = rp_alloc(regions + 1, sizeof(*export.pieces), err),
		.moves = rp_alloc(regions + 1, sizeof(*export.moves), err),
	};
	int rc = -1;

	if (!export.rows || !export.pieces || !export.moves)
		goto out;
	for (uint32_t i = 0; i < rp_table_count(&samples->frames); i++)
		if (!rp_table_get(&export.positions, rp_frame_position(samples, i), err))
			goto out;
	if (rp_table_sort(&export.positions, err) || add_piece(&export, space->core, 0, err))
		goto out;
	for (size_t i = 0; i < regions; i++) {
		const struct rp_region *region = rp_region_at(&space->used, i);

		if (add_piece(&export, region->map, region->position, err))
			goto out;
	}
	profile->symbols = rp_map_assemble(export.pieces, export.count, err);
	if (!profile->symbols)
		goto out;
	profile->complete = true;
	for (size_t i = 0; i < export.count; i++)
		export.moves[i].to = export.pieces[i].position;
	*profile->samples = *samples;
	*samples = (struct rp_samples){};
	rp_samples_move(profile->samples, (struct rp_moves){ export.moves, export.count });
	rc = rp_profile_count(profile, (struct rp_moves){}, false, &profile->counts, err);
out:
	for (size_t i = 0; export.rows && i <= regions; i++)
		free(export.rows[i].data);
	rp_table_free(&export.positions);
	free(export.rows);
	free(export.pieces);
	free(export.moves);
	return rc;
}
