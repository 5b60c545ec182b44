/* From the stacks of an interval to a profile that stands alone, with the symbols that it needs. */
#include <stdlib.h>

#include "address-space.h"
#include "lib/map/compose.h"

struct export
{
	struct rp_table positions; /* those of the frames, sorted */
	uint32_t next;		   /* the first of them that no piece has yet */
	struct rp_buffer rows;	   /* a pointer to those of each piece, to free them by */
	struct rp_piece *pieces;
	struct rp_move *moves;
	size_t count; /* of both */
};

static int list_positions(struct export *export, const struct rp_samples *stacks,
			  struct rp_error *err)
{
	for (uint32_t i = 0; i < rp_table_count(&stacks->frames); i++)
		if (!rp_table_get(&export->positions, rp_frame_position(stacks, i), err))
			return -1;
	return rp_table_sort(&export->positions, err);
}

/* A module that no frame is in gets no piece. */
static int add_piece(struct export *export, const struct rp_map *map, uint64_t position,
		     struct rp_error *err)
{
	const uint64_t size = rp_map_text_size(map);
	struct rp_buffer rows = { 0 };
	int rc = rp_buffer_reserve(&rows, 0, err);

	for (; !rc && export->next < rp_table_count(&export->positions); export->next++) {
		const uint64_t offset =
			rp_table_at(&export->positions, export->next)->key - position;

		if (offset >= size)
			break;
		rc = rp_rows_add(&rows, map, offset, 1, err);
	}
	if (rc || (position && !rows.used)) {
		free(rows.data);
		return rc;
	}
	export->pieces[export->count] = rp_piece_of(map, &rows);
	export->moves[export->count++] = (struct rp_move){ .from = position, .size = size };
	if (rp_buffer_append(&export->rows, &rows.data, sizeof(rows.data), err) == 0)
		return 0;
	free(rows.data);
	return -1;
}

static int fill(struct export *export, const struct rp_address_space *space,
		struct rp_samples *stacks, struct rp_profile *profile, struct rp_error *err)
{
	const size_t regions = rp_region_count(&space->used);
	struct rp_moves moves;

	export->pieces = rp_alloc(regions + 1, sizeof(*export->pieces), err);
	export->moves = rp_alloc(regions + 1, sizeof(*export->moves), err);
	if (!export->pieces || !export->moves || list_positions(export, stacks, err) ||
	    add_piece(export, space->core, 0, err))
		return -1;
	for (size_t i = 0; i < regions; i++) {
		const struct rp_region *region = rp_region_at(&space->used, i);

		if (add_piece(export, region->map, region->position, err))
			return -1;
	}
	profile->symbols = rp_map_assemble(export->pieces, export->count, err);
	if (!profile->symbols)
		return -1;
	profile->complete = true;
	for (size_t i = 0; i < export->count; i++)
		export->moves[i].to = export->pieces[i].position;
	moves = (struct rp_moves){ export->moves, export->count };
	if (rp_samples_count(stacks, moves, &profile->counts, err))
		return -1;
	return rp_samples_add(profile->samples, stacks, moves, NULL, err);
}

int rp_space_export(const struct rp_address_space *space, struct rp_samples *stacks,
		    struct rp_profile *profile, struct rp_error *err)
{
	struct export export = { 0 };
	const int rc = fill(&export, space, stacks, profile, err);

	for (size_t i = 0; i < export.rows.used / sizeof(void *); i++)
		free(((void **)export.rows.data)[i]);
	free(export.rows.data);
	rp_table_free(&export.positions);
	free(export.pieces);
	free(export.moves);
	return rc;
}
