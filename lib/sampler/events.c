/* Opening the events, and mapping their rings. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "events.h"
#include "lib/load/machine.h"
#include "tasks.h"

#define DEFAULT_FREQUENCY 997 /* a prime, so that it is in step with no timer */
#define HIGHEST_FREQUENCY 100000
#define CYCLES_PER_TICK 2000003
#define RESTING_PERIOD 2000000000 /* fits any counter */

/* The larger is what any user may lock for each CPU. */
#define USUAL_RING ((uint32_t)256 << 10)
#define LARGE_RING ((uint32_t)512 << 10)
#define SHORT_PERIOD_NS 400000

/* A ring is drained before samples of this size have filled half of it. */
#define LARGE_SAMPLE 512
#define LEAST_PATIENCE_NS 1000000
#define MOST_PATIENCE_NS 100000000

#define IOCTL_SET_PERIOD _IOW('$', 4, uint64_t)
#define IOCTL_SET_OUTPUT _IO('$', 5)

struct reading {
	uint64_t value, time_enabled, lost;
};

static size_t thread_count(const struct rp_events *events)
{
	return events->threads.used / sizeof(int32_t);
}

static int *fds_of(const struct rp_events *events, const struct rp_ring *ring)
{
	return events->fds + (size_t)(ring - events->rings.items) * thread_count(events);
}

static size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

static int set_attributes(struct rp_events *events, const struct rp_source_options *options,
			  struct rp_error *err)
{
	const long most = rp_machine_setting("perf_event_max_sample_rate", HIGHEST_FREQUENCY);
	const bool cycles = options->event == RP_EVENT_CYCLES;
	const uint32_t frequency = options->frequency ? options->frequency : DEFAULT_FREQUENCY;

	if (options->frequency > rp_min((uint64_t)most, HIGHEST_FREQUENCY))
		return rp_fail(err, RP_ERROR_INPUT,
			       "cannot sample at %" PRIu32 " Hz: the most is %d, and "
			       "kernel.perf_event_max_sample_rate is %ld",
			       frequency, HIGHEST_FREQUENCY, most);

	/* The clock's samples in user mode have no stack, and are only counted. */
	events->attributes = (struct perf_attributes){
		.type = cycles ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
		.size = sizeof(struct perf_attributes),
		.config = PERF_FIRST_EVENT,
		.period = cycles ? CYCLES_PER_TICK : RP_NS_PER_SECOND / frequency,
		.sample_type =
			PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN,
		.read_format = PERF_FORMAT_TIME_ENABLED | PERF_FORMAT_LOST,
		.disabled = options->scope == RP_SCOPE_COMMAND,
		.enable_on_exec = options->scope == RP_SCOPE_COMMAND,
		.inherit = options->scope != RP_SCOPE_MACHINE,
		.exclude_user = cycles,
		.exclude_hv = cycles,
		.exclude_guest = cycles,
		.exclude_callchain_user = 1,
		.comm = 1,
		.task = 1,
		.ksymbol = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
	return 0;
}

/* Does without what came with Linux 6.0, and then 5.1. False if there is nothing left to drop. */
static bool ask_for_less(struct perf_attributes *attributes)
{
	if (attributes->read_format & PERF_FORMAT_LOST)
		attributes->read_format = PERF_FORMAT_TIME_ENABLED;
	else if (attributes->ksymbol)
		attributes->ksymbol = 0;
	else
		return false;
	return true;
}

static int open_event(struct rp_events *events, int32_t thread, uint32_t cpu)
{
	long fd;

	do
		fd = syscall(SYS_perf_event_open, &events->attributes, thread, (int)cpu, -1,
			     (unsigned long)PERF_FLAG_FD_CLOEXEC);
	while (fd < 0 && errno == EINVAL && ask_for_less(&events->attributes));
	return (int)fd;
}

/* A thread that has just ended and a CPU that is offline simply get no event. */
static int open_cpu(struct rp_events *events, const struct rp_ring *ring, struct rp_error *err)
{
	const int32_t *threads = events->threads.data;
	int *fds = fds_of(events, ring);

	for (size_t i = 0; i < thread_count(events); i++) {
		fds[i] = open_event(events, threads[i], ring->cpu);
		if (fds[i] < 0 && errno != ESRCH && errno != ENODEV)
			return rp_explain_refusal(&events->attributes, events->scope, err);
	}
	return 0;
}

/* The first event of the CPU gets the ring, and the others write into it. Sets errno. */
static int map_ring(const struct rp_events *events, struct rp_ring *ring)
{
	const int *fds = fds_of(events, ring);
	size_t first = 0;
	void *memory;

	while (first < thread_count(events) && fds[first] < 0)
		first++;
	if (first == thread_count(events))
		return 0;
	memory = mmap(NULL, page_size() + events->ring_size, PROT_READ | PROT_WRITE, MAP_SHARED,
		      fds[first], 0);
	if (memory == MAP_FAILED)
		return -1;
	ring->control = memory;
	ring->data = (const uint8_t *)memory + page_size();
	ring->size = events->ring_size;
	for (size_t i = first + 1; i < thread_count(events); i++)
		if (fds[i] >= 0 && ioctl(fds[i], IOCTL_SET_OUTPUT, fds[first]))
			return -1;
	return 0;
}

static struct reading read_event(int fd)
{
	struct reading reading = { 0 };

