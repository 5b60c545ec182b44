/* Comparing /proc/modules with what it was, and telling the address space what has changed. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/load/machine.h"
#include "module-tracker.h"

constexpr size_t NAME_SIZE = sizeof(((struct rp_segment *)0)->module);

/* Each module that comes or goes sends a uevent, so an equal count means no change. */
static long count_uevents(const struct rp_module_tracker *tracker)
{
	char text[32] = "";

	if (pread(tracker->uevents_fd, text, sizeof(text) - 1, 0) <= 0)
		return -1;
	return strtol(text, nullptr, 10);
}

/* Adds a line of /proc/modules to the list. */
static int add_line(struct rp_module_tracker *tracker, char *line, struct rp_error *err)
{
	enum {
		NAME,
		SIZE,
		USERS,
		USED_BY,
		STATE,
		ADDRESS,
		FIELDS
	};
	char *fields[FIELDS], *rest, text[PATH_MAX];
	struct stat folder = {};

	for (size_t i = 0; i < FIELDS; i++) {
		fields[i] = strtok_r(i ? nullptr : line, " ", &rest);
		if (!fields[i])
			return 0;
	}

	/* A module that is still loading lists its init code, which is about to be freed. */
	if (strcmp(fields[STATE], "Live") != 0)
		tracker->uevents = -1;
	if (strcmp(fields[STATE], "Loading") == 0)
		return 0;
	snprintf(text, sizeof(text), "%s/sys/module/%s", tracker->root, fields[NAME]);
	stat(text, &folder);
	snprintf(text, sizeof(text), "%s %s %ju", fields[NAME], fields[ADDRESS],
		 (uintmax_t)folder.st_ino);
	return rp_names_put(&tracker->modules, text, strlen(text), err) == RP_NONE ? -1 : 0;
}

static int list_modules(struct rp_module_tracker *tracker, struct rp_error *err)
{
	struct rp_buffer text = {};
	struct rp_input input;
	char path[PATH_MAX], *rest;
	int rc;

	tracker->uevents = count_uevents(tracker);
	snprintf(path, sizeof(path), "%s/proc/modules", tracker->root);

	/* A kernel without modules has no such file. */
	if (rp_input_open(&input, path, err))
		return rp_error_is_final(err) ? 0 : -1;
	rc = rp_input_read_all(&input, &text, RP_MAP_LIMIT, err);
	rp_input_close(&input);
	for (char *line = rc ? nullptr : strtok_r(text.data, "\n", &rest); line && !rc;
	     line = strtok_r(nullptr, "\n", &rest))
		rc = add_line(tracker, line, err);
	free(text.data);
	return rc;
}

int rp_tracker_begin(struct rp_module_tracker *tracker, const char *root, uint64_t now,
		     struct rp_error *err)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/sys/kernel/uevent_seqnum", root);
	*tracker = (struct rp_module_tracker){ .root = root, .time = now };
	tracker->uevents_fd = open(path, O_RDONLY | O_CLOEXEC);
	return list_modules(tracker, err);
}

void rp_tracker_end(struct rp_module_tracker *tracker)
{
	if (tracker->root && tracker->uevents_fd >= 0)
		close(tracker->uevents_fd);
	rp_names_free(&tracker->modules);
}

/* Whether the module is in the tracker's list, and was not in the list before. */
static bool is_new(const struct rp_module_tracker *tracker, const struct rp_names *before,
		   const struct rp_map *module)
{
	const char *name = module->segments->module;

	for (uint32_t i = 0; i < rp_names_count(&tracker->modules); i++) {
		const char *key = rp_names_at(&tracker->modules, i);

		if (rp_starts_with(key, name) && key[strlen(name)] == ' ')
			return rp_names_find(before, key) == RP_NONE;
	}
	return false;
}

static void read_build_id(const struct rp_module_tracker *tracker, struct rp_segment *module)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/sys/module/%s/notes/.note.gnu.build-id", tracker->root,
		 module->module);
	rp_read_build_id(path, module->build_id);
}

int rp_tracker_adopt(const struct rp_module_tracker *tracker, struct rp_address_space *space,
		     const struct rp_map *kallsyms, struct rp_error *err)
{
	struct rp_table sizes = {};
	bool has_sizes = false;
	int rc = 0;

	for (size_t i = 0; !rc && i < kallsyms->module_count; i++) {
		const struct rp_map *map = kallsyms->modules[i];
		struct rp_symbol symbol;
		uint32_t known;

		if (strcmp(map->segments->module, "bpf") != 0) {
			if (map->segments->kind == RP_SEGMENT_MODULE) {
				if (!is_new(tracker, &(struct rp_names){}, map))
					continue;
				read_build_id(tracker, map->segments);
			}
			rc = rp_space_add(space, map, nullptr, 0, err);
			continue;
		}

		/* BPF code lies packed among nameless filters, so it needs a size to be named. */
		if (!has_sizes)
			rc = rp_bpf_sizes(&sizes, err);
		has_sizes = true;
		known = rp_table_find(&sizes, rp_map_start(map));
		if (rc || known == RP_NONE)
			continue;
		rp_map_symbol(map, 0, &symbol);
		symbol.size = rp_table_at(&sizes, known)->value;
		rc = rp_space_add_generated(space, symbol.module, &symbol, err);
	}
	rp_table_free(&sizes);
	return rc;
}

static int add_new(const struct rp_module_tracker *tracker, const struct rp_names *before,
		   struct rp_address_space *space, struct rp_error *err)
{
	struct rp_map *kallsyms;
	char path[PATH_MAX];
	int rc = 0;

	snprintf(path, sizeof(path), "%s" RP_KALLSYMS, tracker->root);
	kallsyms = rp_map_read(path, RP_MODULES | RP_FORCE, err);

	/* If the addresses have been hidden meanwhile, the new modules stay unknown. */
	if (!kallsyms)
		return err->code == RP_ERROR_HIDDEN ? 0 : -1;
	for (size_t i = 0; !rc && i < kallsyms->module_count; i++) {
		struct rp_map *module = kallsyms->modules[i];

		if (!is_new(tracker, before, module))
			continue;
		kallsyms->modules[i] = nullptr;
		read_build_id(tracker, module->segments);
		rc = rp_space_add(space, module, module, tracker->time, err);
	}
	rp_map_free(kallsyms);
	return rc;
}

int rp_tracker_update(struct rp_module_tracker *tracker, struct rp_address_space *space,
		      uint64_t now, struct rp_error *err)
{
	struct rp_names before = tracker->modules;
	uint32_t kept = 0;
	int rc;

	if (tracker->uevents >= 0 && tracker->uevents == count_uevents(tracker)) {
		tracker->time = now;
		return 0;
	}
	tracker->modules = (struct rp_names){};
	rc = list_modules(tracker, err);
	for (uint32_t i = 0; !rc && i < rp_names_count(&before); i++) {
		const char *key = rp_names_at(&before, i);
		char name[NAME_SIZE];

		if (rp_names_find(&tracker->modules, key) != RP_NONE) {
			kept++;
			continue;
		}
		snprintf(name, sizeof(name), "%.*s", (int)strcspn(key, " "), key);
		rc = rp_space_remove_module(space, name, now, err);
	}
	if (!rc && kept < rp_names_count(&tracker->modules))
		rc = add_new(tracker, &before, space, err);
	tracker->time = now;
	rp_names_free(&before);
	return rc;
}
