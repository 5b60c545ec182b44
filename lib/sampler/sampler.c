/*
 * perf_event_open as a source. A timer says when to drain the rings, so no CPU sample wakes anyone.
 * Context switches can come at any rate, so their rings also wake the reader when they fill.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "collector.h"
#include "events.h"
#include "lib/load/source.h"
#include "module-tracker.h"

constexpr uint32_t FIRST_PID_NAMESPACE =
	0xeffffffc;		 /* its inode, which is the same in every kernel */
constexpr int USUAL_DEPTH = 127; /* of a callchain at the most; Linux 4.7 made it a setting */
constexpr int PAUSED_PERIOD = 2'000'000'000; /* fits any counter */

/* A ring is drained before samples of this size have filled half of it. */
constexpr int LARGE_SAMPLE = 512;
constexpr uint64_t SHORTEST_DRAIN_NS = RP_NS_PER_MS;
constexpr uint64_t LONGEST_DRAIN_NS = 100 * RP_NS_PER_MS;

/* An idle CPU's event is restarted within this part of the time that it takes to be throttled. */
constexpr int THROTTLED_PART = 16;

struct sampler {
	struct rp_source source;
	struct rp_rings rings; /* each CPU's ring of ticks, and then each one's ring of switches */
	struct rp_events ticks, switches;
	struct rp_buffer threads; /* of int32_t: those of the chosen processes, at the start */
	struct rp_collector collector;
	struct rp_module_tracker tracker;
	struct rp_cpus sampled; /* in the current interval */
	int timer;
	uint64_t drain_ns;
	uint64_t checked_at;   /* for new modules and CPUs */
	uint64_t clock_offset; /* of the time namespace */
	bool forced;
};

/* The time on the clock of the records. */
static uint64_t read_clock(const struct sampler *sampler)
{
	return rp_clock_ns(CLOCK_MONOTONIC) - sampler->clock_offset;
}

static int set_timer(struct sampler *sampler, uint64_t ns, struct rp_error *err)
{
	struct timespec period = {};

	ns = rp_min(rp_max(ns, SHORTEST_DRAIN_NS), LONGEST_DRAIN_NS);
	if (sampler->drain_ns && ns >= sampler->drain_ns)
		return 0;
	sampler->drain_ns = ns;
	period.tv_nsec = (long)ns;
	if (timerfd_settime(sampler->timer, 0, &(struct itimerspec){ period, period }, nullptr))
		return rp_fail_errno(err, "the sampler's timer");
	return 0;
}

/*
 * The kernel allows so many samples for each timer tick. An idle CPU has no ticks, so sooner or
 * later its event is throttled, and would stay off until some work has lasted for a tick.
 */
static int restart_throttled(struct sampler *sampler, struct rp_error *err)
{
	const struct rp_events *ticks = &sampler->ticks;
	struct rp_collector *collector = &sampler->collector;
	bool any = false;
	uint64_t limit;

	for (size_t i = 0; i < ticks->cpu_count; i++) {
		const uint32_t cpu = ticks->rings[i].cpu;

		if (!collector->cpus[cpu].throttled || !collector->cpus[cpu].idle)
			continue;
		collector->cpus[cpu].throttled = 0;
		if (rp_events_set_period(ticks, i, ticks->attributes.period, err))
			return -1;
		any = true;
	}
	if (!any)
		return 0;
	limit = (uint64_t)rp_machine_setting("perf_event_max_sample_rate", 0) *
		collector->timer_tick_ns / RP_NS_PER_SECOND;
	return set_timer(sampler, rp_max(limit / THROTTLED_PART, 2) * rp_events_period_ns(ticks),
			 err);
}

/* Notes the CPUs that have an event. */
static void note_cpus(struct sampler *sampler)
{
	for (size_t i = 0; i < sampler->ticks.cpu_count; i++) {
		const struct rp_ring *ring = &sampler->ticks.rings[i];

		if (ring->control && !sampler->sampled.has[ring->cpu]) {
			sampler->sampled.has[ring->cpu] = true;
			sampler->sampled.count++;
		}
	}
}

