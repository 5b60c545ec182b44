/* Writing a capture. It holds offsets only, so nothing here looks at an address. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "capture.h"
#include "fields.h"

constexpr int ESCAPED_SIZE = 4 * RP_NAME_MAX + 1;
constexpr int FRAMES_PER_LINE = 8; /* which then fits a console */
constexpr int FULL_LINE = 100;	   /* a sample's line takes no more slices once it is this long */
constexpr size_t NUMBER_SIZE = sizeof(" 18446744073709551615");
constexpr int LINE_SIZE = ESCAPED_SIZE + 64;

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

[[gnu::format(printf, 2, 3)]]
static void put_line(struct writer *writer, const char *format, ...)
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
	char text[FULL_LINE + (FRAMES_PER_LINE + 2) * NUMBER_SIZE];
};

static void add_number(struct numbers *line, char separator, uint64_t number, unsigned int base)
{
	char digits[NUMBER_SIZE], *const end = digits + sizeof(digits);

	line->text[line->length++] = separator;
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

static void put_origin(struct writer *writer, const struct rp_origin *origin)
{
	const struct rp_field *field;

	for (size_t i = 0; (field = rp_origin_field(i)); i++) {
		const void *value = (const char *)origin + field->offset;
		const char *keyword = field->is_fact ? "fact " : "", *text = value;

		if (field->type >= RP_FIELD_NUMBER) {
			if (*(const uint64_t *)value != RP_NOT_KNOWN)
				put_line(writer, "%s%s %" PRIu64, keyword, field->key,
					 *(const uint64_t *)value);
			continue;
		}
		if ((field->type == RP_FIELD_EVENT && origin->source != RP_SOURCE_SAMPLER) ||
		    (field->type == RP_FIELD_METHOD && origin->method == RP_METHOD_NONE))
			continue;
		if (field->type != RP_FIELD_TEXT)
			text = rp_field_word(field->type, *(const int *)value);
		if (text && *text)
			put_line(writer, "%s%s %s", keyword, field->key, escaped(writer, text));
	}
}

static void put_ranges(struct writer *writer, const struct rp_kernel_ranges *ranges)
{
	for (enum rp_range_kind kind = 0; rp_range_name(kind); kind++)
		for (size_t i = 0; i < ranges->of[kind].count; i++)
			put_line(writer, "fact range %s %" PRIx64 " %" PRIx64, rp_range_name(kind),
				 ranges->of[kind].items[i].start, ranges->of[kind].items[i].size);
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
		if (segment->build_id[0])
			put_line(writer, "fact build_id %s", escaped(writer, segment->build_id));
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

		add_number(&line, ' ', (uint64_t)counts->index[i] << profile->shift, 16);
		add_number(&line, ' ', counts->ticks[i], 10);
		end_line(writer, line.text, line.length);
	}
}

/* A line goes on for as long as each frame is called by the one before it. */
static void put_frames(struct writer *writer, const struct rp_samples *samples,
		       const struct rp_capture_order *order)
{
	const uint32_t count = rp_table_count(&samples->frames);
	const uint32_t *frames = order->frames, *numbers = order->frame_numbers;

	for (uint32_t first = 0, next = 0; first < count; first = next) {
		const uint32_t caller = rp_frame_caller(samples, frames[first]);
		struct numbers line = { 1, "f" };

		add_number(&line, ' ', caller == RP_NONE ? 0 : first - numbers[caller], 10);
		do
			add_number(&line, ' ', rp_frame_position(samples, frames[next++]), 16);
		while (next < rp_min(first + FRAMES_PER_LINE, count) &&
		       rp_frame_caller(samples, frames[next]) == frames[next - 1]);
		end_line(writer, line.text, line.length);
	}
}

/* Declares the columns: the labels that any sample has. Returns a bit for each. */
static unsigned int put_columns(struct writer *writer, const struct rp_samples *samples)
{
	char line[64] = "columns";
	unsigned int columns = 1U << RP_LABEL_TASK;

	for (enum rp_label label = 0; label < RP_COLUMNS; label++) {
		for (uint32_t i = 0; i < rp_labels_count(samples); i++)
			if (rp_labels_at(samples, i)->of[label] != RP_NONE)
				columns |= 1U << label;
		if (columns >> label & 1)
			snprintf(line + strlen(line), sizeof(line) - strlen(line), " %s",
				 rp_column_name(label));
	}
	put_line(writer, "%s", line);
	return columns;
}

