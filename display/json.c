/* JSON: one object, with a line for each symbol unless it all has to go on one. */
#include "columns.h"
#include "graphs.h"
#include "json-summary.h"

struct json {
	const struct style *style;
	struct sink *sink;
	const struct columns *columns;
	bool of_waits, has_rows, has_bins;
};

static void put_aliases(struct sink *sink, const struct rp_symbol *symbol)
{
	put_char(sink, '[');
	for (size_t i = 0; i < symbol->alias_count; i++) {
		put_string(sink, i ? ", " : "");
		put_quoted(sink, symbol->aliases[i]);
	}
	put_char(sink, ']');
}

static bool is_string(enum cell_type type)
{
	return type == CELL_NAME || type == CELL_ADDRESS || type == CELL_PRESENCE ||
	       type == CELL_STATE;
}

/* Opens an object and writes a record's members; the caller closes it. */
static void put_members(struct sink *sink, const struct columns *columns, const void *record)
{
	for (size_t i = 0; i < columns->count; i++) {
		const struct column *column = &columns->list[i];
		struct cell cell;
		const char *text;

		if (!column->key)
			continue;
		put_string(sink, i ? ", \"" : "{\"");
		put_string(sink, column->key);
		put_string(sink, "\": ");
		text = cell_text(&cell, column, record);
		if (column->type == CELL_ALIASES)
			put_aliases(sink, cell_value(column, record));
		else if (!text || is_string(column->type))
			put_quoted(sink, text);
		else
			put_string(sink, text);
	}
}

static int begin(void *user, const struct rp_summary *summary)
{
	struct json *json = user;

	json->columns = columns_of(summary);
	put_json_summary(json->sink, summary, json->style);
	put_string(json->sink, summary->by == RP_BY_FUNCTION ? "\"symbols\": [" : "\"groups\": [");
	return sink_status(json->sink);
}

static void begin_item(struct json *json)
{
	if (json->has_rows)
		put_char(json->sink, ',');
	if (!json->style->series)
		put_string(json->sink, "\n  ");
	json->has_rows = true;
}

static void end_list(struct json *json)
{
	if (json->has_rows && !json->style->series)
		put_char(json->sink, '\n');
	put_char(json->sink, ']');
	json->has_rows = false;
}

static int symbol(void *user, const struct rp_row *row)
{
	struct json *json = user;

	begin_item(json);
	put_members(json->sink, json->columns, row);
	if (shows_bins(json->style))
		put_string(json->sink, ", \"bins\": [");
	json->has_bins = false;
	return 0;
}

static int bin(void *user, const struct rp_row *, const struct rp_bin *record)
{
	struct json *json = user;

	put_string(json->sink, json->has_bins ? ", " : "");
	put_members(json->sink, &bin_columns, record);
	put_char(json->sink, '}');
	json->has_bins = true;
	return sink_status(json->sink);
}

static int symbol_end(void *user, const struct rp_row *)
{
	const struct json *json = user;

	put_string(json->sink, shows_bins(json->style) ? "]}" : "}");
	return sink_status(json->sink);
}

static int change(void *user, const struct rp_change *record)
{
	struct json *json = user;

	begin_item(json);
	put_members(json->sink, json->columns, record);
	put_char(json->sink, '}');
	return sink_status(json->sink);
}

static int end(void *user, const struct rp_summary *)
{
	struct json *json = user;

	end_list(json);
	put_string(json->sink, "}\n");
	return sink_status(json->sink);
}

/* Writes ticks under one key, or waits in milliseconds under another. */
static void put_ticks(const struct json *json, const char *key, const char *wait_key,
		      uint64_t ticks)
{
	put_format(json->sink, ", \"%s\": ", json->of_waits ? wait_key : key);
	if (json->of_waits)
		put_fixed(json->sink, (double)ticks / NS_PER_MS, 3, 0);
	else
		put_count(json->sink, ticks, 0);
}

static void put_function(struct sink *sink, const char *name, const struct rp_function *function)
{
	put_string(sink, "\"name\": ");
	put_quoted(sink, name);
	put_string(sink, ", \"module\": ");
	put_quoted(sink, module_of(function));
}

static void put_neighbour(void *user, const struct neighbour *neighbour)
{
	struct json *json = user;

	begin_item(json);
	put_char(json->sink, '{');
	put_function(json->sink, neighbour->function->name, neighbour->function);
	put_ticks(json, "ticks", "wait_ms", neighbour->ticks);
	put_string(json->sink, ", \"percent\": ");
	put_fixed(json->sink, neighbour->percent, 2, 0);
	put_char(json->sink, '}');
}

static int show_callers(const struct rp_report *report, struct json *json, struct rp_error *err)
{
	struct sink *sink = json->sink;
	struct rp_graph *graph = neighbours_graph(report, json->style, err);
	struct rp_function focus;

	if (!graph)
		return -1;
	focus = focus_of(graph);
	json->of_waits = origin_of(rp_report_summary(report))->shows_waits;
	put_json_summary(sink, rp_report_summary(report), json->style);
	put_function(sink, json->style->focus, &focus);
	put_ticks(json, "ticks", "wait_ms", json->of_waits ? focus.inclusive : focus.ticks);
	put_ticks(json, "inclusive", "inclusive_ms", focus.inclusive);
	put_string(sink, ", \"callers\": [");
	each_neighbour(graph, json->style, CALLERS, put_neighbour, json);
	end_list(json);
	put_string(sink, ", \"callees\": [");
	each_neighbour(graph, json->style, CALLEES, put_neighbour, json);
	rp_graph_free(graph);
	return end(json, nullptr);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	struct json json = { .style = style, .sink = sink };
	const struct rp_display display = {
		.begin = begin,
		.symbol = symbol,
		.bin = shows_bins(style) ? bin : nullptr,
		.symbol_end = symbol_end,
		.change = change,
		.end = end,
	};

	if (style->focus && !rp_report_summary(report)->by)
		return show_callers(report, &json, err);
	return rp_report_show(report, &display, &json);
}

const struct format json_format = {
	.name = "json",
	.show = show,
	.features = CAN_LIST | CAN_SHOW_BINS | CAN_REPEAT | CAN_COMPARE | CAN_GROUP | CAN_FOCUS |
		    CAN_SHOW_WAITS | HAS_HEADING | HAS_ADDRESSES | HAS_INCLUSIVE,
};
