/* Writing a capture. It holds offsets only, so nothing here looks at an address. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>

#include "capture.h"
#include "fields.h"

#define ESCAPED_SIZE (4 * RP_NAME_MAX + 1)
#define FRAMES_PER_LINE 8 /* which then fits a console */
#define NUMBER_SIZE sizeof(" 18446744073709551615")
#define LINE_SIZE (ESCAPED_SIZE + 64)

/* The first error sticks. */
struct writer {
	FILE *stream;
	int errnum;
	struct rp_checksum checksum;
	char name[ESCAPED_SIZE];
};

/* The line has room for its newline. */
static void end_line(struct writer *writer, char *line, size_t length)
{
	line[length++] = '\n';
	rp_checksum_add(&writer->checksum, line, length);
	if (!writer->errnum && writer->checksum.length > RP_CAPTURE_LIMIT)
		writer->errnum = EFBIG;
	if (!writer->errnum && fwrite(line, length, 1, writer->stream) != 1)
		writer->errnum = errno ? errno : EIO;
}

PRINTF_LIKE(2) static void put_line(struct writer *writer, const char *format, ...)
{
	char line[LINE_SIZE];
	size_t length;
	va_list args;

	va_start(args, format);
	length = (size_t)vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	end_line(writer, line, length);
}

/* Nearly all lines are a letter and numbers, for which printf() is too slow. */
struct numbers {
	size_t length;
	char text[(FRAMES_PER_LINE + 2) * NUMBER_SIZE];
};

/* Division by a constant is much quicker, so each base has its own loop. */
char *rp_format_number(char *end, uint64_t value, unsigned int base)
{
	if (base == 16) {
		do
			*--end = "0123456789abcdef"[value % 16];
		while (value /= 16);
		return end;
	}
	do
		*--end = (char)('0' + value % 10);
	while (value /= 10);
	return end;
}

static void add_number(struct numbers *line, uint64_t number, unsigned int base)
{
	char digits[NUMBER_SIZE], *const end = digits + sizeof(digits);

	line->text[line->length++] = ' ';
	for (const char *digit = rp_format_number(end, number, base); digit < end; digit++)
		line->text[line->length++] = *digit;
}

/* The name as one word of ASCII, which any console leaves alone. It lasts until the next call. */
static const char *escaped(struct writer *writer, const char *name)
{
	char *to = writer->name;

	for (const uint8_t *from = (const uint8_t *)name; *from; from++) {
		if (*from > ' ' && *from < 0x7f && *from != '\\')
			*to++ = (char)*from;
		else
			to += snprintf(to, sizeof("\\xff"), "\\x%02x", *from);
	}
	*to = '\0';
	return writer->name;
}

static void put_field(struct writer *writer, const struct rp_field *field, const void *value)
{
	const char *text = value;

	if (field->type >= RP_FIELD_NUMBER) {
		if (*(const uint64_t *)value != RP_NOT_KNOWN)
			put_line(writer, "%s %" PRIu64, field->key, *(const uint64_t *)value);
		return;
	}
	if (field->type != RP_FIELD_TEXT)
		text = rp_field_word(field->type, *(const int *)value);
	if (text && *text)
		put_line(writer, "%s %s", field->key, escaped(writer, text));
}

/* Only the sampler has an event. */
static void put_origin(struct writer *writer, const struct rp_origin *origin)
{
	const struct rp_field *field;

	for (size_t i = 0; (field = rp_origin_field(i)); i++)
		if (field->type != RP_FIELD_EVENT || origin->source == RP_SOURCE_SAMPLER)
			put_field(writer, field, (const char *)origin + field->offset);
}

static void put_symbol(struct writer *writer, const struct rp_map *map, size_t index)
{
	struct rp_symbol symbol;

	rp_map_symbol(map, index, &symbol);
	put_line(writer, "symbol %" PRIx64 " %" PRIx64 " %c %s", symbol.offset, symbol.size,
		 map->symbols[index].type, escaped(writer, symbol.name));
	for (size_t i = 0; i < symbol.alias_count; i++)
		put_line(writer, "alias %s", escaped(writer, symbol.aliases[i]));
}

