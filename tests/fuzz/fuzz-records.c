/* Any bytes as the records of two rings, one of which wraps. */
#include <stdlib.h>

#include "fuzz.h"
#include "lib/sampler/collector.h"
#include "tests/unit/rings.h"

constexpr int RING_SIZE = 8192;

static struct rp_profile *collect(struct rp_rings *rings, const struct rp_map *map)
{
	struct rp_error err = { .message = "out of memory" };
	struct rp_collector *collector = must(calloc(1, sizeof(*collector)), &err);
	const struct rp_totals end = { .time = 1000 * RP_NS_PER_SECOND };
	struct rp_profile *profile;

	if (rp_collector_init(collector, map, rp_map_start(map), &err))
		abort();
	collector->most_entries = 8;
	collector->most_stacks = 40;
	collector->origin.tick_ns = 1;
	collector->timer_tick_ns = 4;
	collector->now = end.time;
	collector->has_cgroups = rings->items[1].has_cgroup;
	collector->state_size = sizeof(uint32_t);
	rp_waits_begin(collector);
	collector->wait_gap_to = 0;
	if (rp_space_add(&collector->space, map->modules[0], nullptr, 0, &err) ||
	    rp_rings_read(rings, end.time, rp_collect, collector, &err) ||
	    rp_threads_sweep(&collector->threads, &err))
		abort();
	profile = must(rp_collector_take(collector, &end, end.time, &err), &err);
	rp_collector_free(collector);
	free(collector);
	return profile;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char text[] = "1000 T _stext\n1000 T a\n1020 t do_idle\n1040 t __do_softirq\n"
				   "1080 T _etext\n5000 t f [m]\n5040 t a [m]\n";
	struct rp_rings *rings = make_rings(2, RING_SIZE, UINT32_MAX - 103);
	struct rp_error err;
	struct rp_map *map = must(map_from(text, strlen(text), RP_MODULES, &err), &err);
	struct rp_profile *profile;

	write_bytes(&rings->items[0], data, size);
	write_bytes(&rings->items[1], data + size / 16 * 8, size - size / 16 * 8);
	rings->items[1].of_switches = true;
	rings->items[1].has_raw = size & 1;
	rings->items[0].has_cgroup = rings->items[1].has_cgroup = size & 2;
	profile = collect(rings, map);
	fuzz_reports(nullptr, profile);
	fuzz_saving(profile);
	if (rp_profile_show_waits(profile, true, &err))
		abort();
	fuzz_reports(nullptr, profile);
	fuzz_groups(profile);
	rp_profile_free(profile);
	rp_map_free(map);
	free_rings(rings);
	return 0;
}
