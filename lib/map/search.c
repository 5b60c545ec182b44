/* The running kernel's map and vmlinux, in the places where distributions keep them. */
#include <limits.h>
#include <sys/utsname.h>

#include "map.h"

/* A path, with the kernel's release between its halves if the first one ends in '-' or '/'. */
struct place {
	char before[32], after[20];
};

static const struct place map_places[] = {
	{ "/boot/System.map-", "" },	    { "/usr/lib/debug/boot/System.map-", "" },
	{ "/lib/modules/", "/System.map" }, { "/lib/modules/", "/build/System.map" },
	{ "/boot/System.map", "" },
};

static const struct place vmlinux_places[] = {
	{ "/usr/lib/debug/boot/vmlinux-", "" },
	{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
	{ "/lib/modules/", "/build/vmlinux" },
};

/* What a candidate has to agree with. Either may be absent. */
struct wanted {
	struct rp_map_test test;
	const struct rp_map *kallsyms;
};

static int check(const struct rp_map *map, const struct wanted *wanted, struct rp_error *err)
{
	if (wanted->test.check && wanted->test.check(map, wanted->test.subject, err))
		return -1;
	if (!wanted->kallsyms)
		return 0;
	if (wanted->kallsyms->hidden)
		return rp_map_follows(map, wanted->kallsyms, err);
	return rp_map_covers(map, wanted->kallsyms, err);
}

static struct rp_map *try_place(const struct place *place, const struct wanted *wanted,
				struct rp_error *err)
{
	const bool versioned = strchr("-/", place->before[strlen(place->before) - 1]) != nullptr;
	struct utsname system = {};
	char path[PATH_MAX];
	struct rp_map *map;

	uname(&system);
	snprintf(path, sizeof(path), "%s%s%s", place->before, versioned ? system.release : "",
		 place->after);
	map = rp_map_read(path, 0, err);
	if (map && check(map, wanted, err) == 0)
		return map;
	rp_map_free(map);
	return nullptr;
}

/* Appends to err why each place was passed over. */
static struct rp_map *search(const struct place *places, size_t count, const struct wanted *wanted,
			     struct rp_error *err)
{
	struct rp_error reason;

	for (size_t i = 0; i < count; i++) {
		struct rp_map *map = try_place(&places[i], wanted, &reason);

		if (map)
			return map;
		rp_error_append(err, "\n  %s", reason.message);
	}
	return nullptr;
}

struct rp_map *rp_map_find_running(struct rp_map_test test, unsigned int flags,
				   struct rp_error *err)
{
	struct rp_error reason;
	struct rp_map *kallsyms = rp_map_read_kallsyms(flags, &reason), *map = kallsyms;
	struct wanted wanted = { .test = test };

	if (!kallsyms && !rp_error_is_final(&reason)) {
		*err = reason;
		return nullptr;
	}
	if (!kallsyms || rp_map_check_whole(kallsyms, &reason) || check(map, &wanted, &reason)) {
		rp_error_set(err, RP_ERROR_INPUT, "found no map of the running kernel:\n  %s",
			     reason.message);
		err->remedy = RP_REMEDY_MAP;
		wanted.kallsyms = kallsyms;
		map = search(map_places, ARRAY_SIZE(map_places), &wanted, err);
		rp_map_free(kallsyms);
	}
	if (map)
		map->provenance = RP_MAP_RUNNING;
	return map;
}

static int check_build(const struct rp_map *map, const void *build, struct rp_error *err)
{
	return rp_map_match(map, build, err);
}

struct rp_map *rp_map_find_vmlinux(const struct rp_map *map, struct rp_error *err)
{
	const struct wanted wanted = { .test = { check_build, map } };

	rp_error_set(err, RP_ERROR_INPUT, "%s: found no vmlinux of this build:", map->path);
	return search(vmlinux_places, ARRAY_SIZE(vmlinux_places), &wanted, err);
}

int rp_map_check_running(const struct rp_map *map, struct rp_error *err)
{
	struct rp_map *kallsyms;
	int rc;

	/* The search has already done this for a map that it found. */
	if (map->kallsyms || map->provenance == RP_MAP_RUNNING)
		return 0;
	kallsyms = rp_map_read_kallsyms(0, err);
	if (!kallsyms)
		return rp_error_is_final(err) ? 0 : -1;
	rc = check(map, &(struct wanted){ .kallsyms = kallsyms }, err);
	rp_map_free(kallsyms);
	return rc;
}
