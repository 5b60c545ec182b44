/* What each line of a capture means. They come in three parts: origin, symbols and counts. */
#include <stdlib.h>

#include "capture-parse.h"
#include "fields.h"
#include "lib/base/cpus.h"

#define MOST_BINS ((uint64_t)1 << 30)

int rp_records_fail(const struct rp_records *records, const char *cause)
{
	return rp_fail(records->err, RP_ERROR_INPUT, "%s:%zu: damaged capture: %s",
		       records->profile->path, records->line, cause);
}

static int malformed(const struct rp_records *records)
{
	return rp_records_fail(records, "the line is malformed, or out of place");
}

/* Returns an empty word after the last one. */
static char *take_word(struct rp_records *records)
{
	char *word = records->rest, *end = word;

	while (*end && *end != ' ')
		end++;
	records->rest = end + (*end == ' ');
	*end = '\0';
	return word;
}

static unsigned int digit_value(char c)
{
	if (rp_is_digit(c))
		return (unsigned int)(c - '0');
	return c >= 'a' && c <= 'f' ? (unsigned int)(c - 'a' + 10) : 16;
}

/* Fails unless the number is below the limit. */
static bool take_number(struct rp_records *records, unsigned int base, uint64_t limit,
			uint64_t *number)
{
	char *text = records->rest;
	uint64_t value = 0;

	for (unsigned int digit; (digit = digit_value(*text)) < base; text++)
		if (__builtin_mul_overflow(value, base, &value) ||
		    __builtin_add_overflow(value, digit, &value))
			return false;
	if (text == records->rest || (*text && *text != ' '))
		return false;
	records->rest = text + (*text == ' ');
	*number = value;
	return value < limit;
}

/* Undoes the escapes. Returns NULL unless the name, with its NUL, fits the size. */
static const char *take_name(struct rp_records *records, size_t size)
{
	char *name = take_word(records), *to = name;

	for (const char *from = name; *from; to++) {
		*to = *from++;
		if (*to != '\\')
			continue;
		if (from[0] != 'x' || digit_value(from[1]) > 15 || digit_value(from[2]) > 15)
			return NULL;
		*to = (char)(digit_value(from[1]) << 4 | digit_value(from[2]));
		if (!*to)
			return NULL;
		from += 3;
	}
	*to = '\0';
	return to > name && (size_t)(to - name) < size ? name : NULL;
}

static int take_field(struct rp_records *records, const struct rp_field *field)
{
	void *value = (char *)&records->profile->origin + field->offset;
	const char *text, *word;

	if (field->type >= RP_FIELD_NUMBER)
		return take_number(records, 10, RP_NOT_KNOWN, value) ? 0 : malformed(records);
	text = take_name(records, field->type == RP_FIELD_TEXT ? field->size : SIZE_MAX);
	if (text && field->type == RP_FIELD_TEXT) {
		memcpy(value, text, strlen(text) + 1);
		return 0;
	}
	for (int i = 0; text && (word = rp_field_word(field->type, i)); i++) {
		if (strcmp(word, text) == 0) {
			*(int *)value = i;
			return 0;
		}
	}
	return malformed(records);
}

static bool is_sampled(const struct rp_records *records)
{
	return records->profile->origin.source == RP_SOURCE_SAMPLER;
}

static bool is_segment_whole(const struct rp_records *records)
{
	return records->map.segments.used &&
	       (records->segment.kind == RP_SEGMENT_CORE || records->symbol_end);
}

static int add_segment(struct rp_records *records)
{
	records->symbol_end = 0;
	return rp_compose_segment(&records->map, records->segment, records->profile->path,
				  records->err);
}

static int take_text(struct rp_records *records)
{
	const uint64_t limit = is_sampled(records) ? RP_NOWHERE : UINT64_MAX;
	const char *sizing;

	if (!take_number(records, 16, limit, &records->segment.size) || !records->segment.size)
		return malformed(records);
	sizing = take_word(records);
	records->sized = strcmp(sizing, "sized") == 0;
	if (!records->sized && strcmp(sizing, "unsized") != 0)
		return malformed(records);
	if (is_sampled(records) && rp_profile_make_sampled(records->profile, records->err))
		return -1;
	return add_segment(records);
}

