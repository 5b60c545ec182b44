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

/* What is to replace parts of a profile, made ready first so that a failure changes nothing. */
struct update {
	struct rp_map *symbols; /* NULL if they stay */
	struct rp_move *moves;	/* one for each of the other's segments */
	struct rp_counts counts;
	struct rp_evidence *evidence; /* NULL if it stays */
};

static int unite_symbols(struct update *update, const struct rp_profile *profile,
			 const struct rp_profile *other, struct rp_error *err)
{
	if (!profile->symbols || !other->symbols || (!profile->complete && !other->complete))
		return 0;
	update->moves = rp_alloc(other->symbols->segment_count, sizeof(*update->moves), err);
	if (!update->moves)
		return -1;
	update->symbols = rp_map_unite(profile->symbols, other->symbols, update->moves, err);
	return update->symbols ? 0 : -1;
}

static struct rp_evidence *copy_evidence(const struct rp_profile *from, struct rp_error *err)
{
	const char *path = from->evidence ? from->evidence->path : from->path;
	struct rp_evidence *copy = rp_alloc(1, sizeof(*copy) + strlen(path) + 1, err);

	if (!copy)
		return NULL;
	copy->origin = from->evidence ? from->evidence->origin : from->origin;
	memcpy(copy->path, path, strlen(path) + 1);
	return copy;
}

static bool knows_mode(const struct rp_profile *profile)
{
	return profile->evidence || profile->origin.mode != RP_MODE_UNKNOWN;
}

static int keep_evidence(struct update *update, const struct rp_profile *sum,
			 const struct rp_profile *other, struct rp_error *err)
{
	if (sum->evidence || (!knows_mode(sum) && !knows_mode(other)))
		return 0;
	update->evidence = copy_evidence(knows_mode(sum) ? sum : other, err);
	return update->evidence ? 0 : -1;
}

/* The stacks are added last, since that cannot be undone. */
static int add_ticks(struct update *update, struct rp_profile *sum, const struct rp_profile *other,
		     struct rp_error *err)
{
	struct rp_counts moved = { 0 };
	struct rp_moves moves;
	int rc;

	if (!sum->samples)
		return add_counts(&update->counts, &sum->counts, &other->counts, err);
	moves = (struct rp_moves){ update->moves, other->symbols->segment_count };
	rc = rp_samples_count(other->samples, moves, &moved, err);
	if (!rc)
		rc = add_counts(&update->counts, &sum->counts, &moved, err);
	if (!rc)
		rc = rp_samples_add(sum->samples, other->samples, moves, NULL, err);
	rp_counts_free(&moved);
	return rc;
}

/* Swaps, so that the update is left with whatever has to be freed. */
static void apply(struct update *update, struct rp_profile *profile, const struct rp_profile *other)
{
	const struct update fresh = *update;

	update->counts = profile->counts;
	profile->counts = fresh.counts;
	if (fresh.symbols) {
		update->symbols = profile->symbols;
		profile->symbols = fresh.symbols;
	}
	if (fresh.evidence) {
		update->evidence = NULL;
		profile->evidence = fresh.evidence;
	}
	profile->complete &= other->complete;
	profile->forced |= other->forced;
}

static void free_update(struct update *update)
{
	rp_map_free(update->symbols);
	rp_counts_free(&update->counts);
	free(update->moves);
	free(update->evidence);
}

int rp_profile_add(struct rp_profile *sum, const struct rp_profile *other, struct rp_error *err)
{
	struct update update = { 0 };
	int rc = -1;

	if (check(sum, other, RP_TO_ADD, err))
		return -1;
	if (rp_profile_all(sum) >= UINT64_MAX - rp_profile_all(other))
		return rp_fail(err, RP_ERROR_INPUT, "%s: takes the sum past 64 bits", other->path);
	if (unite_symbols(&update, sum, other, err) == 0 &&
	    keep_evidence(&update, sum, other, err) == 0 &&
	    add_ticks(&update, sum, other, err) == 0) {
		apply(&update, sum, other);
		rp_origin_add(&sum->origin, &other->origin);
		rc = 0;
	}
	free_update(&update);
	return rc;
}

static int copy_ticks(struct rp_profile *copy, const struct rp_profile *profile,
		      struct rp_error *err)
{
	if (add_counts(&copy->counts, &profile->counts, &(struct rp_counts){ 0 }, err))
		return -1;
	if (profile->samples &&
	    rp_samples_add(copy->samples, profile->samples, (struct rp_moves){ 0 }, NULL, err))
		return -1;
	if (!profile->evidence)
		return 0;
	copy->evidence = copy_evidence(profile, err);
	return copy->evidence ? 0 : -1;
}

struct rp_profile *rp_profile_copy(const struct rp_profile *profile, struct rp_error *err)
{
	struct rp_profile *copy = rp_profile_like(profile, err);

	if (copy && copy_ticks(copy, profile, err) == 0)
		return copy;
	rp_profile_free(copy);
	return NULL;
}

struct rp_profile *rp_profile_sum(const struct rp_profile *profile, const struct rp_profile *other,
				  struct rp_error *err)
{
	struct rp_profile *sum = rp_profile_copy(profile, err);

	if (sum && rp_profile_add(sum, other, err) == 0)
		return sum;
	rp_profile_free(sum);
	return NULL;
}

struct rp_profile *rp_profile_since(const struct rp_profile *later,
				    const struct rp_profile *earlier, struct rp_error *err)
{
	struct rp_profile *difference = NULL;
	struct update update = { 0 };

	if (check(later, earlier, RP_TO_SUBTRACT, err) == 0 &&
	    unite_symbols(&update, later, earlier, err) == 0 &&
	    subtract_counts(&update.counts, later, earlier, SUBTRACT, err) == 0)
		difference = rp_profile_like(later, err);
	if (difference) {
		apply(&update, difference, earlier);
		rp_origin_subtract(&difference->origin, &earlier->origin);
	}
	free_update(&update);
	return difference;
}

int rp_profile_precedes(const struct rp_profile *earlier, const struct rp_profile *later,
			struct rp_error *err)
{
	struct rp_counts difference = { 0 };
	int rc = check_shapes(later, earlier, err);

	if (!rc)
		rc = subtract_counts(&difference, later, earlier, SUBTRACT_UNWRAPPED, err);
	rp_counts_free(&difference);
	return rc;
}
