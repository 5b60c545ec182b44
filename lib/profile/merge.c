/* Adding and subtracting profiles. */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/map/compose.h"
#include "profile.h"

enum operation {
	ADD,
	SUBTRACT,
	SUBTRACT_UNWRAPPED, /* no counter may be lower at all */
};

static bool combine(enum operation operation, uint64_t left, uint64_t right, uint64_t *result)
{
	*result = operation == ADD ? left + right : left - right;
	if (operation == ADD || left >= right)
		return true;

	/* A 32-bit counter that fell a long way has wrapped. */
	*result &= UINT32_MAX;
	return operation == SUBTRACT && right <= UINT32_MAX && *result <= INT32_MAX;
}

/* The result has room for the bins of both. Returns the first bin that fell, or RP_NONE. */
static uint32_t merge_counts(struct rp_counts *result, const struct rp_counts *a,
			     const struct rp_counts *b, enum operation operation)
{
	size_t i = 0, j = 0, busy = 0;
	uint64_t sum = 0;

	while (i < a->busy || j < b->busy) {
		const uint32_t in_a = i < a->busy ? a->index[i] : RP_NONE;
		const uint32_t in_b = j < b->busy ? b->index[j] : RP_NONE;
		const uint32_t bin = in_a < in_b ? in_a : in_b;
		const uint64_t left = in_a == bin ? a->ticks[i++] : 0;
		const uint64_t right = in_b == bin ? b->ticks[j++] : 0;
		uint64_t ticks;

		if (!combine(operation, left, right, &ticks))
			return bin;
		result->index[busy] = bin;
		result->ticks[busy] = ticks;
		busy += ticks != 0;
		sum += ticks;
	}
	result->busy = busy;
	result->sum = sum;
	return RP_NONE;
}

static int add_counts(struct rp_counts *sum, const struct rp_counts *a, const struct rp_counts *b,
		      struct rp_error *err)
{
	if (rp_counts_alloc(sum, a->busy + b->busy, err))
		return -1;
	merge_counts(sum, a, b, ADD);
	return 0;
}

static int subtract_counts(struct rp_counts *difference, const struct rp_profile *later,
			   const struct rp_profile *earlier, enum operation operation,
			   struct rp_error *err)
{
	uint32_t fallen;

	if (rp_counts_alloc(difference, later->counts.busy + earlier->counts.busy, err))
		return -1;
	fallen = merge_counts(difference, &later->counts, &earlier->counts, operation);
	if (fallen == RP_NONE)
		return 0;
	return rp_fail(err, RP_ERROR_RESET,
		       "%s: not an earlier snapshot of %s: its bin %" PRIu32
		       " is higher (were the counters reset, or the files swapped?)",
		       earlier->path, later->path, fallen);
}

