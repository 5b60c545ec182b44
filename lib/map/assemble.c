/* One map from pieces of others: an extract, a union, or a core with modules. */
#include <inttypes.h>
#include <stdlib.h>

#include "compose.h"
#include "lib/base/hash-table.h"

/* A symbol that is to go into the result. */
struct pick {
	uint32_t segment; /* of the result */
	uint32_t piece, row;
	uint64_t offset, end;
};

struct assembly {
	struct rp_piece *pieces;
	size_t count;
	uint32_t *segments; /* of the result, for each piece */
	uint32_t *firsts;   /* the first piece of each of those */
	struct rp_names keys;
	struct rp_buffer picks;
	struct rp_composer composer;
};

bool rp_build_ids_differ(const struct rp_segment *a, const struct rp_segment *b)
{
	return a->build_id[0] && b->build_id[0] && strcmp(a->build_id, b->build_id) != 0;
}

int rp_rows_add(struct rp_buffer *rows, const struct rp_map *map, uint64_t position, uint64_t size,
		struct rp_error *err)
{
	const size_t count = rows->used / sizeof(uint32_t);
	uint32_t row = count ? ((const uint32_t *)rows->data)[count - 1] + 1 : 0;
	bool after_padding = false;

	if (row < map->count && map->symbols[row].at < position)
		row = (uint32_t)rp_map_locate(map, position);

	/* Padding is known by the function after it, so that has to come too. */
	for (; row < map->count && (map->symbols[row].at < position + size || after_padding);
	     row++) {
		if (rp_map_symbol_end(map, row) <= position)
			continue;
		if (rp_buffer_append(rows, &row, sizeof(row), err))
			return -1;
		after_padding = rp_map_is_padding(map, row);
	}
	return 0;
}

static int pick_rows(struct assembly *assembly, uint32_t index, struct rp_error *err)
{
	const struct rp_piece *piece = &assembly->pieces[index];
	const struct rp_map *map = piece->map;
	const struct rp_segment *segment = &map->segments[piece->segment];
	const size_t first = rp_map_first_from(map, segment->position);
	size_t count = piece->row_count;
	struct pick *picks;

	if (!piece->rows)
		count = rp_map_first_from(map, segment->position + segment->size) - first;
	picks = rp_buffer_push(&assembly->picks, count * sizeof(*picks), err);
	if (!picks)
		return -1;
	for (size_t i = 0; i < count; i++) {
		const size_t row = piece->rows ? piece->rows[i] : first + i;

		picks[i] = (struct pick){
			.segment = assembly->segments[index],
			.piece = index,
			.row = (uint32_t)row,
			.offset = map->symbols[row].at - segment->position,
			.end = rp_map_symbol_end(map, row) - segment->position,
		};
	}
	return 0;
}

static int compare_picks(const void *left, const void *right)
{
	const struct pick *a = left, *b = right;

	if (a->segment != b->segment)
		return rp_order(a->segment, b->segment);
	if (a->offset != b->offset)
		return rp_order(a->offset, b->offset);
	return rp_order(a->piece, b->piece);
}

/*
 * Returns the segment of the result that a piece belongs to. Pieces share one if they agree in
 * size, module, generated function and any build ID. Two segments of one map never do.
 */
static uint32_t find_segment(struct assembly *assembly, uint32_t index, struct rp_error *err)
{
	const struct rp_piece *piece = &assembly->pieces[index];
	const struct rp_segment *segment = &piece->map->segments[piece->segment];
	const char *function = "";

	if (segment->kind == RP_SEGMENT_GENERATED)
		function = rp_map_name(piece->map, rp_map_locate(piece->map, segment->position));
	for (unsigned int build = 0;; build++) {
		const uint32_t known = rp_names_count(&assembly->keys);
		char key[RP_NAME_MAX + 128] = "";
		const struct rp_piece *first;
		uint32_t found;

		if (segment->kind != RP_SEGMENT_CORE)
			snprintf(key, sizeof(key), "%u %" PRIx64 " %s %s", build, segment->size,
				 segment->module, function);
		found = rp_names_put(&assembly->keys, key, strlen(key), err);
		if (found == known)
			assembly->firsts[found] = index;
		if (found >= known || segment->kind == RP_SEGMENT_CORE)
			return found;
		first = &assembly->pieces[assembly->firsts[found]];
		if (first->map == piece->map && first->segment != piece->segment)
			continue;
		if (!rp_build_ids_differ(&first->map->segments[first->segment], segment))
			return found;
	}
}

static int pick_all(struct assembly *assembly, struct rp_error *err)
{
	for (uint32_t i = 0; i < assembly->count; i++) {
		assembly->segments[i] = find_segment(assembly, i, err);
		if (assembly->segments[i] == RP_NONE || pick_rows(assembly, i, err))
			return -1;
	}
	if (rp_names_count(&assembly->keys) < assembly->count)
		qsort(assembly->picks.data, assembly->picks.used / sizeof(struct pick),
		      sizeof(struct pick), compare_picks);
	return 0;
}

