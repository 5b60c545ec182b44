/* Finding the bounds of the text, and making a map of the names that were collected. */
#include <inttypes.h>
#include <stdlib.h>

#include "builder.h"

static_assert(sizeof(struct rp_entry) == RP_SORTED_SIZE, "entries are sorted as records");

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
	return is_named(found, "__etext") ? &builder->old_etext : nullptr;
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
	return last->at == found.address && last->type == found.type &&
	       rp_entry_size(&so_far, last) == found.size &&
	       is_named(&found, rp_entry_name(&so_far, last));
}

static const struct rp_bound *end_of(const struct rp_builder *builder)
{
	return builder->etext.seen ? &builder->etext : &builder->old_etext;
}

bool rp_builder_has_only_zeroes(const struct rp_builder *builder)
{
	return !builder->address_bits &&
	       (end_of(builder)->seen || builder->entries.used > sizeof(struct rp_entry));
}

static int settle_bounds(struct rp_builder *builder, struct rp_segment *core, struct rp_error *err)
{
	const struct rp_bound *start = builder->stext.seen ? &builder->stext : &builder->old_stext;
	struct rp_map *map = builder->map;
	uint64_t end;

	if (!start->seen)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: no _stext: the map is cut short, or is not a kernel's",
			       map->path);
	map->open_ended = !end_of(builder)->seen;
	end = map->open_ended ? UINT64_MAX : end_of(builder)->address;
	if (end <= start->address)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: _etext (%" PRIx64 ") is not above _stext (%" PRIx64 ")",
			       map->path, end, start->address);
	*core = (struct rp_segment){
		.has_address = true,
		.address = start->address,
		.size = end - start->address,
	};
	return 0;
}

static bool has_name_at(const struct rp_builder *builder, uint64_t address)
{
	const struct rp_entry *entries = builder->entries.data;

	for (size_t i = 0; i < builder->entries.used / sizeof(*entries); i++)
		if (entries[i].at == address)
			return true;
	return false;
}

static int name_first_address(struct rp_builder *builder, uint64_t address, struct rp_error *err)
{
	static const char names[][RP_NAME_SLACK] = { "__stext", "_stext" };
	const char *name = names[builder->stext.seen];
	const struct rp_found found = {
		.address = address, .name = name, .length = strlen(name), .type = 'T'
	};

	return rp_builder_store(builder, &found, err);
}

int rp_builder_make_map(struct rp_builder *builder, const struct rp_segment *segment,
			struct rp_error *err)
{
	struct rp_map *map = builder->map;

	map->segments = rp_alloc(1, sizeof(*segment), err);
	if (!map->segments)
		return -1;
	map->segments[map->segment_count++] = *segment;
	if (builder->unsorted &&
	    rp_buffer_sort(&builder->entries, segment->address, segment->size, err))
		return -1;
	map->pool = builder->pool.data;
	map->symbols = builder->entries.data;
	map->count = builder->entries.used / sizeof(*map->symbols);
	builder->pool = builder->entries = (struct rp_buffer){};
	return rp_map_make_rows(map, err);
}

int rp_builder_finish(struct rp_builder *builder, struct rp_error *err)
{
	struct rp_segment core;

	if (settle_bounds(builder, &core, err))
		return -1;
	if (!has_name_at(builder, core.address) && name_first_address(builder, core.address, err))
		return -1;
	return rp_builder_make_map(builder, &core, err);
}

void rp_builder_free(struct rp_builder *builder)
{
	free(builder->entries.data);
	free(builder->pool.data);
}
