/* Opening the events, and mapping their rings. */
#include <errno.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events.h"
#include "lib/load/machine.h"

#define IOCTL_SET_PERIOD _IOW('$', 4, uint64_t)
#define IOCTL_SET_OUTPUT _IO('$', 5)
#define IOCTL_SET_FILTER _IOW('$', 6, char *)

/* What read() gives for an event. */
struct reading {
	uint64_t value, time_enabled, lost;
};

static int *fds_of(const struct rp_events *events, const struct rp_ring *ring)
{
	return events->fds + (size_t)(ring - events->rings) * events->thread_count;
}

static size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

/* Drops what came with Linux 6.0, then 5.7, then 5.1. False if there is nothing left to drop. */
static bool ask_for_less(struct perf_attributes *attributes)
{
	if (attributes->read_format & PERF_FORMAT_LOST) {
		attributes->read_format = PERF_FORMAT_TIME_ENABLED;
	} else if (attributes->sample_type & PERF_SAMPLE_CGROUP) {
		attributes->sample_type &= ~(uint64_t)PERF_SAMPLE_CGROUP;
		attributes->cgroup = 0;
	} else if (attributes->ksymbol) {
		attributes->ksymbol = 0;
	} else {
		return false;
	}
	return true;
}

/* A thread that has just ended and a CPU that is offline simply get no event. */
static int open_cpu(struct rp_events *events, const struct rp_ring *ring, struct rp_error *err)
{
	int *fds = fds_of(events, ring);

	events->attributes.wakeup_watermark =
		events->attributes.watermark ? events->ring_size / 4 : 0;
	for (size_t i = 0; i < events->thread_count; i++) {
		do
			fds[i] = (int)syscall(SYS_perf_event_open, &events->attributes,
					      events->threads[i], (int)ring->cpu, -1,
					      (unsigned long)PERF_FLAG_FD_CLOEXEC);
		while (fds[i] < 0 && errno == EINVAL && ask_for_less(&events->attributes));
		if (fds[i] < 0 && errno != ESRCH && errno != ENODEV) {
			const bool refused = errno == EACCES || errno == EPERM;

			rp_explain_refusal(&events->attributes, events->scope, err);
			return refused ? RP_REFUSED : -1;
		}

		/* An event has no ring yet, so it cannot record anything without its filter. */
		if (fds[i] >= 0 && events->filter &&
		    ioctl(fds[i], IOCTL_SET_FILTER, events->filter))
			return rp_fail_errno(err, "cannot filter the context switches");
	}
	return 0;
}

/* The first event of the CPU gets the ring, and the others write into it. Sets errno. */
static int map_ring(const struct rp_events *events, struct rp_ring *ring)
{
	const int *fds = fds_of(events, ring);
	int first = -1;

	for (size_t i = 0; i < events->thread_count; i++) {
		struct epoll_event wake = { .events = EPOLLIN | EPOLLET };

		if (fds[i] < 0)
			continue;
		if (first < 0) {
			void *memory = mmap(nullptr, page_size() + events->ring_size,
					    PROT_READ | PROT_WRITE, MAP_SHARED, fds[i], 0);

			if (memory == MAP_FAILED)
				return -1;
			first = fds[i];
			ring->control = memory;
			ring->data = (const uint8_t *)memory + page_size();
			ring->size = events->ring_size;
			ring->overflowed = false;
			ring->of_switches = events->attributes.context_switch;
			ring->has_raw = events->attributes.sample_type & PERF_SAMPLE_RAW;
			ring->has_cgroup = events->attributes.sample_type & PERF_SAMPLE_CGROUP;
		} else if (ioctl(fds[i], IOCTL_SET_OUTPUT, first)) {
			return -1;
		}
		if (events->poll_fd >= 0 &&
		    epoll_ctl(events->poll_fd, EPOLL_CTL_ADD, fds[i], &wake))
			return -1;
	}
	return 0;
}

static struct reading read_event(int fd)
{
	struct reading reading = {};

	if (fd < 0 || read(fd, &reading, sizeof(reading)) < 0)
		return (struct reading){};
	return reading;
}

static void close_cpu(struct rp_events *events, struct rp_ring *ring)
{
	int *fds = fds_of(events, ring);

	if (ring->control)
		munmap(ring->control, page_size() + ring->size);
	ring->control = nullptr;
	for (size_t i = 0; i < events->thread_count; i++) {
		if (fds[i] >= 0)
			close(fds[i]);
		fds[i] = -1;
	}
}