	if (fd < 0 || read(fd, &reading, sizeof(reading)) < 0)
		return (struct reading){ 0 };
	return reading;
}

static void close_cpu(struct rp_events *events, struct rp_ring *ring)
{
	int *fds = fds_of(events, ring);

	if (ring->control)
		munmap(ring->control, page_size() + ring->size);
	ring->control = NULL;
	for (size_t i = 0; i < thread_count(events); i++) {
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

	for (size_t i = 0; i < events->rings.count; i++) {
		struct rp_ring *ring = &events->rings.items[i];

		if (open_cpu(events, ring, err))
			return -1;
		if (map_ring(events, ring)) {
			if (errno == EPERM && events->ring_size > page_size())
				return 1;
			return fail_ring(err);
		}
		any |= ring->control != NULL;
	}
	if (any)
		return 0;
	if (errno == ESRCH)
		return rp_fail(err, RP_ERROR_INPUT, "cannot sample: the processes have ended");
	return rp_explain_refusal(&events->attributes, events->scope, err);
}

static int add_thread(void *user, uint32_t thread, struct rp_error *err)
{
	return rp_table_get(user, thread, err) ? 0 : -1;
}

/* A thread that was named twice would be counted twice. */
static int list_threads(struct rp_events *events, const struct rp_source_options *options,
			struct rp_error *err)
{
	struct rp_table threads = { 0 };
	int rc = 0;

	if (options->scope == RP_SCOPE_MACHINE)
		rc = add_thread(&threads, UINT32_MAX, err);
	else if (!options->pid_count)
		rc = rp_fail(err, RP_ERROR_INPUT, "cannot sample: no process is named");
	for (size_t i = 0; !rc && options->scope != RP_SCOPE_MACHINE && i < options->pid_count;
	     i++) {
		if (options->scope == RP_SCOPE_COMMAND)
			rc = add_thread(&threads, (uint32_t)options->pids[i], err);
		else
			rc = rp_each_thread((uint32_t)options->pids[i], add_thread, &threads, err);
	}
	for (uint32_t i = 0; !rc && i < rp_table_count(&threads); i++) {
		const int32_t thread = (int32_t)rp_table_at(&threads, i)->key;

		rc = rp_buffer_append(&events->threads, &thread, sizeof(thread), err);
	}
	rp_table_free(&threads);
	return rc;
}

static int list_cpus(struct rp_events *events, struct rp_error *err)
{
	struct rp_rings *rings = &events->rings;
	struct rp_cpus cpus;

	if (rp_machine_cpus(&cpus, "present", err))
		return -1;
	rings->items = rp_alloc(cpus.count, sizeof(*rings->items), err);
	rings->heap = rp_alloc(cpus.count, sizeof(struct rp_ring *), err);
	events->fds = rp_alloc(cpus.count * thread_count(events), sizeof(*events->fds), err);
	if (!rings->items || !rings->heap || !events->fds)
		return -1;
	for (size_t i = 0; i < cpus.count * thread_count(events); i++)
		events->fds[i] = -1;
	for (uint32_t cpu = 0; cpu < RP_MOST_CPUS; cpu++)
		if (cpus.has[cpu])
			rings->items[rings->count++].cpu = cpu;
	return 0;
}

/* The time from one sample to the next. For cycles it is that of a fast CPU. */
static uint64_t period_ns(const struct rp_events *events)
{
	const bool cycles = events->attributes.type == PERF_TYPE_HARDWARE;

	return cycles ? SHORT_PERIOD_NS : events->attributes.period;
}

int rp_events_open(struct rp_events *events, const struct rp_source_options *options,
		   struct rp_error *err)
{
	int rc;

	events->scope = options->scope;
	if (set_attributes(events, options, err) || list_threads(events, options, err) ||
	    list_cpus(events, err))
		return -1;
	events->ring_size = period_ns(events) > SHORT_PERIOD_NS ? USUAL_RING : LARGE_RING;
	events->ring_size = (uint32_t)rp_max(events->ring_size, page_size());
	while ((rc = open_all(events, err)) > 0) {
		for (size_t i = 0; i < events->rings.count; i++)
			close_cpu(events, &events->rings.items[i]);
		events->ring_size /= 2;
	}
	return rc;
}

int rp_events_rest(const struct rp_events *events, bool resting, struct rp_error *err)
{
	const uint64_t period = resting ? RESTING_PERIOD : events->attributes.period;

	for (size_t i = 0; events->scope == RP_SCOPE_MACHINE && i < events->rings.count; i++) {
		const int fd = *fds_of(events, &events->rings.items[i]);

		if (fd >= 0 && ioctl(fd, IOCTL_SET_PERIOD, &period))
			return rp_fail_errno(err, "cannot set the period of the samples");
	}
	return 0;
}

/* It is asked only of a CPU that has gone quiet, since each reading interrupts that CPU. */
static bool is_dead(const struct rp_events *events, const struct rp_ring *ring)
{
	const int fd = *fds_of(events, ring);
	uint64_t before;

	if (!ring->control)
		return true;
	if ((uint32_t)ring->control->head != (uint32_t)ring->control->tail)
		return false;
	before = read_event(fd).time_enabled;
	return read_event(fd).time_enabled == before;
}

int rp_events_revive(struct rp_events *events, struct rp_error *err)
{
	int revived = 0;

	for (size_t i = 0; events->scope == RP_SCOPE_MACHINE && i < events->rings.count; i++) {
		struct rp_ring *ring = &events->rings.items[i];

		if (!is_dead(events, ring))
			continue;
		events->lost_before += read_event(*fds_of(events, ring)).lost;
		close_cpu(events, ring);
		if (open_cpu(events, ring, err))
			return -1;
		if (map_ring(events, ring))
			return fail_ring(err);
		revived += ring->control != NULL;
	}
	return revived;
}

struct rp_totals rp_events_totals(const struct rp_events *events)
{
	struct rp_totals totals = { .lost = events->lost_before };

	for (size_t i = 0; i < events->rings.count * thread_count(events); i++) {
		const struct reading reading = read_event(events->fds[i]);

		totals.count += reading.value;
		totals.lost += reading.lost;
	}
	if (!(events->attributes.read_format & PERF_FORMAT_LOST))
		totals.lost = RP_NOT_KNOWN;
	return totals;
}

uint64_t rp_events_patience_ns(const struct rp_events *events)
{
	const uint64_t patience = events->ring_size / 2 / LARGE_SAMPLE * period_ns(events);

	return rp_min(rp_max(patience, LEAST_PATIENCE_NS), MOST_PATIENCE_NS);
}

void rp_events_close(struct rp_events *events)
{
	for (size_t i = 0; i < events->rings.count; i++)
		close_cpu(events, &events->rings.items[i]);
	free(events->rings.items);
	free(events->rings.heap);
	free(events->threads.data);
	free(events->fds);
}
