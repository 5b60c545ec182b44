/* From addresses of the running kernel to positions. */
#include <stdlib.h>

#include "address-space.h"
#include "lib/map/compose.h"

constexpr size_t POINTER = sizeof(struct rp_region *);

static void free_region(struct rp_region *region)
{
	rp_map_free(region->own);
	free(region);
}

static void drop(struct rp_region *region)
{
	region->dropped = true;
	if (!region->position)
		free_region(region);
}

static struct rp_region *take_out(struct rp_buffer *list, size_t index)
{
	struct rp_region **items = list->data, *region = items[index];

	list->used -= POINTER;
	memmove(items + index, items + index + 1, list->used - index * POINTER);
	return region;
}

/* The index of the first present region that ends above the address. */
static size_t first_above(const struct rp_address_space *space, uint64_t address)
{
	size_t low = 0, high = rp_region_count(&space->present);

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (rp_region_at(&space->present, middle)->end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Shortens or drops the regions that a new one overlaps. Returns the index for the new one. */
static size_t make_way(struct rp_address_space *space, const struct rp_region *new)
{
	size_t index = first_above(space, new->start);

	while (index < rp_region_count(&space->present)) {
		struct rp_region *old = rp_region_at(&space->present, index);

		if (old->start >= new->end)
			break;
		if (old->start < new->start) {
			old->end = new->start;
			index++;
		} else {
			drop(take_out(&space->present, index));
		}
	}
	return index;
}

int rp_space_add(struct rp_address_space *space, const struct rp_map *map, struct rp_map *own,
		 uint64_t since, struct rp_error *err)
{
	struct rp_region *region = nullptr, **items;
	size_t index;

	if (rp_buffer_reserve(&space->present, POINTER, err) == 0)
		region = rp_alloc(1, sizeof(*region), err);
	if (!region) {
		rp_map_free(own);
		return -1;
	}
	*region = (struct rp_region){
		.map = map,
		.own = own,
		.start = rp_map_start(map),
		.end = rp_map_start(map) + rp_map_symbol_end(map, map->count - 1),
		.since = since,
		.until = UINT64_MAX,
	};
	index = make_way(space, region);
	items = space->present.data;
	memmove(items + index + 1, items + index, space->present.used - index * POINTER);
	items[index] = region;
	space->present.used += POINTER;
	return 0;
}

int rp_space_add_generated(struct rp_address_space *space, const char *module,
			   const struct rp_symbol *symbol, struct rp_error *err)
{
	const struct rp_found found = {
		.size = symbol->size,
		.name = symbol->name,
		.length = strnlen(symbol->name, RP_NAME_MAX),
		.type = 't',
	};
	struct rp_segment segment = {
		.kind = RP_SEGMENT_GENERATED,
		.has_address = true,
		.address = symbol->address,
		.size = symbol->size,
	};
	struct rp_composer composer = {};
	struct rp_map *map = nullptr;

	if (!found.length || symbol->address + symbol->size <= symbol->address)
		return 0;
	snprintf(segment.module, sizeof(segment.module), "%s", module);
	if (rp_compose_segment(&composer, segment, RP_KALLSYMS, err) == 0 &&
	    rp_compose_symbol(&composer, &found, err) == 0)
		map = rp_compose_map(&composer, RP_KALLSYMS, err);
	rp_composer_free(&composer);
	if (!map)
		return -1;
	map->secret = true;
	return rp_space_add(space, map, map, 0, err);
}

void rp_space_remove(struct rp_address_space *space, uint64_t address)
{
	const size_t index = first_above(space, address);

	if (index < rp_region_count(&space->present) &&
	    rp_region_at(&space->present, index)->start == address)
		drop(take_out(&space->present, index));
}

int rp_space_remove_module(struct rp_address_space *space, const char *module, uint64_t noticed,
			   struct rp_error *err)
{
	for (size_t i = rp_region_count(&space->present); i-- > 0;) {
		struct rp_region *region = rp_region_at(&space->present, i);

		if (strcmp(region->map->segments->module, module) != 0)
			continue;
		if (rp_buffer_append(&space->leaving, &region, POINTER, err))
			return -1;
		take_out(&space->present, i)->until = noticed;
	}
	return 0;
}

void rp_space_settle(struct rp_address_space *space, uint64_t time)
{
	for (size_t i = rp_region_count(&space->leaving); i-- > 0;)
		if (rp_region_at(&space->leaving, i)->until <= time)
			drop(take_out(&space->leaving, i));
}

static bool may_hold(const struct rp_region *region, uint64_t address, uint64_t time)
{
	return address >= region->start && address < region->end && time >= region->since &&
	       time <= region->until;
}

/* Whether a module was loaded again, at the same address and of the same build. */
static bool is_reload(const struct rp_region *a, const struct rp_region *b)
{
	const char *build_id = a->map->segments->build_id;

	return a->start == b->start && *build_id &&
	       strcmp(build_id, b->map->segments->build_id) == 0;
}

static struct rp_region *only_candidate(const struct rp_address_space *space, uint64_t address,
					uint64_t time)
{
	const size_t index = first_above(space, address);
	struct rp_region *found = nullptr;

	if (index < rp_region_count(&space->present) &&
	    may_hold(rp_region_at(&space->present, index), address, time))
		found = rp_region_at(&space->present, index);
	for (size_t i = 0; i < rp_region_count(&space->leaving); i++) {
		if (!may_hold(rp_region_at(&space->leaving, i), address, time))
			continue;
		if (found && !is_reload(found, rp_region_at(&space->leaving, i)))
			return nullptr;
		found = rp_region_at(&space->leaving, i);
	}
	return found;
}

static uint64_t next_position(const struct rp_address_space *space)
{
	const size_t count = rp_region_count(&space->used);
	const struct rp_region *last;

	if (!count)
		return rp_map_text_size(space->core);
	last = rp_region_at(&space->used, count - 1);
	return last->position + rp_map_text_size(last->map);
}

int rp_space_locate(struct rp_address_space *space, uint64_t address, uint64_t time,
		    uint32_t *position, struct rp_error *err)
{
	struct rp_region *region = only_candidate(space, address, time);

	*position = RP_NOWHERE;
	if (!region)
		return 0;
	if (!region->position) {
		const uint64_t next = next_position(space);

		if (rp_map_text_size(region->map) > RP_NOWHERE - next)
			return 0;
		if (rp_buffer_append(&space->used, &region, POINTER, err))
			return -1;
		region->position = (uint32_t)next;
	}
	*position = region->position + (uint32_t)(address - region->start);
	return 0;
}

void rp_space_restart(struct rp_address_space *space)
{
	for (size_t i = 0; i < rp_region_count(&space->used); i++) {
		struct rp_region *region = rp_region_at(&space->used, i);

		region->position = 0;
		if (region->dropped)
			free_region(region);
	}
	space->used.used = 0;
}

void rp_space_free(struct rp_address_space *space)
{
	rp_space_restart(space);
	rp_space_settle(space, UINT64_MAX);
	for (size_t i = 0; i < rp_region_count(&space->present); i++)
		free_region(rp_region_at(&space->present, i));
	free(space->present.data);
	free(space->leaving.data);
	free(space->used.data);
}
