/* A map's life, and finding things in it. */
#include <elf.h>
#include <inttypes.h>
#include <stdlib.h>

#include "builder.h"

#define LARGE_MAP ((size_t)1 << 20)

static int read_symbols(struct rp_builder *builder, struct rp_input *input, struct rp_error *err)
{
	char head[RP_HEAD_SIZE];
	const ssize_t length = rp_input_read(input, head, sizeof(head), err);
	const char *wrong;

	if (length < 0)
		return -1;

	/* A real kernel's map would only outgrow smaller buffers, one after the other. */
	if (input->size > LARGE_MAP && (rp_buffer_reserve(&builder->entries, LARGE_MAP, err) ||
					rp_buffer_reserve(&builder->pool, LARGE_MAP, err)))
		return -1;
	builder->map->kallsyms = input->procfs;
	builder->map->elf = length >= SELFMAG && memcmp(head, ELFMAG, SELFMAG) == 0;
	if (builder->map->elf)
		return rp_read_elf(builder, input, head, (size_t)length, err);
	wrong = rp_wrong_file(head, (size_t)length);
	if (wrong)
		return rp_fail(err, RP_ERROR_INPUT, "%s: %s", input->path, wrong);
	return rp_read_text(builder, input, head, (size_t)length, err);
}

static int build(struct rp_map *map, const char *path, unsigned int flags, struct rp_error *err)
{
	struct rp_builder builder = { .map = map };
	struct rp_input input;
	int rc;

	map->path = rp_copy(path, err);
	if (!map->path || rp_input_open(&input, path, err))
		return -1;
	rc = read_symbols(&builder, &input, err);
	rp_input_close(&input);
	if (!rc)
		rc = rp_builder_finish(&builder, flags, err);
	free(builder.entries.data);
	free(builder.pool.data);
	return rc;
}

struct rp_map *rp_map_read(const char *path, unsigned int flags, struct rp_error *err)
{
	struct rp_map *map = rp_alloc(1, sizeof(*map), err);

	if (map && build(map, path, flags, err) == 0)
		return map;
	rp_map_free(map);
	return NULL;
}

void rp_map_free(struct rp_map *map)
{
	if (!map)
		return;
	free(map->path);
	free(map->pool);
	free(map->symbols);
	free(map->others);
	free(map->other_names);
	free(map);
}

const char *rp_map_path(const struct rp_map *map)
{
	return map->path;
}

uint64_t rp_map_start(const struct rp_map *map)
{
	return map->start;
}

bool rp_map_is_elf(const struct rp_map *map)
{
	return map->elf;
}

size_t rp_map_locate(const struct rp_map *map, uint64_t address)
{
	size_t low = 0;

	for (size_t span = map->count; span > 1; span -= span / 2)
		if (map->symbols[low + span / 2].address <= address)
			low += span / 2;
	return low;
}

size_t rp_map_locate_other(const struct rp_map *map, uint64_t address, const char *name)
{
	size_t low = 0, high = map->other_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		const uint64_t at = map->others[middle].address;

		if (at < address || (at == address && strcmp(map->other_names[middle], name) < 0))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void rp_map_symbol(const struct rp_map *map, size_t index, struct rp_symbol *symbol)
{
	const struct rp_entry *entry = &map->symbols[index];

	*symbol = (struct rp_symbol){
		.name = rp_entry_name(map, entry),
		.address = entry->address,
		.size = rp_map_symbol_end(map, index) - entry->address,
	};
	if (entry->aliased) {
		const size_t first = rp_map_locate_other(map, entry->address, "");

		symbol->aliases = map->other_names + first;
		symbol->alias_count = rp_map_locate_other(map, entry->address + 1, "") - first;
	}
}

int rp_map_lookup(const struct rp_map *map, uint64_t address, struct rp_symbol *symbol,
		  struct rp_error *err)
{
	const size_t index = rp_map_locate(map, address);

	if (address < map->start || address >= rp_map_symbol_end(map, index))
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: no symbol at 0x%" PRIx64 " (the text is 0x%" PRIx64
			       " to 0x%" PRIx64 ")",
			       map->path, address, map->start, map->end);
	rp_map_symbol(map, index, symbol);
	return 0;
}