static int take_segment(struct rp_records *records, enum rp_segment_kind kind)
{
	struct rp_segment segment = { .kind = kind };
	const char *module;

	if (!is_sampled(records) || !is_segment_whole(records) ||
	    !take_number(records, 16, RP_NOWHERE, &segment.size))
		return malformed(records);
	module = take_name(records, sizeof(segment.module));
	if (!module)
		return malformed(records);
	memcpy(segment.module, module, strlen(module) + 1);
	records->segment = segment;
	return add_segment(records);
}

static int take_symbol(struct rp_records *records)
{
	const uint64_t size = records->segment.size;
	struct rp_found found;
	const char *type;

	if (!take_number(records, 16, size, &found.address) ||
	    found.address < records->symbol_end ||
	    !take_number(records, 16, size - found.address + 1, &found.size) || !found.size)
		return malformed(records);
	if (records->segment.kind == RP_SEGMENT_GENERATED && found.address)
		return malformed(records);
	type = take_word(records);
	found.name = take_name(records, RP_NAME_MAX + 1);
	if (strlen(type) != 1 || *type <= ' ' || !found.name)
		return malformed(records);
	found.type = *type;
	found.length = strlen(found.name);
	records->symbol_end = found.address + found.size;
	records->alias = "";
	return rp_compose_symbol(&records->map, &found, records->err);
}

static int take_alias(struct rp_records *records)
{
	const char *name = take_name(records, RP_NAME_MAX + 1);

	if (!records->symbol_end || !name || strcmp(name, records->alias) <= 0)
		return malformed(records);
	records->alias = name;
	return rp_compose_alias(&records->map, name, records->err);
}

static int take_step(struct rp_records *records)
{
	struct rp_profile *profile = records->profile;
	uint64_t step, bins;

	if (is_sampled(records) || !take_number(records, 10, UINT32_MAX, &step) || !step ||
	    (step & (step - 1)))
		return malformed(records);
	bins = records->segment.size / step;
	if (!bins || bins >= MOST_BINS)
		return malformed(records);
	profile->shape.word = (uint32_t)step;
	profile->shape.bins = (uint32_t)bins;
	profile->shift = rp_word_shift(profile->shape.word, false);
	records->counting = true;
	return 0;
}

static bool take_ticks(struct rp_records *records, uint64_t *ticks)
{
	const uint64_t room = UINT64_MAX - records->sum - rp_profile_missing(records->profile);

	if (!take_number(records, 10, room, ticks))
		return false;
	records->sum += *ticks;
	return *ticks != 0;
}

static int take_bin(struct rp_records *records)
{
	const struct rp_shape *shape = &records->profile->shape;
	const size_t busy = records->index.used / sizeof(uint32_t);
	uint64_t offset, ticks;
	uint32_t bin;

	if (!take_number(records, 16, (uint64_t)shape->bins * shape->word, &offset) ||
	    offset % shape->word || !take_ticks(records, &ticks))
		return malformed(records);
	bin = (uint32_t)(offset / shape->word);
	if (busy && bin <= ((const uint32_t *)records->index.data)[busy - 1])
		return malformed(records);
	if (rp_buffer_append(&records->index, &bin, sizeof(bin), records->err))
		return -1;
	return rp_buffer_append(&records->ticks, &ticks, sizeof(ticks), records->err);
}

static int take_task(struct rp_records *records)
{
	struct rp_names *tasks = &records->profile->samples->names;
	const uint32_t expected = rp_names_count(tasks);
	const char *name = take_name(records, RP_NAME_MAX + 1);
	uint32_t number;

	if (!name)
		return malformed(records);
	records->counting = true;
	number = rp_names_put(tasks, name, strlen(name), records->err);
	if (number == RP_NONE)
		return -1;
	return number == expected ? 0 : malformed(records);
}

/* A frame's value is its depth. Each after the first of a line has the one before for a caller. */
static int take_frames(struct rp_records *records)
{
	struct rp_table *frames = &records->profile->samples->frames;
	uint64_t back, position, depth = 0;
	uint32_t caller = RP_NONE;

	if (!take_number(records, 10, rp_table_count(frames) + 1, &back))
		return malformed(records);
	if (back) {
		caller = rp_table_count(frames) - (uint32_t)back;
		depth = rp_table_at(frames, caller)->value;
	}
	do {
		if (!take_number(records, 16, RP_NOWHERE + 1, &position))
			return malformed(records);
		if (++depth > RP_DEPTH_MAX)
			return rp_records_fail(records, "a stack is over the limit of 512 frames");
		if (rp_table_append(frames, rp_key(caller, (uint32_t)position), depth,
				    records->err))
			return -1;
		caller = rp_table_count(frames) - 1;
	} while (*records->rest);
	return 0;
}

