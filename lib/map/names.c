/* The names that compilers give to a function's clones and pieces, and asking for a function. */
#include <fnmatch.h>

#include "map.h"

constexpr int SHORTEST_HASH = 16;

/* Takes a suffix off, if the name has it and something is left. */
static bool drop(struct rp_span *name, const char *suffix)
{
	if (!rp_ends_with(name->text + 1, name->length - 1, suffix))
		return false;
	name->length -= strlen(suffix);
	return true;
}

/* The name without the run of these characters at its end. */
static struct rp_span without(struct rp_span name, const char *characters)
{
	while (name.length > 1 && strchr(characters, name.text[name.length - 1]))
		name.length--;
	return name;
}

/* Clang's .HASH and $HASH. */
static bool drop_hash(struct rp_span *name)
{
	struct rp_span rest = without(*name, "0123456789abcdef");

	if (name->length - rest.length < SHORTEST_HASH || !(drop(&rest, ".") || drop(&rest, "$")))
		return false;
	*name = rest;
	return true;
}

/* .N, with the word that may come before it. */
static bool drop_number(struct rp_span *name)
{
	static const char words[][13] = { ".isra", ".constprop", ".part",   ".llvm",
					  ".cold", ".lto_priv",	 ".__uniq", ".specialized" };
	struct rp_span rest = without(*name, "0123456789");

	if (rest.length == name->length || !drop(&rest, "."))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(words) && !drop(&rest, words[i]); i++)
		continue;
	*name = rest;
	return true;
}

/* Drops one thing that a compiler has added to a function's name. False if there is none. */
static bool shorten(struct rp_span *name)
{
	static const char suffixes[][12] = { ".cold", ".cfi", ".cfi_jt", ".localalias", "_noprof" };

	if (name->length < 2)
		return false;

	/* ppc64's first ABI has the code of f at .f */
	if (name->text[0] == '.') {
		name->text++;
		name->length--;
		return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (drop(name, suffixes[i]))
			return true;
	return drop_number(name) || drop_hash(name);
}

struct rp_span rp_name_stem(const char *name)
{
	struct rp_span stem = { name, strlen(name) };

	while (shorten(&stem))
		continue;
	return stem;
}

/* Most names differ from the pattern in their first bytes, which spares the rest of the work. */
static bool may_answer(const char *name, const char *pattern)
{
	if (*name == '.')
		return true;
	while (*name && *name == *pattern && *pattern != '[' && *pattern != '\\') {
		name++;
		pattern++;
	}
	return strchr("*?[\\", *pattern) != nullptr;
}

static bool is_match(const char *name, const char *pattern, bool glob)
{
	return strcmp(pattern, name) == 0 || (glob && fnmatch(pattern, name, 0) == 0);
}

/* A BPF program is called bpf_prog_TAG_NAME. Returns its NAME, or nullptr for other functions. */
static const char *program_name(const char *name)
{
	if (*name != 'b' || !rp_starts_with(name, "bpf_prog_"))
		return nullptr;
	name += strlen("bpf_prog_");
	name += strspn(name, "0123456789abcdef");
	return *name == '_' ? name + 1 : nullptr;
}

bool rp_name_answers(const char *name, const char *pattern, bool glob)
{
	char shorter[RP_NAME_MAX + 1];
	struct rp_span span;

	if (program_name(name) && is_match(program_name(name), pattern, glob))
		return true;
	if (!may_answer(name, pattern))
		return false;
	if (is_match(name, pattern, glob))
		return true;
	span = (struct rp_span){ name, strlen(name) };
	while (shorten(&span)) {
		memcpy(shorter, span.text, span.length);
		shorter[span.length] = '\0';
		if (is_match(shorter, pattern, glob))
			return true;
	}
	return false;
}

bool rp_map_has(const struct rp_map *map, const char *pattern, bool glob)
{
	for (size_t module = 0; module <= map->module_count; module++) {
		const struct rp_map *part = rp_map_part(map, module);

		for (size_t row = 0; row < part->count; row++) {
			struct rp_symbol symbol = { .name = rp_map_name(part, row) };

			if (part->symbols[row].aliased)
				rp_map_symbol(part, row, &symbol);
			for (size_t i = 0; i <= symbol.alias_count; i++)
				if (rp_name_answers(rp_symbol_name(&symbol, i), pattern, glob))
					return true;
		}
	}
	return false;
}
