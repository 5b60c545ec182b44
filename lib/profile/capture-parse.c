/*
 * What each line of a capture means. A line that is not valid may be noise from a console, so each
 * take_ function reads its whole line before it changes anything.
 */
#include <stdlib.h>

#include "capture-parse.h"
#include "fields.h"
#include "lib/base/cpus.h"

constexpr uint64_t MOST_BINS = 1 << 30;
constexpr uint64_t LATEST_NS = (uint64_t)1 << 63;

int rp_parser_fail(const struct rp_parser *parser, const char *cause)
{
	return rp_fail(parser->err, RP_ERROR_INPUT, "%s:%zu: damaged capture: %s",
		       parser->profile->path, parser->line, cause);
}

static bool at_end(const struct rp_parser *parser)
{
	return *parser->rest == '\n';
}

/* Moves past the end of a word, which is here. False if it goes on. */
static bool end_word(struct rp_parser *parser, const char *end)
{
	if (*end != ' ' && *end != '\n')
		return false;
	parser->rest = end + (*end == ' ');
	return true;
}

/* Moves past the next word, if it is this one. */
static inline bool read_keyword(struct rp_parser *parser, const char *word)
{
	const char *text = parser->rest;

	for (; *word && *word == *text; word++)
		text++;
	return !*word && end_word(parser, text);
}

