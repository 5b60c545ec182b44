/* The calls that serve either source. */
#include <stdlib.h>
#include <unistd.h>

#include "lib/load/source.h"

struct rp_source *rp_source_open(const struct rp_source_options *options, struct rp_error *err)
{
	const char *command = options->command ? options->command : "";
	const char *slash = strrchr(command, '/');
	struct rp_source *source = nullptr;
	int rc;

	if (options->kind == RP_SOURCE_SAMPLER)
		rc = rp_sampler_open(&source, options, err);
	else
		rc = rp_buffer_source_open(&source, options, err);

	/* What has happened while the symbols were read is no part of the first interval. */
	if (rc || rp_source_restart(source, err)) {
		rp_source_free(source);
		return nullptr;
	}
	snprintf(source->command, sizeof(source->command), "%s", slash ? slash + 1 : command);
	return source;
}

const struct rp_map *rp_source_map(const struct rp_source *source)
{
	return source->map;
}

int rp_source_fd(const struct rp_source *source)
{
	return source->fd;
}

int rp_source_drain(struct rp_source *source, struct rp_error *err)
{
	if (!source->drain)
		return 0;
	return source->drain(source, err);
}

struct rp_profile *rp_source_take(struct rp_source *source, struct rp_error *err)
{
	struct rp_profile *profile = source->take(source, err);

	if (profile)
		memcpy(profile->origin.command, source->command, sizeof(source->command));
	return profile;
}

/* A reset of the buffer before the interval does no harm. */
int rp_source_restart(struct rp_source *source, struct rp_error *err)
{
	struct rp_profile *profile = source->take(source, err);

	if (!profile && err->code != RP_ERROR_RESET)
		return -1;
	rp_profile_free(profile);
	if (source->restart)
		source->restart(source);
	return 0;
}

void rp_source_free(struct rp_source *source)
{
	if (!source)
		return;
	source->clear(source);
	if (source->fd >= 0)
		close(source->fd);
	rp_map_free(source->map);
	free(source);
}
