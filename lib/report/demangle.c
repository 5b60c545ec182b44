/* Readable names for Rust's functions, from c++filt. They have no crate hashes, so builds match. */
#include <sys/mman.h>
#include <unistd.h>

#include "lib/map/compose.h"
#include "report.h"

static bool is_rust(const char *name)
{
	return name[0] == '_' && name[1] == 'R' && strchr("CMNXYI", name[2]) && name[2];
}

/* Gives a line for each of the map's Rust names. It stays empty if c++filt cannot be run. */
static void run_filter(const struct rp_map *map, size_t first, struct rp_buffer *lines)
{
	const char *const argv[] = { "c++filt", "-i", nullptr };
	struct rp_input input = { .path = map->path };
	const int names = memfd_create("names", MFD_CLOEXEC);
	struct rp_error ignored;

	if (names < 0)
		return;
	for (size_t i = first; i < map->count; i++)
		if (is_rust(rp_map_name(map, i)))
			dprintf(names, "%s\n", rp_map_name(map, i));
	lseek(names, 0, SEEK_SET);
	input.fd = rp_child_start(&input.child, argv, names, map->path, &ignored);
	close(names);
	if (input.fd < 0)
		return;
	if (rp_input_read_all(&input, lines, RP_MAP_LIMIT, &ignored))
		lines->used = 0;
	rp_input_close(&input);
}

/* Copies a symbol. If it is Rust's, the next line is its name, and its old name an alias. */
static int copy_symbol(struct rp_composer *composer, const struct rp_map *map, size_t index,
		       const char **lines, struct rp_error *err)
{
	const char *mangled = nullptr;
	struct rp_symbol symbol;
	struct rp_found found;

	rp_map_symbol(map, index, &symbol);
	found = (struct rp_found){ symbol.offset, symbol.size, symbol.name, strlen(symbol.name),
				   map->symbols[index].type };
	if (is_rust(symbol.name)) {
		const size_t length = strcspn(*lines, "\n");

		if (length && length <= RP_NAME_MAX && !is_rust(*lines)) {
			found.name = *lines;
			found.length = length;
			mangled = symbol.name;
		}
		*lines += length + ((*lines)[length] != '\0');
	}
	if (rp_compose_symbol(composer, &found, err))
		return -1;
	for (size_t i = 0; i < symbol.alias_count; i++) {
		if (mangled && strcmp(mangled, symbol.aliases[i]) < 0) {
			if (rp_compose_alias(composer, mangled, err))
				return -1;
			mangled = nullptr;
		}
		if (rp_compose_alias(composer, symbol.aliases[i], err))
			return -1;
	}
	return mangled ? rp_compose_alias(composer, mangled, err) : 0;
}

int rp_subject_demangle(struct rp_subject *subject, const struct rp_options *options,
			struct rp_error *err)
{
	const struct rp_map *map = subject->map;
	struct rp_composer composer = {};
	struct rp_buffer lines = {};
	const char *line;
	size_t index = 0;
	int rc = 0;

	if (!(options->flags & RP_DEMANGLE) || map->open_ended)
		return 0;
	while (index < map->count && !is_rust(rp_map_name(map, index)))
		index++;
	if (index < map->count)
		run_filter(map, index, &lines);
	if (!lines.used)
		goto out;
	line = lines.data;
	index = 0;
	for (size_t i = 0; !rc && i < map->segment_count; i++) {
		const struct rp_segment *segment = &map->segments[i];

		rc = rp_compose_segment(&composer, *segment, map->path, err);
		for (; !rc && index < map->count &&
		       map->symbols[index].at < segment->position + segment->size;
		     index++)
			rc = copy_symbol(&composer, map, index, &line, err);
	}
	subject->readable_map = rc ? nullptr : rp_compose_map(&composer, map->path, err);
	if (subject->readable_map) {
		subject->readable_map->partial = map->partial;
		subject->readable_map->secret = map->secret;
		subject->map = subject->readable_map;
	} else {
		rc = -1;
	}
out:
	rp_composer_free(&composer);
	free(lines.data);
	return rc;
}
