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

/* Fills in what a row has from the stacks and their labels. */
static void describe_stacks(const struct rp_report *report, uint32_t symbol, struct rp_row *row)
{
	const struct rp_subject *subject = &report->subject;

	if (report->callers && report->callers[symbol].value) {
		row->caller = rp_row_name(subject->map, (uint32_t)report->callers[symbol].key);
		row->caller_percent = rp_share_percent(
			report->callers[symbol].value,
			report->sort == RP_SORT_INCLUSIVE ? row->inclusive : row->ticks);
	}
	if (subject->waits) {
		const struct rp_waits *waits = &subject->waits[symbol];

		row->margin = 0;
		row->waits = waits->count;
		row->longest_ns = waits->longest_ns;
		for (enum rp_state state = 0; state <= RP_STATE_WAITING; state++)
			if (waits->state_ns[state] > waits->state_ns[row->state])
				row->state = state;
	}
	if (subject->standouts && subject->standouts[symbol].function != RP_NONE)
		row->function =
			rp_names_at(&subject->function_names, subject->standouts[symbol].function);
	if (subject->standouts && subject->standouts[symbol].task != RP_NONE)
		row->task = rp_names_at(&subject->task_names, subject->standouts[symbol].task);
}

static int show_row(const struct walk *walk, const struct rp_claim *claim)
{
	const struct rp_summary *summary = &walk->report->summary;
	const struct rp_display *display = walk->display;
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
	describe_stacks(walk->report, claim->symbol, &row);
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
