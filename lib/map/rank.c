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

static bool is_padding(const char *name)
{
	return rp_starts_with(name, "__pfx_") || rp_starts_with(name, "__cfi_");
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

static bool is_text_type(char type)
{
	return type == 'T' || type == 't' || type == 'W' || type == 'w';
}

static enum kind kind_of(const struct rp_map *map, const struct rp_entry *entry)
{
	const char *name = rp_entry_name(map, entry);

	if (is_padding(name))
		return PADDING;
	if (is_marker(name, entry->length))
		return MARKER;
	return is_text_type(entry->type) ? FUNCTION : DATA;
}

static enum binding binding_of(char type)
{
	if (strchr("WwVv", type))
		return WEAK;
	return type >= 'A' && type <= 'Z' ? GLOBAL : LOCAL;
}

bool rp_entry_is_code(const struct rp_map *map, const struct rp_entry *entry)
{
	return is_text_type(entry->type) && !is_padding(rp_entry_name(map, entry));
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
		strcmp(a_name, b_name),
		/* One name given twice: even then the order of lines must not matter. */
		is_text_type(b->type) - is_text_type(a->type),
		a->type - b->type,
		rp_order(rp_entry_size(map, b), rp_entry_size(map, a)),
	};

	for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
		if (orders[i])
			return orders[i];
	return 0;
}
