/* Choosing symbols by name. Any one name of a symbol can include it, and any one can exclude it. */
#include "report.h"

const char *rp_row_name(const struct rp_map *map, uint32_t symbol)
{
	static const char specials[RP_SPECIALS][10] = { RP_UNKNOWN, RP_MISSING, RP_OTHER };

	return symbol < map->count ? rp_map_name(map, symbol) : specials[symbol - map->count];
}

static bool answers_any(const char *name, struct rp_globs globs)
{
	for (size_t i = 0; i < globs.count; i++)
		if (rp_name_answers(name, globs.patterns[i], true))
			return true;
	return false;
}

uint8_t rp_filter_match(const struct rp_options *filter, const struct rp_map *map, uint32_t index)
{
	struct rp_symbol symbol = { .name = rp_row_name(map, index) };
	uint8_t matches = 0;

	if (!rp_filter_is_set(filter))
		return 0;
	if (index < map->count)
		rp_map_symbol(map, index, &symbol);
	for (size_t i = 0; i <= symbol.alias_count; i++) {
		const char *name = rp_symbol_name(&symbol, i);

		if (filter->name && rp_name_answers(name, filter->name, true))
			matches |= RP_MATCHES_NAME;
		if (answers_any(name, filter->include))
			matches |= RP_MATCHES_INCLUDE;
		if (answers_any(name, filter->exclude))
			matches |= RP_MATCHES_EXCLUDE;
	}
	return matches;
}
