/* From sorted names to rows: aliases are merged, and labels inside sized symbols set aside. */
#include <stdlib.h>

#include "map.h"

static int by_name(const void *left, const void *right, void *map)
{
	const int order = strcmp(rp_entry_name(map, left), rp_entry_name(map, right));

	return order ? order : rp_entry_rank(map, left, right);
}

/* Sorts the names of one address, drops the repeats and returns how many are left. */
static size_t sort_names(struct rp_map *map, struct rp_entry *names, size_t count)
{
	size_t kept = 1;

	qsort_r(names, count, sizeof(*names), by_name, map);
	for (size_t i = 1; i < count; i++)
		if (strcmp(rp_entry_name(map, &names[i]), rp_entry_name(map, &names[kept - 1])) !=
		    0)
			names[kept++] = names[i];
	return kept;
}

static const struct rp_entry *best_name(const struct rp_map *map, const struct rp_entry *names,
					size_t count)
{
	const struct rp_entry *best = names;

	for (size_t i = 1; i < count; i++)
		if (rp_entry_rank(map, &names[i], best) < 0)
			best = &names[i];
	return best;
}

/* Appends all the names but the chosen one, which may be NULL. */
static int set_aside(struct rp_buffer *others, const struct rp_entry *names, size_t count,
		     const struct rp_entry *chosen, struct rp_error *err)
{
	for (const struct rp_entry *name = names; name < names + count; name++) {
		struct rp_entry *other;

		if (name == chosen)
			continue;
		other = rp_buffer_push(others, sizeof(*other), err);
		if (!other)
			return -1;
		*other = *name;
	}
	return 0;
}

static int choose_rows(struct rp_map *map, struct rp_buffer *others, struct rp_error *err)
{
	struct rp_entry *row = map->symbols, *next = row, *const end = row + map->count;
	uint64_t sized_end = 0;

	while (next < end) {
		struct rp_entry *names = next++;
		const struct rp_entry *chosen = names;
		size_t count = 1;

		while (next < end && next->address == names->address)
			next++;
		if (next - names > 1) {
			count = sort_names(map, names, (size_t)(next - names));
			chosen = best_name(map, names, count);
		}
		if (chosen->sized)
			sized_end = chosen->address +
				    rp_min(rp_entry_size(map, chosen), map->end - chosen->address);
		else if (chosen->address < sized_end)
			chosen = NULL;
		if ((count > 1 || !chosen) && set_aside(others, names, count, chosen, err))
			return -1;
		if (!chosen)
			continue;
		*row = *chosen;
		if (count > 1)
			row->aliased = true;
		row++;
	}
	map->count = (size_t)(row - map->symbols);
	map->sized = sized_end != 0;
	return 0;
}

int rp_map_make_rows(struct rp_map *map, struct rp_error *err)
{
	struct rp_buffer others = { 0 };
	const int rc = choose_rows(map, &others, err);

	map->others = others.data;
	map->other_count = others.used / sizeof(*map->others);
	map->other_names = rc ? NULL : rp_alloc(map->other_count, sizeof(*map->other_names), err);
	if (!map->other_names)
		return -1;
	for (size_t i = 0; i < map->other_count; i++)
		map->other_names[i] = rp_entry_name(map, &map->others[i]);
	return 0;
}
