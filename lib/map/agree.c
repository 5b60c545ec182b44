/* Whether a map that has only some of the symbols can be of the same build as another. */
#include "compose.h"
#include "lib/base/hash-table.h"
#include "map.h"

/* Whether the map has one of the symbol's names there. A marker such as _stext does not count. */
static bool has_any_name(const struct rp_map *map, size_t index, uint64_t position,
			 const struct rp_symbol *symbol)
{
	for (size_t i = 0; i < symbol->alias_count; i++)
		if (!rp_name_is_no_function(symbol->aliases[i]) &&
		    rp_map_has_name(map, index, position, symbol->aliases[i]))
			return true;
	return rp_map_has_name(map, index, position, symbol->name);
}

/* Only sizes of one kind can be compared: the linker's, or distances to the next name. */
static bool fits(const struct rp_map *map, uint64_t position, const struct rp_symbol *symbol,
		 bool same_sizing)
{
	const size_t index = rp_map_locate(map, position);

	if (!map->partial)
		return has_any_name(map, index, position, symbol);
	if (!map->count)
		return true;
	if (map->symbols[index].at != position)
		return !same_sizing || (rp_map_cover(map, position) == map->count &&
					rp_map_first_from(map, position) ==
						rp_map_first_from(map, position + symbol->size));
	if (!has_any_name(map, index, position, symbol))
		return false;

	/* A module's last function ends wherever its neighbour began on that boot. */
	return !same_sizing || symbol->module ||
	       rp_map_symbol_end(map, index) == position + symbol->size;
}

static int check_segment(const struct rp_map *map, const struct rp_segment *ours,
			 const struct rp_map *part, const struct rp_segment *theirs,
			 struct rp_error *err)
{
	const bool same_sizing = ours->kind != RP_SEGMENT_CORE || map->sized == part->sized;
	const size_t end = rp_map_first_from(part, theirs->position + theirs->size);

	for (size_t i = rp_map_first_from(part, theirs->position); i < end; i++) {
		struct rp_symbol symbol;

		rp_map_symbol(part, i, &symbol);
		if (!fits(map, ours->position + symbol.offset, &symbol, same_sizing))
			return rp_map_fail_name(map, part, part->symbols[i].at, symbol.name, err);
	}
	return 0;
}

/* Modules of one name and different sizes or build IDs are kept apart, as two modules. */
static const struct rp_segment *same_module(const struct rp_map *map,
					    const struct rp_segment *module)
{
	for (size_t i = 1; module->kind == RP_SEGMENT_MODULE && i < map->segment_count; i++) {
		const struct rp_segment *segment = &map->segments[i];

		if (segment->kind == module->kind && segment->size == module->size &&
		    strcmp(segment->module, module->module) == 0 &&
		    !rp_build_ids_differ(segment, module))
			return segment;
	}
	return nullptr;
}

int rp_map_agrees(const struct rp_map *map, const struct rp_map *part, struct rp_error *err)
{
	if (map == part)
		return 0;
	if (rp_map_check_size(map, part, err) ||
	    check_segment(map, map->segments, part, part->segments, err))
		return -1;
	for (size_t i = 1; i < part->segment_count; i++) {
		const struct rp_segment *ours = same_module(map, &part->segments[i]);

		if (ours && check_segment(map, ours, part, &part->segments[i], err))
			return -1;
	}
	return 0;
}

/* Lists the core's global names that the other map does not have at the same offset. */
static int list_unshared(const struct rp_map *map, const struct rp_map *other,
			 struct rp_names *names, size_t *repeat, struct rp_error *err)
{
	const uint32_t earlier = rp_names_count(names);

	for (size_t i = 0; i < map->count && map->symbols[i].at < rp_map_text_size(map); i++) {
		const struct rp_entry *entry = &map->symbols[i];
		uint32_t number;

		if (entry->type != 'T' || rp_map_cover(other, entry->at) < other->count)
			continue;
		number = rp_names_put(names, rp_entry_name(map, entry), entry->length, err);
		if (number == RP_NONE)
			return -1;
		if (number < earlier)
			*repeat = i;
	}
	return 0;
}

int rp_map_globals_agree(const struct rp_map *map, const struct rp_map *part, struct rp_error *err)
{
	struct rp_names names = {};
	size_t repeat = part->count;
	int rc = list_unshared(map, part, &names, &repeat, err);

	if (!rc)
		rc = list_unshared(part, map, &names, &repeat, err);
	rp_names_free(&names);
	if (rc || repeat == part->count)
		return rc;
	return rp_map_fail_name(map, part, part->symbols[repeat].at, rp_map_name(part, repeat),
				err);
}

int rp_map_match(const struct rp_map *map, const struct rp_map *other, struct rp_error *err)
{
	if (map == other)
		return 0;
	if (map->partial && other->partial && rp_map_globals_agree(map, other, err))
		return -1;
	if (other->partial)
		return rp_map_agrees(map, other, err);
	if (map->partial)
		return rp_map_agrees(other, map, err);
	if (rp_map_covers(other, map, err) == 0)
		return 0;
	return rp_map_covers(map, other, err);
}
