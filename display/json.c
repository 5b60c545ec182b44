/* JSON: one object, with a line for each symbol unless it all has to go on one. */
#include "columns.h"

struct json {
	const struct style *style;
	struct sink *sink;
	bool has_rows, has_bins;
};

static void put_quoted(struct sink *sink, const char *text)
{
	put_char(sink, '"');
	put_text(sink, text, QUOTE_JSON);
	put_char(sink, '"');
}

static void put_aliases(struct sink *sink, const struct rp_symbol *symbol)
{
	put_char(sink, '[');
	for (size_t i = 0; i < symbol->alias_count; i++) {
		put_string(sink, i ? ", " : "");
		put_quoted(sink, symbol->aliases[i]);
	}
	put_char(sink, ']');
}

/* Opens an object and writes a record's members; the caller closes it. */
static void put_members(struct sink *sink, const struct columns *columns, const void *record)
{
	for (size_t i = 0; i < columns->count; i++) {
		const struct column *column = &columns->list[i];
		struct cell cell;

		if (!column->key)
			continue;
		put_string(sink, i ? ", \"" : "{\"");
		put_string(sink, column->key);
		put_string(sink, "\": ");
		if (column->type == CELL_ALIASES)
			put_aliases(sink, cell_value(column, record));
		else if (column->type == CELL_NAME || column->type == CELL_ADDRESS)
			put_quoted(sink, cell_text(&cell, column, record));
		else
			put_string(sink, cell_text(&cell, column, record));
	}
}

static void put_figure(struct sink *sink, const char *prefix, const char *key, uint64_t value)
{
	put_format(sink, "\"%s%s\": ", prefix, key);
	put_count(sink, value, 0);
	put_string(sink, ", ");
}

static void put_summary(struct sink *sink, const char *prefix, const struct rp_summary *summary)
{
	put_format(sink, "\"%smap\": ", prefix);
	put_quoted(sink, rp_map_path(summary->map));
	put_string(sink, ", ");
	put_figure(sink, prefix, "step", summary->step);
	put_figure(sink, prefix, "total", summary->total);
	put_figure(sink, prefix, "unknown", summary->unknown);
	put_figure(sink, prefix, "shared", summary->shared);
}

static int begin(void *user, const struct rp_summary *summary)
{
	const struct json *json = user;

	put_char(json->sink, '{');
	put_summary(json->sink, "", summary);
	if (summary->base)
		put_summary(json->sink, "base_", summary->base);
	put_string(json->sink, "\"symbols\": [");
	return sink_status(json->sink);
}

static void open_record(struct json *json, const struct columns *columns, const void *record)
{
	put_string(json->sink, json->has_rows ? "," : "");
	put_string(json->sink, json->style->one_line ? "" : "\n  ");
	put_members(json->sink, columns, record);
	json->has_rows = true;
}

static int symbol(void *user, const struct rp_row *row)
{
	struct json *json = user;

	open_record(json, &row_columns, row);
	if (shows_bins(json->style))
		put_string(json->sink, ", \"bins\": [");
	json->has_bins = false;
	return 0;
}

static int bin(void *user, const struct rp_row *row, const struct rp_bin *record)
{
	struct json *json = user;

	(void)row;
	put_string(json->sink, json->has_bins ? ", " : "");
	put_members(json->sink, &bin_columns, record);
	put_char(json->sink, '}');
	json->has_bins = true;
	return sink_status(json->sink);
}

static int symbol_end(void *user, const struct rp_row *row)
{
	const struct json *json = user;

	(void)row;
	put_string(json->sink, shows_bins(json->style) ? "]}" : "}");
	return sink_status(json->sink);
}

static int change(void *user, const struct rp_change *record)
{
	struct json *json = user;

	open_record(json, &change_columns, record);
	put_char(json->sink, '}');
	return sink_status(json->sink);
}

static int end(void *user, const struct rp_summary *summary)
{
	const struct json *json = user;

	put_string(json->sink, summary->rows && !json->style->one_line ? "\n]}\n" : "]}\n");
	return sink_status(json->sink);
}

int show_json(const struct rp_report *report, const struct style *style, struct sink *sink)
{
	const struct rp_display display = {
		.begin = begin,
		.symbol = symbol,
		.bin = shows_bins(style) ? bin : NULL,
		.symbol_end = symbol_end,
		.change = change,
		.end = end,
	};

	return rp_report_show(report, &display, &(struct json){ .style = style, .sink = sink });
}
