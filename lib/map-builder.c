/* Collecting the names that lie in the text, from any reader and in any order. */
#include <inttypes.h>

#include "map.h"

static bool is_named(const struct rp_found *found, const char *name)
{
	return found->length == strlen(name) && memcmp(found->name, name, found->length) == 0;
}

static struct rp_bound *bound_named(struct rp_builder *builder, const struct rp_found *found)
{
	if (found->length > strlen("__stext"))
		return NULL;
	if (is_named(found, "_stext"))
		return &builder->stext;
	if (is_named(found, "_etext"))
		return &builder->etext;
	if (is_named(found, "__stext"))
		return &builder->old_stext;
	return is_named(found, "__etext") ? &builder->old_etext : NULL;
}

static int set_bound(const struct rp_builder *builder, struct rp_bound *bound,
		     const struct rp_found *found, struct rp_error *err)
{
	if (bound->seen && bound->address != found->address)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: %.*s is at both %" PRIx64 " and %" PRIx64
			       ": are these two maps in one file?",
			       builder->map->path, (int)found->length, found->name, bound->address,
			       found->address);
	*bound = (struct rp_bound){ .address = found->address, .seen = true };
	return 0;
}

/* Constants, debug entries, assembler labels and ARM's code and data markers name no code. */
static bool is_symbol(const struct rp_found *found)
{
	const char *name = found->name;
	const size_t length = found->length;

	if (found->type == 'A' || found->type == 'a' || found->type == 'U' || found->type == 'N')
		return false;
	if (name[0] == '$' || (length >= 2 && name[0] == '.' && name[1] == 'L'))
		return false;
	return !rp_ends_with(name, length, "$x") && !rp_ends_with(name, length, "$d");
}

static int store(struct rp_builder *builder, const struct rp_found *found, struct rp_error *err)
{
	const size_t prefix = found->size ? sizeof(found->size) : 0;
	const size_t offset = builder->pool.used + prefix;
	struct rp_entry *entry;
	char *text;

	if (offset > RP_MAP_LIMIT)
		return rp_fail(err, RP_ERROR_INPUT, "%s: its names are over the limit of 512 MiB",
			       builder->map->path);
	text = rp_buffer_push(&builder->pool, prefix + found->length + 1, err);
	entry = text ? rp_buffer_push(&builder->entries, sizeof(*entry), err) : NULL;
	if (!entry)
		return -1;
	*entry = (struct rp_entry){
		.address = found->address,
		.name = (uint32_t)offset,
		.length = (uint16_t)found->length,
		.type = found->type,
		.sized = prefix != 0,
	};
	if (prefix)
		memcpy(text, &found->size, sizeof(found->size));
	text[prefix + found->length] = '\0';
	memcpy(text + prefix, found->name, found->length);
	return 0;
}

int rp_builder_add(struct rp_builder *builder, const struct rp_found *found, struct rp_error *err)
{
	struct rp_bound *bound = bound_named(builder, found);

	if (bound && set_bound(builder, bound, found, err))
		return -1;
	builder->address_bits |= found->address;

	/* What is already known to lie outside the text need not be stored. */
	if (builder->etext.seen && found->address >= builder->etext.address)
		return 0;
	if (found->address < builder->stext.address || !is_symbol(found))
		return 0;
	return store(builder, found, err);
}

static int settle_bounds(struct rp_builder *builder, unsigned int flags, struct rp_error *err)
{
	const struct rp_bound *start = builder->stext.seen ? &builder->stext : &builder->old_stext;
	const struct rp_bound *end = builder->etext.seen ? &builder->etext : &builder->old_etext;
	struct rp_map *map = builder->map;

	if (!builder->address_bits && builder->entries.used > sizeof(struct rp_entry))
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

/* Drops what was stored before the bounds were known, and tells whether _stext has a name. */
static bool keep_text(struct rp_builder *builder)
{
	const uint64_t start = builder->map->start, end = builder->map->end;
	struct rp_entry *entries = builder->entries.data;
	const size_t count = builder->entries.used / sizeof(*entries);
	bool named = false;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		named |= entries[i].address == start;
		if (entries[i].address >= start && entries[i].address < end)
			entries[kept++] = entries[i];
	}
	builder->entries.used = kept * sizeof(*entries);
	return named;
}

static int name_first_address(struct rp_builder *builder, struct rp_error *err)
{
	const char *name = builder->stext.seen ? "_stext" : "__stext";
	const struct rp_found found = {
		.address = builder->map->start, .name = name, .length = strlen(name), .type = 'T'
	};

	return store(builder, &found, err);
}

int rp_builder_finish(struct rp_builder *builder, unsigned int flags, struct rp_error *err)
{
	struct rp_map *map = builder->map;

	if (settle_bounds(builder, flags, err))
		return -1;
	if (!keep_text(builder) && name_first_address(builder, err))
		return -1;
	if (rp_entries_sort(&builder->entries, map->start, err))
		return -1;
	map->pool = builder->pool.data;
	map->symbols = builder->entries.data;
	map->count = builder->entries.used / sizeof(*map->symbols);
	builder->pool = builder->entries = (struct rp_buffer){ 0 };
	return rp_map_make_rows(map, err);
}
