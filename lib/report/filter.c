/* Choosing rows by name. Any one name of a row can include it, and any one can exclude it. */
#include <fnmatch.h>

#include "report.h"

static bool any_matches(const struct rp_globs *globs, const char *name)
{
	for (size_t i = 0; i < globs->count; i++)
		if (fnmatch(globs->patterns[i], name, 0) == 0)
			return true;
	return false;
}

void rp_filter_name(const struct rp_options *options, const char *name, struct rp_matches *matches)
{
	matches->name |= options->name && strcmp(options->name, name) == 0;
	matches->include |= any_matches(&options->include, name);
	matches->exclude |= any_matches(&options->exclude, name);
}

void rp_filter_symbol(const struct rp_options *options, const struct rp_map *map, size_t index,
		      struct rp_matches *matches)
{
	struct rp_symbol symbol;

	if (!options->name && !options->include.count && !options->exclude.count)
		return;
	rp_map_symbol(map, index, &symbol);
	rp_filter_name(options, symbol.name, matches);
	for (size_t i = 0; i < symbol.alias_count; i++)
		rp_filter_name(options, symbol.aliases[i], matches);
}

bool rp_filter_passes(const struct rp_options *options, const struct rp_matches *matches)
{
	return (matches->name || !options->name) && (matches->include || !options->include.count) &&
	       !matches->exclude;
}
