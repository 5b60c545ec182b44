/* Choosing rows by name. Any one name of a row can include it, and any one can exclude it. */
#include "report.h"

static bool answers_any(const char *name, struct rp_globs globs)
{
	for (size_t i = 0; i < globs.count; i++)
		if (rp_name_answers(name, globs.patterns[i], true))
			return true;
	return false;
}

void rp_filter_name(const struct rp_options *options, const char *name, struct rp_matches *matches)
{
	matches->name |= options->name && rp_name_answers(name, options->name, false);
	matches->include |= answers_any(name, options->include);
	matches->exclude |= answers_any(name, options->exclude);
}

void rp_filter_symbol(const struct rp_options *options, const struct rp_map *map, size_t index,
		      struct rp_matches *matches)
{
	struct rp_symbol symbol;

	if (!options->name && !options->include.count && !options->exclude.count)
		return;
	rp_map_symbol(map, index, &symbol);
	for (size_t i = 0; i <= symbol.alias_count; i++)
		rp_filter_name(options, rp_symbol_name(&symbol, i), matches);
}

bool rp_filter_passes(const struct rp_options *options, const struct rp_matches *matches)
{
	return (matches->name || !options->name) && (matches->include || !options->include.count) &&
	       !matches->exclude;
}
