/* Comparing /proc/modules with what it was, and telling the sampler's code what has changed. */
#include <stdlib.h>
#include <unistd.h>

#include "lib/load/machine.h"
#include "module-tracker.h"

#define MODULES_PATH "/proc/modules"
#define NAME_SIZE sizeof(((struct rp_segment *)0)->module)

/* One that is still loading has its init code among its symbols, which is about to be freed. */
static int add_line(struct rp_names *modules, char *line, struct rp_error *err)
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
	char *fields[FIELDS], *rest, key[NAME_SIZE + 24];

	for (size_t i = 0; i < FIELDS; i++) {
		fields[i] = strtok_r(i ? NULL : line, " ", &rest);
		if (!fields[i])
			return 0;
	}
	if (strcmp(fields[STATE], "Loading") == 0)
		return 0;
	snprintf(key, sizeof(key), "%s %s", fields[NAME], fields[ADDRESS]);
	return rp_names_put(modules, key, strlen(key), err) == RP_NONE ? -1 : 0;
}

static int read_list(struct rp_module_tracker *loaded, struct rp_names *modules,
		     struct rp_error *err)
{
	char *rest;

	loaded->time = rp_monotonic_ns();
	loaded->text.used = 0;
	loaded->list.ended = false;
	if (lseek(loaded->list.fd, 0, SEEK_SET) < 0)
		return rp_fail_errno(err, MODULES_PATH);
	if (rp_input_read_all(&loaded->list, &loaded->text, RP_MAP_LIMIT, err))
		return -1;
	for (char *line = strtok_r(loaded->text.data, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest))
		if (add_line(modules, line, err))
			return -1;
	return 0;
}

int rp_tracker_begin(struct rp_module_tracker *loaded, struct rp_error *err)
{
	if (rp_input_open(&loaded->list, MODULES_PATH, err))
		return rp_error_is_final(err) ? 0 : -1;
	loaded->has_list = true;
	return read_list(loaded, &loaded->modules, err);
}

/* Whether the list has a module of this name that the other list, if any, lacks. */
static bool lists(const struct rp_names *modules, const struct rp_names *other,
		  const struct rp_map *module)
{
	const char *name = module->segments->module;

	for (uint32_t i = 0; i < rp_names_count(modules); i++) {
		const char *key = rp_names_at(modules, i);

		if (rp_starts_with(key, name) && key[strlen(name)] == ' ')
			return !other || rp_names_find(other, key) == RP_NONE;
	}
	return false;
}

static bool is_bpf_program(const struct rp_map *map)
{
	return map->segments->kind == RP_SEGMENT_GENERATED &&
	       rp_starts_with(rp_map_name(map, 0), "bpf_prog_");
}

/* Programs lie packed among nameless filters, so one is named only if its size is known. */
static int add_program(struct rp_address_space *space, const struct rp_map *map,
		       const struct rp_table *sizes, struct rp_error *err)
{
	const uint32_t known = rp_table_find(sizes, rp_map_start(map));
	struct rp_symbol symbol;

	if (known == RP_NONE)
		return 0;
	rp_map_symbol(map, 0, &symbol);
	symbol.size = rp_table_at(sizes, known)->value;
	return rp_space_add_generated(space, symbol.module, &symbol, err);
}

int rp_tracker_adopt(const struct rp_module_tracker *loaded, struct rp_address_space *space,
		     const struct rp_map *kallsyms, struct rp_error *err)
{
	struct rp_table sizes = { 0 };
	bool has_programs = false;
	int rc = 0;

	for (size_t i = 0; i < kallsyms->module_count; i++)
		has_programs |= is_bpf_program(kallsyms->modules[i]);
	if (has_programs)
		rc = rp_bpf_sizes(&sizes, err);
	for (size_t i = 0; !rc && i < kallsyms->module_count; i++) {
		const struct rp_map *map = kallsyms->modules[i];

		if (is_bpf_program(map))
			rc = add_program(space, map, &sizes, err);
		else if (map->segments->kind == RP_SEGMENT_GENERATED ||
			 lists(&loaded->modules, NULL, map))
			rc = rp_space_add(space, map, NULL, 0, err);
	}
	rp_table_free(&sizes);
	return rc;
}

static int remove_gone(const struct rp_names *before, const struct rp_names *now,
		       struct rp_address_space *space, struct rp_error *err)
{
	for (uint32_t i = 0; i < rp_names_count(before); i++) {
		const char *key = rp_names_at(before, i);
		char name[NAME_SIZE];

		if (rp_names_find(now, key) != RP_NONE)
			continue;
		snprintf(name, sizeof(name), "%.*s", (int)strcspn(key, " "), key);
		if (rp_space_remove_module(space, name, rp_monotonic_ns(), err))
			return -1;
	}
	return 0;
}

static bool has_new(const struct rp_names *before, const struct rp_names *now)
{
	for (uint32_t i = 0; i < rp_names_count(now); i++)
		if (rp_names_find(before, rp_names_at(now, i)) == RP_NONE)
			return true;
	return false;
}

static int add_new(const struct rp_names *before, const struct rp_names *now, uint64_t since,
		   struct rp_address_space *space, struct rp_error *err)
{
	struct rp_map *kallsyms = rp_map_read_kallsyms(RP_MODULES, err);
	int rc = 0;

	if (!kallsyms)
		return -1;
	for (size_t i = 0; !rc && i < kallsyms->module_count; i++) {
		struct rp_map *module = kallsyms->modules[i];

		if (!lists(now, before, module))
			continue;
		kallsyms->modules[i] = NULL;
		rc = rp_space_add(space, module, module, since, err);
	}
	rp_map_free(kallsyms);
	return rc;
}

int rp_tracker_update(struct rp_module_tracker *loaded, struct rp_address_space *space,
		      struct rp_error *err)
{
	const uint64_t since = loaded->time;
	struct rp_names before = loaded->modules;
	int rc;

	if (!loaded->has_list)
		return 0;
	loaded->modules = (struct rp_names){ 0 };
	rc = read_list(loaded, &loaded->modules, err);
	if (!rc)
		rc = remove_gone(&before, &loaded->modules, space, err);
	if (!rc && has_new(&before, &loaded->modules))
		rc = add_new(&before, &loaded->modules, since, space, err);
	rp_names_free(&before);
	return rc;
}

void rp_tracker_free(struct rp_module_tracker *loaded)
{
	if (loaded->has_list)
		rp_input_close(&loaded->list);
	rp_names_free(&loaded->modules);
	free(loaded->text.data);
}
