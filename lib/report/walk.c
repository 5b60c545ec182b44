/* Walking a report through a display's callbacks. */
#include "report.h"

struct walk {
	const struct rp_report *report;
	const struct rp_display *display;
	void *user;
};

static int show_bin(const struct walk *walk, const struct rp_claim *claim, const struct rp_row *row,
		    uint32_t index, uint64_t ticks)
{
	const struct rp_summary *summary = &walk->report->summary;
	const struct rp_stake stake = rp_claim_stake(claim, index);
	const uint64_t offset =
		(uint64_t)index * summary->step - summary->map->symbols[claim->symbol].at;
	const struct rp_bin bin = {
		.address = row->symbol.address + offset,
		.offset = (int64_t)offset,
		.ticks = ticks,
		.owners = stake.owners,
		.primary = stake.primary,
	};

	if (!stake.owners)
		return 0;
	return walk->display->bin(walk->user, row, &bin);
}

static int show_bins(const struct walk *walk, const struct rp_claim *claim,
		     const struct rp_row *row)
{
	const struct rp_counts *counts = &walk->report->summary.profile->counts;
	size_t busy = claim->first_busy;
	int rc = 0;

	if (walk->report->bins == RP_BINS_BUSY) {
		for (; rc >= 0 && rp_claim_reaches(claim, counts, busy); busy++)
			rc = show_bin(walk, claim, row, counts->index[busy], counts->ticks[busy]);
		return rc;
	}
	for (uint32_t bin = claim->first_bin; rc >= 0 && bin < claim->end_bin; bin++) {
		const bool has_ticks = busy < counts->busy && counts->index[busy] == bin;

		rc = show_bin(walk, claim, row, bin, has_ticks ? counts->ticks[busy++] : 0);
	}
	return rc;
}

static int show_row(const struct walk *walk, const struct rp_claim *claim)
{
	const struct rp_summary *summary = &walk->report->summary;
	const struct rp_display *display = walk->display;
	const struct rp_pair *callers = walk->report->callers;
	const uint64_t all = rp_profile_all(summary->profile);
	struct rp_row row = {
		.ticks = claim->ticks,
		.shared = claim->shared,
		.percent = rp_share_percent(claim->ticks, all),
		.margin = rp_share_margin(claim->ticks, all),
		.load = rp_claim_load(summary, claim),
		.inclusive = rp_claim_inclusive(walk->report, claim),
	};
	int rc = 0;

	row.inclusive_percent = rp_share_percent(row.inclusive, all);
	if (callers && callers[claim->symbol].value)
		row.caller = rp_row_name(summary->map, (uint32_t)callers[claim->symbol].key);
	rp_map_symbol(summary->map, claim->symbol, &row.symbol);
	row.symbol.size = rp_symbol_size(summary, claim->symbol);
	if (display->symbol)
		rc = display->symbol(walk->user, &row);
	if (rc >= 0 && display->bin)
		rc = show_bins(walk, claim, &row);
	if (rc >= 0 && display->symbol_end)
		rc = display->symbol_end(walk->user, &row);
	return rc;
}

int rp_report_show(const struct rp_report *report, const struct rp_display *display, void *user)
{
	const struct walk walk = { report, display, user };
	int rc = 0;

	if (display->begin)
		rc = display->begin(user, &report->summary);
	for (size_t i = 0; rc >= 0 && i < report->summary.rows; i++) {
		if (!report->summary.base)
			rc = show_row(&walk, &report->claims[i]);
		else if (display->change)
			rc = display->change(user, &report->changes[i]);
	}
	if (rc >= 0 && display->end)
		rc = display->end(user, &report->summary);
	return rp_walk_status(rc);
}
