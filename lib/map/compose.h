/* Making a map out of symbols that are already in order: those of a capture, or of other maps. */
#ifndef RP_COMPOSE_H
#define RP_COMPOSE_H

#include "builder.h"

/* All zeroes to begin with. */
struct rp_composer {
	struct rp_buffer segments, symbols, aliases, pool;
};

/* Some of the symbols of one segment of a map. */
struct rp_piece {
	const struct rp_map *map;
	size_t segment;
	const uint32_t *rows; /* in rising order; nullptr means all */
	size_t row_count;
	uint64_t position; /* of the segment in the result */
};

/* compose.c */

/* Lays the segment after the last one. The path is for messages. */
int rp_compose_segment(struct rp_composer *composer, struct rp_segment segment, const char *path,
		       struct rp_error *err);

/* A symbol of the last segment. It has a size, and its offset for an address. */
int rp_compose_symbol(struct rp_composer *composer, const struct rp_found *found,
		      struct rp_error *err);

/* Another name of the last symbol. They have to come in byte order. */
int rp_compose_alias(struct rp_composer *composer, const char *name, struct rp_error *err);

/* The map is a partial one. The composer still has to be freed. */
struct rp_map *rp_compose_map(struct rp_composer *composer, const char *path, struct rp_error *err);
void rp_composer_free(struct rp_composer *composer);

/* assemble.c */

/* Whether both segments have a build ID, and these differ. */
bool rp_build_ids_differ(const struct rp_segment *a, const struct rp_segment *b);

/* Lists the symbols that overlap a range, for a piece. Ranges have to come in rising order. */
int rp_rows_add(struct rp_buffer *rows, const struct rp_map *map, uint64_t position, uint64_t size,
		struct rp_error *err);

/* The first piece is of a core. Segments keep the order in which they first appear. */
struct rp_map *rp_map_assemble(struct rp_piece *pieces, size_t count, struct rp_error *err);

/* The core of one map, with the other segments of another. */
struct rp_map *rp_map_join(const struct rp_map *core, const struct rp_map *rest,
			   struct rp_error *err);

/*
 * The symbols of both. The positions of the first map hold in the result. Unless it is nullptr,
 * moves gets an item for each segment of the other.
 */
struct rp_map *rp_map_unite(const struct rp_map *map, const struct rp_map *other,
			    struct rp_move *moves, struct rp_error *err);

/* The listed rows of a map's first segment. The buffer must have been reserved, even if empty. */
static inline struct rp_piece rp_piece_of(const struct rp_map *map, const struct rp_buffer *rows)
{
	return (struct rp_piece){ .map = map,
				  .rows = rows->data,
				  .row_count = rows->used / sizeof(uint32_t) };
}

static inline struct rp_map *rp_map_copy(const struct rp_map *map, struct rp_error *err)
{
	return rp_map_join(map, map, err);
}

#endif
