/* Which map a profile belongs with. Another kernel's would give a plausible, wrong report. */
#include <limits.h>
#include <unistd.h>

#include "lib/profile/profile.h"

bool rp_map_beside(const char *profile, char *path, size_t size)
{
	return (size_t)snprintf(path, size, "%s.map", profile) < size &&
	       strcmp(profile, "-") != 0 && access(path, F_OK) == 0;
}

static int ask_for_map(const char *profile, struct rp_error *err)
{
	rp_error_set(err, RP_ERROR_MISMATCH, "%s: give its map with -m: ", profile);
	if (strcmp(profile, "-") != 0)
		rp_error_append(err, "there is no %s.map, and ", profile);
	rp_error_append(err, "nothing shows that it is a snapshot of the running kernel's");
	return -1;
}

/* For a saved profile with no map of its own, which may yet prove to be a snapshot. */
static struct rp_map *presume_running(const char *profile, struct rp_error *err)
{
	struct rp_map *map = NULL;

	if (strcmp(profile, "-") != 0 && access(profile, R_OK)) {
		rp_error_set_errno(err, profile);
		return NULL;
	}
	if (rp_profile_is_live(RP_LIVE_PROFILE))
		map = rp_map_find_running(RP_LIVE_PROFILE, err);
	if (!map)
		ask_for_map(profile, err);
	return map;
}

struct rp_map *rp_map_find(const char *profile, unsigned int flags, struct rp_error *err)
{
	char beside[PATH_MAX];
	struct rp_map *map;

	if (!profile || rp_profile_is_live(profile) || strcmp(profile, RP_LIVE_PROFILE) == 0)
		return rp_map_find_running(profile, err);
	if (!rp_map_beside(profile, beside, sizeof(beside)))
		return presume_running(profile, err);
	map = rp_map_read(beside, flags, err);
	if (map)
		map->origin = RP_ORIGIN_BESIDE;
	return map;
}

static int check_map_beside(const char *beside, const struct rp_map *map, struct rp_error *err)
{
	return rp_same_file(beside, map->path) ? 0 : rp_map_match_file(beside, map, err);
}

static int check_snapshot(const struct rp_profile *profile, const struct rp_map *map,
			  struct rp_error *err)
{
	struct rp_profile *live;
	int rc = -1;

	if (!rp_profile_is_live(RP_LIVE_PROFILE))
		return ask_for_map(profile->path, err);
	live = rp_profile_load(RP_LIVE_PROFILE, map, 0, err);
	if (live && rp_profile_precedes(profile, live, err) == 0)
		rc = rp_map_check_running(map, err);
	rp_profile_free(live);
	return rc && err->code != RP_ERROR_SYSTEM ? ask_for_map(profile->path, err) : rc;
}

/* The tests that remain once the size of the text fits. */
static int check_pair(const struct rp_profile *profile, const struct rp_map *map,
		      unsigned int flags, struct rp_error *err)
{
	char beside[PATH_MAX];

	if (profile->shape.live)
		return flags & RP_FORCE ? 0 : rp_map_check_running(map, err);
	if (map->origin == RP_ORIGIN_GIVEN)
		return 0;
	if (rp_map_beside(profile->path, beside, sizeof(beside)))
		return flags & RP_FORCE ? 0 : check_map_beside(beside, map, err);
	return flags & RP_SAME_BUILD ? 0 : check_snapshot(profile, map, err);
}

struct rp_profile *rp_profile_read(const char *path, const struct rp_map *map, unsigned int flags,
				   struct rp_error *err)
{
	struct rp_profile *profile = rp_profile_load(path, map, flags, err);

	if (profile && check_pair(profile, map, flags, err) == 0)
		return profile;
	if (!profile && err->code == RP_ERROR_MISMATCH && map->origin == RP_ORIGIN_RUNNING)
		ask_for_map(path, err);
	else if (!profile && err->code == RP_ERROR_MISMATCH)
		rp_error_append(err, ": it is another kernel's map, or the profile is cut short");
	rp_profile_free(profile);
	return NULL;
}
