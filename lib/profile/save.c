/* Storing a capture: the profile in the kernel's layout, and its symbols in System.map's. */
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>

#include "profile.h"

#define BLOCK_WORDS 8192

static int write_profile(const struct rp_profile *profile, FILE *stream, const char *path,
			 struct rp_error *err)
{
	const uint64_t words = (uint64_t)profile->shape.bins + 1;
	size_t next = 0;

	for (uint64_t first = 0; first < words; first += BLOCK_WORDS) {
		const size_t count = (size_t)rp_min(words - first, BLOCK_WORDS);
		uint32_t block[BLOCK_WORDS] = { first ? 0 : UINT32_C(1) << profile->shift };

		for (; next < profile->busy && profile->index[next] + 1 < first + count; next++) {
			if (profile->ticks[next] > UINT32_MAX)
				return rp_fail(err, RP_ERROR_INPUT,
					       "%s: a bin has %" PRIu64
					       " ticks, and a saved counter has only 32 bits",
					       path, profile->ticks[next]);
			block[profile->index[next] + 1 - first] = (uint32_t)profile->ticks[next];
		}
		if (fwrite(block, sizeof(*block), count, stream) != count)
			return rp_fail_errno(err, path);
	}
	return 0;
}

struct destination {
	char map_path[PATH_MAX];
	bool profile_exists, map_exists;
	struct rp_output *profile, *map; /* no map if the one there is the one in use */
};

static int check_regular(const char *path, bool *exists, struct rp_error *err)
{
	struct stat st;

	*exists = stat(path, &st) == 0;
	if (strcmp(path, "-") == 0 || (*exists && !S_ISREG(st.st_mode)))
		return rp_fail(err, RP_ERROR_INPUT, "%s: a capture is saved in regular files only",
			       path);
	return 0;
}

static int open_destination(struct destination *to, const struct rp_map *map, const char *path,
			    struct rp_error *err)
{
	if (rp_decompressor(path))
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: a capture is saved uncompressed: drop the suffix", path);
	if (strlen(path) + strlen(".map") >= sizeof(to->map_path))
		return rp_fail(err, RP_ERROR_INPUT, "%s: the name is too long", path);
	rp_map_beside(path, to->map_path, sizeof(to->map_path));
	if (check_regular(path, &to->profile_exists, err) ||
	    check_regular(to->map_path, &to->map_exists, err) ||
	    rp_output_spare(path, map->path, err))
		return -1;
	to->profile = rp_output_open_private(path, err);
	if (!to->profile)
		return -1;

	/* The user's own map may hold more than the text, which a rewrite would lose. */
	if (rp_same_file(to->map_path, map->path))
		return 0;
	if (to->map_exists && rp_map_match_file(to->map_path, map, err)) {
		rp_error_append(err, "; remove it, or save under another name");
		return -1;
	}
	to->map = rp_output_open_private(to->map_path, err);
	return to->map ? 0 : -1;
}

static int close_destination(struct destination *to, int rc)
{
	rp_output_free(to->profile);
	rp_output_free(to->map);
	return rc;
}

static int store(const struct destination *to, const struct rp_profile *profile,
		 const struct rp_map *map, const char *path, struct rp_error *err)
{
	if (write_profile(profile, rp_output_stream(to->profile), path, err) ||
	    rp_output_sync(to->profile, err))
		return -1;
	if (!to->map)
		return rp_output_commit(to->profile, err);
	if (rp_map_write(map, rp_output_stream(to->map), to->map_path, err) ||
	    rp_output_sync(to->map, err))
		return -1;

	/* The map goes first, unless that would put it beside an old profile of unknown build. */
	if (to->profile_exists && !to->map_exists)
		return rp_output_commit(to->profile, err) ? -1 : rp_output_commit(to->map, err);
	return rp_output_commit(to->map, err) ? -1 : rp_output_commit(to->profile, err);
}

int rp_profile_can_save(const struct rp_map *map, const char *path, struct rp_error *err)
{
	struct destination to = { 0 };

	return close_destination(&to, open_destination(&to, map, path, err));
}

int rp_profile_save(const struct rp_profile *profile, const struct rp_map *map, const char *path,
		    struct rp_error *err)
{
	struct destination to = { 0 };
	int rc;

	if (map->open_ended || (map->end - map->start) >> profile->shift != profile->shape.bins)
		return rp_fail(err, RP_ERROR_MISMATCH, "%s: %s does not fit the profile", path,
			       map->path);
	rc = open_destination(&to, map, path, err);
	return close_destination(&to, rc ? rc : store(&to, profile, map, path, err));
}
