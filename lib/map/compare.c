/* Whether two whole maps describe one build. KASLR moves the text, so offsets are compared. */
#include <inttypes.h>

#include "map.h"

bool rp_map_has_name(const struct rp_map *map, size_t symbol, uint64_t position, const char *name)
{
	size_t other;

	if (map->symbols[symbol].at == position && strcmp(rp_map_name(map, symbol), name) == 0)
		return true;
	other = rp_map_locate_other(map, position, name);
	if (other < map->other_count && map->others[other].at == position &&
	    strcmp(map->other_names[other], name) == 0)
		return true;

	/* Every map has the start of the text, if only as an absolute entry. */
	return position == 0 && rp_ends_with(name, strlen(name), "_stext");
}

int rp_map_check_size(const struct rp_map *map, const struct rp_map *other, struct rp_error *err)
{
	const uint64_t size = rp_map_text_size(map), other_size = rp_map_text_size(other);

	if (size == other_size || map->open_ended || other->open_ended)
		return 0;
	return rp_fail(err, RP_ERROR_MISMATCH,
		       "%s: another build than %s: its text is %" PRIu64 " bytes, not %" PRIu64,
		       map->path, other->path, size, other_size);
}

int rp_map_fail_name(const struct rp_map *map, const struct rp_map *other, uint64_t position,
		     const char *name, struct rp_error *err)
{
	const struct rp_segment *segment = rp_map_segment_at(other, position);

	return rp_fail(err, RP_ERROR_MISMATCH,
		       "%s: another build than %s, which has %s at %s+0x%" PRIx64, map->path,
		       other->path, name, segment->module[0] ? segment->module : "_stext",
		       position - segment->position);
}

static int has_all(const struct rp_map *map, const struct rp_map *part,
		   const struct rp_entry *entries, size_t count, struct rp_error *err)
{
	size_t symbol = 0;

	/* Without an _etext, part has names from past the text as well. */
	for (size_t i = 0; i < count && entries[i].at < rp_map_text_size(map); i++) {
		const char *name = rp_entry_name(part, &entries[i]);

		/* While two maps run in step, there is no need to search. */
		symbol++;
		if (symbol >= map->count || map->symbols[symbol].at != entries[i].at)
			symbol = rp_map_locate(map, entries[i].at);
		if (!rp_map_has_name(map, symbol, entries[i].at, name))
			return rp_map_fail_name(map, part, entries[i].at, name, err);
	}
	return 0;
}

int rp_map_covers(const struct rp_map *map, const struct rp_map *part, struct rp_error *err)
{
	if (rp_map_check_size(map, part, err) ||
	    has_all(map, part, part->symbols, part->count, err))
		return -1;
	return has_all(map, part, part->others, part->other_count, err);
}

/* A place among all of a map's names. */
struct cursor {
	size_t symbol; /* the last one at or below the position */
	size_t other;  /* the first one above it */
	uint64_t position;
};

/* Moves to the next position that has a name. False if there is none. */
static bool advance(const struct rp_map *map, struct cursor *cursor)
{
	uint64_t next = UINT64_MAX;

	while (cursor->other < map->other_count &&
	       map->others[cursor->other].at <= cursor->position)
		cursor->other++;
	if (cursor->other < map->other_count)
		next = map->others[cursor->other].at;
	if (cursor->symbol + 1 < map->count && map->symbols[cursor->symbol + 1].at <= next)
		next = map->symbols[++cursor->symbol].at;
	cursor->position = next;
	return next != UINT64_MAX;
}

static bool seek(const struct rp_map *map, struct cursor *cursor, const char *name)
{
	while (!rp_map_has_name(map, cursor->symbol, cursor->position, name))
		if (!advance(map, cursor))
			return false;
	return true;
}

int rp_map_follows(const struct rp_map *map, const struct rp_map *hidden, struct rp_error *err)
{
	struct cursor cursor = {};

	/*
	 * What shares the address of _etext is not in the text, yet may be listed before it.
	 * So only functions count, and only until the map's last symbol has been seen.
	 */
	for (size_t i = 0; i < hidden->count && cursor.symbol + 1 < map->count; i++) {
		const char *name = rp_map_name(hidden, i);

		if (!rp_is_text_type(hidden->symbols[i].type) || rp_name_is_no_function(name))
			continue;
		if (!seek(map, &cursor, name))
			return rp_fail(err, RP_ERROR_MISMATCH,
				       "%s: another build than %s, which has %s after %s",
				       map->path, hidden->path, name,
				       i ? rp_map_name(hidden, i - 1) : "_stext");
	}
	return 0;
}
