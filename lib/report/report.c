/* Making a report: its rows are attributed, chosen and put in order. */
#include <stdlib.h>

#include "call-tree.h"
#include "lib/map/roles.h"

struct ordering {
	const struct rp_report *report;
	enum rp_sort sort;
};

static bool is_idling(const struct rp_report *report, const struct rp_claim *claim)
{
	return report->subject.waits && report->subject.waits[claim->symbol].idling;
}

static int compare_claims(const void *left, const void *right, void *context)
{
	const struct ordering *by = context;
	const struct rp_summary *summary = &by->report->summary;
	const struct rp_claim *a = left, *b = right;
	int order = 0;

	if (by->sort == RP_SORT_TICKS && is_idling(by->report, a) != is_idling(by->report, b))
		order = is_idling(by->report, a) ? 1 : -1;
	else if (by->sort == RP_SORT_TICKS)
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

/* Finds each row's main caller: by the ticks that end in the row, or by all that pass through. */
static int find_callers(struct rp_report *report, const struct rp_tree *tree,
			const struct rp_roles *roles, bool by_inclusive, struct rp_error *err)
{
	const uint32_t symbols = rp_special(report->subject.map, RP_SPECIALS);
	bool *is_row = rp_report_rows(report, err);
	bool *is_plumbing = is_row ? rp_alloc(symbols, sizeof(*is_plumbing), err) : nullptr;
	struct rp_buffer edges = {};

	for (uint32_t i = 0; is_plumbing && i < symbols; i++)
		is_plumbing[i] = report->costs[i].inclusive > report->costs[i].own &&
				 rp_role_of(roles, i, nullptr) == RP_ROLE_PLUMBING;
	if (is_plumbing && rp_tree_calls(tree, symbols, is_row, is_plumbing, &edges, err) == 0)
		report->callers = rp_alloc(symbols, sizeof(*report->callers), err);
	for (size_t i = 0; report->callers && i < edges.used / sizeof(struct rp_edge); i++) {
		const struct rp_edge *edge = (const struct rp_edge *)edges.data + i;
		const uint64_t ticks = by_inclusive ? edge->ticks : edge->own;
		struct rp_pair *best = &report->callers[edge->callee];

		if (edge->caller == RP_NONE || edge->caller == edge->callee)
			continue;
		if (ticks > best->value || (ticks == best->value && edge->caller < best->key))
			*best = (struct rp_pair){ edge->caller, ticks };
	}
	free(edges.data);
	free(is_plumbing);
	free(is_row);
	return report->callers ? 0 : -1;
}

static void find_idling(struct rp_report *report, const struct rp_roles *roles)
{
	for (size_t i = 0; i < report->summary.rows; i++) {
		const struct rp_claim *claim = &report->claims[i];

		if (rp_role_of(roles, claim->symbol, nullptr) == RP_ROLE_IDLING) {
			report->subject.waits[claim->symbol].idling = true;
			report->summary.idling += claim->ticks;
		}
	}
}

static int make_rows(struct rp_report *report, const struct rp_map *map,
		     const struct rp_options *options, struct rp_error *err)
{
	const bool by_inclusive = options->sort == RP_SORT_INCLUSIVE;
	struct rp_subject *subject = &report->subject;
	struct rp_tree tree = {};
	struct rp_roles roles;
	int rc = -1;

	subject->map = rp_profile_view(subject->profile, map, &subject->made_map, err);
	if (!subject->map || rp_subject_demangle(subject, options, err) ||
	    rp_subject_group(subject, options, err))
		goto out;
	if (subject->profile->samples && (by_inclusive || subject->profile->origin.shows_waits ||
					  !(options->flags & RP_NO_INCLUSIVE))) {
		if (rp_tree_of(&tree, subject, nullptr, err))
			goto out;
		rp_roles_init(&roles, subject->map, &subject->profile->ranges);
		report->costs = rp_tree_costs(&tree, subject->map->count + RP_SPECIALS, err);
		if (!report->costs)
			goto out;
	}
	if (rp_attribute(subject, options, by_inclusive ? report->costs : nullptr, &report->summary,
			 &report->claims, err))
		goto out;
	if (report->costs && subject->waits)
		find_idling(report, &roles);
	if (options->top) {
		sort_rows(report, by_inclusive ? RP_SORT_INCLUSIVE : RP_SORT_TICKS);
		report->summary.rows = (size_t)rp_min(report->summary.rows, options->top);
	}
	sort_rows(report, options->sort);
	rc = 0;
	if (report->costs && !(options->flags & (RP_NO_INCLUSIVE | RP_NO_CALLERS)))
		rc = find_callers(report, &tree, &roles, by_inclusive, err);
out:
	rp_tree_free(&tree);
	return rc;
}

struct rp_report *rp_report_new(const struct rp_map *map, const struct rp_profile *profile,
				const struct rp_options *options, struct rp_error *err)
{
	struct rp_options chosen = options ? *options : (struct rp_options){};
	struct rp_report *report = rp_alloc(1, sizeof(*report), err);

	if (!report)
		return nullptr;
	report->subject.profile = profile;
	report->bins = chosen.bins;
	report->sort = chosen.sort;
	chosen.all |= chosen.by == RP_BY_TIME;
	if (make_rows(report, map, &chosen, err) == 0)
		return report;
	rp_report_free(report);
	return nullptr;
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
	free(report->costs);
	free(report->callers);
	free(report->changes);
	free(report);
}
