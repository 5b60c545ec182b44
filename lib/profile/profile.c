/* Making and freeing profiles, and the histogram of a sampled one. */
#include <stdlib.h>

#include "lib/map/compose.h"
#include "lib/map/roles.h"
#include "profile.h"

struct rp_profile *rp_profile_new(const char *path, struct rp_error *err)
{
	struct rp_profile *profile = rp_alloc(1, sizeof(*profile), err);

	if (!profile)
		return nullptr;
	rp_origin_init(&profile->origin);
	profile->shape.path = profile->path = rp_copy(path, err);
	if (profile->path)
		return profile;
	free(profile);
	return nullptr;
}

int rp_profile_make_sampled(struct rp_profile *profile, struct rp_error *err)
{
	profile->shape.word = 1;
	profile->shape.bins = RP_NOWHERE + 1;
	profile->origin.source = RP_SOURCE_SAMPLER;
	profile->samples = rp_alloc(1, sizeof(*profile->samples), err);
	return profile->samples ? 0 : -1;
}

struct rp_profile *rp_profile_like(const struct rp_profile *model, struct rp_error *err)
{
	struct rp_profile *profile = rp_profile_new(model->path, err);

	if (!profile)
		return nullptr;
	profile->shape = model->shape;
	profile->shape.path = profile->path;
	profile->shift = model->shift;
	profile->swapped = model->swapped;
	profile->forced = model->forced;
	profile->origin = model->origin;
	profile->ranges = model->ranges;
	profile->complete = model->complete;
	if (model->samples && rp_profile_make_sampled(profile, err))
		goto fail;
	if (model->evidence) {
		profile->evidence = rp_alloc(1, sizeof(*profile->evidence), err);
		if (!profile->evidence)
			goto fail;
		*profile->evidence = *model->evidence;
	}
	if (model->symbols) {
		profile->symbols = rp_map_copy(model->symbols, err);
		if (!profile->symbols)
			goto fail;
	}
	return profile;
fail:
	rp_profile_free(profile);
	return nullptr;
}

uint32_t *rp_profile_wait_owners(const struct rp_profile *profile, struct rp_error *err)
{
	const struct rp_samples *samples = profile->samples;
	const struct rp_map *map = profile->symbols;
	uint32_t *known = rp_alloc_indexes(map->count + 1, err); /* the role of each symbol */
	uint32_t *owners =
		known ? rp_alloc_indexes(rp_table_count(&samples->frames), err) : nullptr;
	struct rp_roles roles;

	if (owners && rp_samples_symbols(samples, map, owners, err)) {
		free(owners);
		owners = nullptr;
	}

	/* Each frame's symbol is replaced with its owner. */
	rp_roles_init(&roles, map, &profile->ranges);
	for (uint32_t i = 0; owners && i < rp_table_count(&samples->frames); i++) {
		const uint32_t symbol = owners[i], caller = rp_frame_caller(samples, i);

		if (known[symbol] == RP_NONE)
			known[symbol] = rp_role_of(&roles, symbol, nullptr);
		owners[i] =
			known[symbol] == RP_ROLE_PLUMBING && caller != RP_NONE ? owners[caller] : i;
	}
	free(known);
	return owners;
}

int rp_profile_count(const struct rp_profile *profile, struct rp_moves moves, bool waits,
		     struct rp_counts *counts, struct rp_error *err)
{
	uint32_t *owners = waits ? rp_profile_wait_owners(profile, err) : nullptr;
	int rc = -1;

	if (owners || !waits)
		rc = rp_samples_count(profile->samples, moves, owners, counts, err);
	free(owners);
	return rc;
}

void rp_profile_set_ending(struct rp_profile *profile, const struct rp_ending *ending)
{
	profile->origin.status = ending->status;
	profile->origin.command_cpu_ns = ending->command_cpu_ns;
	profile->origin.cut_short = ending->cut_short;
	profile->origin.series = ending->series;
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
	return profile->complete ? profile->symbols : nullptr;
}
