/* Suggesting names for one that is misspelt. */
#include "map.h"

constexpr int LONGEST_COMPARED = 128;
constexpr int MOST_EDITS = 3;

/* The edit distance, without regard to case. A much longer name that contains it is 2 away. */
static size_t distance(const char *wanted, size_t length, const char *name)
{
	uint8_t row[LONGEST_COMPARED + 1];

	if (strlen(name) > length + MOST_EDITS || strlen(name) + MOST_EDITS < length)
		return length > MOST_EDITS && strstr(name, wanted) ? 2 : SIZE_MAX;
	for (size_t i = 0; i <= length; i++)
		row[i] = (uint8_t)i;
	for (; *name; name++) {
		uint8_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			const uint64_t replaced =
				diagonal + (uint64_t)((*name | 0x20) != (wanted[i - 1] | 0x20));

			diagonal = row[i];
			row[i] = (uint8_t)rp_min(replaced, rp_min(row[i], row[i - 1]) + 1);
		}
	}
	return row[length];
}

size_t rp_map_nearest(const struct rp_map *map, const char *name, const char **names, size_t most)
{
	const size_t length = strlen(name);
	size_t count = 0;

	/* A short name is near to too many others, so it is allowed fewer edits. */
	for (size_t edits = 0;
	     length <= LONGEST_COMPARED && edits <= rp_min(MOST_EDITS, length / 3 + 1); edits++) {
		for (size_t module = 0; count < most && module <= map->module_count; module++) {
			const struct rp_map *part = rp_map_part(map, module);

			for (size_t row = 0; count < most && row < part->count; row++) {
				const char *other = rp_map_name(part, row);

				if (!rp_name_is_no_function(other) &&
				    distance(name, length, other) == edits &&
				    (!count || strcmp(names[count - 1], other) != 0))
					names[count++] = other;
			}
		}
	}
	return count;
}
