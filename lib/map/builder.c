/* Finding the bounds of the text, and making a map of the names that were collected. */
#include <inttypes.h>

#include "builder.h"

static bool is_named(const struct rp_found *found, const char *name)
{
	return found->length == strlen(name) && memcmp(found->name, name, found->length) == 0;
}

static struct rp_bound *bound_named(struct rp_builder *builder, const struct rp_found *found)
{
	if (is_named(found, "_stext"))
		return &builder->stext;
	if (is_named(found, "_etext"))
		return &builder->etext;
	if (is_named(found, "__stext"))
		return &builder->old_stext;
	return is_named(found, "__etext") ? &builder->old_etext : NULL;
}

int rp_builder_note_bound(struct rp_builder *builder, struct rp_found found, struct rp_error *err)
{
	struct rp_bound *bound = bound_named(builder, &found);

	if (!bound)
		return 0;
	if (bound->seen && bound->address != found.address)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: %.*s is at both %" PRIx64 " and %" PRIx64
			       ": are these two maps in one file?",
			       builder->map->path, (int)found.length, found.name, bound->address,
			       found.address);
	*bound = (struct rp_bound){ .address = found.address, .seen = true };
	return 0;
}

bool rp_builder_is_repeat(const struct rp_builder *builder, struct rp_found found)
{
	const struct rp_map so_far = { .pool = builder->pool.data };
	const struct rp_entry *last = builder->entries.data;

	if (!builder->entries.used)
		return false;
	last += builder->entries.used / sizeof(*last) - 1;
	return last->address == found.address && last->type == found.type &&
	       rp_entry_size(&so_far, last) == found.size &&
	       is_named(&found, rp_entry_name(&so_far, last));
}

static int settle_bounds(struct rp_builder *builder, unsigned int flags, struct rp_error *err)
{
	const struct rp_bound *start = builder->stext.seen ? &builder->stext : &builder->old_stext;
	const struct rp_bound *end = builder->etext.seen ? &builder->etext : &builder->old_etext;
	struct rp_map *map = builder->map;

	if (!builder->address_bits &&
	    (end->seen || builder->entries.used > sizeof(struct rp_entry)))
		return rp_fail(err, RP_ERROR_HIDDEN,
			       "%s: all addresses are zero: run as root, or give a map with -m",
			       map->path);
	if (!start->seen)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: no _stext: the map is cut short, or is not a kernel's",
			       map->path);
	if (!end->seen && !(flags & RP_FORCE))
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: no _etext: the map is cut short (--force reports anyway)",
			       map->path);
	map->open_ended = !end->seen;
	map->start = start->address;
	map->end = end->seen ? end->address : UINT64_MAX;
	if (map->end <= map->start)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: _etext (%" PRIx64 ") is not above _stext (%" PRIx64 ")",
			       map->path, map->end, map->start);
	return 0;
}

static bool has_name_at(const struct rp_builder *builder, uint64_t address)
{
	const struct rp_entry *entries = builder->entries.data;

	for (size_t i = 0; i < builder->entries.used / sizeof(*entries); i++)
		if (entries[i].address == address)
			return true;
	return false;
}

static int name_first_address(struct rp_builder *builder, struct rp_error *err)
{
	static const char names[][RP_NAME_SLACK] = { "__stext", "_stext" };
	const char *name = names[builder->stext.seen];
	const struct rp_found found = {
		.address = builder->map->start, .name = name, .length = strlen(name), .type = 'T'
	};

	return rp_builder_store(builder, &found, err);
}

int rp_builder_finish(struct rp_builder *builder, unsigned int flags, struct rp_error *err)
{
	struct rp_map *map = builder->map;

	if (settle_bounds(builder, flags, err))
		return -1;
	if (!has_name_at(builder, map->start) && name_first_address(builder, err))
		return -1;
	if (builder->unsorted && rp_entries_sort(&builder->entries, map, err))
		return -1;
	map->pool = builder->pool.data;
	map->symbols = builder->entries.data;
	map->count = builder->entries.used / sizeof(*map->symbols);
	builder->pool = builder->entries = (struct rp_buffer){ 0 };
	return rp_map_make_rows(map, err);
}
