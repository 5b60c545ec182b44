/* A bar for each row, *unknown* and *missing* among them. */
#include <math.h>

#include "chart.h"

struct special {
	const char *name;
	uint64_t ticks; /* 0 once it is drawn */
};

struct chart {
	int (*draw)(void *user, const struct bar *bar);
	void *user;
	bool ranked, inclusive, of_waits;
	uint64_t all;
	struct special specials[2]; /* the larger first */
};

static int draw_row(const struct chart *chart, const struct rp_row *row, bool special)
{
	struct bar bar = {
		.name = row->symbol.name,
		.row = row,
		.special = special,
		.length = row->percent,
		.unshared = rp_share_percent(row->ticks - row->shared, chart->all),
	};

	if (chart->inclusive && !row->shared)
		bar.length = bar.unshared = row->inclusive_percent;
	return chart->draw(chart->user, &bar);
}

static int draw_specials_above(struct chart *chart, uint64_t ticks)
{
	for (size_t i = 0; i < ARRAY_SIZE(chart->specials); i++) {
		struct special *special = &chart->specials[i];
		struct rp_row row = { .symbol.name = special->name, .ticks = special->ticks };

		if (special->ticks <= ticks)
			continue;
		special->ticks = 0;
		row.inclusive = row.ticks;
		row.inclusive_percent = row.percent = rp_share_percent(row.ticks, chart->all);
		row.margin = chart->of_waits ? 0 : rp_share_margin(row.ticks, chart->all);
		if (draw_row(chart, &row, true) < 0)
			return -1;
	}
	return 0;
}

static int symbol(void *user, const struct rp_row *row)
{
	struct chart *chart = user;

	if (chart->ranked && draw_specials_above(chart, row->ticks))
		return -1;
	return draw_row(chart, row, false);
}

double amount_of(const struct rp_change *change)
{
	return isnan(change->ms) ? change->delta : change->ms - change->base_ms;
}

static int change(void *user, const struct rp_change *record)
{
	const struct chart *chart = user;
	const double amount = amount_of(record), length = amount < 0 ? -amount : amount;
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
	const bool missing_first = summary->missing > summary->unknown;
	struct chart chart = {
		.draw = draw,
		.user = user,
		.ranked = style->ranked,
		.inclusive = style->inclusive,
		.of_waits = origin_of(summary)->shows_waits,
		.all = all_ticks(summary),
	};

	if (!summary->base) {
		chart.specials[missing_first] = (struct special){ RP_UNKNOWN, summary->unknown };
		chart.specials[!missing_first] = (struct special){ RP_MISSING, summary->missing };
	}
	if (rp_report_show(report, &display, &chart))
		return -1;
	return draw_specials_above(&chart, 0);
}