static int add_symbol(struct assembly *assembly, const struct pick *pick, struct rp_error *err)
{
	const struct rp_map *map = assembly->pieces[pick->piece].map;
	const struct rp_entry *entry = &map->symbols[pick->row];
	const struct rp_found found = {
		.address = pick->offset,
		.size = pick->end - pick->offset,
		.name = rp_entry_name(map, entry),
		.length = entry->length,
		.type = entry->type,
	};
	struct rp_symbol symbol;

	if (rp_compose_symbol(&assembly->composer, &found, err))
		return -1;
	rp_map_symbol(map, pick->row, &symbol);
	for (size_t i = 0; i < symbol.alias_count; i++)
		if (rp_compose_alias(&assembly->composer, symbol.aliases[i], err))
			return -1;
	return 0;
}

/* A symbol that starts inside another is the same one again, or a label in it. */
static int add_symbols(struct assembly *assembly, uint32_t segment, size_t *next,
		       struct rp_error *err)
{
	const struct pick *picks = assembly->picks.data;
	const size_t count = assembly->picks.used / sizeof(*picks);
	size_t i = *next;

	while (i < count && picks[i].segment == segment) {
		struct pick merged = picks[i++];

		while (i < count && picks[i].segment == segment && picks[i].offset < merged.end)
			merged.end = rp_max(merged.end, picks[i++].end);
		if (add_symbol(assembly, &merged, err))
			return -1;
	}
	*next = i;
	return 0;
}

static int compose(struct assembly *assembly, struct rp_error *err)
{
	uint32_t segment = 0;
	size_t next = 0;

	for (size_t i = 0; i < assembly->count; i++) {
		const struct rp_piece *piece = &assembly->pieces[i];

		if (assembly->segments[i] != segment)
			continue;
		if (rp_compose_segment(&assembly->composer, piece->map->segments[piece->segment],
				       piece->map->path, err) ||
		    add_symbols(assembly, segment++, &next, err))
			return -1;
	}
	return 0;
}

static void describe(struct rp_map *map, const struct assembly *assembly)
{
	const struct rp_piece *core = assembly->pieces;

	map->partial = core->map->partial || core->rows;
	map->open_ended = core->map->open_ended;
	for (size_t i = 0; i < assembly->count; i++) {
		struct rp_piece *piece = &assembly->pieces[i];
		struct rp_segment *segment = &map->segments[assembly->segments[i]];

		piece->position = segment->position;
		if (!segment->build_id[0])
			memcpy(segment->build_id, piece->map->segments[piece->segment].build_id,
			       sizeof(segment->build_id));
		map->sized |= piece->map->sized && assembly->segments[i] == 0;
		map->secret |= piece->map->secret;
	}
}

struct rp_map *rp_map_assemble(struct rp_piece *pieces, size_t count, struct rp_error *err)
{
	struct assembly assembly = { .pieces = pieces, .count = count };
	struct rp_map *map = nullptr;

	assembly.segments = rp_alloc(2 * count, sizeof(*assembly.segments), err);
	if (!assembly.segments)
		return nullptr;
	assembly.firsts = assembly.segments + count;
	if (pick_all(&assembly, err) == 0 && compose(&assembly, err) == 0)
		map = rp_compose_map(&assembly.composer, pieces->map->path, err);
	if (map)
		describe(map, &assembly);
	free(assembly.segments);
	free(assembly.picks.data);
	rp_names_free(&assembly.keys);
	rp_composer_free(&assembly.composer);
	return map;
}

/* So many of one map's segments, and then those of another from the given one on. */
static struct rp_map *combine(const struct rp_map *map, size_t count, const struct rp_map *other,
			      size_t first, struct rp_move *moves, struct rp_error *err)
{
	const size_t rest = other->segment_count - first;
	struct rp_piece *pieces = rp_alloc(count + rest, sizeof(*pieces), err);
	struct rp_map *result;

	if (!pieces)
		return nullptr;
	for (size_t i = 0; i < count; i++)
		pieces[i] = (struct rp_piece){ .map = map, .segment = i };
	for (size_t i = 0; i < rest; i++)
		pieces[count + i] = (struct rp_piece){ .map = other, .segment = first + i };
	result = rp_map_assemble(pieces, count + rest, err);
	for (size_t i = 0; moves && i < rest; i++)
		moves[i] = (struct rp_move){ other->segments[first + i].position,
					     other->segments[first + i].size,
					     pieces[count + i].position };
	free(pieces);
	return result;
}

struct rp_map *rp_map_join(const struct rp_map *core, const struct rp_map *rest,
			   struct rp_error *err)
{
	return combine(core, 1, rest, 1, nullptr, err);
}

struct rp_map *rp_map_unite(const struct rp_map *map, const struct rp_map *other,
			    struct rp_move *moves, struct rp_error *err)
{
	return combine(map, map->segment_count, other, 0, moves, err);
}