static int fail_ring(struct rp_error *err)
{
	if (errno != EPERM)
		return rp_fail_errno(err, "cannot map a ring for the samples");
	return rp_fail(err, RP_ERROR_UNAVAILABLE,
		       "cannot sample: this user may lock no more memory for the rings: raise "
		       "RLIMIT_MEMLOCK (ulimit -l) or kernel.perf_event_mlock_kb");
}

/* Returns 1 if smaller rings might work. */
static int open_all(struct rp_events *events, struct rp_error *err)
{
	bool any = false;

	for (struct rp_ring *ring = events->rings; ring < events->rings + events->cpu_count;
	     ring++) {
		const int rc = open_cpu(events, ring, err);

		if (rc)
			return rc;
		if (map_ring(events, ring))
			return errno == EPERM && events->ring_size > page_size() ? 1
										 : fail_ring(err);
		any |= ring->control != nullptr;
	}
	if (any)
		return 0;
	if (errno == ESRCH)
		return rp_fail(err, RP_ERROR_INPUT, "cannot sample: the processes have ended");
	return rp_explain_refusal(&events->attributes, events->scope, err);
}

int rp_events_open(struct rp_events *events, struct rp_error *err)
{
	const size_t count = events->cpu_count * events->thread_count;
	int rc;

	events->fds = rp_alloc(count, sizeof(*events->fds), err);
	if (!events->fds)
		return -1;
	for (size_t i = 0; i < count; i++)
		events->fds[i] = -1;
	events->ring_size = (uint32_t)rp_max(events->ring_size, page_size());
	while ((rc = open_all(events, err)) > 0) {
		for (size_t i = 0; i < events->cpu_count; i++)
			close_cpu(events, &events->rings[i]);
		events->ring_size /= 2;
	}
	return rc;
}

int rp_events_set_period(const struct rp_events *events, size_t cpu_index, uint64_t period,
			 struct rp_error *err)
{
	const int fd = *fds_of(events, &events->rings[cpu_index]);

	if (fd >= 0 && ioctl(fd, IOCTL_SET_PERIOD, &period))
		return rp_fail_errno(err, "cannot set the period of the samples");
	return 0;
}

/* Each reading interrupts the CPU, so only one whose ring is empty is asked. */
static bool is_dead(const struct rp_events *events, const struct rp_ring *ring)
{
	const int fd = *fds_of(events, ring);
	uint64_t before;

	if (!ring->control)
		return true;
	if ((uint32_t)ring->control->head != (uint32_t)ring->control->tail)
		return false;
	before = read_event(fd).time_enabled;
	if (read_event(fd).time_enabled != before)
		return false;

	/* The clock of the events can be so coarse that it moves only with the timer's tick. */
	nanosleep(&(struct timespec){ .tv_nsec = 2 * (long)rp_timer_tick_ns() }, nullptr);
	return read_event(fd).time_enabled == before;
}

int rp_events_reopen(struct rp_events *events, struct rp_error *err)
{
	int reopened = 0;

	for (size_t i = 0; rp_events_are_per_cpu(events) && i < events->cpu_count; i++) {
		struct rp_ring *ring = &events->rings[i];

		if (!is_dead(events, ring))
			continue;
		events->lost_before += read_event(*fds_of(events, ring)).lost;
		close_cpu(events, ring);
		if (open_cpu(events, ring, err))
			return -1;
		if (map_ring(events, ring))
			return fail_ring(err);
		reopened += ring->control != nullptr;
	}
	return reopened;
}

struct rp_event_counts rp_events_read(const struct rp_events *events)
{
	struct rp_event_counts counts = { .lost = events->lost_before };

	for (size_t i = 0; events->fds && i < events->cpu_count * events->thread_count; i++) {
		const struct reading reading = read_event(events->fds[i]);

		counts.value += reading.value;
		counts.lost += reading.lost;
	}
	if (!(events->attributes.read_format & PERF_FORMAT_LOST))
		counts.lost = RP_NOT_KNOWN;
	return counts;
}

void rp_events_close(struct rp_events *events)
{
	for (size_t i = 0; events->fds && i < events->cpu_count; i++)
		close_cpu(events, &events->rings[i]);
	free(events->fds);
	events->fds = nullptr;
}
