/* Adding and subtracting profiles, bin by bin. */
#include <inttypes.h>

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

static int fell(const struct rp_profile *later, const struct rp_profile *earlier, uint32_t bin,
		struct rp_error *err)
{
	return rp_fail(err, RP_ERROR_RESET,
		       "%s: not an earlier snapshot of %s: its bin %" PRIu32
		       " is higher (were the counters reset, or the files swapped?)",
		       earlier->path, later->path, bin);
}

static int merge_into(struct rp_profile *result, const struct rp_profile *a,
		      const struct rp_profile *b, enum operation operation, struct rp_error *err)
{
	size_t i = 0, j = 0, busy = 0;
	uint64_t sum = 0;

	result->index = rp_alloc(a->busy + b->busy, sizeof(*result->index), err);
	result->ticks = rp_alloc(a->busy + b->busy, sizeof(*result->ticks), err);
	if (!result->index || !result->ticks)
		return -1;
	while (i < a->busy || j < b->busy) {
		const uint32_t in_a = i < a->busy ? a->index[i] : UINT32_MAX;
		const uint32_t in_b = j < b->busy ? b->index[j] : UINT32_MAX;
		const uint32_t bin = in_a < in_b ? in_a : in_b;
		const uint64_t left = in_a == bin ? a->ticks[i++] : 0;
		const uint64_t right = in_b == bin ? b->ticks[j++] : 0;
		uint64_t ticks;

		if (!combine(operation, left, right, &ticks))
			return fell(a, b, bin, err);
		result->index[busy] = bin;
		result->ticks[busy] = ticks;
		busy += ticks != 0;
		sum += ticks;
	}
	result->busy = busy;
	result->sum = sum;
	return 0;
}

static struct rp_profile *merge(const struct rp_profile *a, const struct rp_profile *b,
				enum operation operation, struct rp_error *err)
{
	struct rp_profile *result = rp_profile_match(a, b, err) ? NULL : rp_profile_like(a, err);

	if (result && merge_into(result, a, b, operation, err) == 0)
		return result;
	rp_profile_free(result);
	return NULL;
}

struct rp_profile *rp_profile_sum(const struct rp_profile *profile, const struct rp_profile *other,
				  struct rp_error *err)
{
	if (profile->sum <= UINT64_MAX - other->sum)
		return merge(profile, other, ADD, err);
	rp_error_set(err, RP_ERROR_INPUT, "%s: takes the sum past 64 bits", other->path);
	return NULL;
}

struct rp_profile *rp_profile_since(const struct rp_profile *later,
				    const struct rp_profile *earlier, struct rp_error *err)
{
	return merge(later, earlier, SUBTRACT, err);
}

int rp_profile_precedes(const struct rp_profile *earlier, const struct rp_profile *later,
			struct rp_error *err)
{
	struct rp_profile *difference = merge(later, earlier, SUBTRACT_UNWRAPPED, err);
	const int rc = difference ? 0 : -1;

	rp_profile_free(difference);
	return rc;
}
