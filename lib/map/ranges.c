/* Finding the idle loop and the interrupt code, by the names that kernels have for them. */
#include "ranges.h"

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

enum role {
	IDLES,
	SERVES_SOFTIRQS,
	STARTS, /* a section */
	ENDS,
};

static const struct name {
	char text[26];
	enum role role;
	enum section section;
} names[] = {
	{ "do_idle", .role = IDLES },
	{ "cpu_startup_entry", .role = IDLES },
	{ "cpu_idle_loop", .role = IDLES },
	{ "default_idle", .role = IDLES },
	{ "default_idle_call", .role = IDLES },
	{ "arch_cpu_idle", .role = IDLES },
	{ "cpu_do_idle", .role = IDLES },
	{ "cpuidle_enter_state", .role = IDLES },
	{ "native_safe_halt", .role = IDLES },
	{ "pv_native_safe_halt", .role = IDLES },
	{ "psw_idle", .role = IDLES },
	{ "psw_idle_exit", .role = IDLES },
	{ "handle_softirqs", .role = SERVES_SOFTIRQS },
	{ "__do_softirq", .role = SERVES_SOFTIRQS },
	{ "__cpuidle_text_start", STARTS, CPUIDLE },
	{ "__cpuidle_text_end", ENDS, CPUIDLE },
	{ "__irqentry_text_start", STARTS, IRQENTRY },
	{ "__irqentry_text_end", ENDS, IRQENTRY },
	{ "__softirqentry_text_start", STARTS, SOFTIRQENTRY },
	{ "__softirqentry_text_end", ENDS, SOFTIRQENTRY },
	{ "__entry_text_start", STARTS, ENTRY },
	{ "__entry_text_end", ENDS, ENTRY },
};

struct bounds {
	uint64_t start, end;
};

struct search {
	const struct rp_map *map;
	struct rp_kernel_ranges *ranges;
	struct bounds sections[SECTIONS];

	/* Whether one of the names has this length and last byte. That rules most others out. */
	bool possible[sizeof(names->text)][UINT8_MAX + 1];
};

static void add_range(struct rp_ranges *ranges, struct bounds bounds)
{
	if (bounds.start >= bounds.end || ranges->count == ARRAY_SIZE(ranges->items))
		return;
	ranges->items[ranges->count].start = bounds.start;
	ranges->items[ranges->count++].size = bounds.end - bounds.start;
}

static void note_name(struct search *search, const struct name *name, uint64_t position)
{
	const struct rp_map *map = search->map;
	const struct bounds function = { position,
					 rp_map_symbol_end(map, rp_map_locate(map, position)) };

	if (name->role == IDLES)
		add_range(&search->ranges->idle, function);
	else if (name->role == SERVES_SOFTIRQS)
		add_range(&search->ranges->interrupt, function);
	else if (name->role == STARTS)
		search->sections[name->section].start = position;
	else
		search->sections[name->section].end = position;
}

static void search_entries(struct search *search, const struct rp_entry *entries, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *text = rp_entry_name(search->map, &entries[i]);
		const size_t length = entries[i].length;

		if (length >= sizeof(names->text) ||
		    !search->possible[length][(uint8_t)text[length - 1]])
			continue;
		for (const struct name *name = names; name < names + ARRAY_SIZE(names); name++)
			if (name->text[length - 1] == text[length - 1] &&
			    strcmp(name->text, text) == 0)
				note_name(search, name, entries[i].at);
	}
}

void rp_kernel_ranges_find(struct rp_kernel_ranges *ranges, const struct rp_map *map)
{
	struct search search = { .map = map, .ranges = ranges };

	memset(ranges, 0, sizeof(*ranges));
	for (size_t i = 0; i < SECTIONS; i++)
		search.sections[i].start = UINT64_MAX;
	for (const struct name *name = names; name < names + ARRAY_SIZE(names); name++) {
		const size_t length = strlen(name->text);

		search.possible[length][(uint8_t)name->text[length - 1]] = true;
	}
	search_entries(&search, map->symbols, map->count);
	search_entries(&search, map->others, map->other_count);
	add_range(&ranges->idle, search.sections[CPUIDLE]);
	add_range(&ranges->interrupt, search.sections[IRQENTRY]);
	add_range(&ranges->interrupt, search.sections[SOFTIRQENTRY]);
	add_range(&ranges->entry, search.sections[ENTRY]);
	add_range(&ranges->entry, search.sections[IRQENTRY]);
}

static bool is_idle_bin(const struct rp_ranges *idle, uint64_t start, uint64_t step)
{
	for (size_t i = 0; i < idle->count; i++)
		if (start < idle->items[i].start + idle->items[i].size &&
		    start + step > idle->items[i].start)
			return true;
	return false;
}

uint64_t rp_missing_ticks(const struct rp_kernel_ranges *ranges, struct rp_histogram histogram,
			  const struct rp_origin *origin)
{
	const uint64_t expected = origin->kernel_ns / origin->tick_ns;
	const uint64_t rounding = ROUNDING_NS / origin->tick_ns;
	uint64_t seen = histogram.sum;
	double excess;

	/* /proc/stat does not count idle ticks as kernel time. */
	for (size_t i = 0; i < histogram.busy; i++)
		if (is_idle_bin(&ranges->idle, (uint64_t)histogram.index[i] * histogram.step,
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
