/* Making and freeing maps, and finding things in them. */
#include <stdlib.h>
#include <unistd.h>

#include "map.h"

struct rp_map *rp_map_new(const char *path, struct rp_error *err)
{
	struct rp_map *map = rp_alloc(1, sizeof(*map), err);

	if (!map)
		return nullptr;
	map->image = -1;
	map->path = rp_copy(path, err);
	if (map->path)
		return map;
	free(map);
	return nullptr;
}

int rp_map_set_others(struct rp_map *map, struct rp_buffer *others, struct rp_error *err)
{
	map->others = others->data;
	map->other_count = others->used / sizeof(*map->others);
	*others = (struct rp_buffer){};
	map->other_names = rp_alloc(map->other_count, sizeof(*map->other_names), err);
	if (!map->other_names)
		return -1;
	for (size_t i = 0; i < map->other_count; i++)
		map->other_names[i] = rp_entry_name(map, &map->others[i]);
	return 0;
}

static void free_one(struct rp_map *map)
{
	if (!map)
		return;
	if (map->image >= 0)
		close(map->image);
	free(map->path);
	free(map->segments);
	free(map->pool);
	free(map->symbols);
	free(map->others);
	free(map->other_names);
	free(map->modules);
	free(map);
}

void rp_map_free(struct rp_map *map)
{
	for (size_t i = 0; map && i < map->module_count; i++)
		free_one(map->modules[i]);
	free_one(map);
}

const struct rp_segment *rp_map_segment(const struct rp_map *map, size_t index)
{
	return index < map->segment_count ? &map->segments[index] : nullptr;
}

const char *rp_segment_module(const struct rp_segment *segment)
{
	if (!segment || segment->kind == RP_SEGMENT_CORE || segment->module[0] == '*')
		return nullptr;
	return segment->module;
}

const char *rp_map_path(const struct rp_map *map)
{
	return map->path;
}

uint64_t rp_map_start(const struct rp_map *map)
{
	return map->segments[0].address;
}

bool rp_map_is_elf(const struct rp_map *map)
{
	return map->elf;
}

bool rp_map_is_partial(const struct rp_map *map)
{
	return map->partial;
}

bool rp_map_is_secret(const struct rp_map *map)
{
	return map->secret;
}

size_t rp_map_locate(const struct rp_map *map, uint64_t position)
{
	size_t low = 0;

	for (size_t span = map->count; span > 1; span -= span / 2)
		if (map->symbols[low + span / 2].at <= position)
			low += span / 2;
	return low;
}

/* Searches forward in growing strides, and then in shrinking ones. */
size_t rp_map_locate_from(const struct rp_map *map, size_t from, uint64_t position)
{
	size_t stride = 1;

	for (; from + stride < map->count && map->symbols[from + stride].at <= position;
	     stride *= 2)
		from += stride;
	while (stride /= 2)
		if (from + stride < map->count && map->symbols[from + stride].at <= position)
			from += stride;
	return from;
}

size_t rp_map_cover(const struct rp_map *map, uint64_t position)
{
	const size_t index = rp_map_locate(map, position);

	if (!map->count || position < map->symbols[index].at ||
	    position >= rp_map_symbol_end(map, index))
		return map->count;
	return index;
}

size_t rp_map_first_from(const struct rp_map *map, uint64_t position)
{
	const size_t index = rp_map_locate(map, position);

	return index + (map->count && map->symbols[index].at < position);
}

size_t rp_map_locate_other(const struct rp_map *map, uint64_t position, const char *name)
{
	size_t low = 0, high = map->other_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		const uint64_t at = map->others[middle].at;

		if (at < position || (at == position && strcmp(map->other_names[middle], name) < 0))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct rp_segment *rp_map_segment_at(const struct rp_map *map, uint64_t position)
{
	size_t low = 0;

	for (size_t span = map->segment_count; span > 1; span -= span / 2)
		if (map->segments[low + span / 2].position <= position)
			low += span / 2;
	return &map->segments[low];
}

/* The one place where a position becomes an address. */
void rp_map_symbol(const struct rp_map *map, size_t index, struct rp_symbol *symbol)
{
	const struct rp_entry *entry = &map->symbols[index];
	const struct rp_segment *segment = rp_map_segment_at(map, entry->at);
	const uint64_t offset = entry->at - segment->position;

	*symbol = (struct rp_symbol){
		.name = rp_entry_name(map, entry),
		.address = segment->address + offset,
		.size = rp_map_symbol_end(map, index) - entry->at,
		.module = rp_segment_module(segment),
		.offset = offset,
	};
	if (entry->aliased) {
		const size_t first = rp_map_locate_other(map, entry->at, "");

		symbol->aliases = map->other_names + first;
		symbol->alias_count = rp_map_locate_other(map, entry->at + 1, "") - first;
	}
}
