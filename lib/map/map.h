/* The inside of a map. */
#ifndef RP_MAP_H
#define RP_MAP_H

#include "lib/base/io.h"

#define RP_LINE_LIMIT RP_NAME_MAX
#define RP_MAP_LIMIT ((size_t)512 << 20)
#define RP_KALLSYMS "/proc/kallsyms"

/* One name of the text. A kernel has some 100,000, so this is kept to 16 bytes. */
struct rp_entry {
	uint64_t address;
	uint32_t name; /* its offset in the pool */
	uint16_t length;
	char type;
	bool sized : 1; /* its size is in the pool, just before the name */
	bool aliased : 1;
};

enum rp_origin {
	RP_ORIGIN_GIVEN,   /* the caller named the file */
	RP_ORIGIN_BESIDE,  /* found beside a saved profile */
	RP_ORIGIN_RUNNING, /* found for the running kernel */
};

struct rp_map {
	char *path;
	enum rp_origin origin;
	bool elf, sized;
	bool kallsyms;	 /* read from procfs, so right for the running kernel */
	bool open_ended; /* it has no _etext, and end is as high as can be */
	uint64_t start, end;
	char *pool;
	struct rp_entry *symbols; /* the chosen name of each row, by address */
	size_t count;
	struct rp_entry *others; /* aliases and labels, by address and then by name */
	const char **other_names;
	size_t other_count;
};

#pragma GCC visibility push(hidden)

/* Turns map->symbols from sorted names, one of them at _stext, into rows and map->others. */
int rp_map_make_rows(struct rp_map *map, struct rp_error *err);

/* False for padding and data. */
bool rp_entry_is_code(const struct rp_map *map, const struct rp_entry *entry);

/* Negative if a is the better name for their address. */
int rp_entry_rank(const struct rp_map *map, const struct rp_entry *a, const struct rp_entry *b);

/* The length of a name without the suffixes of clones, such as .isra.0 and .cold. */
size_t rp_function_name_length(const char *name, size_t length);

/* The index of the last symbol at or below an address of the text. */
size_t rp_map_locate(const struct rp_map *map, uint64_t address);

/* The index of the first of map->others that is not before this address and name. */
size_t rp_map_locate_other(const struct rp_map *map, uint64_t address, const char *name);
void rp_map_symbol(const struct rp_map *map, size_t index, struct rp_symbol *symbol);

/* Succeeds if the map has every name of part, at the same offset from _stext. */
int rp_map_covers(const struct rp_map *map, const struct rp_map *part, struct rp_error *err);

/* rp_map_match() with the map in a file. */
int rp_map_match_file(const char *path, const struct rp_map *map, struct rp_error *err);

int rp_map_write(const struct rp_map *map, FILE *stream, const char *path, struct rp_error *err);

struct rp_map *rp_map_find_running(const char *profile, struct rp_error *err);

/* Succeeds unless kallsyms shows that the map is not the running kernel's. */
int rp_map_check_running(const struct rp_map *map, struct rp_error *err);

#pragma GCC visibility pop

static inline const char *rp_entry_name(const struct rp_map *map, const struct rp_entry *entry)
{
	return map->pool + entry->name;
}

static inline uint64_t rp_entry_size(const struct rp_map *map, const struct rp_entry *entry)
{
	uint64_t size = 0;

	if (entry->sized)
		memcpy(&size, rp_entry_name(map, entry) - sizeof(size), sizeof(size));
	return size;
}

/* The address just past a symbol. */
static inline uint64_t rp_map_symbol_end(const struct rp_map *map, size_t index)
{
	const struct rp_entry *entry = &map->symbols[index];
	const uint64_t next = index + 1 < map->count ? entry[1].address : map->end;

	if (!entry->sized)
		return next;
	return entry->address + rp_min(rp_entry_size(map, entry), next - entry->address);
}

#endif
