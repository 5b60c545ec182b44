/* A profile's life. */
#include <byteswap.h>
#include <inttypes.h>
#include <stdlib.h>

#include "profile.h"

static struct rp_profile *profile_new(const char *path, struct rp_error *err)
{
	struct rp_profile *profile = rp_alloc(1, sizeof(*profile), err);

	if (profile)
		profile->path = rp_copy(path, err);
	if (profile && profile->path)
		return profile;
	free(profile);
	return NULL;
}

struct rp_profile *rp_profile_like(const struct rp_profile *model, struct rp_error *err)
{
	struct rp_profile *profile = profile_new(model->path, err);

	if (!profile)
		return NULL;
	profile->shape = model->shape;
	profile->shape.path = profile->path;
	profile->shift = model->shift;
	profile->swapped = model->swapped;
	return profile;
}

void rp_profile_free(struct rp_profile *profile)
{
	if (!profile)
		return;
	free(profile->path);
	free(profile->index);
	free(profile->ticks);
	free(profile->block);
	free(profile);
}

static struct rp_profile *decode_counters(struct rp_profile *profile)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < profile->busy; i++) {
		if (profile->swapped)
			profile->ticks[i] = bswap_32((uint32_t)profile->ticks[i]);
		sum += profile->ticks[i];
	}
	profile->sum = sum;
	return profile;
}

struct rp_profile *rp_profile_load(const char *path, const struct rp_map *map, unsigned int flags,
				   struct rp_error *err)
{
	const uint64_t text_size = flags & RP_FORCE ? UINT64_MAX : map->end - map->start;
	struct rp_profile *profile = profile_new(path, err);
	uint32_t *block = NULL;
	const int rc =
		profile ? rp_profile_scan(profile, profile->path, text_size, &block, err) : -1;

	free(block);
	if (rc == 0 && rp_profile_settle(profile, map, flags, err) == 0)
		return decode_counters(profile);
	rp_profile_free(profile);
	return NULL;
}

/* The running kernel's step and length never change, so there is nothing to settle again. */
static struct rp_profile *read_again(struct rp_profile *snapshot, struct rp_error *err)
{
	struct rp_profile *fresh;

	if (!snapshot->shape.live || strcmp(snapshot->path, "-") == 0) {
		rp_error_set(err, RP_ERROR_INPUT,
			     "%s: only the running kernel's profile has intervals to measure",
			     snapshot->path);
		return NULL;
	}
	fresh = rp_profile_like(snapshot, err);
	if (fresh && rp_profile_scan(fresh, fresh->path, UINT64_MAX, &snapshot->block, err) == 0)
		return decode_counters(fresh);
	rp_profile_free(fresh);
	return NULL;
}

static void move_counters(struct rp_profile *to, struct rp_profile *from)
{
	free(to->index);
	free(to->ticks);
	to->index = from->index;
	to->ticks = from->ticks;
	to->busy = from->busy;
	to->sum = from->sum;
	from->index = NULL;
	from->ticks = NULL;
}

struct rp_profile *rp_profile_advance(struct rp_profile *snapshot, struct rp_error *err)
{
	struct rp_profile *fresh = read_again(snapshot, err);
	struct rp_profile *ticks = fresh ? rp_profile_since(fresh, snapshot, err) : NULL;
	const bool reset = fresh && !ticks && err->code == RP_ERROR_RESET;

	if (reset)
		rp_error_set(
			err, RP_ERROR_RESET,
			"%s: the counters were reset during the interval, so it has no figures",
			snapshot->path);
	if (ticks || reset)
		move_counters(snapshot, fresh);
	rp_profile_free(fresh);
	return ticks;
}

int rp_profile_match(const struct rp_profile *profile, const struct rp_profile *other,
		     struct rp_error *err)
{
	if (profile->shift == other->shift && profile->shape.bins == other->shape.bins)
		return 0;
	return rp_fail(err, RP_ERROR_MISMATCH,
		       "%s: has %" PRIu32 " bins at step %" PRIu32 ", but %s has %" PRIu32
		       " at step %" PRIu32,
		       other->path, other->shape.bins, UINT32_C(1) << other->shift, profile->path,
		       profile->shape.bins, UINT32_C(1) << profile->shift);
}

struct rp_histogram rp_profile_histogram(const struct rp_profile *profile)
{
	return (struct rp_histogram){
		.step = UINT32_C(1) << profile->shift,
		.bins = profile->shape.bins,
		.sum = profile->sum,
		.busy = profile->busy,
		.index = profile->index,
		.ticks = profile->ticks,
	};
}
