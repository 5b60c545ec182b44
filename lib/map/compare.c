/* Whether two maps describe one build. KASLR moves the text, so only offsets are compared. */
#include <inttypes.h>

#include "map.h"

/* *next is a guess at the symbol, which spares the search while two maps run in step. */
static bool has_name(const struct rp_map *map, uint64_t address, const char *name, size_t *next)
{
	const bool guessed = *next < map->count && map->symbols[*next].address == address;
	const size_t index = guessed ? *next : rp_map_locate(map, address);
	const struct rp_entry *symbol = &map->symbols[index];
	size_t other;

	*next = index + 1;
	if (symbol->address == address && strcmp(rp_entry_name(map, symbol), name) == 0)
		return true;
	other = rp_map_locate_other(map, address, name);
	return other < map->other_count && map->others[other].address == address &&
	       strcmp(map->other_names[other], name) == 0;
}

static int has_all(const struct rp_map *map, const struct rp_map *part,
		   const struct rp_entry *entries, size_t count, struct rp_error *err)
{
	size_t next = 0;

	for (size_t i = 0; i < count; i++) {
		const uint64_t offset = entries[i].address - part->start;
		const char *name = rp_entry_name(part, &entries[i]);

		/* Without an _etext, part has names from past the text as well. */
		if (offset >= map->end - map->start)
			break;
		if (has_name(map, map->start + offset, name, &next))
			continue;
		/* Every map has the start of the text, if only as an absolute entry. */
		if (offset == 0 && rp_ends_with(name, entries[i].length, "_stext"))
			continue;
		return rp_fail(err, RP_ERROR_MISMATCH,
			       "%s: another build than %s, which has %s at _stext+0x%" PRIx64,
			       map->path, part->path, name, offset);
	}
	return 0;
}

int rp_map_covers(const struct rp_map *map, const struct rp_map *part, struct rp_error *err)
{
	const uint64_t size = map->end - map->start, part_size = part->end - part->start;

	if (size != part_size && !map->open_ended && !part->open_ended)
		return rp_fail(err, RP_ERROR_MISMATCH,
			       "%s: another build than %s: its text is %" PRIu64
			       " bytes, not %" PRIu64,
			       map->path, part->path, size, part_size);
	if (has_all(map, part, part->symbols, part->count, err))
		return -1;
	return has_all(map, part, part->others, part->other_count, err);
}

int rp_map_match(const struct rp_map *map, const struct rp_map *other, struct rp_error *err)
{
	if (map == other || rp_map_covers(other, map, err) == 0)
		return 0;
	return rp_map_covers(map, other, err);
}

int rp_map_match_file(const char *path, const struct rp_map *map, struct rp_error *err)
{
	struct rp_map *other = rp_map_read(path, 0, err);
	const int rc = other ? rp_map_match(other, map, err) : -1;

	rp_map_free(other);
	return rc;
}
