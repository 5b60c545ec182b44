/* A profile's step and byte order, settled by the size of the map's text and never by counters. */
#include <byteswap.h>
#include <inttypes.h>

#include "profile.h"

constexpr int SHIFTS = 32;

unsigned int rp_word_shift(uint32_t word, bool swapped)
{
	return (unsigned int)__builtin_ctz(swapped ? bswap_32(word) : word);
}

static bool fit_to_text(struct rp_profile *profile, uint64_t text_size, bool native)
{
	const uint32_t word = profile->shape.word;
	unsigned int shift = 0;

	while (shift < SHIFTS && text_size >> shift != profile->shape.bins)
		shift++;
	if (shift == SHIFTS)
		return false;
	profile->shift = shift;

	/* Only big-endian kernels write a word of 0. */
	if (word == 0) {
		profile->swapped = !native && htobe32(1) != 1;
		return true;
	}
	profile->swapped = rp_word_shift(word, false) != shift;
	return !profile->swapped || (!native && rp_word_shift(word, true) == shift);
}

static int misfit(const struct rp_profile *profile, const struct rp_map *map, struct rp_error *err)
{
	const struct rp_shape *shape = &profile->shape;
	const uint64_t text_size = rp_map_text_size(map);

	rp_error_set(err, RP_ERROR_MISMATCH, "%s: does not fit %s: a text of %" PRIu64 " bytes ",
		     map->path, shape->path, text_size);
	if (shape->word)
		rp_error_append(err, "makes %" PRIu64 " bins at step %" PRIu32 ", not %" PRIu32,
				text_size >> profile->shift, UINT32_C(1) << profile->shift,
				shape->bins);
	else
		rp_error_append(err, "makes %" PRIu32 " bins at no step", shape->bins);
	rp_error_append(err, ": it is another kernel's map, or the profile is cut short");
	return -1;
}

int rp_profile_settle(struct rp_profile *profile, const struct rp_map *map, unsigned int flags,
		      struct rp_error *err)
{
	const bool native = profile->shape.live || profile->shape.capture || (flags & RP_NATIVE);
	const bool has_size = map && !map->open_ended && !profile->shape.capture;

	if (has_size && fit_to_text(profile, rp_map_text_size(map), native))
		return 0;
	if (!profile->shape.word && !has_size)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: its step word is 0, so the step has to come from a whole map",
			       profile->shape.path);
	if (!profile->shape.word)
		return misfit(profile, map, err);

	/* With nothing to go by, the step is the smaller reading of the word. */
	profile->swapped = !native && bswap_32(profile->shape.word) < profile->shape.word;
	profile->shift = rp_word_shift(profile->shape.word, profile->swapped);
	if (!has_size || (flags & RP_FORCE))
		return 0;
	return misfit(profile, map, err);
}

int rp_profile_check_size(const struct rp_profile *profile, const struct rp_map *map,
			  struct rp_error *err)
{
	if (map->open_ended || rp_map_text_size(map) >> profile->shift == profile->shape.bins)
		return 0;
	return misfit(profile, map, err);
}

int rp_shape_step(const struct rp_shape *shape, const struct rp_map *map, unsigned int flags,
		  uint32_t *step, struct rp_error *err)
{
	struct rp_profile profile = { .shape = *shape };

	if (rp_profile_settle(&profile, map, flags, err))
		return -1;
	*step = UINT32_C(1) << profile.shift;
	return 0;
}
