/* The table. A first walk measures the columns, and a second one draws them. */
#include "chart.h"
#include "columns.h"
#include "footer.h"
#include "graphs.h"
#include "heading.h"
#include "paint.h"

#define GAP 2
#define MIN_NAME 8
#define MAX_NAME 80   /* any wider, and the eye loses the way from a name to its bar */
#define USUAL_NAME 48 /* in a pipe a longer one is whole, and pushes its bar aside */
#define MIN_ROOM_FOR_BARS 30
#define MAX_BAR 60
#define ROOMY_WIDTH 100 /* enough for callers and the sampling error too */
#define MIN_BAR 8

struct table {
	struct style style;
	struct sink *sink;
	const struct rp_summary *summary;
	bool cuts_names, has_callers;
	const struct column *columns[TABLE_PLACES]; /* NULL where none is shown */
	size_t widths[TABLE_PLACES];
	size_t name_width, caller_width, bar_width;
	size_t room; /* for those three */
	double longest;
	struct footer footer;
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
	if ((column->conditions & IF_ANY) && strcmp(text, "0") == 0)
		return "";
	return bar->special && (column->conditions & IF_VERBOSE) ? "" : text;
}

static const char *name_of(char *buffer, const struct bar *bar)
{
	return label_of(buffer, bar->name, bar->row ? bar->row->symbol.module : NULL);
}

static int measure(void *user, const struct bar *bar)
{
	struct table *table = user;
	const bool utf8 = table->style.utf8;
	char label[LABEL_SIZE];

	for (size_t place = 0; place < TABLE_PLACES; place++) {
		struct cell cell;

		if (table->columns[place])
			table->widths[place] =
				larger(table->widths[place],
				       strlen(text_of(&cell, table->columns[place], bar)));
	}
	table->name_width = larger(table->name_width, text_width(name_of(label, bar), utf8));
	if (bar->row && bar->row->caller)
		table->caller_width =
			larger(table->caller_width, text_width(bar->row->caller, utf8));
	if (bar->length > table->longest)
		table->longest = bar->length;
	table->footer.marks.shared |= bar->row && bar->row->shared;
	table->footer.marks.one_sided |= bar->change && bar->change->presence != RP_IN_BOTH;
	return 0;
}

