/* The attributes of the two sorts of event: CPU samples, and context switches. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "events.h"
#include "procfs.h"

constexpr int DEFAULT_FREQUENCY = 997; /* a prime, so that it is in step with no timer */
constexpr int HIGHEST_FREQUENCY = 100000;
constexpr int CYCLES_PER_TICK = 2'000'003;
constexpr int SHORT_PERIOD_NS = 400000;

constexpr uint32_t USUAL_RING = 256 << 10;
constexpr uint32_t LARGE_RING = 512 << 10; /* what any user may lock for each CPU */
constexpr uint32_t LARGEST_RING = 4 << 20;
constexpr size_t ALL_RINGS = 16 << 20; /* of one sort, if they are larger than LARGE_RING */

#define TRACEPOINT "/events/sched/sched_switch/"

/* What both sorts have in common. The events of a command start when it execs. */
static struct perf_attributes common_attributes(const struct rp_events *events)
{
	const bool per_task = !rp_events_are_per_cpu(events);

	return (struct perf_attributes){
		.size = sizeof(struct perf_attributes),
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_CGROUP,
		.read_format = PERF_FORMAT_TIME_ENABLED | PERF_FORMAT_LOST,
		.disabled = per_task && events->scope == RP_SCOPE_COMMAND,
		.enable_on_exec = per_task && events->scope == RP_SCOPE_COMMAND,
		.inherit = per_task,
		.exclude_callchain_user = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

/* Rings of the wanted size, or smaller ones on a machine with many CPUs. */
static uint32_t fit_rings(const struct rp_events *events, uint32_t size)
{
	while (size > LARGE_RING && size * events->cpu_count > ALL_RINGS)
		size /= 2;
	return size;
}

/* A faster event gets a larger ring, since each drain costs a wakeup with cold caches. */
static uint32_t ring_for_ticks(const struct rp_events *events, bool with_waits)
{
	const uint64_t period_ns = rp_events_period_ns(events);

	if (period_ns > SHORT_PERIOD_NS)
		return USUAL_RING;

	/* The rings of switches need what else a user may lock. */
	if (period_ns > SHORT_PERIOD_NS / 2 || with_waits)
		return LARGE_RING;
	return fit_rings(events, 2 * LARGE_RING);
}

int rp_describe_ticks(struct rp_events *events, const struct rp_source_options *options,
		      struct rp_error *err)
{
	const long most = rp_machine_setting("perf_event_max_sample_rate", HIGHEST_FREQUENCY);
	const bool cycles = options->event == RP_EVENT_CYCLES;
	struct perf_attributes *attributes = &events->attributes;
	uint64_t frequency = options->frequency;

	if (frequency > rp_min((uint64_t)most, HIGHEST_FREQUENCY))
		return rp_fail(err, RP_ERROR_INPUT,
			       "cannot sample at %" PRIu64 " Hz: the most is %d, and "
			       "kernel.perf_event_max_sample_rate is %ld",
			       frequency, HIGHEST_FREQUENCY, most);

	/* The limit is usually a round number, so the default stays just below it. */
	if (!frequency)
		frequency = rp_max(rp_min((uint64_t)most, 1000) * DEFAULT_FREQUENCY / 1000, 1);
	*attributes = common_attributes(events);
	attributes->type = cycles ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE;
	attributes->config = PERF_FIRST_EVENT;
	attributes->period = cycles ? CYCLES_PER_TICK : RP_NS_PER_SECOND / frequency;
	attributes->comm = attributes->task = attributes->ksymbol = attributes->cgroup = 1;

	/* The clock's samples in user mode have no stack, and are only counted. */
	attributes->exclude_user = attributes->exclude_hv = attributes->exclude_guest = cycles;
	attributes->exclude_idle = !cycles && events->scope != RP_SCOPE_MACHINE;
	events->ring_size = ring_for_ticks(events, options->record & RP_RECORD_WAITS);
	return 0;
}

/* Reads a file of the tracepoint. A look into debugfs would mount tracefs, so there is none. */
static bool read_tracepoint(const char *file, char *text, size_t size, struct rp_error *err)
{
	char path[PATH_MAX];

	if (!rp_find_mount("tracefs", "", path))
		return false;
	snprintf(path + strlen(path), sizeof(path) - strlen(path), TRACEPOINT "%s", file);
	return rp_read_small_file(path, text, size, err) > 0;
}

int rp_describe_switches(struct rp_events *events, size_t *state_offset, size_t *state_size,
			 struct rp_error *err)
{
	struct perf_attributes *attributes = &events->attributes;
	char id[32], format[4096], *field = nullptr;

	*attributes = common_attributes(events);
	attributes->type = PERF_TYPE_SOFTWARE;
	attributes->config = PERF_CONTEXT_SWITCHES;
	attributes->period = 1;
	attributes->context_switch = attributes->watermark = 1;
	events->ring_size = fit_rings(events, LARGEST_RING);

	/* The line is "field:long prev_state;	offset:32;	size:8; ...". */
	if (read_tracepoint("id", id, sizeof(id), err) &&
	    read_tracepoint("format", format, sizeof(format), err))
		field = strstr(format, " prev_state;\toffset:");
	if (!field && events->scope == RP_SCOPE_MACHINE)
		return rp_fail(
			err, RP_ERROR_UNAVAILABLE,
			"cannot record the waits of the whole machine without tracefs: as root, "
			"run 'mount -t tracefs tracefs /sys/kernel/tracing' first");
	if (!field)
		return 0;
	attributes->type = PERF_TYPE_TRACEPOINT;
	attributes->config = strtoull(id, nullptr, 10);

	/* The kernel filters before it unwinds. 2 is blocked, 1 asleep, 4 and 8 stopped. */
	events->filter = "prev_state & 2";
	if (events->scope == RP_SCOPE_MACHINE)
		return 0;
	events->filter = "prev_state & 15";
	attributes->sample_type |= PERF_SAMPLE_RAW;
	*state_offset = (uint16_t)strtoul(strchr(field, ':') + 1, &field, 10);
	*state_size = rp_starts_with(field, ";\tsize:8") ? sizeof(uint64_t) : sizeof(uint32_t);
	return 0;
}

uint64_t rp_events_period_ns(const struct rp_events *events)
{
	return events->attributes.type == PERF_TYPE_HARDWARE ? SHORT_PERIOD_NS
							     : events->attributes.period;
}
