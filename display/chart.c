/* A bar for each row, *unknown* among them. */
#include <inttypes.h>

#include "chart.h"

struct chart {
	int (*draw)(void *user, const struct bar *bar);
	void *user;
	bool ranked;
	uint64_t all;
	uint64_t unknown; /* 0 once it is drawn */
};

static int draw_row(const struct chart *chart, const struct rp_row *row, bool unknown)
{
	const struct bar bar = {
		.name = row->symbol.name,
		.row = row,
		.unknown = unknown,
		.length = row->percent,
		.unshared = rp_share_percent(row->ticks - row->shared, chart->all),
	};

	return chart->draw(chart->user, &bar);
}

static int draw_unknown(struct chart *chart)
{
	const struct rp_row row = {
		.symbol.name = RP_UNKNOWN,
		.ticks = chart->unknown,
		.percent = rp_share_percent(chart->unknown, chart->all),
		.margin = rp_share_margin(chart->unknown, chart->all),
	};

	chart->unknown = 0;
	return row.ticks ? draw_row(chart, &row, true) : 0;
}

static int symbol(void *user, const struct rp_row *row)
{
	struct chart *chart = user;

	if (chart->ranked && chart->unknown > row->ticks && draw_unknown(chart) < 0)
		return -1;
	return draw_row(chart, row, false);
}

static int change(void *user, const struct rp_change *record)
{
	const struct chart *chart = user;
	const double length = record->delta < 0 ? -record->delta : record->delta;
	const struct bar bar = {
		.name = record->name,
		.change = record,
		.length = length,
		.unshared = record->significant ? length : 0,
	};

	return chart->draw(chart->user, &bar);
}

int chart_walk(const struct rp_report *report, const struct style *style,
	       int (*draw)(void *user, const struct bar *bar), void *user)
{
	const struct rp_display display = { .symbol = symbol, .change = change };
	const struct rp_summary *summary = rp_report_summary(report);
	struct chart chart = {
		.draw = draw,
		.user = user,
		.ranked = style->ranked,
		.all = all_ticks(summary),
		.unknown = summary->base ? 0 : summary->unknown,
	};

	return rp_report_show(report, &display, &chart) ? -1 : draw_unknown(&chart);
}

size_t put_caption(struct sink *sink, const struct rp_summary *summary, const char *mode,
		   double seconds)
{
	char interval[48] = "", caption[160];

	if (seconds > 0)
		snprintf(interval, sizeof(interval), " in %.2f s", seconds);
	snprintf(caption, sizeof(caption), "%" PRIu64 " tick%s%s, step %" PRIu32 ", %s%smap ",
		 all_ticks(summary), all_ticks(summary) == 1 ? "" : "s", interval, summary->step,
		 mode ? mode : "", mode ? " mode, " : "");
	put_string(sink, caption);
	return strlen(caption);
}
