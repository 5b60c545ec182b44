/* CSV: a header, then a line for each symbol, or for each of its bins. */
#include "columns.h"

struct csv {
	const struct style *style;
	struct sink *sink;
	bool has_bins;
};

/* One field of names with spaces between. An apostrophe keeps a spreadsheet from running it. */
static void put_names(struct sink *sink, const char *const *names, size_t count)
{
	bool quoted = false;

	for (size_t i = 0; i < count; i++)
		quoted |= strpbrk(names[i], "\",; ") != NULL;
	put_string(sink, quoted ? "\"" : "");
	for (size_t i = 0; i < count; i++) {
		put_string(sink, i ? " " : "");
		put_string(sink, strchr("=+-@", names[i][0]) ? "'" : "");
		put_text(sink, names[i], QUOTE_CSV);
	}
	put_string(sink, quoted ? "\"" : "");
}

static void put_field(struct sink *sink, const struct column *column, const void *record)
{
	const void *value = cell_value(column, record);
	const struct rp_symbol *symbol = value;
	struct cell cell;

	if (column->type == CELL_ALIASES)
		put_names(sink, symbol->aliases, symbol->alias_count);
	else if (column->type == CELL_NAME)
		put_names(sink, value, 1);
	else
		put_string(sink, cell_text(&cell, column, record));
}

/* With no record, the fields are empty. */
static void put_fields(struct sink *sink, const struct columns *columns, const void *record)
{
	for (size_t i = 0; i < columns->count; i++) {
		if (!columns->list[i].key)
			continue;
		put_string(sink, i ? "," : "");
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
	const struct csv *csv = user;

	if (csv->style->continued)
		return 0;
	put_keys(csv->sink, columns_of(summary), "");
	if (shows_bins(csv->style)) {
		put_char(csv->sink, ',');
		put_keys(csv->sink, &bin_columns, "bin_");
	}
	put_char(csv->sink, '\n');
	return sink_status(csv->sink);
}

static int put_line(const struct csv *csv, const struct columns *columns, const void *record,
		    const struct rp_bin *bin)
{
	put_fields(csv->sink, columns, record);
	if (shows_bins(csv->style)) {
		put_char(csv->sink, ',');
		put_fields(csv->sink, &bin_columns, bin);
	}
	put_char(csv->sink, '\n');
	return sink_status(csv->sink);
}

static int bin(void *user, const struct rp_row *row, const struct rp_bin *record)
{
	struct csv *csv = user;

	csv->has_bins = true;
	return put_line(csv, &row_columns, row, record);
}

static int symbol_end(void *user, const struct rp_row *row)
{
	struct csv *csv = user;
	const bool written = csv->has_bins;

	csv->has_bins = false;
	return written ? 0 : put_line(csv, &row_columns, row, NULL);
}

static int change(void *user, const struct rp_change *record)
{
	return put_line(user, &change_columns, record, NULL);
}

int show_csv(const struct rp_report *report, const struct style *style, struct sink *sink)
{
	const struct rp_display display = {
		.begin = begin,
		.bin = shows_bins(style) ? bin : NULL,
		.symbol_end = symbol_end,
		.change = change,
	};

	return rp_report_show(report, &display, &(struct csv){ .style = style, .sink = sink });
}
