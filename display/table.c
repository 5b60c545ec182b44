/* The table. A first walk measures the columns, and a second one draws them. */
#include <ctype.h>

#include "chart.h"
#include "columns.h"
#include "footer.h"
#include "graphs.h"
#include "paint.h"

constexpr int GAP = 2;
constexpr int MIN_NAME = 8;
constexpr int MAX_NAME = 80; /* any wider, and the eye loses the way from a name to its bar */
constexpr int USUAL_NAME = 48;
constexpr int MIN_ROOM_FOR_BARS = 30;
constexpr int MAX_BAR = 60;
constexpr int ROOMY_WIDTH = 100; /* enough for callers and the sampling error too */
constexpr int MIN_BAR = 8;
constexpr int SLICE_BAR = 16;
constexpr int SHARE_SIZE = 16;

struct table {
	struct style style;
	struct sink *sink;
	const struct rp_summary *summary;
	bool cuts_names;
	bool has_callers; /* a second name follows the first */
	size_t rows;	  /* how many may still be drawn; specials do not count */
	const struct column *columns[TABLE_PLACES]; /* nullptr where none is shown */
	size_t widths[TABLE_PLACES];
	size_t name_width, caller_width, bar_width;
	size_t room; /* for those three */
	double longest;
	struct marks marks;
};

/* The texts that follow a row's figures. */
struct names {
	const char *name;
	const char *caller; /* or nullptr */
	char share[SHARE_SIZE];
	char buffer[LABEL_SIZE];
};

/* A name on one side only may be a new name for an old function, so it gets no star. */
static const char *flag_of(const struct rp_change *change)
{
	if (change->presence == RP_ONLY_IN_BASE)
		return "gone";
	if (change->presence == RP_ONLY_NOW)
		return "new";
	return change->significant ? "*" : "";
}

static const char *text_of(struct cell *cell, const struct column *column, const struct bar *bar)
{
	const char *text;

	if (bar->change && column->type == CELL_FLAG)
		return flag_of(bar->change);
	if (bar->change)
		return cell_text(cell, column, bar->change);
	text = cell_text(cell, column, bar->row);
	if (!text || ((column->conditions & IF_ANY) && strcmp(text, "0") == 0) ||
	    (bar->special && (column->conditions & IF_NOT_SPECIAL)))
		return "";
	return text;
}

/* A slice's name is a column of its own, so that its function and task can follow the bar. */
static void find_names(struct names *names, const struct table *table, const struct bar *bar)
{
	const struct rp_row *row = bar->row;

	names->name = label_of(names->buffer, bar->name, row ? row->symbol.module : nullptr);
	names->caller = row ? row->caller : nullptr;
	names->share[0] = '\0';
	if (names->caller && row->caller_percent < 50)
		snprintf(names->share, sizeof(names->share), " (%.0f%%)",
			 row->caller_percent < 49 ? row->caller_percent : 49);
	if (row && table->summary->by == RP_BY_TIME) {
		names->name = row->function ? row->function : "";
		names->caller = row->task;
	}
}

static int measure(void *user, const struct bar *bar)
{
	struct table *table = user;
	const bool utf8 = table->style.utf8;
	struct names names;

	if (!bar->special && !table->rows)
		return 0;
	table->rows -= !bar->special;
	for (size_t place = 0; place < TABLE_PLACES; place++) {
		struct cell cell;

		if (table->columns[place])
			table->widths[place] =
				larger(table->widths[place],
				       strlen(text_of(&cell, table->columns[place], bar)));
	}
	find_names(&names, table, bar);
	table->name_width = larger(table->name_width, text_width(names.name, utf8));
	if (names.caller)
		table->caller_width = larger(table->caller_width,
					     text_width(names.caller, utf8) + strlen(names.share));
	if (bar->length > table->longest && !(bar->special && table->summary->by == RP_BY_TIME))
		table->longest = bar->length;
	return 0;
}

static void choose_columns(struct table *table)
{
	const struct columns *columns = columns_of(table->summary);
	const struct rp_comparison *comparison = table->summary->comparison;
	const bool waits = origin_of(table->summary)->shows_waits;
	unsigned int holds = IF_ANY | IF_NOT_SPECIAL | IF_NAMES_FIT;

	if (table->style.verbose)
		holds |= IF_VERBOSE;
	if (lists_sampled_functions(table->summary) && (!waits || table->style.inclusive))
		holds |= IF_STACKS;
	if (!waits && table->summary->by != RP_BY_TIME &&
	    (!table->has_callers || table->style.width >= ROOMY_WIDTH))
		holds |= IF_ROOM;
	if (table->summary->by == RP_BY_TIME)
		holds |= IF_SLICES;
	holds |= comparison && !comparison->why_shares ? IF_TIME : IF_SHARES;
	table->marks.margin = holds & IF_ROOM;
	table->marks.inclusive = holds & IF_STACKS;
	table->marks.shared = table->summary->shared;
	table->marks.one_sided = comparison && !comparison->same_build;
	for (size_t i = 0; i < columns->count; i++) {
		const struct column *column = &columns->list[i];

		if (column->heading && !(column->conditions & ~holds))
			table->columns[column->place] = column;
	}
}

