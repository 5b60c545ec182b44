/* Putting a capture in a file. */
#include "profile.h"

int rp_profile_can_save(const struct rp_map *map, const char *path, struct rp_error *err)
{
	struct rp_output *output;

	if (rp_decompressor(path))
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: a capture is saved uncompressed: drop the suffix", path);
	if (map && rp_output_spare(path, map->path, err))
		return -1;

	/* The reader of a pipe would take a trial for the end. */
	if (rp_is_pipe(path))
		return 0;
	output = rp_output_open(path, err);
	rp_output_free(output);
	return output ? 0 : -1;
}

int rp_profile_save(const struct rp_profile *profile, const struct rp_map *map, const char *path,
		    struct rp_error *err)
{
	struct rp_output *output = nullptr;
	int rc = -1;

	if (rp_profile_can_save(map, path, err) == 0)
		output = rp_output_open(path, err);
	if (output && rp_profile_write(profile, map, rp_output_stream(output), path, err) == 0 &&
	    rp_output_sync(output, err) == 0)
		rc = rp_output_commit(output, err);
	rp_output_free(output);
	return rc;
}
