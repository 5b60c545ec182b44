/* perf_event_open as a source. A timer says when to drain the rings, so no sample wakes anyone. */
#include <errno.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "collector.h"
#include "events.h"
#include "lib/load/machine.h"
#include "lib/load/source.h"
#include "module-tracker.h"

#define FIRST_PID_NAMESPACE 0xeffffffc /* its inode, which is the same in every kernel */

struct sampler {
	struct rp_source source;
	struct rp_events events;
	struct rp_collector collector;
	struct rp_module_tracker loaded;
	struct rp_origin origin; /* what all intervals have in common */
	bool forced;

	/* When the current interval began. */
	struct rp_times times;
	struct rp_totals totals;
};

/* Takes in everything up to now. The modules are looked at first, since the samples need them. */
static int drain_until(struct sampler *sampler, uint64_t now, struct rp_error *err)
{
	struct rp_collector *collector = &sampler->collector;
	const int revived = rp_events_revive(&sampler->events, err);
	uint64_t read;

	if (revived < 0 || rp_tracker_update(&sampler->loaded, &collector->space, err))
		return -1;
	read = rp_monotonic_ns();
	if (rp_rings_read(&sampler->events.rings, now, rp_collect, collector, err))
		return -1;
	if (revived)
		rp_tasks_doubt(&collector->tasks);
	collector->reading_from = now;
	collector->reading_to = read;
	rp_space_settle(&collector->space, now);
	return rp_tasks_sweep(&collector->tasks, err);
}

static int drain(struct rp_source *source, struct rp_error *err)
{
	uint64_t expirations;

	if (read(source->fd, &expirations, sizeof(expirations)) < 0 && errno != EAGAIN)
		return rp_fail_errno(err, "the sampler's timer");
	return drain_until((struct sampler *)source, rp_monotonic_ns(), err);
}

static struct rp_times read_times(const struct sampler *sampler)
{
	if (sampler->origin.scope == RP_SCOPE_MACHINE)
		return rp_machine_times();
	return (struct rp_times){ 0 };
}

/* The clock's samples are finer than /proc/stat, but for idle time, in which they may stop. */
static void account(struct rp_profile *profile, const struct rp_tallies *tallies,
		    uint64_t running_ns)
{
	struct rp_origin *origin = &profile->origin;
	uint64_t sampled_ns;

	origin->throttled = tallies->throttled;
	origin->shortened = tallies->shortened;
	if (origin->tick_ns == RP_NOT_KNOWN)
		return;
	origin->kernel_ns = profile->counts.sum * origin->tick_ns;
	origin->user_ns = tallies->user * origin->tick_ns;

	/* Each new task starts a tick afresh, so one that is over sooner is never sampled. */
	sampled_ns = origin->kernel_ns + origin->user_ns +
		     (origin->lost + origin->throttled) * origin->tick_ns;
	if (origin->scope != RP_SCOPE_MACHINE)
		origin->unsampled_ns = running_ns - rp_min(sampled_ns, running_ns);
}

static struct rp_profile *take(struct rp_source *source, struct rp_error *err)
{
	struct sampler *sampler = (struct sampler *)source;
	struct rp_collector *collector = &sampler->collector;
	const uint64_t now = rp_monotonic_ns(), date = rp_realtime_ns();
	const struct rp_times times = read_times(sampler);
	const struct rp_totals totals = rp_events_totals(&sampler->events);
	struct rp_profile *profile;
	struct rp_origin *origin;

	if (drain_until(sampler, now, err))
		return NULL;
	profile = rp_collector_export(collector, err);
	if (!profile)
		return NULL;
	profile->forced = sampler->forced;
	origin = &profile->origin;
	*origin = sampler->origin;
	origin->duration_ns = now - collector->start;
	origin->start_ns = date - rp_min(origin->duration_ns, date);

	/* A loss is recorded only once there is room again, so the records lack the last one. */
	origin->lost = collector->tallies.lost;
	if (totals.lost != RP_NOT_KNOWN)
		origin->lost = totals.lost - rp_min(sampler->totals.lost, totals.lost);
	rp_times_account(origin, sampler->times, times);
	account(profile, &collector->tallies, totals.count - sampler->totals.count);
	sampler->times = times;
	sampler->totals = totals;
	rp_collector_restart(collector, now);
	return profile;
}

static void clear(struct rp_source *source)
{
	struct sampler *sampler = (struct sampler *)source;

	rp_events_close(&sampler->events);
	rp_collector_free(&sampler->collector);
	rp_tracker_free(&sampler->loaded);
}

static struct rp_map *read_kallsyms(struct rp_error *err)
{
	struct rp_map *kallsyms = rp_map_read_kallsyms(RP_MODULES, err);
	struct rp_error cause;