/* Returns at least the base for what is no digit. A table has no branches to mispredict. */
static inline unsigned int digit_value(char c, unsigned int base)
{
	static const uint8_t plus_one[UINT8_MAX + 1] = {
		['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['a'] = 11, 12, 13, 14, 15, 16,
	};

	return base == 10 ? (unsigned int)(c - '0') : plus_one[(uint8_t)c] - 1U;
}

/* Reads digits. Returns what follows them, or nullptr unless they make a number below the limit. */
static inline const char *scan_number(const char *start, unsigned int base, uint64_t limit,
				      uint64_t *number)
{
	const char *text = start;
	uint64_t value = 0;

	for (unsigned int digit; (digit = digit_value(*text, base)) < base; text++) {
		/* The test is slower than the rest, and only a very long number needs it. */
		if (rarely(value >> 60) && value > (UINT64_MAX - digit) / base)
			return nullptr;
		value = value * base + digit;
	}
	*number = value;
	return text > start && value < limit ? text : nullptr;
}

/* Reads a word that is a number below the limit. */
static inline bool read_number(struct rp_parser *parser, unsigned int base, uint64_t limit,
			       uint64_t *number)
{
	const char *end = scan_number(parser->rest, base, limit, number);

	return end && end_word(parser, end);
}

/* Reads a word into parser->name, without its escapes. With its NUL it has to fit the size. */
static bool read_name(struct rp_parser *parser, size_t size)
{
	const char *from = parser->rest;
	size_t length = 0;

	for (; *from != ' ' && *from != '\n'; length++) {
		char c = *from++;

		if (c == '\\') {
			if (from[0] != 'x' || digit_value(from[1], 16) > 15 ||
			    digit_value(from[2], 16) > 15)
				return false;
			c = (char)(digit_value(from[1], 16) << 4 | digit_value(from[2], 16));
			from += 3;
		}
		if (!c || length + 1 >= size)
			return false;
		parser->name[length] = c;
	}
	parser->name[length] = '\0';
	return length && end_word(parser, from);
}

/* Reads a name that ends the line. */
static bool read_last_name(struct rp_parser *parser, size_t size)
{
	return read_name(parser, size) && at_end(parser);
}

/* Reads the word for a value of an enum. Returns the value, or -1. */
static int read_enum(struct rp_parser *parser, enum rp_field_type type)
{
	const char *word;

	for (int value = 0; (word = rp_field_word(type, value)); value++)
		if (read_keyword(parser, word))
			return value;
	return -1;
}

static bool is_sampled(const struct rp_parser *parser)
{
	return parser->profile->origin.source == RP_SOURCE_SAMPLER;
}

static bool is_segment_whole(const struct rp_parser *parser)
{
	return parser->map.segments.used &&
	       (parser->segment.kind == RP_SEGMENT_CORE || parser->symbol_end);
}

static int take_field(struct rp_parser *parser, const struct rp_field *field)
{
	void *value = (char *)&parser->profile->origin + field->offset;
	uint64_t number;
	int word;

	if (field->type == RP_FIELD_TEXT) {
		if (!read_last_name(parser, field->size))
			return RP_NOT_VALID;
		memcpy(value, parser->name, strlen(parser->name) + 1);
	} else if (field->type >= RP_FIELD_NUMBER) {
		if (!read_number(parser, 10, RP_NOT_KNOWN, &number) || !at_end(parser))
			return RP_NOT_VALID;
		*(uint64_t *)value = number;
	} else {
		word = read_enum(parser, field->type);
		if (word < 0 || !at_end(parser))
			return RP_NOT_VALID;
		*(int *)value = word;
	}
	return 0;
}

static const struct rp_field *read_field_key(struct rp_parser *parser, bool is_fact)
{
	const struct rp_field *field;

	for (size_t i = 0; (field = rp_origin_field(i)); i++)
		if (field->is_fact == is_fact && read_keyword(parser, field->key))
			break;
	return field;
}

/* A fact that this release does not know is skipped, but counts for the checksum. */
static int take_fact(struct rp_parser *parser)
{
	const struct rp_field *field = nullptr;
	uint64_t start, size;

	if (!parser->map.segments.used)
		field = read_field_key(parser, true);
	if (field)
		return take_field(parser, field);
	if (parser->segment.kind == RP_SEGMENT_MODULE && read_keyword(parser, "build_id")) {
		struct rp_segment *module =
			(struct rp_segment *)((char *)parser->map.segments.data +
					      parser->map.segments.used) -
			1;

		if (!read_last_name(parser, sizeof(module->build_id)))
			return RP_NOT_VALID;
		memcpy(module->build_id, parser->name, strlen(parser->name) + 1);
	} else if (read_keyword(parser, "range")) {
		enum rp_range_kind kind = 0;

		while (rp_range_name(kind) && !read_keyword(parser, rp_range_name(kind)))
			kind++;
		if (!rp_range_name(kind))
			return 0;
		if (!read_number(parser, 16, RP_NOWHERE, &start) ||
		    !read_number(parser, 16, RP_NOWHERE, &size) || !at_end(parser))
			return RP_NOT_VALID;
		rp_ranges_add(&parser->profile->ranges.of[kind], start, start + size);
	}
	return 0;
}

static int add_segment(struct rp_parser *parser, struct rp_segment segment)
{
	parser->segment = segment;
	parser->symbol_end = 0;
	return rp_compose_segment(&parser->map, segment, parser->profile->path, parser->err);
}

static int take_text(struct rp_parser *parser)
{
	const struct rp_origin *origin = &parser->profile->origin;
	struct rp_segment core = { .kind = RP_SEGMENT_CORE };
	bool sized;

	if (!read_number(parser, 16, is_sampled(parser) ? RP_NOWHERE : UINT64_MAX, &core.size))
		return RP_NOT_VALID;
	sized = read_keyword(parser, "sized");
	if (!core.size || (!sized && !read_keyword(parser, "unsized")) || !at_end(parser))
		return RP_NOT_VALID;
	if (origin->slices != RP_NOT_KNOWN &&
	    (!origin->slices || origin->slices > UINT16_MAX ||
	     origin->slices_from_ns >= LATEST_NS || !origin->slice_ns ||
	     origin->slice_ns >= LATEST_NS / 2 / origin->slices))
		return rp_parser_fail(parser, "its slices of time make no sense");
	parser->sized = sized;
	if (is_sampled(parser) && rp_profile_make_sampled(parser->profile, parser->err))
		return -1;
	return add_segment(parser, core);
}

static int take_segment(struct rp_parser *parser, enum rp_segment_kind kind)
{
	struct rp_segment segment = { .kind = kind };

	if (!is_sampled(parser) || !is_segment_whole(parser) ||
	    !read_number(parser, 16, RP_NOWHERE, &segment.size) ||
	    !read_last_name(parser, sizeof(segment.module)))
		return RP_NOT_VALID;
	memcpy(segment.module, parser->name, strlen(parser->name) + 1);
	return add_segment(parser, segment);
}

static int take_symbol(struct rp_parser *parser)
{
	const uint64_t size = parser->segment.size;
	struct rp_found found = { .name = parser->name };

	if (!read_number(parser, 16, size, &found.address) || found.address < parser->symbol_end ||
	    !read_number(parser, 16, size - found.address + 1, &found.size) || !found.size)
		return RP_NOT_VALID;
	if (parser->segment.kind == RP_SEGMENT_GENERATED && found.address)
		return RP_NOT_VALID;
	found.type = *parser->rest;
	if (found.type <= ' ' || !end_word(parser, parser->rest + 1) ||
	    !read_last_name(parser, sizeof(parser->name)))
		return RP_NOT_VALID;
	found.length = strlen(found.name);
	parser->symbol_end = found.address + found.size;
	parser->alias[0] = '\0';
	return rp_compose_symbol(&parser->map, &found, parser->err);
}

static int take_alias(struct rp_parser *parser)
{
	if (!parser->symbol_end || !read_last_name(parser, sizeof(parser->name)) ||
	    strcmp(parser->name, parser->alias) <= 0)
		return RP_NOT_VALID;
	memcpy(parser->alias, parser->name, strlen(parser->name) + 1);
	return rp_compose_alias(&parser->map, parser->name, parser->err);
}

static int take_step(struct rp_parser *parser)
{
	struct rp_profile *profile = parser->profile;
	uint64_t step, bins;

	if (!read_number(parser, 10, UINT32_MAX, &step) || !at_end(parser) || !step ||
	    (step & (step - 1)))
		return RP_NOT_VALID;
	bins = parser->segment.size / step;
	if (!bins || bins >= MOST_BINS)
		return RP_NOT_VALID;
	profile->shape.word = (uint32_t)step;
	profile->shape.bins = (uint32_t)bins;
	profile->shift = rp_word_shift(profile->shape.word, false);
	parser->counting = true;
	return 0;
}

/* How many more ticks the profile can count. */
static uint64_t room_for_ticks(const struct rp_parser *parser)
{
	return UINT64_MAX - parser->sum - rp_profile_missing(parser->profile);
}

static int take_bin(struct rp_parser *parser)
{
	const struct rp_shape *shape = &parser->profile->shape;
	const size_t busy = parser->index.used / sizeof(uint32_t);
	uint64_t offset, ticks;
	uint32_t bin;

	if (!read_number(parser, 16, (uint64_t)shape->bins * shape->word, &offset) ||
	    offset % shape->word || !read_number(parser, 10, room_for_ticks(parser), &ticks) ||
	    !ticks || !at_end(parser))
		return RP_NOT_VALID;
	bin = (uint32_t)(offset / shape->word);
	if (busy && bin <= ((const uint32_t *)parser->index.data)[busy - 1])
		return RP_NOT_VALID;
	parser->sum += ticks;
	if (rp_buffer_append(&parser->index, &bin, sizeof(bin), parser->err))
		return -1;
	return rp_buffer_append(&parser->ticks, &ticks, sizeof(ticks), parser->err);
}

static int take_columns(struct rp_parser *parser)
{
	size_t count = 0;

	for (; !at_end(parser); count++) {
		enum rp_label label = 0;

		if (count == RP_MOST_COLUMNS || !read_name(parser, sizeof(parser->name)))
			return RP_NOT_VALID;
		while (label < RP_COLUMNS && strcmp(parser->name, rp_column_name(label)) != 0)
			label++;
		parser->columns[count] = label < RP_COLUMNS ? label : RP_LABELS;
	}
	if (!count || parser->columns[0] != RP_LABEL_TASK)
		return RP_NOT_VALID;
	parser->column_count = count;
	parser->counting = true;
	return 0;
}

static int take_label(struct rp_parser *parser)
{
	struct rp_names *names = &parser->profile->samples->names;

	if (!read_last_name(parser, sizeof(parser->name)) ||
	    rp_names_find(names, parser->name) != RP_NONE)
		return RP_NOT_VALID;
	if (!parser->counting) {
		parser->columns[0] = RP_LABEL_TASK;
		parser->columns[1] = RP_LABEL_CPU;
		parser->column_count = 2;
		parser->counting = true;
	}
	if (rp_names_put(names, parser->name, strlen(parser->name), parser->err) == RP_NONE)
		return -1;
	return 0;
}

/* Until the end, a frame's value in its table is its depth. */
static int take_frames(struct rp_parser *parser)
{
	struct rp_table *frames = &parser->profile->samples->frames;
	const size_t before = frames->pairs.used;
	uint64_t back, position, depth = 0;
	uint32_t caller = RP_NONE;

	if (!read_number(parser, 10, rp_table_count(frames) + 1, &back))
		return RP_NOT_VALID;
	if (back) {
		caller = rp_table_count(frames) - (uint32_t)back;
		depth = rp_table_at(frames, caller)->value;
	}
	do {
		if (!read_number(parser, 16, RP_NOWHERE + 1, &position)) {
			frames->pairs.used = before;
			return RP_NOT_VALID;
		}
		if (++depth > RP_DEPTH_MAX)
			return rp_parser_fail(parser, "a stack is over the limit of 512 frames");
		if (rp_table_append(frames, rp_key(caller, (uint32_t)position), depth, parser->err))
			return -1;
		caller = rp_table_count(frames) - 1;
	} while (!at_end(parser));
	return 0;
}

static bool read_labels(struct rp_parser *parser, struct rp_labels *labels)
{
	const uint32_t names = rp_names_count(&parser->profile->samples->names);

	for (size_t i = 0; i < parser->column_count; i++) {
		const enum rp_label label = parser->columns[i];
		uint64_t value;

		if (label == RP_LABELS) {
			if (!read_name(parser, sizeof(parser->name)))
				return false;
		} else if (read_number(parser, 10, label == RP_LABEL_CPU ? RP_MOST_CPUS : names,
				       &value)) {
			labels->of[label] = (uint32_t)value;
		} else if (label == RP_LABEL_TASK || !read_keyword(parser, "-")) {
			return false;
		}
	}
	return true;
}

/* The part of a sample that lies in one slice of time. */
struct slice {
	uint64_t number, count;
	struct rp_wait_time wait;
};

/*
 * Reads "COUNT", or with slices "SKIP[:COUNT]", and for a wait ",NS,LONGEST". A later release may
 * add numbers after further commas.
 */
static bool read_slice(struct rp_parser *parser, bool is_wait, struct slice *slice)
{
	const uint64_t slices = parser->profile->origin.slices;
	const char *text = parser->rest;
	uint64_t more[2] = {}, skip = 0;

	slice->count = 1;
	if (slices != RP_NOT_KNOWN)
		text = scan_number(text, 10, slices - slice->number, &skip);
	slice->number += skip;
	if (text && (slices == RP_NOT_KNOWN || *text == ':'))
		text = scan_number(text + (slices != RP_NOT_KNOWN), 10, UINT64_MAX, &slice->count);
	for (size_t i = 0; text && *text == ',' && parser->version > 1; i++)
		text = scan_number(text + 1, 10, UINT64_MAX, is_wait && i < 2 ? &more[i] : &skip);
	slice->wait = (struct rp_wait_time){ more[0], more[1] };
	return text && (is_wait ? more[0] : slice->count) && end_word(parser, text);
}

/* Gives the rows of the batch their label sets. */
static int finish_batch(struct rp_parser *parser)
{
	struct rp_samples *samples = parser->profile->samples;
	const uint32_t first = rp_table_count(&samples->rows) - parser->batched;
	uint64_t keys[RP_BATCH_SIZE];

	for (uint32_t i = 0; i < parser->batched; i++)
		keys[i] = rp_labels_hash(&parser->batch[i]);
	rp_table_prefetch(&samples->label_index, keys, parser->batched);
	for (uint32_t i = 0; i < parser->batched; i++) {
		uint32_t set = rp_table_find(&samples->label_index, keys[i]);

		if (set == RP_NONE)
			set = rp_labels_put(samples, &parser->batch[i], parser->err);
		if (set == RP_NONE)
			return -1;
		rp_table_at(&samples->rows, first + i)->key += set;
	}
	parser->batched = 0;
	return 0;
}

static int take_sample(struct rp_parser *parser, int state)
{
	struct rp_samples *samples = parser->profile->samples;
	struct rp_labels labels = { { RP_NONE, RP_NONE, RP_NONE,
				      [RP_LABEL_STATE] = (uint32_t)state } };
	uint64_t frame, room = state ? UINT64_MAX - samples->wait_ns : room_for_ticks(parser);
	struct slice slices[RP_MOST_SLICES], slice;
	size_t count = 0;

	if (!read_number(parser, 10, rp_table_count(&samples->frames) - parser->frame, &frame) ||
	    !read_labels(parser, &labels))
		return RP_NOT_VALID;
	slice.number = 0;
	do {
		if (count == ARRAY_SIZE(slices) || !read_slice(parser, state, &slice) ||
		    (state ? slice.wait.ns : slice.count) >= room)
			return RP_NOT_VALID;
		room -= state ? slice.wait.ns : slice.count;
		slices[count++] = slice;
	} while (!at_end(parser) && parser->version > 1);
	if (!at_end(parser))
		return RP_NOT_VALID;

	frame += parser->frame;
	if (parser->version > 1)
		parser->frame = (uint32_t)frame;
	for (size_t i = 0; i < count; i++) {
		const uint32_t row = rp_table_count(&samples->rows);

		if ((parser->batched == RP_BATCH_SIZE && finish_batch(parser)) ||
		    rp_table_append(&samples->rows, rp_key((uint32_t)frame, 0), slices[i].count,
				    parser->err))
			return -1;
		parser->batch[parser->batched] = labels;
		parser->batch[parser->batched++].of[RP_LABEL_SLICE] = (uint32_t)slices[i].number;
		if (!state)
			parser->sum += slices[i].count;
		else if (rp_samples_add_wait(samples, row, slices[i].wait, parser->err))
			return -1;
	}
	return 0;
}

static int take_counts(struct rp_parser *parser)
{
	int state;

	if (!is_sampled(parser))
		return read_keyword(parser, "b") ? take_bin(parser) : RP_NOT_VALID;
	if (read_keyword(parser, "s"))
		return take_sample(parser, RP_STATE_RUNNING);
	if (read_keyword(parser, "f"))
		return take_frames(parser);
	if (read_keyword(parser, parser->version > 1 ? "label" : "task"))
		return take_label(parser);
	if (parser->version == 1 || !read_keyword(parser, "w"))
		return RP_NOT_VALID;
	state = read_enum(parser, RP_FIELD_STATE);
	return state > RP_STATE_RUNNING ? take_sample(parser, state) : RP_NOT_VALID;
}

static int take_symbols(struct rp_parser *parser)
{
	if (read_keyword(parser, "symbol"))
		return take_symbol(parser);
	if (read_keyword(parser, "alias"))
		return take_alias(parser);
	if (read_keyword(parser, "module"))
		return take_segment(parser, RP_SEGMENT_MODULE);
	if (read_keyword(parser, "generated"))
		return take_segment(parser, RP_SEGMENT_GENERATED);
	if (!is_sampled(parser))
		return read_keyword(parser, "step") ? take_step(parser) : RP_NOT_VALID;
	if (parser->version == 1)
		return read_keyword(parser, "task") ? take_label(parser) : RP_NOT_VALID;
	return read_keyword(parser, "columns") ? take_columns(parser) : RP_NOT_VALID;
}

int rp_parse_line(struct rp_parser *parser, const char *line)
{
	const struct rp_field *field;

	parser->rest = line;
	if (parser->version > 1 && read_keyword(parser, "fact"))
		return take_fact(parser);
	if (parser->counting)
		return take_counts(parser);
	if (parser->map.segments.used)
		return take_symbols(parser);
	if (read_keyword(parser, "text"))
		return take_text(parser);
	field = read_field_key(parser, false);
	return field ? take_field(parser, field) : RP_NOT_VALID;
}

int rp_parser_finish(struct rp_parser *parser)
{
	struct rp_profile *profile = parser->profile;

	if (!is_segment_whole(parser) || !profile->shape.bins || !profile->origin.runs)
		return rp_parser_fail(parser, "a part of it is missing");
	if (parser->batched && finish_batch(parser))
		return -1;
	profile->symbols = rp_compose_map(&parser->map, profile->path, parser->err);
	if (!profile->symbols)
		return -1;
	profile->symbols->sized = parser->sized;
	profile->complete = profile->shape.capture = true;
	if (parser->version == 1)
		rp_account_for_format_1(&profile->origin);
	if (profile->samples)
		return rp_profile_count(profile, (struct rp_moves){}, false, &profile->counts,
					parser->err);
	profile->counts = (struct rp_counts){
		.sum = parser->sum,
		.busy = parser->index.used / sizeof(uint32_t),
		.index = parser->index.data,
		.ticks = parser->ticks.data,
	};
	parser->index = parser->ticks = (struct rp_buffer){};
	return 0;
}

void rp_parser_free(struct rp_parser *parser)
{
	rp_composer_free(&parser->map);
	free(parser->index.data);
	free(parser->ticks.data);
}
