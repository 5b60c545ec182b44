/* The inside of a map. */
#ifndef RP_MAP_H
#define RP_MAP_H

#include "lib/base/io.h"

constexpr int RP_LINE_LIMIT = RP_NAME_MAX;
constexpr size_t RP_MAP_LIMIT = 512 << 20;
#define RP_KALLSYMS "/proc/kallsyms"

/* The position of what is in no segment. All of those that follow the core end below it. */
constexpr uint32_t RP_NOWHERE = UINT32_MAX - 1;

/* x86 has this, and the function's name, for the unused bytes before each function. */
#define RP_PREFIX "__pfx_"

/* One name of the text. A kernel has some 100,000, so this is kept to 16 bytes. */
struct rp_entry {
	uint64_t at;   /* its position; its address for as long as the map is being built */
	uint32_t name; /* its offset in the pool */
	uint16_t length;
	char type;
	bool sized : 1; /* its size is in the pool, just before the name */
	bool aliased : 1;
};

enum rp_provenance {
	RP_MAP_GIVEN,	/* the caller named the file */
	RP_MAP_BESIDE,	/* found beside a saved profile */
	RP_MAP_RUNNING, /* found for the running kernel */
};

/*
 * A map is symbols in segments: the core, modules and generated functions. The segments lie end to
 * end in one space of positions, with the core at 0, so nothing but rp_map_symbol() needs to know
 * an address. Each position that has names has one row, with the best of them. A partial map has
 * only the rows that the ticks of some profile touch.
 */
struct rp_map {
	char *path;
	enum rp_provenance provenance;
	bool elf, partial, secret;
	bool sized;	 /* the sizes are the linker's, not just the distance to the next name */
	bool kallsyms;	 /* read from procfs, so right for the running kernel */
	bool hidden;	 /* a kallsyms without addresses: its positions are line numbers */
	bool open_ended; /* it has no _etext, and the core is as large as can be */
	int image;	 /* an ELF file that cannot be opened again by its path, or -1 */
	struct rp_segment *segments;
	size_t segment_count;
	char *pool;
	struct rp_entry *symbols; /* the chosen name of each row, by position */
	size_t count;
	struct rp_entry *others; /* aliases and labels, by position and then by name */
	const char **other_names;
	size_t other_count;

	/* With RP_MODULES, a map of one segment for each run of code outside the core. */
	struct rp_map **modules;
	size_t module_count;
};

/* Part of a string. */
struct rp_span {
	const char *text;
	size_t length;
};

/* Where a run of positions is in another map. */
struct rp_move {
	uint64_t from, size, to;
};

/* A test that a map has to pass to be found. */
struct rp_map_test {
	int (*check)(const struct rp_map *map, const void *subject, struct rp_error *err);
	const void *subject;
};

/* map.c */

struct rp_map *rp_map_new(const char *path, struct rp_error *err);

/* Takes the buffer over as map->others. */
int rp_map_set_others(struct rp_map *map, struct rp_buffer *others, struct rp_error *err);

/* The index of the last symbol at or below a position, or 0 if there is none. */
size_t rp_map_locate(const struct rp_map *map, uint64_t position);

/* The index of the symbol that covers a position, or map->count. */
size_t rp_map_cover(const struct rp_map *map, uint64_t position);

/* Like rp_map_locate(), but quick if the result lies a little after the symbol `from`. */
size_t rp_map_locate_from(const struct rp_map *map, size_t from, uint64_t position);

/* The index of the first symbol at or above a position, or map->count. */
size_t rp_map_first_from(const struct rp_map *map, uint64_t position);

/* The index of the first of map->others that is not before this position and name. */
size_t rp_map_locate_other(const struct rp_map *map, uint64_t position, const char *name);
const struct rp_segment *rp_map_segment_at(const struct rp_map *map, uint64_t position);
void rp_map_symbol(const struct rp_map *map, size_t index, struct rp_symbol *symbol);

/* read.c */

/* Reads the running kernel's, also if it has no _etext or hides its addresses. */
struct rp_map *rp_map_read_kallsyms(unsigned int flags, struct rp_error *err);

/* Fails, as rp_map_read() would have, if the map is hidden or open-ended. */
int rp_map_check_whole(const struct rp_map *map, struct rp_error *err);

