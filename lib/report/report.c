/* A report's life: its rows are attributed, chosen and put in order. */
#include <stdlib.h>

#include "report.h"

struct ordering {
	const struct rp_report *report;
	enum rp_sort sort;
};

static int compare_claims(const void *left, const void *right, void *context)
{
	const struct ordering *by = context;
	const struct rp_summary *summary = &by->report->summary;
	const struct rp_claim *a = left, *b = right;
	int order = 0;

	if (by->sort == RP_SORT_TICKS)
		order = rp_order(b->ticks, a->ticks);
	else if (by->sort == RP_SORT_INCLUSIVE)
		order = rp_order(rp_claim_inclusive(by->report, b),
				 rp_claim_inclusive(by->report, a));
	else if (by->sort == RP_SORT_LOAD)
		order = rp_order(rp_claim_load(summary, b), rp_claim_load(summary, a));
	else if (by->sort == RP_SORT_NAME)
		order = strcmp(rp_map_name(summary->map, a->symbol),
			       rp_map_name(summary->map, b->symbol));
	return order ? order : rp_order(a->symbol, b->symbol);
}

static void sort_rows(struct rp_report *report, enum rp_sort sort)
{
	struct ordering by = { report, sort };

	if (sort != RP_SORT_DEFAULT && report->summary.rows)
		qsort_r(report->claims, report->summary.rows, sizeof(*report->claims),
			compare_claims, &by);
}

static int make_rows(struct rp_report *report, const struct rp_map *map,
		     const struct rp_options *options, struct rp_error *err)
{
	const bool by_inclusive = options->sort == RP_SORT_INCLUSIVE;
	struct rp_subject *subject = &report->subject;

	subject->map = rp_profile_view(subject->profile, map, &subject->made_map, err);
	if (!subject->map || rp_subject_group(subject, options->by, err))
		return -1;
	if (subject->profile->stacks &&
	    rp_lineage_trace(&report->lineage, subject, by_inclusive, err))
		return -1;
	if (rp_attribute(subject, options, by_inclusive ? report->lineage.inclusive : NULL,
			 &report->summary, &report->claims, err))
		return -1;
	if (options->top) {
		sort_rows(report, by_inclusive ? RP_SORT_INCLUSIVE : RP_SORT_TICKS);
		report->summary.rows = (size_t)rp_min(report->summary.rows, options->top);
	}
	sort_rows(report, options->sort);
	return 0;
}

struct rp_report *rp_report_new(const struct rp_map *map, const struct rp_profile *profile,
				const struct rp_options *options, struct rp_error *err)
{
	const struct rp_options chosen = options ? *options : (struct rp_options){ 0 };
	struct rp_report *report = rp_alloc(1, sizeof(*report), err);

	if (!report)
		return NULL;
	report->subject.profile = profile;
	report->bins = chosen.bins;
	if (make_rows(report, map, &chosen, err) == 0)
		return report;
	rp_report_free(report);
	return NULL;
}

const struct rp_summary *rp_report_summary(const struct rp_report *report)
{
	return &report->summary;
}

void rp_report_free(struct rp_report *report)
{
	if (!report)
		return;
	if (report->diff)
		report->free_diff(report->diff);
	rp_subject_free(&report->subject);
	free(report->claims);
	free(report->lineage.inclusive);
	free(report->lineage.callers);
	free(report->changes);
	free(report);
}