/* Takes in the records up to now. The modules are looked at first, since the samples need them. */
static int drain_until(struct sampler *sampler, uint64_t now, struct rp_error *err)
{
	struct rp_collector *collector = &sampler->collector;
	const uint64_t checked_at = sampler->checked_at;
	int reopened = 0;
	uint64_t read;

	if (now - checked_at >= LONGEST_DRAIN_NS / 2) {
		reopened = rp_events_reopen(&sampler->ticks, err);
		if (reopened < 0 || rp_events_reopen(&sampler->switches, err) < 0)
			return -1;
		sampler->checked_at = now;
		note_cpus(sampler);
	}
	if (rp_tracker_update(&sampler->tracker, &collector->space, now, err))
		return -1;
	read = collector->now = read_clock(sampler);

	/* A CPU that is back has run without an event, so waits may have ended unseen. */
	if (reopened && rp_waits_break(collector, collector->drained_to, err))
		return -1;
	rp_stack_warm(collector);
	if (rp_rings_read(&sampler->rings, now, rp_collect, collector, err) ||
	    (reopened && rp_collector_recover(collector, checked_at, err)))
		return -1;
	collector->drained_to = collector->reading_from = now;
	collector->reading_to = read;

	/* The rings have room again, so no switch after this is lost. */
	if (collector->wait_gap_to == RP_GAP_IS_OPEN) {
		collector->wait_gap_to = read_clock(sampler);
		collector->counters.wait_gap_ns += collector->wait_gap_to - read;
		if (rp_waits_find_stuck(collector, collector->wait_gap_to, err))
			return -1;
	}
	rp_space_settle(&collector->space, now);
	if (rp_cgroups_are_stale(&collector->cgroups) && rp_cgroups_scan(&collector->cgroups, err))
		return -1;
	if (restart_throttled(sampler, err))
		return -1;
	return rp_threads_sweep(&collector->threads, err);
}

static int drain(struct rp_source *source, struct rp_error *err)
{
	struct sampler *sampler = (struct sampler *)source;
	struct epoll_event ready[64];
	uint64_t expirations;

	if (read(sampler->timer, &expirations, sizeof(expirations)) < 0 && errno != EAGAIN)
		return rp_fail_errno(err, "the sampler's timer");
	if (sampler->switches.fds)
		epoll_wait(source->fd, ready, ARRAY_SIZE(ready), 0);
	return drain_until(sampler, read_clock(sampler), err);
}

static struct rp_profile *take(struct rp_source *source, struct rp_error *err)
{
	struct sampler *sampler = (struct sampler *)source;
	struct rp_collector *collector = &sampler->collector;
	struct rp_totals end = { .time = read_clock(sampler) };
	const uint64_t date = rp_clock_ns(CLOCK_REALTIME);
	struct rp_event_counts ticks;
	struct rp_profile *profile;

	if (collector->origin.scope == RP_SCOPE_MACHINE)
		end.machine = rp_machine_times();
	ticks = rp_events_read(&sampler->ticks);
	end.lost = ticks.lost;
	end.lost_switches = rp_events_read(&sampler->switches).lost;
	if (collector->origin.method == RP_METHOD_PER_TASK)
		end.counted = ticks.value;
	if (drain_until(sampler, end.time, err))
		return nullptr;
	if (rp_events_are_per_cpu(&sampler->ticks))
		collector->origin.cpus = sampler->sampled.count;
	memset(&sampler->sampled, 0, sizeof(sampler->sampled));
	note_cpus(sampler);
	profile = rp_collector_take(collector, &end, date, err);
	if (profile)
		profile->forced = sampler->forced;
	return profile;
}

static void restart(struct rp_source *source)
{
	const struct rp_threads *threads = &((struct sampler *)source)->collector.threads;

	for (uint32_t i = 0; i < rp_table_count(&threads->index); i++)
		rp_thread_at(threads, i)->wait.counted = false;
}