static int take_sample(struct rp_records *records)
{
	struct rp_samples *stacks = records->profile->samples;
	uint64_t frame, task, cpu, ticks;
	uint32_t context;

	if (!take_number(records, 10, rp_table_count(&stacks->frames), &frame) ||
	    !take_number(records, 10, rp_names_count(&stacks->names), &task) ||
	    !take_number(records, 10, RP_MOST_CPUS, &cpu) || !take_ticks(records, &ticks))
		return malformed(records);
	context = rp_labels_put(stacks, &(struct rp_labels){ { (uint32_t)task, (uint32_t)cpu } },
				records->err);
	if (context == RP_NONE)
		return -1;
	return rp_table_append(&stacks->rows, rp_key((uint32_t)frame, context), ticks,
			       records->err);
}

static int take_origin(struct rp_records *records, const char *key)
{
	const struct rp_field *field;

	if (strcmp(key, "text") == 0)
		return take_text(records);
	for (size_t i = 0; (field = rp_origin_field(i)); i++)
		if (strcmp(key, field->key) == 0)
			return take_field(records, field);
	return malformed(records);
}

static int take_symbols(struct rp_records *records, const char *key)
{
	if (strcmp(key, "symbol") == 0)
		return take_symbol(records);
	if (strcmp(key, "alias") == 0)
		return take_alias(records);
	if (strcmp(key, "module") == 0)
		return take_segment(records, RP_SEGMENT_MODULE);
	if (strcmp(key, "generated") == 0)
		return take_segment(records, RP_SEGMENT_GENERATED);
	if (strcmp(key, "step") == 0)
		return take_step(records);
	if (strcmp(key, "task") == 0 && is_sampled(records))
		return take_task(records);
	return malformed(records);
}

static int take_counts(struct rp_records *records, const char *key)
{
	if (!is_sampled(records) && strcmp(key, "b") == 0)
		return take_bin(records);
	if (!is_sampled(records))
		return malformed(records);
	if (strcmp(key, "f") == 0)
		return take_frames(records);
	if (strcmp(key, "s") == 0)
		return take_sample(records);
	if (strcmp(key, "task") == 0)
		return take_task(records);
	return malformed(records);
}

int rp_records_add(struct rp_records *records, char *line)
{
	const char *key;
	int rc;

	records->rest = line;
	key = take_word(records);
	if (records->counting)
		rc = take_counts(records, key);
	else if (records->map.segments.used)
		rc = take_symbols(records, key);
	else
		rc = take_origin(records, key);
	if (rc == 0 && *records->rest)
		return malformed(records);
	return rc;
}

/* A sum would make one of two such segments, and so move the positions of those after them. */
static int check_segments_differ(const struct rp_records *records, const struct rp_map *map)
{
	struct rp_names keys = { 0 };
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < map->segment_count; i++) {
		char key[RP_SEGMENT_KEY_SIZE];
		const uint32_t number =
			rp_names_put(&keys, key, rp_segment_key(map, i, key), records->err);

		if (number == RP_NONE)
			rc = -1;
		else if (number != i)
			rc = rp_records_fail(records, "it lists a module twice");
	}
	rp_names_free(&keys);
	return rc;
}

int rp_records_finish(struct rp_records *records)
{
	struct rp_profile *profile = records->profile;

	if (!is_segment_whole(records) || !profile->shape.bins || !profile->origin.runs)
		return rp_records_fail(records, "a part of it is missing");
	profile->symbols = rp_compose_map(&records->map, profile->path, records->err);
	if (!profile->symbols || check_segments_differ(records, profile->symbols))
		return -1;
	profile->symbols->sized = records->sized;
	profile->complete = profile->shape.capture = true;
	if (profile->samples)
		return rp_samples_count(profile->samples, (struct rp_moves){ 0 }, &profile->counts,
					records->err);
	profile->counts = (struct rp_counts){
		.sum = records->sum,
		.busy = records->index.used / sizeof(uint32_t),
		.index = records->index.data,
		.ticks = records->ticks.data,
	};
	records->index = records->ticks = (struct rp_buffer){ 0 };
	return 0;
}

void rp_records_free(struct rp_records *records)
{
	rp_composer_free(&records->map);
	free(records->index.data);
	free(records->ticks.data);
}
