/* A map as text: System.map's layout, or that of nm -S where there are sizes. */
#include <inttypes.h>

#include "map.h"

struct map_writer {
	const struct rp_map *map;
	FILE *stream;
	const char *path;
};

static int write_line(const struct map_writer *writer, uint64_t address, uint64_t size, char type,
		      const char *name, struct rp_error *err)
{
	const int width = writer->map->end > UINT32_MAX ? 16 : 8;
	const int length =
		size ? fprintf(writer->stream, "%0*" PRIx64 " %0*" PRIx64 " %c %s\n", width,
			       address, width, size, type, name)
		     : fprintf(writer->stream, "%0*" PRIx64 " %c %s\n", width, address, type, name);

	if (length < 0)
		return rp_fail_errno(err, writer->path);
	if (length > RP_LINE_LIMIT + 1 || strpbrk(name, " \t\r\n"))
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: the name at %" PRIx64 " has blanks or is too long for a map",
			       writer->path, address);
	return 0;
}

static int write_entry(const struct map_writer *writer, const struct rp_entry *entry,
		       struct rp_error *err)
{
	return write_line(writer, entry->address, rp_entry_size(writer->map, entry), entry->type,
			  rp_entry_name(writer->map, entry), err);
}

static bool is_stext(const struct rp_map *map, const struct rp_entry *entry)
{
	return entry->address == map->start && strcmp(rp_entry_name(map, entry), "_stext") == 0;
}

/* If _stext is none of the names, an absolute one marks the start without becoming one. */
static int write_stext(const struct map_writer *writer, struct rp_error *err)
{
	const struct rp_map *map = writer->map;

	if (is_stext(map, map->symbols))
		return write_entry(writer, map->symbols, err);
	for (size_t i = 0; i < map->other_count; i++)
		if (is_stext(map, &map->others[i]))
			return write_entry(writer, &map->others[i], err);
	return write_line(writer, map->start, 0, 'A', "_stext", err);
}

/* The order suits util-linux, which skips all before _stext and names a row by its last alias. */
int rp_map_write(const struct rp_map *map, FILE *stream, const char *path, struct rp_error *err)
{
	const struct map_writer writer = { map, stream, path };
	size_t symbol = 0, other = 0;

	if (write_stext(&writer, err))
		return -1;
	while (symbol < map->count || other < map->other_count) {
		const bool other_first =
			other < map->other_count &&
			(symbol == map->count ||
			 map->others[other].address <= map->symbols[symbol].address);
		const struct rp_entry *entry =
			other_first ? &map->others[other++] : &map->symbols[symbol++];

		if (!is_stext(map, entry) && write_entry(&writer, entry, err))
			return -1;
	}
	return write_line(&writer, map->end, 0, 'T', "_etext", err);
}
