/* The kernel's buffer as a source: the ticks between two snapshots, which needs no root. */
#include "lib/map/ranges.h"
#include "machine.h"
#include "map-validation.h"
#include "source.h"

struct buffer {
	struct rp_source source;
	struct rp_kernel_ranges ranges;

	/* When the current interval began. */
	struct rp_profile *snapshot;
	struct rp_times times;
	uint64_t start;
};

static int check_live(const char *path, bool live, struct rp_error *err)
{
	if (live && strcmp(path, "-") != 0)
		return 0;
	return rp_fail(err, RP_ERROR_INPUT,
		       "%s: only the running kernel's profile has intervals to measure", path);
}

struct rp_profile *rp_profile_advance(struct rp_profile *snapshot, struct rp_error *err)
{
	struct rp_profile *fresh, *ticks;

	if (check_live(snapshot->path, snapshot->shape.live, err))
		return nullptr;
	fresh = rp_profile_reread(snapshot, err);
	if (!fresh)
		return nullptr;
	ticks = rp_profile_since(fresh, snapshot, err);
	if (!ticks && err->code == RP_ERROR_RESET)
		rp_error_set(
			err, RP_ERROR_RESET,
			"%s: the counters were reset during the interval, so it has no figures",
			snapshot->path);
	if (ticks || err->code == RP_ERROR_RESET) {
		const struct rp_counts old = snapshot->counts;

		snapshot->counts = fresh->counts;
		snapshot->origin = fresh->origin;
		snapshot->complete = false;
		fresh->counts = old;
	}
	rp_profile_free(fresh);
	return ticks;
}

static struct rp_profile *take(struct rp_source *source, struct rp_error *err)
{
	struct buffer *buffer = (struct buffer *)source;
	struct rp_profile *ticks = rp_profile_advance(buffer->snapshot, err);
	struct rp_account account = { .charged = buffer->times,
				      .rounding_ns = RP_STAT_ROUNDING_NS };
	const uint64_t start = buffer->start;

	buffer->start = rp_clock_ns(CLOCK_MONOTONIC);
	buffer->times = rp_machine_times();
	if (!ticks)
		return nullptr;
	ticks->origin.duration_ns = buffer->start - start;
	account.charged = rp_times_since(account.charged, buffer->times);
	account.sampled = rp_buffer_times(ticks, &buffer->ranges.of[RP_RANGE_IDLE]);
	if (account.charged.known)
		rp_account_for(&ticks->origin, &account);
	return ticks;
}

static void clear(struct rp_source *source)
{
	rp_profile_free(((struct buffer *)source)->snapshot);
}

int rp_buffer_source_open(struct rp_source **source, const struct rp_source_options *options,
			  struct rp_error *err)
{
	const char *path = options->profile ? options->profile : RP_LIVE_PROFILE;
	struct buffer *buffer = rp_alloc(1, sizeof(*buffer), err);

	if (!buffer)
		return -1;
	buffer->source = (struct rp_source){ .fd = -1, .take = take, .clear = clear };
	*source = &buffer->source;
	buffer->snapshot =
		rp_profile_open(path, options->map, options->flags, &buffer->source.map, err);
	if (!buffer->snapshot || check_live(path, buffer->snapshot->shape.live, err))
		return -1;
	rp_kernel_ranges_find(&buffer->ranges, buffer->source.map);

	return 0;
}
