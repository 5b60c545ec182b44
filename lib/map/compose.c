/* A map from symbols that are already in order. */
#include <stdlib.h>

#include "compose.h"

static const struct rp_segment *last_segment(const struct rp_composer *composer)
{
	return (const struct rp_segment *)((char *)composer->segments.data +
					   composer->segments.used) -
	       1;
}

static struct rp_entry *last_symbol(const struct rp_composer *composer)
{
	return (struct rp_entry *)((char *)composer->symbols.data + composer->symbols.used) - 1;
}

int rp_compose_segment(struct rp_composer *composer, struct rp_segment segment, const char *path,
		       struct rp_error *err)
{
	segment.position = 0;
	if (composer->segments.used) {
		segment.position = last_segment(composer)->position + last_segment(composer)->size;
		if (segment.position > RP_NOWHERE || segment.size > RP_NOWHERE - segment.position)
			return rp_fail(err, RP_ERROR_INPUT,
				       "%s: the text and the modules are over the limit of 4 GiB",
				       path);
	}
	return rp_buffer_append(&composer->segments, &segment, sizeof(segment), err);
}

static int add_name(struct rp_buffer *pool, struct rp_span name, struct rp_entry *entry,
		    struct rp_error *err)
{
	char *copy;

	if (pool->used > UINT32_MAX)
		return rp_fail_memory(err);
	entry->name = (uint32_t)pool->used;
	entry->length = (uint16_t)name.length;
	copy = rp_buffer_push(pool, name.length + 1, err);
	if (!copy)
		return -1;
	memcpy(copy, name.text, name.length);
	copy[name.length] = '\0';
	return 0;
}

int rp_compose_symbol(struct rp_composer *composer, const struct rp_found *found,
		      struct rp_error *err)
{
	struct rp_entry entry = {
		.at = last_segment(composer)->position + found->address,
		.type = found->type,
		.sized = true,
	};

	if (rp_buffer_append(&composer->pool, &found->size, sizeof(found->size), err) ||
	    add_name(&composer->pool, (struct rp_span){ found->name, found->length }, &entry, err))
		return -1;
	return rp_buffer_append(&composer->symbols, &entry, sizeof(entry), err);
}

int rp_compose_alias(struct rp_composer *composer, const char *name, struct rp_error *err)
{
	struct rp_entry *symbol = last_symbol(composer);
	struct rp_entry entry = { .at = symbol->at, .type = symbol->type };

	symbol->aliased = true;
	if (add_name(&composer->pool, (struct rp_span){ name, strlen(name) }, &entry, err))
		return -1;
	return rp_buffer_append(&composer->aliases, &entry, sizeof(entry), err);
}

struct rp_map *rp_compose_map(struct rp_composer *composer, const char *path, struct rp_error *err)
{
	struct rp_map *map = rp_map_new(path, err);

	if (!map)
		return nullptr;
	map->partial = true;
	map->segments = composer->segments.data;
	map->segment_count = composer->segments.used / sizeof(*map->segments);
	map->symbols = composer->symbols.data;
	map->count = composer->symbols.used / sizeof(*map->symbols);
	map->pool = composer->pool.data;
	composer->segments = composer->symbols = composer->pool = (struct rp_buffer){};
	if (rp_map_set_others(map, &composer->aliases, err) == 0)
		return map;
	rp_map_free(map);
	return nullptr;
}

void rp_composer_free(struct rp_composer *composer)
{
	free(composer->segments.data);
	free(composer->symbols.data);
	free(composer->aliases.data);
	free(composer->pool.data);
}