static const char *heading_of(const struct table *table, const struct column *column)
{
	return strcmp(column->heading, "TICKS") == 0 ? unit_heading(table->summary)
						     : column->heading;
}

static void find_headings(struct names *names, const struct table *table)
{
	const struct rp_summary *summary = table->summary;

	*names = (struct names){ .name = names->buffer, .caller = "CALLER" };
	for (size_t i = 0; rp_by_name(summary->by)[i]; i++)
		names->buffer[i] = (char)toupper(rp_by_name(summary->by)[i]);
	if (summary->by == RP_BY_FUNCTION)
		names->name = origin_of(summary)->shows_waits ? "IN" : "NAME";
	if (summary->by == RP_BY_TIME) {
		names->name = "FUNCTION";
		names->caller = "TASK";
	}
}

/* The figures get what they need. */
static void fit_figures(struct table *table)
{
	struct names headings;

	table->room = table->style.width ? table->style.width : DEFAULT_WIDTH;
	for (size_t place = 0; place < TABLE_PLACES; place++) {
		const struct column *column = table->columns[place];

		if (!column || ((column->conditions & IF_ANY) && !table->widths[place])) {
			table->columns[place] = nullptr;
			continue;
		}
		table->widths[place] =
			larger(table->widths[place], strlen(heading_of(table, column)));
		table->room = less_by(table->room, table->widths[place] + GAP);
	}
	find_headings(&headings, table);
	table->name_width = larger(table->name_width, strlen(headings.name));
	table->caller_width = larger(table->caller_width, strlen(headings.caller));
	if (table->style.steady)
		table->name_width = table->caller_width = USUAL_NAME;
}

/* The names get the rest, but for a part that is kept for the bars. A pipe gets them whole. */
static void fit_bars(struct table *table)
{
	size_t room = table->room;
	const size_t most = room < MIN_ROOM_FOR_BARS ? room : room - room / 3;

	if (table->cuts_names)
		table->name_width =
			smaller(table->name_width, smaller(larger(MIN_NAME, most), MAX_NAME));
	else
		room = larger(room,
			      table->name_width + smaller(table->name_width, USUAL_NAME) / 2 + 1);
	table->bar_width = smaller(less_by(room, table->name_width + GAP), MAX_BAR);
}

/* On a narrow terminal, a name that can be read is worth more than a figure that repeats another.
 */
static void give_way(struct table *table)
{
	if (!table->cuts_names || table->style.width >= ROOMY_WIDTH ||
	    table->name_width + GAP + table->caller_width <= table->room)
		return;
	for (size_t place = 0; place < TABLE_PLACES; place++) {
		if (table->columns[place] && (table->columns[place]->conditions & IF_NAMES_FIT)) {
			table->columns[place] = nullptr;
			table->room += table->widths[place] + GAP;
		}
	}
}

/* Names and callers share the rest, and bars get what is left. Slices of time always have bars. */
static void fit_callers(struct table *table)
{
	const size_t bar =
		table->summary->by == RP_BY_TIME ? smaller(SLICE_BAR, table->room / 3) : 0;
	const size_t room = less_by(table->room, bar ? bar + GAP + GAP : GAP);
	size_t rest;

	if (table->cuts_names) {
		table->name_width =
			smaller(table->name_width, larger(larger(room / 2 + 1, MIN_NAME),
							  less_by(room, table->caller_width)));
		table->caller_width =
			smaller(table->caller_width, less_by(room, table->name_width));
	}
	rest = less_by(room, table->name_width + table->caller_width + GAP);
	table->bar_width = smaller(bar + (bar || rest >= MIN_BAR ? rest : 0), MAX_BAR);
}

static void put_cell(const struct table *table, size_t place, const char *text)
{
	const enum cell_type type = table->columns[place]->type;
	const bool on_left = type == CELL_STATE || type == CELL_NAME;

	if (!on_left)
		put_padding(table->sink, strlen(text), table->widths[place]);
	put_string(table->sink, text);
	put_padding(table->sink, on_left ? strlen(text) : table->widths[place],
		    table->widths[place] + GAP);
}

static enum color color_of(const struct bar *bar)
{
	if (bar->change && !bar->change->significant)
		return COLOR_NONE;
	if (bar->change)
		return amount_of(bar->change) > 0 ? COLOR_RED : COLOR_GREEN;
	if (bar->special)
		return COLOR_MAGENTA;
	if (bar->row->ticks && bar->row->margin >= bar->length)
		return COLOR_DIM;
	return heat_color(bar->length);
}

