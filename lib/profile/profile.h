/* The inside of a profile. Real ones have a few thousand busy bins among millions. */
#ifndef RP_PROFILE_H
#define RP_PROFILE_H

#include "lib/map/ranges.h"
#include "samples.h"

/* The facts in which the runs of a sum, or the sides of a diff, have to agree. */
enum rp_identity {
	RP_IDENTITY_MODE,
	RP_IDENTITY_SOURCE,
	RP_IDENTITY_EVENT,
	RP_IDENTITY_METHOD,
	RP_IDENTITY_TICK,
	RP_IDENTITY_BUILD_ID,
	RP_IDENTITY_RELEASE,
	RP_IDENTITIES,
};

/* For each fact, the first run of a sum that knew it. The sum's own origin forgets it too soon. */
struct rp_evidence {
	struct {
		char value[72];
		char path[256];
	} of[RP_IDENTITIES];
};

/*
 * A profile is a sparse histogram over the positions of a map, with its origin. A sampled one also
 * has a sample table, and its histogram counts the leaves of that, at step 1. Attribution, sums and
 * displays work on the histogram, so they serve both sources.
 */
struct rp_profile {
	char *path;
	struct rp_shape shape; /* of the file, under the path above */
	unsigned int shift;
	bool swapped; /* the file is not in this machine's byte order */
	bool forced;  /* it was read with RP_FORCE */
	struct rp_counts counts;
	uint32_t *block; /* to read into; kept by a snapshot that advances, so its memory is flat */
	struct rp_origin origin;
	struct rp_evidence *evidence; /* may be nullptr */
	struct rp_samples *samples;   /* nullptr unless it was sampled */

	struct rp_kernel_ranges ranges; /* as far as the sampler has marked them */

