/* Finding the kernel ranges, by the names that kernels have for them. */
#include "ranges.h"

constexpr int NAME_SIZE = 26;

/* A range is one function, or a section from one marker to another. */
static const struct known_range {
	enum rp_range_kind kind;
	char names[2][NAME_SIZE];
} known[] = {
	{ RP_RANGE_SCHEDULER, { "__sched_text_start", "__sched_text_end" } },
	{ RP_RANGE_SCHEDULER, { "__lock_text_start", "__lock_text_end" } },
	{ RP_RANGE_IRQ, { "__irqentry_text_start", "__irqentry_text_end" } },
	{ RP_RANGE_SOFTIRQ, { "__softirqentry_text_start", "__softirqentry_text_end" } },
	{ RP_RANGE_SOFTIRQ, { "handle_softirqs" } },
	{ RP_RANGE_SOFTIRQ, { "__do_softirq" } },
	{ RP_RANGE_ENTRY, { "__entry_text_start", "__entry_text_end" } },
	{ RP_RANGE_IDLE, { "__cpuidle_text_start", "__cpuidle_text_end" } },
	{ RP_RANGE_IDLE, { "do_idle" } },
	{ RP_RANGE_IDLE, { "cpu_startup_entry" } },
	{ RP_RANGE_IDLE, { "cpu_idle_loop" } },
	{ RP_RANGE_IDLE, { "default_idle" } },
	{ RP_RANGE_IDLE, { "default_idle_call" } },
	{ RP_RANGE_IDLE, { "arch_cpu_idle" } },
	{ RP_RANGE_IDLE, { "cpu_do_idle" } },
	{ RP_RANGE_IDLE, { "cpuidle_enter_state" } },
	{ RP_RANGE_IDLE, { "native_safe_halt" } },
	{ RP_RANGE_IDLE, { "pv_native_safe_halt" } },
	{ RP_RANGE_IDLE, { "psw_idle" } },
	{ RP_RANGE_IDLE, { "psw_idle_exit" } },
	{ RP_RANGE_CHILD_WAIT, { "do_wait" } },
	{ RP_RANGE_CHILD_WAIT, { "sigsuspend" } },
	{ RP_RANGE_CHILD_WAIT, { "do_sigtimedwait" } },
	{ RP_RANGE_CHILD_WAIT, { "do_sigtimedwait.isra.0" } },
	{ RP_RANGE_CHILD_WAIT, { "wait_for_vfork_done" } },
	{ RP_RANGE_CHILD_WAIT, { "kernel_clone" } },
	{ RP_RANGE_CHILD_WAIT, { "_do_fork" } },
};

struct search {
	/* Whether a known name has this length and last byte. That rules most other names out. */
	bool possible[NAME_SIZE][UINT8_MAX + 1];
	uint64_t positions[ARRAY_SIZE(known)][2]; /* of each known name, or UINT64_MAX */
};

static void search_entries(struct search *search, const struct rp_map *map,
			   const struct rp_entry *entries, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *text = rp_entry_name(map, &entries[i]);
		const size_t length = entries[i].length;

		if (length >= NAME_SIZE || !search->possible[length][(uint8_t)text[length - 1]])
			continue;
		for (size_t j = 0; j < 2 * ARRAY_SIZE(known); j++) {
			const char *name = known[j / 2].names[j % 2];

			if (name[length - 1] == text[length - 1] && strcmp(name, text) == 0)
				search->positions[j / 2][j % 2] = entries[i].at;
		}
	}
}

void rp_kernel_ranges_find(struct rp_kernel_ranges *ranges, const struct rp_map *map)
{
	struct search search = {};

	memset(ranges, 0, sizeof(*ranges));
	memset(search.positions, 0xff, sizeof(search.positions));
	for (size_t j = 0; j < 2 * ARRAY_SIZE(known); j++) {
		const char *name = known[j / 2].names[j % 2];

		if (*name)
			search.possible[strlen(name)][(uint8_t)name[strlen(name) - 1]] = true;
	}
	search_entries(&search, map, map->symbols, map->count);
	search_entries(&search, map, map->others, map->other_count);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		const uint64_t start = search.positions[i][0];
		uint64_t end = search.positions[i][1];

		if (!known[i].names[1][0])
			end = rp_map_symbol_end(map, rp_map_locate(map, start));
		if (end != UINT64_MAX)
			rp_ranges_add(&ranges->of[known[i].kind], start, end);
	}
}

void rp_ranges_add(struct rp_ranges *ranges, uint64_t start, uint64_t end)
{
	if (start >= end || ranges->count == RP_MOST_RANGES)
		return;
	ranges->items[ranges->count].start = start;
	ranges->items[ranges->count++].size = end - start;
}

const char *rp_range_name(enum rp_range_kind kind)
{
	if (kind == RP_RANGE_SCHEDULER)
		return "scheduler";
	return kind == RP_RANGE_IRQ ? "irq" : nullptr;
}