static void clear(struct rp_source *source)
{
	struct sampler *sampler = (struct sampler *)source;

	rp_events_close(&sampler->ticks);
	rp_events_close(&sampler->switches);
	rp_collector_free(&sampler->collector);
	rp_tracker_end(&sampler->tracker);
	if (sampler->timer >= 0)
		close(sampler->timer);
	free(sampler->rings.items);
	free(sampler->rings.heap);
	free(sampler->threads.data);
}

/* The user's map gives the core's symbols. Where the core is, and all else, comes from kallsyms. */
static int replace_core(struct rp_source *source, const struct rp_source_options *options,
			struct rp_error *err)
{
	struct rp_map *kallsyms = source->map;
	struct rp_map *map = rp_map_read(options->map, 0, err);

	if (!map || (!(options->flags & RP_FORCE) && rp_map_covers(map, kallsyms, err))) {
		rp_map_free(map);
		return -1;
	}
	map->modules = kallsyms->modules;
	map->module_count = kallsyms->module_count;
	kallsyms->modules = nullptr;
	kallsyms->module_count = 0;
	rp_map_free(kallsyms);
	source->map = map;
	return 0;
}

static int read_symbols(struct sampler *sampler, const struct rp_source_options *options,
			struct rp_error *err)
{
	struct rp_source *source = &sampler->source;
	uint64_t address;

	if (rp_tracker_begin(&sampler->tracker, "", read_clock(sampler), err))
		return -1;
	source->map = rp_map_read_kallsyms(RP_MODULES, err);
	if (!source->map || rp_map_check_whole(source->map, err)) {
		const struct rp_error cause = *err;

		if (rp_error_is_final(&cause))
			rp_error_set(err, RP_ERROR_UNAVAILABLE,
				     "cannot sample while the kernel's addresses are hidden: %s",
				     cause.message);
		return -1;
	}
	address = rp_map_start(source->map);
	if (options->map && replace_core(source, options, err))
		return -1;
	if (rp_map_text_size(source->map) >= RP_NOWHERE)
		return rp_fail(err, RP_ERROR_INPUT, "%s: its text is over the limit of 4 GiB",
			       source->map->path);
	if (rp_collector_init(&sampler->collector, source->map, address, err))
		return -1;
	return rp_tracker_adopt(&sampler->tracker, &sampler->collector.space, source->map, err);
}

struct listing {
	struct sampler *sampler;
	uint32_t pid;
};

/* A thread that is there already sends no name, and may be gone by the time that one is needed. */
static int list_thread(void *user, uint32_t tid, struct rp_error *err)
{
	const struct listing *listing = user;
	struct sampler *sampler = listing->sampler;

	if (!rp_thread_get(&sampler->collector.threads, listing->pid, tid, err))
		return -1;
	if (sampler->ticks.scope == RP_SCOPE_MACHINE)
		return 0;
	return rp_buffer_append(&sampler->threads, &tid, sizeof(tid), err);
}

static int list_process(void *sampler, uint32_t pid, struct rp_error *err)
{
	return rp_each_thread(pid, list_thread, &(struct listing){ sampler, pid }, err);
}

/* Makes the chosen processes the first members, and lists their threads. */
static int choose_processes(struct sampler *sampler, const struct rp_source_options *options,
			    struct rp_error *err)
{
	struct rp_threads *threads = &sampler->collector.threads;
	const bool is_command = options->scope == RP_SCOPE_COMMAND;

