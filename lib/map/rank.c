/* What kind of thing a name stands for, and which of an address's names is the best. */
#include "map.h"

/* From the best name to the worst. */
enum kind {
	FUNCTION,
	PADDING,
	DATA,
	MARKER,
};

enum binding {
	GLOBAL,
	LOCAL,
	WEAK,
};

/* Both prefixes have the same length. */
static bool looks_like_padding(const char *name)
{
	return rp_starts_with(name, RP_PREFIX) || rp_starts_with(name, "__cfi_");
}

static bool is_marker(const char *name, size_t length)
{
	static const char prefixes[][9] = { "__start_", "__stop_", "__end_" };
	static const char suffixes[][7] = { "_start", "_end", "_begin", "_text", "_stext" };

	if (name[0] != '_')
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (rp_starts_with(name, prefixes[i]))
			return true;
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (rp_ends_with(name, length, suffixes[i]))
			return true;
	return false;
}

bool rp_is_text_type(char type)
{
	return type == 'T' || type == 't' || type == 'W' || type == 'w';
}

static enum kind kind_of(const struct rp_map *map, const struct rp_entry *entry)
{
	const char *name = rp_entry_name(map, entry);

	if (looks_like_padding(name))
		return PADDING;
	if (is_marker(name, entry->length))
		return MARKER;
	return rp_is_text_type(entry->type) ? FUNCTION : DATA;
}

static enum binding binding_of(char type)
{
	if (strchr("WwVv", type))
		return WEAK;
	return type >= 'A' && type <= 'Z' ? GLOBAL : LOCAL;
}

bool rp_name_is_no_function(const char *name)
{
	return looks_like_padding(name) || is_marker(name, strlen(name));
}

static bool is_function(const struct rp_map *map, size_t index, struct rp_span stem)
{
	struct rp_symbol symbol;

	rp_map_symbol(map, index, &symbol);
	for (size_t i = 0; i <= symbol.alias_count; i++) {
		const struct rp_span own = rp_name_stem(rp_symbol_name(&symbol, i));

		if (own.length == stem.length && memcmp(own.text, stem.text, stem.length) == 0)
			return true;
	}
	return false;
}

bool rp_map_is_padding(const struct rp_map *map, size_t index)
{
	const char *name = rp_map_name(map, index);
	size_t next = index + 1;

	if (!looks_like_padding(name) || next == map->count)
		return false;
	name += strlen(RP_PREFIX);
	if (strcmp(rp_map_name(map, next), name) == 0)
		return true;

	/* A function can have padding of both kinds. */
	if (next + 1 < map->count && looks_like_padding(rp_map_name(map, next)) &&
	    strcmp(rp_map_name(map, next) + strlen(RP_PREFIX), name) == 0)
		next++;
	return is_function(map, next, rp_name_stem(name));
}

bool rp_map_is_code(const struct rp_map *map, size_t index)
{
	return rp_is_text_type(map->symbols[index].type) && !rp_map_is_padding(map, index);
}

static int count_capitals(const char *name)
{
	int count = 0;

	for (; *name; name++)
		count += *name >= 'A' && *name <= 'Z';
	return count;
}

int rp_entry_rank(const struct rp_map *map, const struct rp_entry *a, const struct rp_entry *b)
{
	const char *a_name = rp_entry_name(map, a), *b_name = rp_entry_name(map, b);
	const int orders[] = {
		b->sized - a->sized,
		(int)kind_of(map, a) - (int)kind_of(map, b),
		(int)strspn(a_name, "_") - (int)strspn(b_name, "_"),
		(int)binding_of(a->type) - (int)binding_of(b->type),
		a->length - b->length,
		count_capitals(a_name) - count_capitals(b_name),
		strcmp(a_name, b_name),
		/* One name given twice: even then the order of lines must not matter. */
		rp_is_text_type(b->type) - rp_is_text_type(a->type),
		a->type - b->type,
		rp_order(rp_entry_size(map, b), rp_entry_size(map, a)),
	};

	for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
		if (orders[i])
			return orders[i];
	return 0;
}