/* Writes the name and the caller, and returns their width. */
static size_t put_names(const struct table *table, const struct names *names)
{
	const bool utf8 = table->style.utf8;
	const size_t width =
		put_text_within(table->sink, names->name, table->name_width, utf8, QUOTE_PLAIN);
	const size_t start = table->name_width + GAP;
	const char *share =
		table->caller_width >= MIN_NAME + strlen(names->share) || !table->cuts_names
			? names->share
			: "";
	size_t caller_width;

	if (!table->has_callers || !names->caller || table->caller_width < strlen("TASK"))
		return width;
	put_padding(table->sink, width, start);
	caller_width = put_text_within(table->sink, names->caller,
				       table->caller_width - strlen(share), utf8, QUOTE_PLAIN);
	put_string(table->sink, share);
	return start + caller_width + strlen(share);
}

static int draw(void *user, const struct bar *bar)
{
	struct table *table = user;
	const struct style *style = &table->style;
	const double scale = bar->length <= table->longest && bar->length > 0
				     ? (double)table->bar_width / table->longest
				     : 0;
	const size_t field =
		table->name_width + (table->has_callers ? GAP + table->caller_width : 0);
	enum color color = color_of(bar);
	struct names names;
	size_t width;

	if (!bar->special && !table->rows)
		return 0;
	table->rows -= !bar->special;
	if (!bar->special && is_at_cursor(style, bar->name))
		color = COLOR_CURSOR;
	begin_color(table->sink, style, color);
	for (size_t place = 0; place < TABLE_PLACES; place++) {
		struct cell cell;

		if (table->columns[place])
			put_cell(table, place, text_of(&cell, table->columns[place], bar));
	}
	find_names(&names, table, bar);
	width = put_names(table, &names);
	if (color == COLOR_CURSOR) {
		end_color(table->sink, style, color);
		color = COLOR_NONE;
	}
	if (bar_shows(style, bar->length * scale)) {
		put_padding(table->sink, width, field + GAP);
		put_bar(table->sink, style, bar->unshared * scale, bar->length * scale);
	}
	end_color(table->sink, style, color);
	put_char(table->sink, '\n');
	return sink_status(table->sink);
}

static void put_column_headings(const struct table *table)
{
	struct names headings;

	begin_color(table->sink, &table->style, COLOR_BOLD);
	for (size_t place = 0; place < TABLE_PLACES; place++)
		if (table->columns[place])
			put_cell(table, place, heading_of(table, table->columns[place]));
	find_headings(&headings, table);
	put_names(table, &headings);
	end_color(table->sink, &table->style, COLOR_BOLD);
	put_char(table->sink, '\n');
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	const struct rp_summary *summary = rp_report_summary(report);
	struct table table = {
		.style = *style, .sink = sink, .summary = summary, .cuts_names = style->width != 0
	};
	size_t rows = SIZE_MAX;
	struct heading heading;
	struct footer footer;

	/* Even in a pipe, a sampled run's heading and footer have too much to say for one line. */
	if (!style->width && is_sampled(summary))
		table.style.width = DEFAULT_WIDTH;
	table.has_callers = lists_sampled_functions(summary) || summary->by == RP_BY_TIME;
	choose_columns(&table);
	describe(&heading, summary, style);
	if (footer_make(&footer, report, &table.style, table.marks, err))
		return -1;

	/* Beside the rows there are a blank line, the columns' headings and the specials. */
	if (style->height)
		rows = larger(1, less_by(style->height,
					 put_lines(nullptr, heading.text, &table.style) + 2 +
						 (summary->unknown > 0) + (summary->missing > 0) +
						 put_footer(nullptr, &footer, &table.style)));
	table.rows = rows;
	chart_walk(report, style, measure, &table);
	fit_figures(&table);
	if (table.has_callers) {
		give_way(&table);
		fit_callers(&table);
	} else {
		fit_bars(&table);
	}

	put_lines(sink, heading.text, &table.style);
	put_char(sink, '\n');
	put_column_headings(&table);
	table.rows = rows;
	chart_walk(report, style, draw, &table);
	put_footer(sink, &footer, &table.style);
	return sink_status(sink);
}

const struct format table_format = {
	.name = "table",
	.show = show,
	.features = CAN_LIST | CAN_BE_VERBOSE | CAN_REPEAT | CAN_COMPARE | CAN_COLOR | CAN_GROUP |
		    CAN_SHOW_WAITS | HAS_HEADING | HAS_INCLUSIVE | HAS_CALLERS | IS_FOR_PEOPLE,
	.sort = RP_SORT_TICKS,
};