static void put_map(struct writer *writer, const struct rp_map *map)
{
	size_t index = 0;

	for (size_t i = 0; i < map->segment_count; i++) {
		const struct rp_segment *segment = &map->segments[i];

		if (segment->kind == RP_SEGMENT_CORE)
			put_line(writer, "text %" PRIx64 " %s", segment->size,
				 map->sized ? "sized" : "unsized");
		else
			put_line(writer, "%s %" PRIx64 " %s",
				 segment->kind == RP_SEGMENT_MODULE ? "module" : "generated",
				 segment->size, escaped(writer, segment->module));
		while (index < map->count &&
		       map->symbols[index].at < segment->position + segment->size)
			put_symbol(writer, map, index++);
	}
}

static void put_bins(struct writer *writer, const struct rp_profile *profile)
{
	const struct rp_counts *counts = &profile->counts;

	put_line(writer, "step %" PRIu32, UINT32_C(1) << profile->shift);
	for (size_t i = 0; i < counts->busy; i++) {
		struct numbers line = { 1, "b" };

		add_number(&line, (uint64_t)counts->index[i] << profile->shift, 16);
		add_number(&line, counts->ticks[i], 10);
		end_line(writer, line.text, line.length);
	}
}

/* A frame, and those after it that each have the one before for a caller. Returns the next. */
static uint32_t put_frames(struct writer *writer, const struct rp_samples *stacks, uint32_t first)
{
	const uint32_t caller = rp_frame_caller(stacks, first);
	const uint32_t end =
		(uint32_t)rp_min(first + FRAMES_PER_LINE, rp_table_count(&stacks->frames));
	struct numbers line = { 1, "f" };
	uint32_t next = first;

	add_number(&line, caller == RP_NONE ? 0 : first - caller, 10);
	do
		add_number(&line, rp_frame_position(stacks, next++), 16);
	while (next < end && rp_frame_caller(stacks, next) == next - 1);
	end_line(writer, line.text, line.length);
	return next;
}

static void put_stacks(struct writer *writer, const struct rp_samples *stacks)
{
	for (uint32_t i = 0; i < rp_names_count(&stacks->names); i++)
		put_line(writer, "task %s", escaped(writer, rp_names_at(&stacks->names, i)));
	for (uint32_t i = 0; i < rp_table_count(&stacks->frames);)
		i = put_frames(writer, stacks, i);
	for (uint32_t i = 0; i < rp_table_count(&stacks->rows); i++) {
		const struct rp_sample sample = rp_sample_at(stacks, i);
		struct numbers line = { 1, "s" };

		add_number(&line, sample.frame, 10);
		add_number(&line, rp_labels_at(stacks, sample.labels)->of[RP_LABEL_TASK], 10);
		add_number(&line, rp_labels_at(stacks, sample.labels)->of[RP_LABEL_CPU], 10);
		add_number(&line, sample.count, 10);
		end_line(writer, line.text, line.length);
	}
}

static int put_capture(const struct rp_profile *profile, const struct rp_map *symbols, FILE *stream,
		       const char *name, struct rp_error *err)
{
	struct writer writer = { .stream = stream };
	char end[RP_END_LINE_SIZE];

	rp_checksum_init(&writer.checksum);
	put_line(&writer, RP_CAPTURE_MAGIC "%d", RP_CAPTURE_VERSION);
	put_origin(&writer, &profile->origin);
	put_map(&writer, symbols);
	if (profile->samples)
		put_stacks(&writer, profile->samples);
	else
		put_bins(&writer, profile);
	rp_checksum_line(&writer.checksum, end);
	put_line(&writer, "%s", end);
	errno = writer.errnum;
	return writer.errnum ? rp_fail_errno(err, name) : 0;
}

int rp_profile_write(const struct rp_profile *profile, const struct rp_map *map, FILE *stream,
		     const char *name, struct rp_error *err)
{
	struct rp_map *made = NULL;
	int rc;

	if (profile->forced && !profile->samples && map &&
	    (map->open_ended || rp_profile_check_size(profile, map, err)))
		return rp_fail(err, RP_ERROR_MISMATCH, "%s: the map does not fit the profile",
			       name);
	if (profile->complete) {
		if (map && rp_profile_check_map(profile, map, err))
			return -1;
		return put_capture(profile, profile->symbols, stream, name, err);
	}
	map = rp_profile_view(profile, map, &made, err);
	if (!map)
		return -1;
	made = rp_profile_extract(profile, map, true, err);
	if (!made)
		return -1;
	rc = put_capture(profile, made, stream, name, err);
	rp_map_free(made);
	return rc;
}
