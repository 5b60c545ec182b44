/* Threads that are waiting already. No record tells of them, so their stacks come from /proc. */
#include <stdlib.h>

#include "collector.h"

constexpr int STACK_TEXT_SIZE = 8192;

/* A line of a stack file: "[<0>] NAME+0xOFFSET/0xSIZE [MODULE]". */
struct line {
	uint32_t function; /* "NAME" or "NAME [MODULE]" among the names; RP_NONE ends a stack */
	uint64_t offset, size;
};

struct stuck_thread {
	uint32_t tid;
	enum rp_state state;
};

struct search {
	struct rp_collector *collector;
	uint32_t pid;
	struct rp_buffer threads, lines;
	struct rp_names functions;
	struct rp_table addresses; /* key: (function, its size or 0) */
};

static int add_line(struct search *search, const char *text, struct rp_error *err)
{
	const char *name = strchr(text, ' ') ? strchr(text, ' ') + 1 : text;
	const char *module = strstr(name, " [");
	char key[RP_NAME_MAX], *rest = strchr(name, '+');
	struct line line = { .offset = 1 };

	snprintf(key, sizeof(key), "%.*s%.*s", (int)strcspn(name, "+"), name,
		 module ? (int)strcspn(module + 1, " ]") + 1 : 0, module ? module : "");
	if (rest) {
		line.offset = strtoull(rest + 1, &rest, 16);
		line.size = strtoull(rest + (*rest == '/'), nullptr, 16);
	}
	line.function = rp_names_put(&search->functions, key, strlen(key), err);
	if (line.function == RP_NONE)
		return -1;
	return rp_buffer_append(&search->lines, &line, sizeof(line), err);
}

static int add_thread(void *user, uint32_t tid, struct rp_error *err)
{
	struct search *search = user;
	struct rp_collector *collector = search->collector;
	struct stuck_thread stuck = { tid, RP_STATE_BLOCKED };
	char text[STACK_TEXT_SIZE], *rest;
	struct rp_thread *thread;
	struct rp_proc_stat stat;

	if (!rp_proc_stat(tid, true, &stat))
		return 0;
	if (stat.state != 'D') {
		if (collector->origin.scope == RP_SCOPE_MACHINE || !strchr("STt", stat.state))
			return 0;
		stuck.state = RP_STATE_SLEEPING;
	}
	if (collector->origin.scope != RP_SCOPE_MACHINE && !collector->state_size)
		stuck.state = RP_STATE_WAITING;
	thread = rp_thread_get(&collector->threads, search->pid, tid, err);
	if (!thread || rp_buffer_append(&search->threads, &stuck, sizeof(stuck), err))
		return -1;
	thread->wait.cpu = stat.cpu;

	/* The stack takes CAP_SYS_ADMIN. wchan has only the function that waits. */
	if (!rp_proc_read(tid, "stack", text, sizeof(text)) &&
	    !rp_proc_read(tid, "wchan", text, sizeof(text)))
		*text = '\0';
	for (const char *line = strtok_r(text, "\n", &rest); line;
	     line = strtok_r(nullptr, "\n", &rest))
		if (add_line(search, line, err))
			return -1;
	return rp_buffer_append(&search->lines, &(struct line){ .function = RP_NONE },
				sizeof(struct line), err);
}

static int add_process(void *user, uint32_t pid, struct rp_error *err)
{
	struct search *search = user;

	if (search->collector->origin.scope != RP_SCOPE_MACHINE &&
	    !rp_is_member(&search->collector->threads, pid))
		return 0;
	search->pid = pid;
	return rp_each_thread(pid, add_thread, search, err);
}

/* Notes the address of each wanted function of a map. Its size tells namesakes apart. */
static int find_functions(struct search *search, const struct rp_map *map, uint64_t address,
			  struct rp_error *err)
{
	for (size_t i = 0; i < map->count + map->other_count; i++) {
		const struct rp_entry *entry =
			i < map->count ? &map->symbols[i] : &map->others[i - map->count];
		const char *name = rp_entry_name(map, entry);
		uint32_t function = rp_names_find(&search->functions, name), size;
		char key[RP_NAME_MAX];

		/* wchan does not name the module. */
		if (map->segments->module[0] && function == RP_NONE) {
			snprintf(key, sizeof(key), "%s [%s", name, map->segments->module);
			function = rp_names_find(&search->functions, key);
		} else if (map->segments->module[0] &&
			   rp_table_find(&search->addresses, rp_key(function, 0)) != RP_NONE) {
			continue;
		}
		if (function == RP_NONE)
			continue;
		size = (uint32_t)(rp_map_symbol_end(map, rp_map_locate(map, entry->at)) -
				  entry->at);
		if (rp_table_set(&search->addresses, rp_key(function, size), address + entry->at,
				 err) ||
		    rp_table_set(&search->addresses, rp_key(function, 0), address + entry->at, err))
			return -1;
	}
	return 0;
}

/* Makes the callchain of the lines from *next on, and moves past them. */
static void take_chain(const struct search *search, const struct line **next,
		       struct rp_callchain *chain)
{
	for (chain->depth = 0; (*next)->function != RP_NONE; ++*next) {
		const struct line *line = *next;
		uint32_t found = rp_table_find(&search->addresses,
					       rp_key(line->function, (uint32_t)line->size));

		if (found == RP_NONE)
			found = rp_table_find(&search->addresses, rp_key(line->function, 0));
		if (chain->depth == RP_DEPTH_MAX)
			continue;

		/* The offset is that of a return address. */
		chain->addresses[chain->depth++] =
			found == RP_NONE ? 0
					 : rp_table_at(&search->addresses, found)->value +
						   rp_less_by(line->offset, 1);
	}
	++*next;
}

int rp_waits_find_stuck(struct rp_collector *collector, uint64_t time, struct rp_error *err)
{
	const struct rp_address_space *space = &collector->space;
	struct search search = { .collector = collector };
	const struct line *line;
	int rc = collector->threads.has_proc ? rp_each_process(add_process, &search, err) : 0;

	if (!rc && search.threads.used)
		rc = find_functions(&search, space->core, space->core_address, err);
	for (size_t i = 0; !rc && search.threads.used && i < rp_region_count(&space->present); i++)
		rc = find_functions(&search, rp_region_at(&space->present, i)->map,
				    rp_region_at(&space->present, i)->start, err);
	line = search.lines.data;
	for (size_t i = 0; rc >= 0 && i < search.threads.used / sizeof(struct stuck_thread); i++) {
		const struct stuck_thread *stuck =
			(const struct stuck_thread *)search.threads.data + i;
		struct rp_thread *thread = rp_thread_find(&collector->threads, stuck->tid);
		struct rp_callchain chain;

		take_chain(&search, &line, &chain);
		rc = rp_wait_set_stack(collector, thread, &chain, err);
		if (rc)
			continue;
		thread->wait.state = stuck->state;
		thread->wait.since = time;
		thread->ended = 0;
	}
	free(search.threads.data);
	free(search.lines.data);
	rp_names_free(&search.functions);
	rp_table_free(&search.addresses);
	return rc < 0 ? -1 : 0;
}
