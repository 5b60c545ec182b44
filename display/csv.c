/* CSV: a header, then a line for each symbol, or for each of its bins. */
#include <stdlib.h>

#include "columns.h"
#include "heading.h"

struct csv {
	const struct style *style;
	struct sink *sink;
	struct rp_error *err;
	const struct columns *columns;
	char date[RP_DATE_SIZE]; /* of an interval in a series */

	/* With bins, a row's fields are made once: they can have thousands of aliases. */
	struct sink memory;
	char *fields;
	size_t length;
	bool has_bins;
};

/* One field of names with spaces between. An apostrophe keeps a spreadsheet from running it. */
static void put_names(struct sink *sink, const char *const *names, size_t count)
{
	bool quoted = false;

	for (size_t i = 0; i < count; i++)
		quoted |= strpbrk(names[i], "\",; ") != nullptr;
	if (quoted)
		put_char(sink, '"');
	for (size_t i = 0; i < count; i++) {
		if (i)
			put_char(sink, ' ');
		if (strchr("=+-@", names[i][0]))
			put_char(sink, '\'');
		put_text(sink, names[i], QUOTE_CSV);
	}
	if (quoted)
		put_char(sink, '"');
}

static void put_field(struct sink *sink, const struct column *column, const void *record)
{
	const struct rp_symbol *symbol = cell_value(column, record);
	struct cell cell;
	const char *text = cell_text(&cell, column, record);

	if (column->type == CELL_ALIASES)
		put_names(sink, symbol->aliases, symbol->alias_count);
	else if (text && column->type == CELL_NAME)
		put_names(sink, &text, 1);
	else if (text)
		put_string(sink, text);
}

/* With no record, the fields are empty. */
static void put_fields(struct sink *sink, const struct columns *columns, const void *record)
{
	for (size_t i = 0; i < columns->count; i++) {
		if (!columns->list[i].key)
			continue;
		if (i)
			put_char(sink, ',');
		if (record)
			put_field(sink, &columns->list[i], record);
	}
}

static void put_keys(struct sink *sink, const struct columns *columns, const char *prefix)
{
	for (size_t i = 0; i < columns->count; i++)
		if (columns->list[i].key)
			put_format(sink, "%s%s%s", i ? "," : "", prefix, columns->list[i].key);
}

static int begin(void *user, const struct rp_summary *summary)
{
	struct csv *csv = user;

	csv->columns = columns_of(summary);
	if (origin_of(summary)->start_ns != RP_NOT_KNOWN)
		rp_format_date(csv->date, origin_of(summary)->start_ns);
	if (csv->style->continued)
		return 0;
	put_keys(csv->sink, csv->columns, "");
	if (csv->style->series)
		put_string(csv->sink, ",time");
	if (shows_bins(csv->style)) {
		put_char(csv->sink, ',');
		put_keys(csv->sink, &bin_columns, "bin_");
	}
	put_char(csv->sink, '\n');
	return sink_status(csv->sink);
}

static void put_record(const struct csv *csv, struct sink *sink, const void *record)
{
	put_fields(sink, csv->columns, record);
	if (csv->style->series) {
		put_char(sink, ',');
		put_string(sink, csv->date);
	}
}

static int put_line(const struct csv *csv, const void *record)
{
	put_record(csv, csv->sink, record);
	put_char(csv->sink, '\n');
	return sink_status(csv->sink);
}

static int plain_row(void *user, const struct rp_row *row)
{
	return put_line(user, row);
}

static int change(void *user, const struct rp_change *record)
{
	return put_line(user, record);
}

static int begin_bins(void *user, const struct rp_row *row)
{
	struct csv *csv = user;

	csv->has_bins = false;
	if (fseek(csv->memory.stream, 0, SEEK_SET))
		return fail_memory(csv->err);
	put_record(csv, &csv->memory, row);
	put_char(&csv->memory, ',');
	if (sink_flush(&csv->memory))
		return fail_memory(csv->err);
	return 0;
}

static int bin(void *user, const struct rp_row *, const struct rp_bin *record)
{
	struct csv *csv = user;

	csv->has_bins = true;
	put_bytes(csv->sink, csv->fields, csv->length);
	put_fields(csv->sink, &bin_columns, record);
	put_char(csv->sink, '\n');
	return sink_status(csv->sink);
}

static int end_bins(void *user, const struct rp_row *row)
{
	const struct csv *csv = user;

	if (csv->has_bins)
		return 0;
	return bin(user, row, nullptr);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	const struct rp_display by_row = { .begin = begin, .symbol = plain_row, .change = change };
	const struct rp_display by_bin = {
		.begin = begin, .symbol = begin_bins, .bin = bin, .symbol_end = end_bins
	};
	struct csv csv = { .style = style, .sink = sink, .err = err };
	FILE *memory;
	int rc;

	if (!shows_bins(style) || rp_report_summary(report)->base)
		return rp_report_show(report, &by_row, &csv);
	memory = open_memstream(&csv.fields, &csv.length);
	if (!memory)
		return fail_memory(err);
	sink_init(&csv.memory, memory);
	rc = rp_report_show(report, &by_bin, &csv);
	fclose(memory);
	free(csv.fields);
	return rc;
}

const struct format csv_format = {
	.name = "csv",
	.show = show,
	.features = CAN_LIST | CAN_SHOW_BINS | CAN_REPEAT | CAN_COMPARE | CAN_GROUP |
		    CAN_SHOW_WAITS | HAS_ADDRESSES | HAS_INCLUSIVE,
};