static void choose_columns(struct table *table)
{
	const struct columns *columns = columns_of(table->summary);
	const struct rp_comparison *comparison = table->summary->comparison;
	unsigned int holds = IF_ANY;

	if (table->style.verbose)
		holds |= IF_VERBOSE;
	if (table->has_callers)
		holds |= IF_STACKS;
	if (!table->has_callers || table->style.width >= ROOMY_WIDTH)
		holds |= IF_ROOM;
	holds |= comparison && !comparison->why_shares ? IF_TIME : IF_SHARES;
	table->footer.marks.margin = holds & IF_ROOM;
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

static const char *name_heading(const struct table *table)
{
	static const char *const headings[] = { [RP_BY_FUNCTION] = "NAME",
						[RP_BY_TASK] = "TASK",
						[RP_BY_CPU] = "CPU",
						[RP_BY_MODULE] = "MODULE" };

	return headings[table->summary->by];
}

/* The figures get what they need. */
static void fit_figures(struct table *table)
{
	table->room = table->style.width ? table->style.width : DEFAULT_WIDTH;
	for (size_t place = 0; place < TABLE_PLACES; place++) {
		const struct column *column = table->columns[place];

		if (!column || ((column->conditions & IF_ANY) && !table->widths[place])) {
			table->columns[place] = NULL;
			continue;
		}
		table->widths[place] =
			larger(table->widths[place], strlen(heading_of(table, column)));
		table->room = less_by(table->room, table->widths[place] + GAP);
	}
	table->name_width = larger(table->name_width, strlen(name_heading(table)));
	if (table->style.steady)
		table->name_width = table->caller_width = USUAL_NAME;
}

/* The names get the rest, but for a part that is kept for the bars. */
static void fit_bars(struct table *table)
{
	size_t room = table->room, most;

	if (!table->cuts_names)
		room = larger(room, smaller(table->name_width, USUAL_NAME) * 3 / 2 + 1);
	most = room < MIN_ROOM_FOR_BARS ? room : room - room / 3;
	table->name_width = smaller(table->name_width, smaller(larger(MIN_NAME, most), MAX_NAME));
	table->bar_width = smaller(less_by(room, table->name_width + GAP), MAX_BAR);
}

/* Names and callers share the rest, and bars get what is left. A long name pushes its caller. */
static void fit_callers(struct table *table)
{
	const size_t room = less_by(table->room, GAP);
	size_t rest;

	table->name_width = smaller(table->name_width,
				    larger(room / 2 + 1, less_by(room, table->caller_width)));
	rest = less_by(room, table->name_width);
	table->caller_width = smaller(larger(table->caller_width, strlen("CALLER")), rest);
	rest = less_by(rest, table->caller_width + GAP);
	table->bar_width = rest >= MIN_BAR ? smaller(rest, MAX_BAR) : 0;
}

static void put_cell(const struct table *table, size_t place, const char *text)
{
	put_padding(table->sink, strlen(text), table->widths[place]);
	put_string(table->sink, text);
	put_padding(table->sink, 0, GAP);
}

static enum color color_of(const struct bar *bar)
{
	if (bar->change && !bar->change->significant)
		return COLOR_NONE;
	if (bar->change)
		return amount_of(bar->change) > 0 ? COLOR_RED : COLOR_GREEN;
	if (bar->special)
		return COLOR_MAGENTA;
	if (bar->row->ticks && bar->row->margin >= bar->row->percent)
		return COLOR_DIM;
	return heat_color(bar->row->percent);
}

/* Writes the name and the caller, and returns their width. */
static size_t put_names(const struct table *table, const char *name, const char *caller)
{
	const bool utf8 = table->style.utf8;
	size_t field = table->has_callers ? larger(table->room, MIN_NAME) : table->name_width;
	size_t width = put_text_within(table->sink, name, table->cuts_names ? field : SIZE_MAX,
				       utf8, QUOTE_PLAIN);
	const size_t start = larger(width, table->name_width) + GAP;

	field = less_by(table->name_width + GAP + table->caller_width, start);
	if (!table->has_callers || !caller || field < strlen("CALLER"))
		return width;
	put_padding(table->sink, width, start);
	return start + put_text_within(table->sink, caller, field, utf8, QUOTE_PLAIN);
}

static int draw(void *user, const struct bar *bar)
{
	const struct table *table = user;
	const struct style *style = &table->style;
	const double scale = table->longest > 0 ? (double)table->bar_width / table->longest : 0;
	const size_t field =
		table->name_width + (table->has_callers ? GAP + table->caller_width : 0);
	char label[LABEL_SIZE];
	size_t width;

	begin_color(table->sink, style, color_of(bar));
	for (size_t place = 0; place < TABLE_PLACES; place++) {
		struct cell cell;

		if (table->columns[place])
			put_cell(table, place, text_of(&cell, table->columns[place], bar));
	}
	width = put_names(table, name_of(label, bar), bar->row ? bar->row->caller : NULL);
	if (bar_shows(style, bar->length * scale) && (width <= field || !table->has_callers)) {
		put_padding(table->sink, smaller(width, field), field + GAP);
		put_bar(table->sink, style, bar->unshared * scale, bar->length * scale);
	}
	end_color(table->sink, style, color_of(bar));
	put_char(table->sink, '\n');
	return sink_status(table->sink);
}

static void put_head(const struct table *table)
{
	put_heading(table->sink, table->summary, &table->style);
	begin_color(table->sink, &table->style, COLOR_BOLD);
	for (size_t place = 0; place < TABLE_PLACES; place++)
		if (table->columns[place])
			put_cell(table, place, heading_of(table, table->columns[place]));
	put_names(table, name_heading(table), "CALLER");
	end_color(table->sink, &table->style, COLOR_BOLD);
	put_char(table->sink, '\n');
}

/* Even in a pipe, a sampled run's table has too much to say to run on as it likes. */
static void lay_out(struct table *table, const struct rp_report *report, const struct style *style)
{
	table->style = *style;
	table->summary = rp_report_summary(report);
	table->has_callers = lists_sampled_functions(table->summary);
	table->cuts_names = style->width != 0;
	if (!style->width && is_sampled(table->summary))
		table->style.width = DEFAULT_WIDTH;
	choose_columns(table);
	chart_walk(report, style, measure, table);
	fit_figures(table);
	if (table->has_callers)
		fit_callers(table);
	else
		fit_bars(table);
}

size_t table_frame_lines(const struct rp_report *report, const struct style *style)
{
	struct heading heading;
	struct table table = { 0 };

	lay_out(&table, report, style);
	describe(&heading, table.summary);

	/* The rows that are shown in the end may have more marks than these. */
	table.footer.marks.shared = true;
	table.footer.marks.one_sided =
		table.summary->base && !table.summary->comparison->same_build;

	/* A blank line, the columns' headings, and the rows that no limit counts. */
	return put_lines(NULL, heading.text, &table.style) + 2 + (table.summary->unknown > 0) +
	       (table.summary->missing > 0) +
	       footer_lines(table.summary, &table.style, table.footer.marks);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	struct table table = { .sink = sink };
	int rc;

	lay_out(&table, report, style);
	rc = footer_init(&table.footer, table.summary, err);
	if (!rc) {
		put_head(&table);
		chart_walk(report, style, draw, &table);
		put_footer(sink, table.summary, &table.style, &table.footer);
	}
	footer_free(&table.footer);
	return rc | sink_status(sink);
}

const struct format table_format = {
	.name = "table",
	.show = show,
	.features = CAN_LIST | CAN_BE_VERBOSE | CAN_REPEAT | CAN_COMPARE | CAN_COLOR | CAN_GROUP |
		    HAS_HEADING | HAS_INCLUSIVE | HAS_CALLERS | IS_FOR_PEOPLE,
	.sort = RP_SORT_TICKS,
};
