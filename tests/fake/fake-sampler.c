/*
 * Takes the sampler's place in a build for the tests, and never asks the kernel. Each interval is
 * the capture that FAKE_CAPTURE names; without one, sampling is not available. It makes the file
 * that FAKE_BEGUN names once the command is waiting for it.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "lib/load/machine.h"
#include "lib/load/source.h"

constexpr int DRAIN_EVERY_NS = 10'000'000;

struct fake {
	struct rp_source source;
	struct rp_profile *capture;
	uint64_t start, drains;
};

static int drain(struct rp_source *source, struct rp_error *err)
{
	const char *begun = getenv("FAKE_BEGUN");
	uint64_t expirations;

	((struct fake *)source)->drains++;
	if (begun && access(begun, F_OK))
		close(creat(begun, 0600));
	if (read(source->fd, &expirations, sizeof(expirations)) < 0)
		return rp_fail_errno(err, "drain");
	return 0;
}

/* A test sees as the number of CPUs how often the source was drained. */
static struct rp_profile *take(struct rp_source *source, struct rp_error *err)
{
	struct fake *fake = (struct fake *)source;
	struct rp_profile *profile = rp_profile_copy(fake->capture, err);
	const uint64_t now = rp_clock_ns(CLOCK_MONOTONIC);

	if (profile) {
		profile->origin.start_ns = rp_clock_ns(CLOCK_REALTIME);
		profile->origin.duration_ns = now - fake->start;
		profile->origin.cpus = fake->drains;
	}
	fake->start = now;
	fake->drains = 0;
	return profile;
}

static void clear(struct rp_source *source)
{
	rp_profile_free(((struct fake *)source)->capture);
}

int rp_sampler_open(struct rp_source **source, const struct rp_source_options *options,
		    struct rp_error *err)
{
	const struct timespec period = { .tv_nsec = DRAIN_EVERY_NS };
	const char *path = getenv("FAKE_CAPTURE");
	struct fake *fake;

	if (!path)
		return rp_fail(err, RP_ERROR_UNAVAILABLE, "cannot sample: this is a fake");
	fake = rp_alloc(1, sizeof(*fake), err);
	if (!fake)
		return -1;
	fake->source = (struct rp_source){ .drain = drain, .take = take, .clear = clear };
	*source = &fake->source;
	fake->source.fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	timerfd_settime(fake->source.fd, 0, &(struct itimerspec){ period, period }, nullptr);
	fake->capture = rp_profile_open(path, options->map, options->flags, &fake->source.map, err);
	return fake->capture ? 0 : -1;
}