/* names.c */

/* The name without what a compiler has added to it. */
struct rp_span rp_name_stem(const char *name);

/* Whether the name, or a shortened form of it, is the pattern; or matches it, if it is a glob. */
bool rp_name_answers(const char *name, const char *pattern, bool glob);

/* rank.c */

bool rp_is_text_type(char type);

/* Whether the name is that of a linker's marker or of padding, by its looks. */
bool rp_name_is_no_function(const char *name);

/* Whether the symbol is the padding in front of the next function. */
bool rp_map_is_padding(const struct rp_map *map, size_t index);

/* False for padding and data. */
bool rp_map_is_code(const struct rp_map *map, size_t index);

/* Negative if a is the better name for their address. */
int rp_entry_rank(const struct rp_map *map, const struct rp_entry *a, const struct rp_entry *b);

/* compare.c */

/* Whether the map has a name at a position. `symbol` is the last one at or below that. */
bool rp_map_has_name(const struct rp_map *map, size_t symbol, uint64_t position, const char *name);

/* Says that the map lacks a name which the other has at this position. Returns -1. */
int rp_map_fail_name(const struct rp_map *map, const struct rp_map *other, uint64_t position,
		     const char *name, struct rp_error *err);

/* Fails if both texts have a size, and these differ. */
int rp_map_check_size(const struct rp_map *map, const struct rp_map *other, struct rp_error *err);

/* Succeeds if the map has every name of part, at the same offset from _stext. */
int rp_map_covers(const struct rp_map *map, const struct rp_map *part, struct rp_error *err);

/* Succeeds if the map has the names of a hidden kallsyms, in that order. */
int rp_map_follows(const struct rp_map *map, const struct rp_map *hidden, struct rp_error *err);

/* agree.c */

/* Succeeds unless the map, whole or partial, contradicts a symbol of a partial one. */
int rp_map_agrees(const struct rp_map *map, const struct rp_map *part, struct rp_error *err);

/* Succeeds unless two partial maps have one global name at two offsets. */
int rp_map_globals_agree(const struct rp_map *map, const struct rp_map *part, struct rp_error *err);

/* search.c */

struct rp_map *rp_map_find_running(struct rp_map_test test, unsigned int flags,
				   struct rp_error *err);

/* Succeeds unless kallsyms shows that the map is not the running kernel's. */
int rp_map_check_running(const struct rp_map *map, struct rp_error *err);

/* The map itself for 0, and then each of its modules. */
static inline const struct rp_map *rp_map_part(const struct rp_map *map, size_t index)
{
	return index ? map->modules[index - 1] : map;
}

static inline const char *rp_entry_name(const struct rp_map *map, const struct rp_entry *entry)
{
	return map->pool + entry->name;
}

static inline const char *rp_map_name(const struct rp_map *map, size_t index)
{
	return rp_entry_name(map, &map->symbols[index]);
}

static inline uint64_t rp_entry_size(const struct rp_map *map, const struct rp_entry *entry)
{
	uint64_t size = 0;

	if (entry->sized)
		memcpy(&size, rp_entry_name(map, entry) - sizeof(size), sizeof(size));
	return size;
}

static inline uint64_t rp_map_text_size(const struct rp_map *map)
{
	return map->segments[0].size;
}

/* The position just past the last segment. */
static inline uint64_t rp_map_end(const struct rp_map *map)
{
	const struct rp_segment *last = &map->segments[map->segment_count - 1];

	return last->position + last->size;
}

/* The position just past a symbol. */
static inline uint64_t rp_map_symbol_end(const struct rp_map *map, size_t index)
{
	const struct rp_entry *entry = &map->symbols[index];
	const uint64_t next = index + 1 < map->count ? entry[1].at : rp_map_end(map);

	if (!entry->sized)
		return next;
	return entry->at + rp_min(rp_entry_size(map, entry), next - entry->at);
}

/* A symbol's names: its own for 0, and its aliases up to alias_count. */
static inline const char *rp_symbol_name(const struct rp_symbol *symbol, size_t index)
{
	return index ? symbol->aliases[index - 1] : symbol->name;
}

#endif
