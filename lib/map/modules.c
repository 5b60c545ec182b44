/*
 * The tagged lines of kallsyms: modules, BPF programs and trampolines. They come unsorted, without
 * sizes and mixed with data, so where their code ends has to be worked out.
 */
#include <stdlib.h>
#include <unistd.h>

#include "builder.h"

struct line {
	uint64_t address;
	uint32_t name, module; /* their offsets in the text */
	char type;
};

struct lines {
	const struct line *items;
	size_t count;
	const char *text;
};

/*
 * The last function has no symbol to end at. The page after its own is either more of the same
 * code or the gap that the kernel leaves after each allocation, so it is nobody else's.
 */
static uint64_t safe_end(uint64_t address)
{
	const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);

	return address - address % page + 2 * page;
}

static int add_string(struct rp_buffer *text, struct rp_span string, struct rp_error *err)
{
	if (rp_buffer_append(text, string.text, string.length, err))
		return -1;
	return rp_buffer_append(text, "", 1, err);
}

static bool is_last_module(const struct rp_tagged *tagged, struct rp_span module)
{
	return tagged->text.used && tagged->module_length == module.length &&
	       memcmp((const char *)tagged->text.data + tagged->module, module.text,
		      module.length) == 0;
}

int rp_tagged_add(struct rp_tagged *tagged, const struct rp_found *found, struct rp_span module,
		  struct rp_error *err)
{
	struct line line = { .address = found->address, .type = found->type };

	if (!found->address || safe_end(found->address) < found->address || !rp_is_symbol(found))
		return 0;

	/* The lines of a module stand together, so its name is stored once. */
	if (!is_last_module(tagged, module)) {
		tagged->module = (uint32_t)tagged->text.used;
		tagged->module_length = module.length;
		if (add_string(&tagged->text, module, err))
			return -1;
	}
	line.module = tagged->module;
	line.name = (uint32_t)tagged->text.used;
	if (add_string(&tagged->text, (struct rp_span){ found->name, found->length }, err))
		return -1;
	return rp_buffer_append(&tagged->lines, &line, sizeof(line), err);
}

static int by_address(const void *left, const void *right)
{
	const struct line *a = left, *b = right;

	return rp_order(a->address, b->address);
}

static bool is_generated(const char *module)
{
	return strcmp(module, "bpf") == 0 || rp_starts_with(module, "__builtin__");
}

/* The index of the last function in the run of one module's lines that starts here. */
static size_t last_of_run(const struct lines *lines, size_t first)
{
	const char *module = lines->text + lines->items[first].module;
	size_t last = first;

	if (is_generated(module))
		return first;
	for (size_t i = first + 1; i < lines->count; i++) {
		if (strcmp(lines->text + lines->items[i].module, module) != 0)
			break;
		if (rp_is_text_type(lines->items[i].type))
			last = i;
	}
	return last;
}

static uint64_t end_of_last(const struct lines *lines, size_t last)
{
	const uint64_t address = lines->items[last].address;

	for (size_t next = last + 1; next < lines->count; next++)
		if (lines->items[next].address > address)
			return rp_min(lines->items[next].address, safe_end(address));
	return safe_end(address);
}

static int add_run(struct rp_builder *builder, const struct lines *lines, size_t first, size_t last,
		   struct rp_error *err)
{
	for (size_t i = first; i <= last; i++) {
		const struct line *line = &lines->items[i];
		struct rp_found found = {
			.address = line->address,
			.name = lines->text + line->name,
			.length = strlen(lines->text + line->name),
			.type = line->type,
		};

		if (line->address == lines->items[last].address)
			found.size = end_of_last(lines, last) - line->address;
		if (rp_builder_store(builder, &found, err))
			return -1;
	}
	return 0;
}

/* A module's size depends on nothing around it, so that it is the same on every boot. */
static struct rp_segment segment_of(const struct lines *lines, size_t first, size_t last)
{
	const char *module = lines->text + lines->items[first].module;
	struct rp_segment segment = {
		.kind = RP_SEGMENT_MODULE,
		.has_address = true,
		.address = lines->items[first].address,
		.size = safe_end(lines->items[last].address) - lines->items[first].address,
	};

	if (is_generated(module)) {
		segment.kind = RP_SEGMENT_GENERATED;
		segment.size = end_of_last(lines, last) - segment.address;
	}
	snprintf(segment.module, sizeof(segment.module), "%s", module);
	return segment;
}

static int make_module(struct rp_map *core, const struct lines *lines, size_t first, size_t last,
		       struct rp_error *err)
{
	const struct rp_segment segment = segment_of(lines, first, last);
	struct rp_builder builder = { .map = rp_map_new(core->path, err) };
	int rc;

	if (!builder.map)
		return -1;
	core->modules[core->module_count++] = builder.map;
	rc = add_run(&builder, lines, first, last, err);
	if (!rc)
		rc = rp_builder_make_map(&builder, &segment, err);
	rp_builder_free(&builder);
	builder.map->sized = false;
	builder.map->secret = core->secret;
	return rc;
}

int rp_tagged_finish(struct rp_tagged *tagged, struct rp_map *core, struct rp_error *err)
{
	struct lines lines = { tagged->lines.data, tagged->lines.used / sizeof(struct line),
			       nullptr };

	if (!lines.count || core->hidden)
		return 0;
	if (rp_buffer_reserve(&tagged->text, RP_NAME_SLACK, err))
		return -1;
	lines.text = tagged->text.data;
	qsort(tagged->lines.data, lines.count, sizeof(struct line), by_address);
	core->modules = rp_alloc(lines.count, sizeof(struct rp_map *), err);
	if (!core->modules)
		return -1;
	for (size_t first = 0; first < lines.count; first++) {
		size_t last;

		if (!rp_is_text_type(lines.items[first].type))
			continue;
		last = last_of_run(&lines, first);
		if (make_module(core, &lines, first, last, err))
			return -1;
		first = last;
	}
	return 0;
}

void rp_tagged_free(struct rp_tagged *tagged)
{
	free(tagged->lines.data);
	free(tagged->text.data);
}