static int check_shapes(const struct rp_profile *profile, const struct rp_profile *other,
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

static int check_symbols(const struct rp_profile *profile, const struct rp_profile *other,
			 struct rp_error *err)
{
	const struct rp_map *ours = profile->symbols, *theirs = other->symbols;

	if (!ours || !theirs)
		return 0;

	/* Even by force: with another size of text, positions would mean other places. */
	if (profile->forced || other->forced) {
		if (!profile->complete || !other->complete)
			return 0;
		return rp_map_check_size(theirs, ours, err);
	}
	if (rp_map_agrees(theirs, ours, err))
		return -1;
	if (!profile->complete || !other->complete ||
	    (profile->origin.build_id[0] && other->origin.build_id[0]))
		return 0;
	return rp_map_globals_agree(theirs, ours, err);
}

static int check(const struct rp_profile *profile, const struct rp_profile *other,
		 enum rp_purpose purpose, struct rp_error *err)
{
	if (rp_origins_check(profile, other, purpose, err) || check_shapes(profile, other, err))
		return -1;
	return check_symbols(profile, other, err);
}

/* Makes the map of both profiles' symbols, unless the first one's can stay. */
static int unite_symbols(const struct rp_profile *profile, const struct rp_profile *other,
			 struct rp_map **symbols, struct rp_move **moves, struct rp_error *err)
{
	if (!profile->symbols || !other->symbols || (!profile->complete && !other->complete))
		return 0;
	*moves = rp_alloc(other->symbols->segment_count, sizeof(**moves), err);
	if (*moves)
		*symbols = rp_map_unite(profile->symbols, other->symbols, *moves, err);
	return *symbols ? 0 : -1;
}

/* Gives the profile the counts and the symbols, if any, and hands back its old ones to be freed. */
static void exchange(struct rp_profile *profile, const struct rp_profile *other,
		     struct rp_counts *counts, struct rp_map **symbols)
{
	const struct rp_counts old_counts = profile->counts;
	struct rp_map *old_symbols = profile->symbols;

	profile->counts = *counts;
	*counts = old_counts;
	if (*symbols) {
		profile->symbols = *symbols;
		*symbols = old_symbols;
	}
	profile->complete &= other->complete;
	profile->forced |= other->forced;
}

/* Adds the other's samples to the sum's table, and makes the histogram of the result. */
static int add_samples(struct rp_profile *sum, const struct rp_profile *other,
		       const struct rp_move *items, struct rp_counts *counts, struct rp_error *err)
{
	const struct rp_moves moves = { items, other->symbols->segment_count };
	struct rp_labels *relabel = nullptr;
	struct rp_counts moved = {};
	int rc = -1;

	if (rp_profile_count(other, moves, sum->origin.shows_waits, &moved, err) ||
	    add_counts(counts, &sum->counts, &moved, err) || rp_samples_limit(sum->samples, err))
		goto out;
	relabel = rp_slices_unite(sum, other, err);
	if (relabel)
		rc = rp_samples_add(sum->samples, other->samples,
				    (struct rp_addition){ moves, relabel, nullptr }, err);
out:
	rp_counts_free(&moved);
	free(relabel);
	return rc;
}

/* All that can fail is made first, so that a failure leaves the sum with the ticks that it had. */
int rp_profile_add(struct rp_profile *sum, const struct rp_profile *other, struct rp_error *err)
{
	struct rp_counts counts = {};
	struct rp_map *symbols = nullptr;
	struct rp_move *moves = nullptr;
	int rc = -1;

	if (check(sum, other, RP_TO_ADD, err))
		return -1;
	if (rp_profile_all(sum) >= UINT64_MAX - rp_profile_all(other) ||
	    (sum->samples && sum->samples->wait_ns >= UINT64_MAX - other->samples->wait_ns))
		return rp_fail(err, RP_ERROR_INPUT, "%s: takes the sum past 64 bits", other->path);
	if (!sum->evidence) {
		struct rp_evidence *evidence = rp_alloc(1, sizeof(*evidence), err);

		if (!evidence)
			return -1;
		rp_evidence_add(evidence, sum);
		sum->evidence = evidence;
	}
	if (unite_symbols(sum, other, &symbols, &moves, err))
		goto out;
	if (sum->samples)
		rc = add_samples(sum, other, moves, &counts, err);
	else
		rc = add_counts(&counts, &sum->counts, &other->counts, err);
	if (rc)
		goto out;
	rp_evidence_add(sum->evidence, other);
	exchange(sum, other, &counts, &symbols);
	rp_origin_add(&sum->origin, &other->origin);
	if (!sum->ranges.of[RP_RANGE_SCHEDULER].count)
		sum->ranges = other->ranges;
out:
	rp_map_free(symbols);
	rp_counts_free(&counts);
	free(moves);
	return rc;
}

struct rp_profile *rp_profile_copy(const struct rp_profile *profile, struct rp_error *err)
{
	struct rp_profile *copy = rp_profile_like(profile, err);

	if (copy && add_counts(&copy->counts, &profile->counts, &(struct rp_counts){}, err) == 0 &&
	    (!profile->samples ||
	     rp_samples_add(copy->samples, profile->samples, (struct rp_addition){}, err) == 0))
		return copy;
	rp_profile_free(copy);
	return nullptr;
}

struct rp_profile *rp_profile_sum(const struct rp_profile *profile, const struct rp_profile *other,
				  struct rp_error *err)
{
	struct rp_profile *sum = rp_profile_copy(profile, err);

	if (sum && rp_profile_add(sum, other, err) == 0)
		return sum;
	rp_profile_free(sum);
	return nullptr;
}

struct rp_profile *rp_profile_since(const struct rp_profile *later,
				    const struct rp_profile *earlier, struct rp_error *err)
{
	struct rp_profile *difference = nullptr;
	struct rp_counts counts = {};
	struct rp_map *symbols = nullptr;
	struct rp_move *moves = nullptr;

	if (check(later, earlier, RP_TO_SUBTRACT, err) == 0 &&
	    unite_symbols(later, earlier, &symbols, &moves, err) == 0 &&
	    subtract_counts(&counts, later, earlier, SUBTRACT, err) == 0)
		difference = rp_profile_like(later, err);
	if (difference) {
		exchange(difference, earlier, &counts, &symbols);
		rp_origin_subtract(&difference->origin, &earlier->origin);
	}
	rp_map_free(symbols);
	rp_counts_free(&counts);
	free(moves);
	return difference;
}

int rp_profile_precedes(const struct rp_profile *earlier, const struct rp_profile *later,
			struct rp_error *err)
{
	struct rp_counts difference = {};
	int rc = check_shapes(later, earlier, err);

	if (!rc)
		rc = subtract_counts(&difference, later, earlier, SUBTRACT_UNWRAPPED, err);
	rp_counts_free(&difference);
	return rc;
}
