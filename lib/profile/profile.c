/* A profile's life. */
#include <stdlib.h>

#include "lib/map/compose.h"
#include "profile.h"

struct rp_profile *rp_profile_new(const char *path, struct rp_error *err)
{
	struct rp_profile *profile = rp_alloc(1, sizeof(*profile), err);

	if (!profile)
		return NULL;
	rp_origin_init(&profile->origin);
	profile->shape.path = profile->path = rp_copy(path, err);
	if (profile->path)
		return profile;
	free(profile);
	return NULL;
}

int rp_profile_make_sampled(struct rp_profile *profile, struct rp_error *err)
{
	profile->shape.word = 1;
	profile->shape.bins = RP_NOWHERE + 1;
	profile->origin.source = RP_SOURCE_SAMPLER;
	profile->samples = rp_alloc(1, sizeof(*profile->samples), err);
	return profile->samples ? 0 : -1;
}

static int imitate(struct rp_profile *profile, const struct rp_profile *model, struct rp_error *err)
{
	profile->shape = model->shape;
	profile->shape.path = profile->path;
	profile->shift = model->shift;
	profile->swapped = model->swapped;
	profile->forced = model->forced;
	profile->origin = model->origin;
	profile->complete = model->complete;
	if (model->samples && rp_profile_make_sampled(profile, err))
		return -1;
	if (!model->symbols)
		return 0;
	profile->symbols = rp_map_copy(model->symbols, err);
	return profile->symbols ? 0 : -1;
}

struct rp_profile *rp_profile_like(const struct rp_profile *model, struct rp_error *err)
{
	struct rp_profile *profile = rp_profile_new(model->path, err);

	if (profile && imitate(profile, model, err) == 0)
		return profile;
	rp_profile_free(profile);
	return NULL;
}

void rp_profile_free(struct rp_profile *profile)
{
	if (!profile)
		return;
	if (profile->samples)
		rp_samples_clear(profile->samples);
	rp_counts_free(&profile->counts);
	rp_map_free(profile->symbols);
	free(profile->samples);
	free(profile->evidence);
	free(profile->path);
	free(profile->block);
	free(profile);
}

struct rp_histogram rp_profile_histogram(const struct rp_profile *profile)
{
	return (struct rp_histogram){
		.step = UINT32_C(1) << profile->shift,
		.bins = profile->shape.bins,
		.sum = profile->counts.sum,
		.busy = profile->counts.busy,
		.index = profile->counts.index,
		.ticks = profile->counts.ticks,
	};
}

const struct rp_origin *rp_profile_origin(const struct rp_profile *profile)
{
	return &profile->origin;
}

const struct rp_map *rp_profile_map(const struct rp_profile *profile)
{
	return profile->complete ? profile->symbols : NULL;
}
