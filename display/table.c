/* The table. A first walk measures the columns, and a second one draws them. */
#include "chart.h"
#include "columns.h"
#include "paint.h"

#define GAP 2
#define NAME_PLACE (TABLE_PLACES - 1)
#define MIN_NAME 8
#define MAX_NAME 80   /* any wider, and the eye loses the way from a name to its bar */
#define USUAL_NAME 48 /* in a pipe a longer one is whole, and pushes its bar aside */
#define MIN_ROOM_FOR_BARS 30
#define MAX_BAR 60

struct table {
	const struct style *style;
	struct sink *sink;
	const struct column *columns[TABLE_PLACES]; /* NULL where none is shown */
	size_t widths[TABLE_PLACES];
	double longest;
	size_t bar_width;
	bool has_shared;
};

static size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

static size_t less_by(size_t a, size_t b)
{
	return a > b ? a - b : 0;
}

static const char *text_of(struct cell *cell, const struct column *column, const struct bar *bar)
{
	const char *text = cell_text(cell, column, bar->row ? (const void *)bar->row : bar->change);

	if (column->type == CELL_FLAG)
		return strcmp(text, "true") == 0 ? "*" : "";
	if (column->type == CELL_DELTA && text[0] != '-' && strcmp(text, "0.00") != 0)
		return memset(cell->buffer + (text - cell->buffer) - 1, '+', 1);
	if (column->use == IN_TABLE_IF_ANY && strcmp(text, "0") == 0)
		return "";
	return bar->unknown && column->use == IN_TABLE_IF_VERBOSE ? "" : text;
}

static int measure(void *user, const struct bar *bar)
{
	struct table *table = user;

	for (size_t place = 0; place < NAME_PLACE; place++) {
		struct cell cell;

		if (table->columns[place])
			table->widths[place] =
				larger(table->widths[place],
				       strlen(text_of(&cell, table->columns[place], bar)));
	}
	table->widths[NAME_PLACE] =
		larger(table->widths[NAME_PLACE], text_width(bar->name, table->style->utf8));
	if (bar->length > table->longest)
		table->longest = bar->length;
	table->has_shared |= bar->row && bar->row->shared;
	return 0;
}

static void choose_columns(struct table *table, const struct columns *columns)
{
	for (size_t i = 0; i < columns->count; i++) {
		const struct column *column = &columns->list[i];

		if (column->use != IN_NO_TABLE &&
		    (column->use != IN_TABLE_IF_VERBOSE || table->style->verbose))
			table->columns[column->place] = column;
	}
}

/* The figures get what they need, then the names, but for a part that is kept for the bars. */
static void share_width(struct table *table)
{
	size_t room = table->style->width ? table->style->width : DEFAULT_WIDTH;
	size_t *name = &table->widths[NAME_PLACE];

	for (size_t place = 0; place < NAME_PLACE; place++) {
		const struct column *column = table->columns[place];

		if (!column || (column->use == IN_TABLE_IF_ANY && !table->widths[place])) {
			table->columns[place] = NULL;
			continue;
		}
		table->widths[place] = larger(table->widths[place], strlen(column->heading));
		room = less_by(room, table->widths[place] + GAP);
	}
	*name = larger(*name, strlen(table->columns[NAME_PLACE]->heading));
	if (table->style->steady)
		*name = USUAL_NAME;
	if (!table->style->width)
		room = larger(room, smaller(*name, USUAL_NAME) * 3 / 2 + 1);
	*name = smaller(*name, larger(MIN_NAME, room < MIN_ROOM_FOR_BARS ? room : room - room / 3));
	*name = smaller(*name, MAX_NAME);
	table->bar_width = smaller(less_by(room, *name + GAP), MAX_BAR);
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
		return bar->change->delta > 0 ? COLOR_RED : COLOR_GREEN;
	if (bar->unknown)
		return COLOR_MAGENTA;
	return bar->row->margin >= bar->row->percent ? COLOR_DIM : heat_color(bar->row->percent);
}

static int draw(void *user, const struct bar *bar)
{
	const struct table *table = user;
	const struct style *style = table->style;
	const size_t field = table->widths[NAME_PLACE];
	const double scale = table->longest > 0 ? (double)table->bar_width / table->longest : 0;
	size_t width;

	begin_color(table->sink, style, color_of(bar));
	for (size_t place = 0; place < NAME_PLACE; place++) {
		struct cell cell;

		if (table->columns[place])
			put_cell(table, place, text_of(&cell, table->columns[place], bar));
	}
	width = put_text_within(table->sink, bar->name, style->width ? field : SIZE_MAX,
				style->utf8, QUOTE_PLAIN);
	if (bar_shows(style, bar->length * scale)) {
		put_padding(table->sink, smaller(width, field), field + GAP);
		put_bar(table->sink, style, bar->unshared * scale, bar->length * scale);
	}
	end_color(table->sink, style, color_of(bar));
	put_char(table->sink, '\n');
	return sink_status(table->sink);
}

static void put_heading(const struct table *table, const char *label,
			const struct rp_summary *summary, const char *mode, double seconds)
{
	const struct style *style = table->style;
	size_t used = strlen(label);

	put_string(table->sink, label);
	used += put_caption(table->sink, summary, mode, seconds);

	/* On a narrow terminal the path gets a line of its own. */
	if (style->width && used + MIN_NAME > style->width) {
		put_char(table->sink, '\n');
		used = 0;
	}
	put_text_within(table->sink, rp_map_path(summary->map),
			style->width ? style->width - used : SIZE_MAX, style->utf8, QUOTE_PLAIN);
	put_char(table->sink, '\n');
}

static void put_head(const struct table *table, const struct rp_summary *summary)
{
	const struct style *style = table->style;

	if (summary->base)
		put_heading(table, "Base: ", summary->base, NULL, 0);
	put_heading(table, summary->base ? "Now:  " : "", summary, style->mode, style->seconds);
	put_char(table->sink, '\n');
	begin_color(table->sink, style, COLOR_BOLD);
	for (size_t place = 0; place < NAME_PLACE; place++)
		if (table->columns[place])
			put_cell(table, place, table->columns[place]->heading);
	put_string(table->sink, table->columns[NAME_PLACE]->heading);
	end_color(table->sink, style, COLOR_BOLD);
	put_char(table->sink, '\n');
}

static void put_legend(const struct table *table, const struct rp_summary *summary)
{
	const struct style *style = table->style;
	const char *const margin = "+/- is the 95% sampling error";
	char legend[128] = "* significant at 95% for the table as a whole";

	if (!summary->base && table->has_shared)
		snprintf(legend, sizeof(legend), "%s; SHARED ticks (%s) may be a neighbour's",
			 margin, style->utf8 ? "░" : "-");
	else if (!summary->base)
		snprintf(legend, sizeof(legend), "%s", margin);
	if (style->width && strlen(legend) > style->width)
		return;
	put_char(table->sink, '\n');
	begin_color(table->sink, style, COLOR_DIM);
	put_string(table->sink, legend);
	end_color(table->sink, style, COLOR_DIM);
	put_char(table->sink, '\n');
}

int show_table(const struct rp_report *report, const struct style *style, struct sink *sink)
{
	const struct rp_summary *summary = rp_report_summary(report);
	struct table table = { .style = style, .sink = sink };

	choose_columns(&table, columns_of(summary));
	chart_walk(report, style, measure, &table);
	share_width(&table);
	put_head(&table, summary);
	if (chart_walk(report, style, draw, &table))
		return -1;
	put_legend(&table, summary);
	return sink_status(sink);
}
