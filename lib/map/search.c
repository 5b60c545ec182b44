/* The running kernel's map and vmlinux, in the places where distributions keep them. */
#include <errno.h>
#include <limits.h>
#include <sys/utsname.h>

#include "map.h"

/* A path, with the kernel's release between its halves if the first one ends in '-' or '/'. */
struct place {
	char before[32], after[20];
};

static const struct place map_places[] = {
	{ RP_KALLSYMS, "" },
	{ "/boot/System.map-", "" },
	{ "/usr/lib/debug/boot/System.map-", "" },
	{ "/lib/modules/", "/System.map" },
	{ "/lib/modules/", "/build/System.map" },
	{ "/boot/System.map", "" },
};

static const struct place vmlinux_places[] = {
	{ "/usr/lib/debug/boot/vmlinux-", "" },
	{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
	{ "/lib/modules/", "/build/vmlinux" },
};

/* What a candidate has to agree with. The pointers may be NULL. */
struct wanted {
	const struct rp_shape *shape;
	const struct rp_map *build;
	bool kallsyms;
};

static bool agrees(const struct rp_map *map, const struct wanted *wanted, struct rp_error *err)
{
	uint32_t step;

	return !(wanted->shape && rp_shape_step(wanted->shape, map, 0, &step, err)) &&
	       !(wanted->build && rp_map_match(map, wanted->build, err)) &&
	       !(wanted->kallsyms && rp_map_check_running(map, err));
}

static struct rp_map *try_place(const struct place *place, const struct wanted *wanted,
				struct rp_error *err)
{
	const bool versioned = strchr("-/", place->before[strlen(place->before) - 1]) != NULL;
	struct utsname system = { 0 };
	char path[PATH_MAX];
	struct rp_map *map;

	uname(&system);
	snprintf(path, sizeof(path), "%s%s%s", place->before, versioned ? system.release : "",
		 place->after);
	map = rp_map_read(path, 0, err);
	if (map && agrees(map, wanted, err))
		return map;
	rp_map_free(map);
	return NULL;
}

/* Appends to err why each place was passed over. */
static struct rp_map *search(const struct place *places, size_t count, struct wanted wanted,
			     struct rp_error *err)
{
	struct rp_error reason;

	for (size_t i = 0; i < count; i++) {
		struct rp_map *map = try_place(&places[i], &wanted, &reason);

		if (map)
			return map;
		rp_error_append(err, "\n  %s", reason.message);

		/* kallsyms is slow to read, and would show no addresses the next time either. */
		if (reason.code == RP_ERROR_HIDDEN)
			wanted.kallsyms = false;
	}
	return NULL;
}

struct rp_map *rp_map_find_running(const char *profile, struct rp_error *err)
{
	struct rp_shape shape;
	const struct wanted wanted = { .shape = profile ? &shape : NULL, .kallsyms = true };
	struct rp_map *map;

	if (profile && rp_shape_read(&shape, profile, err))
		return NULL;
	rp_error_set(err, RP_ERROR_INPUT, "found no map of the running kernel; give one with -m:");
	map = search(map_places, ARRAY_SIZE(map_places), wanted, err);
	if (map)
		map->origin = RP_ORIGIN_RUNNING;
	return map;
}

struct rp_map *rp_map_find_vmlinux(const struct rp_map *map, struct rp_error *err)
{
	const struct wanted wanted = { .build = map };

	rp_error_set(err, RP_ERROR_INPUT, "%s: found no vmlinux of this build:", map->path);
	return search(vmlinux_places, ARRAY_SIZE(vmlinux_places), wanted, err);
}

/* A kallsyms that is absent, forbidden or without addresses, as against one that failed. */
static bool has_nothing_to_tell(const struct rp_error *err)
{
	return err->code != RP_ERROR_SYSTEM || err->errnum == ENOENT || err->errnum == EACCES ||
	       err->errnum == EPERM;
}

int rp_map_check_running(const struct rp_map *map, struct rp_error *err)
{
	struct rp_map *kallsyms;
	int rc;

	/* The search has already done this for a map that it found. */
	if (map->kallsyms || map->origin == RP_ORIGIN_RUNNING)
		return 0;
	kallsyms = rp_map_read(RP_KALLSYMS, RP_FORCE, err);
	if (!kallsyms)
		return has_nothing_to_tell(err) ? 0 : -1;
	rc = rp_map_covers(map, kallsyms, err);
	rp_map_free(kallsyms);
	return rc;
}
