/* A profile and a map: whether they belong together, and which symbols the ticks need. */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/map/compose.h"
#include "profile.h"

/* A raw profile keeps this many symbols, to check that it is later given the same map. */
constexpr int FEW_SYMBOLS = 16;

/* With retbleed=stuff, one instruction starts 9 or 10 bytes before each function. */
constexpr int THUNK_FIRST = 10;
constexpr int THUNK_LAST = 9;

/* Another build's map has about 5% of the busy bins in padding, and the right one none. */
constexpr int BUSY_BINS_PER_STRAY = 100;

static uint64_t bin_start(const struct rp_profile *profile, size_t busy)
{
	return (uint64_t)profile->counts.index[busy] << profile->shift;
}

/* The busy bins that are places in the text come first. */
static size_t busy_places(const struct rp_profile *profile)
{
	const struct rp_counts *counts = &profile->counts;

	if (counts->busy && counts->index[counts->busy - 1] == rp_profile_places(profile))
		return counts->busy - 1;
	return counts->busy;
}

static bool has_prefix(const struct rp_map *map, size_t symbol)
{
	return map->symbols[symbol].length >= strlen(RP_PREFIX) &&
	       memcmp(rp_map_name(map, symbol), RP_PREFIX, strlen(RP_PREFIX)) == 0;
}

static int check_padding(const struct rp_profile *profile, const struct rp_map *map,
			 struct rp_error *err)
{
	const size_t busy = busy_places(profile);
	size_t symbol = 0, strays = 0, example = 0;

	for (size_t i = 0; i < busy; i++) {
		const uint64_t low = bin_start(profile, i),
			       high = bin_start(profile, i) + (UINT64_C(1) << profile->shift);
		uint64_t end;

		symbol = rp_map_locate_from(map, symbol, low);
		end = rp_map_symbol_end(map, symbol);

		/* The other bins of a function need no look. */
		if (!has_prefix(map, symbol)) {
			while (i + 1 < busy && bin_start(profile, i + 1) < end)
				i++;
			continue;
		}
		if (high > end)
			continue;
		if (!rp_map_is_padding(map, symbol))
			return rp_fail(err, RP_ERROR_MISMATCH,
				       "%s: does not fit %s: %s would have ticks, and its function "
				       "does not follow it: is a line of the map damaged?",
				       map->path, profile->path, rp_map_name(map, symbol));
		if (low + THUNK_LAST > end || high + THUNK_FIRST <= end) {
			example = symbol;
			strays++;
		}
	}
	if (!strays || strays * BUSY_BINS_PER_STRAY < busy)
		return 0;
	return rp_fail(
		err, RP_ERROR_MISMATCH,
		"%s: does not fit %s: %zu of %zu busy bins would lie in padding that is never "
		"executed, such as %s: it is another build's map",
		map->path, profile->path, strays, busy, rp_map_name(map, example));
}

int rp_profile_check_map(const struct rp_profile *profile, const struct rp_map *map,
			 struct rp_error *err)
{
	if (profile->forced)
		return 0;
	if (profile->symbols && rp_map_agrees(map, profile->symbols, err))
		return -1;
	if (profile->complete || map->partial)
		return 0;
	if (rp_profile_check_size(profile, map, err))
		return -1;

	/* The running kernel is the authority on its own profile. */
	if (profile->shape.live && map->kallsyms)
		return 0;
	return check_padding(profile, map, err);
}

static int list_rows(const struct rp_profile *profile, const struct rp_map *map, bool all,
		     struct rp_buffer *rows, struct rp_error *err)
{
	const size_t busy = busy_places(profile);
	const size_t stride = all ? 1 : busy / FEW_SYMBOLS + 1;
	const uint64_t width = all ? UINT64_C(1) << profile->shift : 1;

	if (rp_buffer_reserve(rows, 0, err))
		return -1;
	for (size_t i = 0; i < busy; i += stride)
		if (rp_rows_add(rows, map, bin_start(profile, i), width, err))
			return -1;
	return 0;
}

struct rp_map *rp_profile_extract(const struct rp_profile *profile, const struct rp_map *map,
				  bool all, struct rp_error *err)
{
	struct rp_buffer rows = {};
	struct rp_map *part = nullptr;

	if (list_rows(profile, map, all, &rows, err) == 0) {
		struct rp_piece core = rp_piece_of(map, &rows);

		part = rp_map_assemble(&core, 1, err);
	}
	free(rows.data);
	return part;
}

const struct rp_map *rp_profile_view_with(const struct rp_profile *profile,
					  const struct rp_map *core, struct rp_map **made,
					  struct rp_error *err)
{
	const struct rp_map *own = profile->symbols;

	if (!own || own == core || own->segment_count == 1)
		return core;
	if (rp_map_check_size(core, own, err))
		return nullptr;
	*made = rp_map_join(core, own, err);
	return *made;
}

const struct rp_map *rp_profile_view(const struct rp_profile *profile, const struct rp_map *map,
				     struct rp_map **made, struct rp_error *err)
{
	if (map && rp_profile_check_map(profile, map, err))
		return nullptr;
	if (map && !map->partial)
		return rp_profile_view_with(profile, map, made, err);
	if (profile->complete)
		return profile->symbols;
	rp_error_set(err, RP_ERROR_MISMATCH, "%s: a raw profile needs a whole map", profile->path);
	err->remedy = RP_REMEDY_MAP;
	return nullptr;
}