	if (kallsyms && rp_map_check_whole(kallsyms, err) == 0)
		return kallsyms;
	rp_map_free(kallsyms);
	cause = *err;
	if (rp_error_is_final(&cause))
		rp_error_set(err, RP_ERROR_UNAVAILABLE,
			     "cannot sample while the kernel's addresses are hidden: %s",
			     cause.message);
	return NULL;
}

/* The user's map gives the core's symbols. Where the core is, and all else, comes from kallsyms. */
static int replace_core(struct rp_source *source, const struct rp_source_options *options,
			struct rp_error *err)
{
	struct rp_map *kallsyms = source->map;
	struct rp_map *map = rp_map_read(options->map, 0, err);

	if (!map)
		return -1;
	if (!(options->flags & RP_FORCE) && rp_map_covers(map, kallsyms, err)) {
		rp_map_free(map);
		return -1;
	}
	map->modules = kallsyms->modules;
	map->module_count = kallsyms->module_count;
	kallsyms->modules = NULL;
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

	if (rp_tracker_begin(&sampler->loaded, err))
		return -1;
	source->map = read_kallsyms(err);
	if (!source->map)
		return -1;
	address = rp_map_start(source->map);
	if (options->map && replace_core(source, options, err))
		return -1;
	if (rp_map_text_size(source->map) >= RP_NOWHERE)
		return rp_fail(err, RP_ERROR_INPUT, "%s: its text is over the limit of 4 GiB",
			       source->map->path);
	rp_collector_init(&sampler->collector, source->map, address);
	return rp_tracker_adopt(&sampler->loaded, &sampler->collector.space, source->map, err);
}

static int learn_name(void *tasks, uint32_t thread, struct rp_error *err)
{
	return rp_tasks_name(tasks, thread, err) == RP_NONE ? -1 : 0;
}

/* A thread that is there already sends no name, and may be gone by the time that one is needed. */
static int learn_names(struct sampler *sampler, struct rp_error *err)
{
	struct rp_tasks *tasks = &sampler->collector.tasks;
	const int32_t *threads = sampler->events.threads.data;

	tasks->has_proc = rp_proc_is_ours();
	if (sampler->origin.scope == RP_SCOPE_MACHINE) {
		if (!tasks->has_proc)
			return 0;
		return rp_each_thread(0, learn_name, tasks, err);
	}
	for (size_t i = 0; i < sampler->events.threads.used / sizeof(*threads); i++)
		if (learn_name(tasks, (uint32_t)threads[i], err))
			return -1;
	return 0;
}

static void describe(struct sampler *sampler, const struct rp_source_options *options)
{
	struct rp_collector *collector = &sampler->collector;
	struct rp_origin *origin = &sampler->origin;
	struct stat namespace;

	rp_origin_init(origin);
	rp_machine_describe(origin);
	origin->source = RP_SOURCE_SAMPLER;
	origin->mode = RP_MODE_CPU;
	origin->event = options->event;
	origin->scope = options->scope;
	if (origin->event == RP_EVENT_CYCLES)
		origin->tick_cycles = sampler->events.attributes.period;
	else
		origin->tick_ns = collector->period_ns = sampler->events.attributes.period;
	collector->timer_tick_ns = rp_timer_tick_ns();
	collector->reader = (uint32_t)getpid();
	collector->sees_all_pids =
		stat("/proc/self/ns/pid", &namespace) || namespace.st_ino == FIRST_PID_NAMESPACE;
	sampler->forced = options->flags & RP_FORCE;
}

static int start_timer(struct sampler *sampler, struct rp_error *err)
{
	const struct timespec period = { .tv_nsec = (long)rp_events_patience_ns(&sampler->events) };

	sampler->source.fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	if (sampler->source.fd < 0 ||
	    timerfd_settime(sampler->source.fd, 0, &(struct itimerspec){ period, period }, NULL))
		return rp_fail_errno(err, "the sampler's timer");
	return 0;
}

int rp_sampler_open(struct rp_source **source, const struct rp_source_options *options,
		    struct rp_error *err)
{
	struct sampler *sampler = rp_alloc(1, sizeof(*sampler), err);

	if (!sampler)
		return -1;
	sampler->source =
		(struct rp_source){ .fd = -1, .drain = drain, .take = take, .clear = clear };
	*source = &sampler->source;

	/* The events come first, or code that is loaded while kallsyms is read would be missed. */
	if (rp_events_open(&sampler->events, options, err) ||
	    rp_events_rest(&sampler->events, true, err) || read_symbols(sampler, options, err))
		return -1;
	describe(sampler, options);

	/* The first drain makes room in the rings, and counts nothing. */
	sampler->collector.start = UINT64_MAX;
	if (learn_names(sampler, err) || drain_until(sampler, rp_monotonic_ns(), err) ||
	    rp_events_rest(&sampler->events, false, err) || start_timer(sampler, err))
		return -1;
	sampler->totals = rp_events_totals(&sampler->events);
	sampler->times = read_times(sampler);
	rp_collector_restart(&sampler->collector, rp_monotonic_ns());
	return 0;
}
