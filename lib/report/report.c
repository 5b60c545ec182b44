/* A report's life: its rows are attributed, chosen and put in order. */
#include <stdlib.h>

#include "report.h"

struct ordering {
	const struct rp_summary *summary;
	enum rp_sort sort;
};

static int compare_claims(const void *left, const void *right, void *context)
{
	const struct ordering *by = context;
	const struct rp_map *map = by->summary->map;
	const struct rp_claim *a = left, *b = right;
	int order = 0;

	if (by->sort == RP_SORT_TICKS)
		order = rp_order(b->ticks, a->ticks);
	else if (by->sort == RP_SORT_LOAD)
		order = rp_order(rp_claim_load(by->summary, b), rp_claim_load(by->summary, a));
	else if (by->sort == RP_SORT_NAME)
		order = strcmp(rp_entry_name(map, &map->symbols[a->symbol]),
			       rp_entry_name(map, &map->symbols[b->symbol]));
	return order ? order : rp_order(a->symbol, b->symbol);
}

static void sort_rows(struct rp_report *report, enum rp_sort sort)
{
	struct ordering by = { &report->summary, sort };

	if (sort != RP_SORT_DEFAULT && report->summary.rows)
		qsort_r(report->claims, report->summary.rows, sizeof(*report->claims),
			compare_claims, &by);
}

struct rp_report *rp_report_new(const struct rp_map *map, const struct rp_profile *profile,
				const struct rp_options *options, struct rp_error *err)
{
	const struct rp_options chosen = options ? *options : (struct rp_options){ 0 };
	struct rp_report *report = rp_alloc(1, sizeof(*report), err);

	if (!report ||
	    rp_attribute(map, profile, &chosen, &report->summary, &report->claims, err)) {
		rp_report_free(report);
		return NULL;
	}
	report->bins = chosen.bins;

	if (chosen.top) {
		sort_rows(report, RP_SORT_TICKS);
		report->summary.rows = (size_t)rp_min(report->summary.rows, chosen.top);
	}
	sort_rows(report, chosen.sort);
	return report;
}

const struct rp_summary *rp_report_summary(const struct rp_report *report)
{
	return &report->summary;
}

void rp_report_free(struct rp_report *report)
{
	if (!report)
		return;
	free(report->claims);
	free(report->changes);
	free(report->names);
	free(report);
}
