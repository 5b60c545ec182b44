/* The symbol at an address. */
#include <inttypes.h>

#include "map.h"

/* A capture has no addresses. The offsets of its core stand in for them. */
static const struct rp_segment *segment_with(const struct rp_map *map, uint64_t address)
{
	for (size_t i = 0; i < map->segment_count; i++) {
		const struct rp_segment *segment = &map->segments[i];

		if ((i == 0 || segment->has_address) && address - segment->address < segment->size)
			return segment;
	}
	return nullptr;
}

static bool find(const struct rp_map *map, uint64_t address, struct rp_symbol *symbol)
{
	const struct rp_segment *segment = segment_with(map, address);
	size_t index;

	if (!segment)
		return false;
	index = rp_map_cover(map, segment->position + address - segment->address);
	if (index == map->count)
		return false;
	rp_map_symbol(map, index, symbol);
	return true;
}

static void describe_gap(const struct rp_map *map, uint64_t position, struct rp_error *err)
{
	const size_t before = rp_map_locate(map, position);
	struct rp_symbol symbol;

	rp_map_symbol(map, before, &symbol);
	rp_error_append(err, ": it lies after %s, which ends at 0x%" PRIx64, symbol.name,
			symbol.address + symbol.size);
	if (before + 1 == map->count)
		return;
	rp_map_symbol(map, before + 1, &symbol);
	rp_error_append(err, ", and before %s, at 0x%" PRIx64, symbol.name, symbol.address);
}

int rp_map_lookup(const struct rp_map *map, uint64_t address, struct rp_symbol *symbol,
		  struct rp_error *err)
{
	const uint64_t start = rp_map_start(map), size = rp_map_text_size(map);

	if (find(map, address, symbol))
		return 0;
	for (size_t i = 0; i < map->module_count; i++)
		if (find(map->modules[i], address, symbol))
			return 0;
	rp_error_set(err, RP_ERROR_INPUT, "%s: no symbol at 0x%" PRIx64, map->path, address);
	if (map->partial) {
		rp_error_append(err, ": a capture has only the symbols with ticks, by offset");
		err->remedy = RP_REMEDY_MAP;
	} else if (address - start < size) {
		describe_gap(map, address - start, err);
	} else {
		rp_error_append(err, " (the text is 0x%" PRIx64 " to 0x%" PRIx64 ")", start,
				start + size);
	}
	return -1;
}