	/*
	 * A complete profile has all the symbols that its ticks touch. A raw one has only a few of
	 * them, by which it knows its map again, or nullptr.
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

/* Makes an empty profile, of one run about which nothing is known. */
struct rp_profile *rp_profile_new(const char *path, struct rp_error *err);

/* Turns a new profile into one of the sampler's, as yet without samples. */
int rp_profile_make_sampled(struct rp_profile *profile, struct rp_error *err);

/* Makes a copy of a profile without its ticks. */
struct rp_profile *rp_profile_like(const struct rp_profile *model, struct rp_error *err);

/*
 * A wait is charged to the first function outside the scheduler's and the locks' own code. Returns
 * that frame for each frame as a leaf, for the caller to free.
 */
uint32_t *rp_profile_wait_owners(const struct rp_profile *profile, struct rp_error *err);

/* Makes the histogram of the ticks or the waits. The caller frees it, also after a failure. */
int rp_profile_count(const struct rp_profile *profile, struct rp_moves moves, bool waits,
		     struct rp_counts *counts, struct rp_error *err);

/* raw.c */

/* Whether an input that has been peeked at can only be meant as a raw profile. */
bool rp_raw_is(const struct rp_input *input);

/*
 * Reads the shape, and the counters as they are stored. Those beyond what a text of this size can
 * have are passed over. It reads into *block, which it allocates if that is nullptr, and which the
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

/* Sets profile->shift and profile->swapped from profile->shape. The map may be nullptr. */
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
 * Checks the map, and returns the one to attribute the profile with: its own, or the whole map with
 * the profile's modules. If that has to be made, it is also left in *made for the caller to free.
 */
const struct rp_map *rp_profile_view(const struct rp_profile *profile, const struct rp_map *map,
				     struct rp_map **made, struct rp_error *err);

/* Like rp_profile_view(), for a map that has been checked already. */
const struct rp_map *rp_profile_view_with(const struct rp_profile *profile,
					  const struct rp_map *core, struct rp_map **made,
					  struct rp_error *err);

/* origin.c */

/* Describes one run about which nothing is known. */
void rp_origin_init(struct rp_origin *origin);

/* Adds everything but the slices of time, which rp_profile_add() lays out. */
void rp_origin_add(struct rp_origin *sum, const struct rp_origin *other);

/* Describes the interval between two snapshots. */
void rp_origin_subtract(struct rp_origin *later, const struct rp_origin *earlier);

/* Fills in the facts of a profile that the evidence does not have yet. */
void rp_evidence_add(struct rp_evidence *evidence, const struct rp_profile *profile);

/* accounting.c */

/* CPU time, as the kernel accounts it or as samples have seen it. */
struct rp_times {
	bool known;
	uint64_t kernel_ns, user_ns, guest_ns, idle_ns, steal_ns;
	uint64_t irq_ns, softirq_ns, iowait_ns; /* parts of kernel_ns and idle_ns */
};

/* What is known about the time of an interval. */
struct rp_account {
	struct rp_times charged; /* by the kernel */
	struct rp_times sampled; /* not known unless a tick is a length of time */
	uint64_t own_ns;	 /* kernel time spent on reading symbols, which is in no row */
	uint64_t counted_ns;	 /* by per-task events, which count time exactly */
	uint64_t rounding_ns;	 /* by how much the kernel's figures can be too high */
	uint64_t timer_tick_ns;	 /* the kernel charges time in pieces of this length */
};

/* The time between two readings. A figure that has fallen gives 0. */
struct rp_times rp_times_since(struct rp_times before, struct rp_times after);

/* The kernel time that the ticks of the buffer stand for. Those of the idle loop do not count. */
struct rp_times rp_buffer_times(const struct rp_profile *profile, const struct rp_ranges *idle);

/* Fills in an origin's times and missing ticks, from its scope, method, tick, length and CPUs. */
void rp_account_for(struct rp_origin *origin, const struct rp_account *account);

/* Works out the unaccounted time of a capture of format 1, which does not state it. */
void rp_account_for_format_1(struct rp_origin *origin);

/* slices.c */

/* Moves the samples of both profiles to common slices. Returns the other's new label sets. */
struct rp_labels *rp_slices_unite(struct rp_profile *sum, const struct rp_profile *other,
				  struct rp_error *err);

/* Writes the name of a slice, which rp_selection_set_time() takes. */
void rp_slice_name(const struct rp_origin *origin, uint32_t slice, char *name, size_t size);

/* The middle of a slice, in nanoseconds since 1970. */
static inline uint64_t rp_slice_middle(const struct rp_origin *origin, uint64_t slice)
{
	return origin->slices_from_ns + slice * origin->slice_ns + origin->slice_ns / 2;
}

/* Fails if the origins show that the two profiles cannot serve this purpose together. */
int rp_origins_check(const struct rp_profile *profile, const struct rp_profile *other,
		     enum rp_purpose purpose, struct rp_error *err);

/* merge.c */

/* Succeeds if both have one step and length, and no counter is higher in the earlier. */
int rp_profile_precedes(const struct rp_profile *earlier, const struct rp_profile *later,
			struct rp_error *err);
struct rp_profile *rp_profile_copy(const struct rp_profile *profile, struct rp_error *err);

/* choose.c */

/* Makes a new profile of the rows for which `kept` is set. Its origin is still the whole one's. */
struct rp_profile *rp_profile_part(const struct rp_profile *profile, const bool *kept,
				   struct rp_error *err);

/* Says in a part's origin that it has only one group, such as a task. */
void rp_profile_narrow(struct rp_profile *part, const char *kind, const char *name);

/* Fails unless the profile has stacks. */
int rp_profile_check_sampled(const struct rp_profile *profile, struct rp_error *err);

/* Fails unless the profile's samples have this label. */
int rp_profile_check_label(const struct rp_profile *profile, enum rp_label label,
			   struct rp_error *err);

/* capture-read.c */

/* Fills a new profile. Returns 1, and no error, if there is no capture in the input. */
int rp_capture_read(struct rp_profile *profile, struct rp_input *input, struct rp_error *err);

/*
 * The number of bins that lie in the text, which is all but the last. That one holds the ticks
 * outside the text, from a kernel before 6.11, or the samples that are in no segment.
 */
static inline uint32_t rp_profile_places(const struct rp_profile *profile)
{
	return profile->shape.bins - 1;
}

static inline uint64_t rp_profile_missing(const struct rp_profile *profile)
{
	return profile->origin.shows_waits ? 0 : rp_or_zero(profile->origin.missing);
}

/* What percentages are of. */
static inline uint64_t rp_profile_all(const struct rp_profile *profile)
{
	return profile->counts.sum + rp_profile_missing(profile);
}

#endif