	if (!options->pid_count)
		return rp_fail(err, RP_ERROR_INPUT, "cannot sample: no process is named");
	if (!is_command && !threads->has_proc)
		return rp_fail(
			err, RP_ERROR_INPUT,
			"/proc: it is of another pid namespace, so it cannot list the threads");
	for (size_t i = 0; i < options->pid_count; i++) {
		const uint32_t named = (uint32_t)(options->pids[i] ? options->pids[i] : getpid());
		const uint32_t pid = is_command ? named : rp_proc_pid_of(named);
		struct rp_thread *process;

		if (!pid)
			return rp_fail(err, RP_ERROR_INPUT,
				       "cannot sample: there is no process %" PRIu32, named);

		/* A process that was named twice would be counted twice. */
		if (rp_thread_find(threads, pid))
			continue;
		if (is_command && list_thread(&(struct listing){ sampler, pid }, pid, err))
			return -1;
		if (!is_command && list_process(sampler, pid, err))
			return -1;
		process = rp_thread_get(threads, pid, pid, err);
		if (!process)
			return -1;
		process->is_member = process->is_root = true;
		process->before_exec = is_command;
		process->alive_at = read_clock(sampler);
	}
	if (!sampler->threads.used)
		return rp_fail(err, RP_ERROR_INPUT, "cannot sample: the processes have ended");
	return 0;
}

static int make_rings(struct sampler *sampler, struct rp_error *err)
{
	struct rp_rings *rings = &sampler->rings;
	struct rp_cpus cpus;

	if (rp_machine_cpus(&cpus, "present", err))
		return -1;
	rings->items = rp_alloc(2 * (size_t)cpus.count, sizeof(*rings->items), err);
	rings->heap = rp_alloc(2 * (size_t)cpus.count, sizeof(struct rp_ring *), err);
	if (!rings->items || !rings->heap)
		return -1;
	for (uint32_t cpu = 0; cpu < 2 * RP_MOST_CPUS; cpu++)
		if (cpus.has[cpu % RP_MOST_CPUS])
			rings->items[rings->count++].cpu = cpu % RP_MOST_CPUS;
	sampler->ticks.rings = rings->items;
	sampler->switches.rings = rings->items + cpus.count;
	sampler->ticks.cpu_count = sampler->switches.cpu_count = cpus.count;
	return 0;
}

/* Points events at whole CPUs, or at the threads of the chosen processes. */
static void aim(struct rp_events *events, const struct sampler *sampler, bool per_cpu)
{
	static const int32_t all_threads = RP_ALL_THREADS;

	events->threads = per_cpu ? &all_threads : sampler->threads.data;
	events->thread_count = per_cpu ? 1 : sampler->threads.used / sizeof(int32_t);
}

/* Whole CPUs are sampled wherever that is allowed, since per-task events miss short tasks. */
static int open_ticks(struct sampler *sampler, const struct rp_source_options *options,
		      struct rp_error *err)
{
	struct rp_events *ticks = &sampler->ticks;
	int rc;

	aim(ticks, sampler, true);
	if (rp_describe_ticks(ticks, options, err))
		return -1;
	rc = rp_events_open(ticks, err);
	if (rc != RP_REFUSED || options->scope == RP_SCOPE_MACHINE)
		return rc;
	rp_events_close(ticks);
	aim(ticks, sampler, false);
	if (rp_describe_ticks(ticks, options, err))
		return -1;
	return rp_events_open(ticks, err);
}

/* Sampling whole CPUs slows this process too. Paused events still report what comes and goes. */
static int pause_ticks(const struct sampler *sampler, bool paused, struct rp_error *err)
{
	const struct rp_events *ticks = &sampler->ticks;

	for (size_t i = 0; rp_events_are_per_cpu(ticks) && i < ticks->cpu_count; i++)
		if (rp_events_set_period(ticks, i,
					 paused ? PAUSED_PERIOD : ticks->attributes.period, err))
			return -1;
	return 0;
}

/* The waits of chosen processes come from their own events, so that no other process pays. */
static int open_switches(struct sampler *sampler, struct rp_error *err)
{
	struct rp_collector *collector = &sampler->collector;
	struct rp_events *switches = &sampler->switches;

	aim(switches, sampler, switches->scope == RP_SCOPE_MACHINE);
	switches->poll_fd = sampler->source.fd;
	if (rp_describe_switches(switches, &collector->state_offset, &collector->state_size, err))
		return -1;
	return rp_events_open(switches, err);
}

