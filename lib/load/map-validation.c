/* Finding the map of a raw profile, and testing that it is the right one. */
#include <limits.h>
#include <sys/stat.h>

#include "machine.h"
#include "map-validation.h"

int rp_profile_input(struct rp_input *input, const char *path, struct rp_error *err)
{
	if (rp_input_open(input, path, err)) {
		rp_explain_missing_profile(path, err);
		return -1;
	}
	if (rp_input_peek(input, err) == 0)
		return 0;
	rp_input_close(input);
	return -1;
}

/* The running kernel's step and length never change, so there is nothing to settle again. */
static struct rp_profile *read_like(const struct rp_profile *model, const char *path,
				    uint32_t **block, struct rp_error *err)
{
	struct rp_profile *fresh;
	struct rp_input input;
	int rc = -1;

	if (rp_input_open(&input, path, err))
		return nullptr;
	fresh = rp_profile_like(model, err);
	if (fresh)
		rc = rp_raw_scan(fresh, &input, UINT64_MAX, block, err);
	rp_input_close(&input);
	if (rc) {
		rp_profile_free(fresh);
		return nullptr;
	}
	fresh->swapped = false;
	fresh->complete = false;
	fresh->origin.start_ns = rp_clock_ns(CLOCK_REALTIME);
	rp_raw_decode(fresh);
	return fresh;
}

struct rp_profile *rp_profile_reread(struct rp_profile *snapshot, struct rp_error *err)
{
	return read_like(snapshot, snapshot->path, &snapshot->block, err);
}

static int check_shape(const struct rp_map *map, const void *shape, struct rp_error *err)
{
	uint32_t step;

	return rp_shape_step(shape, map, 0, &step, err);
}

static int refuse_host_map(const char *profile, struct rp_error *err)
{
	return rp_fail_with(
		RP_REMEDY_MAP, err, RP_ERROR_MISMATCH,
		"%s: in kvm mode it has a guest's addresses, so it needs that guest's map",
		profile);
}

struct rp_map *rp_map_for_live(const struct rp_shape *shape, unsigned int flags,
			       struct rp_error *err)
{
	if (rp_kernel_mode() != RP_MODE_KVM)
		return rp_map_find_running((struct rp_map_test){ check_shape, shape }, flags, err);
	refuse_host_map(shape->path, err);
	return nullptr;
}

static int ask_for_map(const char *profile, struct rp_error *err)
{
	rp_error_set(err, RP_ERROR_MISMATCH, "%s: its map is not known: ", profile);
	if (strcmp(profile, "-") != 0)
		rp_error_append(err, "there is no %s.map, and ", profile);
	rp_error_append(err, "nothing shows that it is a snapshot of the running kernel's");
	err->remedy = RP_REMEDY_OWN_MAP;
	return -1;
}

/* For a saved profile with no map of its own, which may yet prove to be a snapshot. */
static struct rp_map *presume_running(const char *profile, unsigned int flags, struct rp_error *err)
{
	struct rp_map *map = nullptr;
	struct rp_shape shape;
	struct rp_input input;

	if (rp_is_procfs(RP_LIVE_PROFILE) && rp_profile_input(&input, RP_LIVE_PROFILE, err) == 0) {
		if (rp_raw_is(&input) && rp_raw_shape(&shape, &input, err) == 0)
			map = rp_map_for_live(&shape, flags, err);
		rp_input_close(&input);
	}
	if (!map)
		ask_for_map(profile, err);
	return map;
}

struct rp_map *rp_map_for_saved(const char *profile, unsigned int flags, struct rp_error *err)
{
	char beside[PATH_MAX];
	struct rp_map *map;
	struct stat st;

	if (!rp_map_beside(profile, beside, sizeof(beside)))
		return presume_running(profile, flags, err);
	map = rp_map_read(beside, flags, err);
	if (!map)
		return nullptr;
	map->provenance = RP_MAP_BESIDE;

	/* The copy of a kallsyms was saved for its owner's eyes only. */
	map->secret |= stat(beside, &st) == 0 && !(st.st_mode & S_IROTH);
	return map;
}

static int check_map_beside(const char *path, const struct rp_profile *profile,
			    const struct rp_map *map, struct rp_error *err)
{
	const bool given = map->provenance == RP_MAP_GIVEN;
	struct rp_map *beside;
	int rc;

	if (rp_same_file(path, map->path))
		return 0;

	/* Against a map that the user named, a file that does not fit proves nothing. */
	beside = rp_map_read(path, 0, err);
	if (!beside)
		return given && rp_error_is_final(err) ? 0 : -1;
	if (given && rp_profile_check_size(profile, beside, err))
		rc = 0;
	else
		rc = rp_map_match(beside, map, err);
	rp_map_free(beside);
	return rc;
}

static int check_snapshot(struct rp_profile *profile, const struct rp_map *map,
			  struct rp_error *err)
{
	struct rp_profile *live;
	int rc = -1;

	if (!rp_is_procfs(RP_LIVE_PROFILE) || rp_kernel_mode() == RP_MODE_KVM)
		return ask_for_map(profile->path, err);
	live = read_like(profile, RP_LIVE_PROFILE, &profile->block, err);
	if (live && live->shape.word == profile->shape.word &&
	    rp_profile_precedes(profile, live, err) == 0)
		rc = rp_map_check_running(map, err);
	rp_profile_free(live);
	if (rc && err->code != RP_ERROR_SYSTEM)
		return ask_for_map(profile->path, err);
	return rc;
}

/* Whether anything beside the profile itself speaks for the map, or against it. */
static int check_provenance(struct rp_profile *profile, const struct rp_map *map,
			    unsigned int flags, struct rp_error *err)
{
	char beside[PATH_MAX];

	if (profile->shape.live) {
		if (profile->forced || profile->origin.mode == RP_MODE_KVM)
			return 0;
		return rp_map_check_running(map, err);
	}
	if (rp_map_beside(profile->path, beside, sizeof(beside))) {
		if (profile->forced)
			return 0;
		return check_map_beside(beside, profile, map, err);
	}
	if (map->provenance == RP_MAP_GIVEN || (flags & RP_SAME_BUILD))
		return 0;
	return check_snapshot(profile, map, err);
}

int rp_map_validate(struct rp_profile *profile, const struct rp_map *map, unsigned int flags,
		    struct rp_error *err)
{
	const bool presumed = map->provenance == RP_MAP_RUNNING && !profile->shape.live;

	if (profile->origin.mode == RP_MODE_KVM && map->provenance == RP_MAP_RUNNING)
		return refuse_host_map(profile->path, err);
	if (rp_profile_settle(profile, map, flags, err)) {
		if (presumed)
			ask_for_map(profile->path, err);
		return -1;
	}
	rp_raw_decode(profile);
	if (check_provenance(profile, map, flags, err))
		return -1;
	return rp_profile_check_map(profile, map, err);
}
