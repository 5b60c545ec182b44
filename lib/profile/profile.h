/* The inside of a profile. Real ones have a few thousand busy bins among millions. */
#ifndef RP_PROFILE_H
#define RP_PROFILE_H

#include "lib/map/map.h"

struct rp_profile {
	char *path;
	struct rp_shape shape; /* of the file, under the path above */
	unsigned int shift;
	bool swapped; /* the file is not in this machine's byte order */
	uint64_t sum;
	size_t busy;
	uint32_t *index;
	uint64_t *ticks;
	uint32_t *block; /* to read into; kept by a snapshot that advances, so its memory is flat */
};

#pragma GCC visibility push(hidden)

/*
 * Reads a file's shape, and its counters into profile->index and profile->ticks as they are
 * stored. Counters beyond what a text of this size can have are passed over. It reads into
 * *block, which it allocates if that is NULL, and which the caller frees.
 */
int rp_profile_scan(struct rp_profile *profile, const char *path, uint64_t text_size,
		    uint32_t **block, struct rp_error *err);

/* Sets profile->shift and profile->swapped from profile->shape. The map may be NULL. */
int rp_profile_settle(struct rp_profile *profile, const struct rp_map *map, unsigned int flags,
		      struct rp_error *err);

/* rp_profile_read(), with no test of the map but its size. */
struct rp_profile *rp_profile_load(const char *path, const struct rp_map *map, unsigned int flags,
				   struct rp_error *err);

/* Makes an empty profile with the name and shape of the model. */
struct rp_profile *rp_profile_like(const struct rp_profile *model, struct rp_error *err);

/* Fails if other has another step or length. */
int rp_profile_match(const struct rp_profile *profile, const struct rp_profile *other,
		     struct rp_error *err);

/* Succeeds if both have one step and length, and no counter is higher in the earlier. */
int rp_profile_precedes(const struct rp_profile *earlier, const struct rp_profile *later,
			struct rp_error *err);

/* The shift that a non-zero step word means, in this machine's byte order or in the other. */
unsigned int rp_word_shift(uint32_t word, bool swapped);

/* If err says that the running kernel has no profile, adds why. */
void rp_explain_missing_profile(const char *path, struct rp_error *err);

#pragma GCC visibility pop

#endif