static void describe(struct sampler *sampler, const struct rp_source_options *options)
{
	const struct perf_attributes *attributes = &sampler->ticks.attributes;
	struct rp_collector *collector = &sampler->collector;
	struct rp_origin *origin = &collector->origin;
	struct stat namespace;

	rp_machine_describe(origin);
	origin->event = options->event;
	origin->scope = options->scope;
	if (origin->scope != RP_SCOPE_MACHINE)
		origin->method = attributes->inherit ? RP_METHOD_PER_TASK : RP_METHOD_PER_CPU;
	if (origin->event == RP_EVENT_CYCLES)
		origin->tick_cycles = attributes->period;
	else
		origin->tick_ns = attributes->period;
	collector->timer_tick_ns = rp_timer_tick_ns();
	collector->most_entries = (uint32_t)rp_machine_setting("perf_event_max_stack", USUAL_DEPTH);
	collector->reader = (uint32_t)getpid();
	collector->has_cgroups = attributes->sample_type & PERF_SAMPLE_CGROUP;
	collector->sees_all_pids =
		stat("/proc/self/ns/pid", &namespace) || namespace.st_ino == FIRST_PID_NAMESPACE;
	sampler->forced = options->flags & RP_FORCE;
}

/* Reads all that has to be known before the first sample. */
static int prepare(struct sampler *sampler, const struct rp_source_options *options,
		   struct rp_error *err)
{
	struct rp_collector *collector = &sampler->collector;

	collector->threads.has_proc = rp_proc_is_ours();
	if (options->scope != RP_SCOPE_MACHINE && choose_processes(sampler, options, err))
		return -1;

	/* The events come first, or code that is loaded while kallsyms is read would be missed. */
	if (make_rings(sampler, err) || open_ticks(sampler, options, err) ||
	    pause_ticks(sampler, true, err))
		return -1;

	if (((options->record & RP_RECORD_WAITS) && open_switches(sampler, err)) ||
	    read_symbols(sampler, options, err))
		return -1;
	describe(sampler, options);
	if (options->record & RP_RECORD_WAITS)
		rp_waits_begin(collector);
	if (collector->has_cgroups && rp_cgroups_scan(&collector->cgroups, err))
		return -1;
	if (options->scope == RP_SCOPE_PROCESSES)
		return rp_charges_begin(&collector->charges, &collector->threads, err);
	if (options->scope == RP_SCOPE_MACHINE && collector->threads.has_proc)
		return rp_each_process(list_process, sampler, err);
	return 0;
}

int rp_sampler_open(struct rp_source **source, const struct rp_source_options *options,
		    struct rp_error *err)
{
	struct sampler *sampler = rp_alloc(1, sizeof(*sampler), err);

	if (!sampler)
		return -1;
	sampler->source = (struct rp_source){
		.drain = drain, .take = take, .restart = restart, .clear = clear
	};
	*source = &sampler->source;
	sampler->source.fd = epoll_create1(EPOLL_CLOEXEC);
	sampler->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	if (sampler->source.fd < 0 || sampler->timer < 0 ||
	    epoll_ctl(sampler->source.fd, EPOLL_CTL_ADD, sampler->timer,
		      &(struct epoll_event){ .events = EPOLLIN }))
		return rp_fail_errno(err, "the sampler's timer");
	sampler->clock_offset = rp_proc_clock_offset();
	sampler->checked_at = read_clock(sampler);
	sampler->ticks.scope = sampler->switches.scope = options->scope;
	sampler->ticks.poll_fd = -1;
	if (prepare(sampler, options, err) || pause_ticks(sampler, false, err) ||
	    set_timer(sampler,
		      sampler->ticks.ring_size / 2 / LARGE_SAMPLE *
			      rp_events_period_ns(&sampler->ticks),
		      err))
		return -1;

	/* The first drain makes room in the rings, and counts nothing. */
	sampler->collector.start.time = UINT64_MAX;
	return drain_until(sampler, read_clock(sampler), err);
}
