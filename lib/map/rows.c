/* From sorted names to rows: aliases are merged, and labels inside sized symbols set aside. */
#include <stdlib.h>

#include "builder.h"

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

/* Appends all the names but the chosen one, which may be nullptr. */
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

struct rows {
	struct rp_map *map;
	struct rp_buffer others;
	uint64_t end;	    /* of the text */
	uint64_t sized_end; /* of the last sized symbol */
};

/* Returns 1 if the names of one address make a row, which is then the first of them; else 0. */
static int settle_address(struct rows *rows, struct rp_entry *names, size_t count,
			  struct rp_error *err)
{
	const struct rp_map *map = rows->map;
	const struct rp_entry *chosen;

	if (count > 1)
		count = sort_names(rows->map, names, count);
	chosen = best_name(map, names, count);
	if (chosen->sized)
		rows->sized_end =
			chosen->at + rp_min(rp_entry_size(map, chosen), rows->end - chosen->at);
	else if (chosen->at < rows->sized_end)
		chosen = nullptr;
	if (set_aside(&rows->others, names, count, chosen, err))
		return -1;
	if (!chosen)
		return 0;
	*names = *chosen;
	names->aliased = count > 1;
	return 1;
}

static int choose_rows(struct rows *rows, struct rp_error *err)
{
	struct rp_map *map = rows->map;
	struct rp_entry *row = map->symbols, *names = row, *const end = row + map->count;
	const uint64_t text_start = rp_map_start(map), text_end = rows->end;

	/* The builder had to keep what came before it knew the bounds. */
	while (names->at < text_start)
		names++;
	while (names < end && names->at >= text_start && names->at < text_end) {
		struct rp_entry *next = names + 1;
		int is_row = 1;

		while (next < end && rarely(next->at == names->at))
			next++;
		if (rarely(next - names > 1 || names->sized || names->at < rows->sized_end))
			is_row = settle_address(rows, names, (size_t)(next - names), err);
		if (is_row < 0)
			return -1;
		if (is_row) {
			*row = *names;
			row++->at -= text_start;
		}
		names = next;
	}
	map->count = (size_t)(row - map->symbols);
	map->sized = rows->sized_end != 0;
	return 0;
}

int rp_map_make_rows(struct rp_map *map, struct rp_error *err)
{
	struct rows rows = { .map = map, .end = rp_map_start(map) + rp_map_text_size(map) };

	if (choose_rows(&rows, err)) {
		free(rows.others.data);
		return -1;
	}
	if (rp_map_set_others(map, &rows.others, err))
		return -1;
	for (size_t i = 0; i < map->other_count; i++)
		map->others[i].at -= rp_map_start(map);
	return 0;
}
