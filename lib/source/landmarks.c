/* Finding the idle loop and the interrupt code, by the names that kernels have for them. */
#include "landmarks.h"

/* /proc/stat counts in hundredths of a second, and kernel time is three of its columns. */
#define ROUNDING_NS UINT64_C(30000000)
#define STANDARD_ERRORS 3

enum section {
	CPUIDLE,
	IRQENTRY,
	SOFTIRQENTRY,
	ENTRY,
	SECTIONS,
};

struct bounds {
	uint64_t start, end;
};

static void add_range(struct rp_ranges *ranges, struct bounds bounds)
{
	if (bounds.start >= bounds.end || ranges->count == ARRAY_SIZE(ranges->items))
		return;
	ranges->items[ranges->count].start = bounds.start;
	ranges->items[ranges->count++].size = bounds.end - bounds.start;
}

static void note_marker(struct bounds sections[SECTIONS], const char *name, uint64_t position)
{
	static const char stems[SECTIONS][21] = { "__cpuidle_text_", "__irqentry_text_",
						  "__softirqentry_text_", "__entry_text_" };

	for (size_t i = 0; i < SECTIONS; i++) {
		if (!rp_starts_with(name, stems[i]))
			continue;
		if (strcmp(name + strlen(stems[i]), "start") == 0)
			sections[i].start = position;
		else if (strcmp(name + strlen(stems[i]), "end") == 0)
			sections[i].end = position;
	}
}

static bool is_idle_function(const char *name)
{
	static const char names[][20] = {
		"do_idle",	     "cpu_startup_entry",   "cpu_idle_loop", "default_idle",
		"default_idle_call", "arch_cpu_idle",	    "cpu_do_idle",   "cpuidle_enter_state",
		"native_safe_halt",  "pv_native_safe_halt", "psw_idle",	     "psw_idle_exit",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (strcmp(name, names[i]) == 0)
			return true;
	return false;
}

static void note_name(struct rp_landmarks *landmarks, struct bounds sections[SECTIONS],
		      const struct rp_map *map, const struct rp_entry *entry)
{
	const char *name = rp_entry_name(map, entry);
	struct bounds function = { entry->at, 0 };

	/* This runs for every name of the kernel, and a glance rules most of them out. */
	if (entry->length > strlen("__softirqentry_text_start") || !strchr("_acdhnp", name[0]) ||
	    rp_starts_with(name, RP_PREFIX))
		return;
	if (name[0] == '_')
		note_marker(sections, name, entry->at);
	if (strcmp(name, "handle_softirqs") == 0 || strcmp(name, "__do_softirq") == 0) {
		function.end = rp_map_symbol_end(map, rp_map_locate(map, entry->at));
		add_range(&landmarks->interrupt, function);
	} else if (is_idle_function(name)) {
		function.end = rp_map_symbol_end(map, rp_map_locate(map, entry->at));
		add_range(&landmarks->idle, function);
	}
}

void rp_landmarks_find(struct rp_landmarks *landmarks, const struct rp_map *map)
{
	struct bounds sections[SECTIONS];

	memset(landmarks, 0, sizeof(*landmarks));
	for (size_t i = 0; i < SECTIONS; i++)
		sections[i] = (struct bounds){ UINT64_MAX, 0 };
	for (size_t i = 0; i < map->count; i++)
		note_name(landmarks, sections, map, &map->symbols[i]);
	for (size_t i = 0; i < map->other_count; i++)
		note_name(landmarks, sections, map, &map->others[i]);
	add_range(&landmarks->idle, sections[CPUIDLE]);
	add_range(&landmarks->interrupt, sections[IRQENTRY]);
	add_range(&landmarks->interrupt, sections[SOFTIRQENTRY]);
	add_range(&landmarks->entry, sections[ENTRY]);
	add_range(&landmarks->entry, sections[IRQENTRY]);
}

static bool is_idle_bin(const struct rp_ranges *idle, uint64_t start, uint64_t step)
{
	for (size_t i = 0; i < idle->count; i++)
		if (start < idle->items[i].start + idle->items[i].size &&
		    start + step > idle->items[i].start)
			return true;
	return false;
}

uint64_t rp_missing_ticks(const struct rp_landmarks *landmarks, struct rp_histogram histogram,
			  const struct rp_origin *origin)
{
	const uint64_t expected = origin->kernel_ns / origin->tick_ns;
	const uint64_t rounding = ROUNDING_NS / origin->tick_ns;
	uint64_t seen = histogram.sum;
	double excess;

	/* /proc/stat does not count idle ticks as kernel time. */
	for (size_t i = 0; i < histogram.busy; i++)
		if (is_idle_bin(&landmarks->idle, (uint64_t)histogram.index[i] * histogram.step,
				histogram.step))
			seen -= histogram.ticks[i];
	if (seen + rounding >= expected)
		return 0;

	/* The variance of a count is the count. */
	excess = (double)(expected - seen - rounding);
	if (excess * excess <= STANDARD_ERRORS * STANDARD_ERRORS * (double)expected)
		return 0;
	return expected - seen;
}
