/* The inside of a profile. Real ones have a few thousand busy bins among millions. */
#ifndef RP_PROFILE_H
#define RP_PROFILE_H

#include "lib/map/map.h"
#include "samples.h"

/* What one run of a sum knew about itself, after a run that knew nothing has joined it. */
struct rp_evidence {
	struct rp_origin origin;
	char path[];
};

struct rp_profile {
	char *path;
	struct rp_shape shape; /* of the file, under the path above */
	unsigned int shift;
	bool swapped; /* the file is not in this machine's byte order */
	bool forced;  /* it was read with RP_FORCE */
	struct rp_counts counts;
	uint32_t *block; /* to read into; kept by a snapshot that advances, so its memory is flat */
	struct rp_origin origin;
	struct rp_evidence *evidence; /* may be NULL */
	struct rp_samples *samples;   /* NULL unless it was sampled */

	/*
	 * A complete profile has all the symbols that its ticks touch. A raw one has only a few of
	 * them, by which it knows its map again, or NULL.
	 */
	struct rp_map *symbols;
	bool complete;
};

/* Why two profiles are brought together. */
enum rp_purpose {
	RP_TO_COMPARE,
	RP_TO_ADD,
	RP_TO_SUBTRACT,
};

/* profile.c */

/* An empty one, of one run about which nothing is known. */
struct rp_profile *rp_profile_new(const char *path, struct rp_error *err);

/* Turns a new profile into one of the sampler's, as yet without samples. */
int rp_profile_make_sampled(struct rp_profile *profile, struct rp_error *err);

/* All of the model but its ticks. */
struct rp_profile *rp_profile_like(const struct rp_profile *model, struct rp_error *err);

/* raw.c */

/* Whether an input that has been peeked at can only be meant as a raw profile. */
bool rp_raw_is(const struct rp_input *input);

/*
 * Reads the shape, and the counters as they are stored. Those beyond what a text of this size can
 * have are passed over. It reads into *block, which it allocates if that is NULL, and which the
 * caller frees.
 */
int rp_raw_scan(struct rp_profile *profile, struct rp_input *input, uint64_t text_size,
		uint32_t **block, struct rp_error *err);
int rp_raw_shape(struct rp_shape *shape, struct rp_input *input, struct rp_error *err);

/* Puts the counters in this machine's byte order, once that is settled, and adds them up. */
void rp_raw_decode(struct rp_profile *profile);

/* Says why an input that is neither a raw profile nor a capture is no profile. Returns -1. */
int rp_raw_reject(const struct rp_input *input, struct rp_error *err);

/* step.c */

/* Sets profile->shift and profile->swapped from profile->shape. The map may be NULL. */
int rp_profile_settle(struct rp_profile *profile, const struct rp_map *map, unsigned int flags,
		      struct rp_error *err);

/* Succeeds if the map's text makes as many bins as the profile has. */
int rp_profile_check_size(const struct rp_profile *profile, const struct rp_map *map,
			  struct rp_error *err);

/* The shift that a non-zero step word means, in this machine's byte order or in the other. */
unsigned int rp_word_shift(uint32_t word, bool swapped);

/* fit.c */

/* Succeeds unless the profile shows that the map is another build's. */
int rp_profile_check_map(const struct rp_profile *profile, const struct rp_map *map,
			 struct rp_error *err);

/* The symbols of a whole map that a histogram's ticks touch: all of them, or a few. */
struct rp_map *rp_profile_extract(const struct rp_profile *profile, const struct rp_map *map,
				  bool all, struct rp_error *err);

/*
 * The map to attribute a profile with: its own, or a whole one with the profile's modules. If that
 * has to be made, it is also left in *made for the caller to free. The first call checks the map.
 */
const struct rp_map *rp_profile_view(const struct rp_profile *profile, const struct rp_map *map,
				     struct rp_map **made, struct rp_error *err);
const struct rp_map *rp_profile_view_with(const struct rp_profile *profile,
					  const struct rp_map *core, struct rp_map **made,
					  struct rp_error *err);

/* origin.c */

void rp_origin_init(struct rp_origin *origin);
void rp_origin_add(struct rp_origin *sum, const struct rp_origin *other);
void rp_origin_subtract(struct rp_origin *later, const struct rp_origin *earlier);

/* Fails if the origins show that the two profiles cannot serve this purpose together. */
int rp_origins_check(const struct rp_profile *profile, const struct rp_profile *other,
		     enum rp_purpose purpose, struct rp_error *err);

/* merge.c */

/* Succeeds if both have one step and length, and no counter is higher in the earlier. */
int rp_profile_precedes(const struct rp_profile *earlier, const struct rp_profile *later,
			struct rp_error *err);
struct rp_profile *rp_profile_copy(const struct rp_profile *profile, struct rp_error *err);

/* choose.c */

/* Fails unless the profile has stacks. */
int rp_profile_check_sampled(const struct rp_profile *profile, struct rp_error *err);

/* capture-read.c */

/* Fills a new profile. Returns 1, and no error, if there is no capture in the input. */
int rp_capture_read(struct rp_profile *profile, struct rp_input *input, struct rp_error *err);

/*
 * How many bins are places in the text. In the last one a kernel before 6.11 counts what is
 * outside its text, and the sampler what is in no segment.
 */
static inline uint32_t rp_profile_places(const struct rp_profile *profile)
{
	return profile->shape.bins - 1;
}

static inline uint64_t rp_profile_missing(const struct rp_profile *profile)
{
	return profile->origin.missing == RP_NOT_KNOWN ? 0 : profile->origin.missing;
}

/* What percentages are of. */
static inline uint64_t rp_profile_all(const struct rp_profile *profile)
{
	return profile->counts.sum + rp_profile_missing(profile);
}

#endif
