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
	const bool unbounded = map->open_ended || (flags & RP_FORCE);
	struct rp_profile *profile = profile_new(path, err);

	if (profile &&
	    !rp_profile_scan(profile, profile->path, unbounded ? UINT64_MAX : map->end - map->start,
			     err) &&
	    !rp_profile_settle(profile, map, flags, err))
		return decode_counters(profile);
	rp_profile_free(profile);
	return NULL;
}

static int scan_again(struct rp_profile *profile, const struct rp_shape *before,
		      struct rp_error *err)
{
	if (rp_profile_scan(profile, profile->path, (uint64_t)before->bins << profile->shift, err))
		return -1;
	if (profile->shape.word != before->word || profile->shape.bins != before->bins)
		return rp_fail(err, RP_ERROR_MISMATCH, "%s: its step or length has changed",
			       profile->path);
	return 0;
}

struct rp_profile *rp_profile_reread(const struct rp_profile *profile, struct rp_error *err)
{
	struct rp_profile *fresh = rp_profile_like(profile, err);

	if (fresh && scan_again(fresh, &profile->shape, err) == 0)
		return decode_counters(fresh);
	rp_profile_free(fresh);
	return NULL;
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