/* Starts a sample's line, with its frame and labels. */
static void begin_sample(struct numbers *line, uint32_t frame, const struct rp_labels *labels,
			 unsigned int columns, const uint32_t *name_numbers)
{
	const enum rp_state state = labels->of[RP_LABEL_STATE];

	line->length = 1;
	line->text[0] = 's';
	if (state != RP_STATE_RUNNING)
		line->length =
			(size_t)snprintf(line->text, FULL_LINE, "w %s", rp_state_name(state));
	add_number(line, ' ', frame, 10);
	for (enum rp_label label = 0; label < RP_COLUMNS; label++) {
		const uint32_t value = labels->of[label];

		if (!(columns >> label & 1))
			continue;
		if (value != RP_NONE) {
			add_number(line, ' ', label < RP_TEXT_LABELS ? name_numbers[value] : value,
				   10);
		} else {
			line->text[line->length++] = ' ';
			line->text[line->length++] = '-';
		}
	}
}

static void put_rows(struct writer *writer, const struct rp_profile *profile,
		     const struct rp_capture_order *order, unsigned int columns)
{
	const struct rp_samples *samples = profile->samples;
	const bool has_slices = profile->origin.slices != RP_NOT_KNOWN;
	const uint32_t count = rp_table_count(&order->rows), *numbers = order->frame_numbers;
	struct numbers line = {};
	uint32_t slice = 0, frame = 0;

	for (uint32_t i = 0; i < count; i++) {
		const struct rp_pair *entry = rp_table_at(&order->rows, i);
		const struct rp_sample sample = rp_sample_at(samples, (uint32_t)entry->value);
		const struct rp_wait_time wait = rp_wait_at(samples, (uint32_t)entry->value);
		const struct rp_labels *labels = rp_labels_at(samples, sample.labels);

		if (!line.length) {
			begin_sample(&line, numbers[sample.frame] - frame, labels, columns,
				     order->name_numbers);
			frame = numbers[sample.frame];
			slice = 0;
		}
		if (has_slices)
			add_number(&line, ' ', labels->of[RP_LABEL_SLICE] - slice, 10);
		slice = labels->of[RP_LABEL_SLICE];
		if (!has_slices || sample.count != 1)
			add_number(&line, has_slices ? ':' : ' ', sample.count, 10);
		if (wait.ns) {
			add_number(&line, ',', wait.ns, 10);
			add_number(&line, ',', wait.longest_ns, 10);
		}
		if (line.length >= FULL_LINE || i + 1 == count || entry[1].key != entry->key) {
			end_line(writer, line.text, line.length);
			line.length = 0;
		}
	}
}

static int put_samples(struct writer *writer, const struct rp_profile *profile,
		       struct rp_error *err)
{
	const struct rp_samples *samples = profile->samples;
	const unsigned int columns = put_columns(writer, samples);
	struct rp_capture_order order;

	if (rp_capture_order_find(&order, samples, err))
		return -1;
	for (uint32_t i = 0; i < rp_names_count(&samples->names); i++)
		put_line(writer, "label %s",
			 escaped(writer, rp_names_at(&samples->names, order.names[i])));
	put_frames(writer, samples, &order);
	put_rows(writer, profile, &order, columns);
	rp_capture_order_free(&order);
	return 0;
}

static int put_capture(const struct rp_profile *profile, const struct rp_map *symbols, FILE *stream,
		       const char *name, struct rp_error *err)
{
	struct writer writer = { .stream = stream };
	char end[RP_END_LINE_SIZE];

	rp_checksum_init(&writer.checksum);
	put_line(&writer, RP_CAPTURE_MAGIC "%d", RP_CAPTURE_VERSION);
	put_origin(&writer, &profile->origin);
	put_ranges(&writer, &profile->ranges);
	put_map(&writer, symbols);
	if (!profile->samples)
		put_bins(&writer, profile);
	else if (put_samples(&writer, profile, err))
		return -1;
	rp_checksum_line(&writer.checksum, end);
	put_line(&writer, "%s", end);
	errno = writer.errnum;
	return writer.errnum ? rp_fail_errno(err, name) : 0;
}

int rp_profile_write(const struct rp_profile *profile, const struct rp_map *map, FILE *stream,
		     const char *name, struct rp_error *err)
{
	struct rp_map *made = nullptr;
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
