/* Comparing runs function by function, also across builds and steps. */
#include <math.h>
#include <stdlib.h>

#include "call-tree.h"
#include "diff.h"

/* A function's ticks in one run, while its symbols are gone through in order. */
struct count {
	uint64_t ticks, shared;
	size_t next_bin; /* the busy bins before it have been counted */
	uint32_t owners_seen;
};

/* Counts each bin once. It is shared unless all its owners turn out to be the function's. */
static void count_claim(struct count *count, const struct rp_claim *claim,
			const struct rp_counts *counts)
{
	for (size_t i = claim->first_busy; rp_claim_reaches(claim, counts, i); i++) {
		const uint32_t owners = rp_claim_stake(claim, counts->index[i]).owners;

		if (!owners)
			continue;
		if (i >= count->next_bin) {
			count->ticks += counts->ticks[i];
			count->shared += counts->ticks[i];
			count->next_bin = i + 1;
			count->owners_seen = 0;
		}
		if (++count->owners_seen == owners)
			count->shared -= counts->ticks[i];
	}
}

/* Adds one run's ticks to the observation of each function. */
static int observe_run(struct rp_observation *seen, const struct rp_diff *diff, struct rp_run *run,
		       struct rp_error *err)
{
	struct count *counts = rp_alloc(diff->function_count, sizeof(*counts), err);
	const struct rp_map *map = run->subject.map;
	struct rp_cost *costs = nullptr;
	struct rp_tree tree = {};
	int rc = -1;

	if (!counts)
		goto out;
	if (diff->test.comparison.inclusive && run->subject.profile->samples) {
		if (rp_tree_of(&tree, &run->subject, run->functions, err))
			goto out;
		costs = rp_tree_costs(&tree, diff->function_count, err);
		if (!costs)
			goto out;
		for (uint32_t i = 0; i < diff->function_count; i++)
			counts[i].ticks = costs[i].inclusive;
	} else {
		for (size_t i = 0; i < run->summary.rows; i++)
			count_claim(&counts[run->functions[run->claims[i].symbol]], &run->claims[i],
				    &run->subject.profile->counts);
		counts[run->functions[rp_special(map, RP_SPECIAL_UNKNOWN)]].ticks +=
			run->summary.unknown;
		counts[run->functions[rp_special(map, RP_SPECIAL_MISSING)]].ticks +=
			run->summary.missing;
	}
	for (uint32_t i = 0; i < diff->function_count; i++) {
		rp_observe(&seen[i].of[run->side], counts[i].ticks, run->tick_weight);
		seen[i].of[run->side].shared += counts[i].shared;
	}
	rc = 0;
out:
	rp_tree_free(&tree);
	free(costs);
	free(counts);
	return rc;
}

static struct rp_change change_of(const struct rp_diff *diff, const struct rp_member *function,
				  const struct rp_observation *seen, double threshold)
{
	const struct rp_test *test = &diff->test;
	const bool may_be_renamed = !test->comparison.same_build &&
				    diff->base.by == RP_BY_FUNCTION &&
				    function->symbol < function->run->subject.map->count;
	struct rp_change change = {
		.name = rp_names_at(&diff->names, function->name),
		.base_ticks = seen->of[RP_BASE].ticks,
		.ticks = seen->of[RP_NOW].ticks,
		.significant = rp_test_differs(test, seen, threshold),
		.base_ms = NAN,
		.ms = NAN,
	};

	change.base_percent = rp_share_percent(change.base_ticks, test->all[RP_BASE]);
	change.percent = rp_share_percent(change.ticks, test->all[RP_NOW]);
	change.delta = change.percent - change.base_percent;
	if (!test->comparison.why_shares) {
		change.base_ms = rp_test_value(test, seen, RP_BASE);
		change.ms = rp_test_value(test, seen, RP_NOW);
	}
	if (may_be_renamed && !change.ticks)
		change.presence = RP_ONLY_IN_BASE;
	if (may_be_renamed && !change.base_ticks)
		change.presence = RP_ONLY_NOW;
	return change;
}

/* The threshold is that of all functions, so that a filter changes no star. */
static void list_changes(struct rp_report *report, const struct rp_observation *seen,
			 const struct rp_options *options)
{
	const struct rp_diff *diff = report->diff;
	const double threshold = rp_test_threshold(&diff->test, seen, diff->function_count);

	for (uint32_t i = 0; i < diff->function_count; i++) {
		const struct rp_member *function = &diff->functions[i];

		if ((seen[i].of[RP_BASE].ticks || seen[i].of[RP_NOW].ticks) &&
		    rp_row_passes(options, function->matches))
			report->changes[report->summary.rows++] =
				change_of(diff, function, &seen[i], threshold);
	}
}

static int compare_runs(struct rp_report *report, const struct rp_options *options,
			struct rp_error *err)
{
	struct rp_diff *diff = report->diff;
	struct rp_observation *seen, total = {};
	int rc = 0;

	report->changes = rp_alloc(diff->function_count, sizeof(*report->changes), err);
	if (!report->changes)
		return -1;
	seen = rp_alloc(diff->function_count, sizeof(*seen), err);
	if (!seen)
		return -1;
	for (size_t i = 0; !rc && i < diff->run_count; i++) {
		struct rp_run *run = &diff->runs[i];

		rp_observe(&total.of[run->side], rp_profile_all(run->subject.profile),
			   run->tick_weight);
		rc = observe_run(seen, diff, run, err);
	}
	if (!rc) {
		rp_test_conclude(&diff->test, &total);
		list_changes(report, seen, options);
	}
	free(seen);
	return rc;
}

static double size_of(const struct rp_change *change)
{
	const double size = isnan(change->ms) ? change->delta : change->ms - change->base_ms;

	return size < 0 ? -size : size;
}

static int compare_changes(const void *left, const void *right, void *context)
{
	const enum rp_sort *sort = context;
	const struct rp_change *a = left, *b = right;
	int order = 0;

	if (*sort == RP_SORT_DEFAULT)
		order = rp_order(size_of(b), size_of(a));
	else if (*sort == RP_SORT_TICKS)
		order = rp_order(b->ticks, a->ticks);
	return order ? order : strcmp(a->name, b->name);
}

static void sort_changes(struct rp_report *report, enum rp_sort sort)
{
	qsort_r(report->changes, report->summary.rows, sizeof(*report->changes), compare_changes,
		&sort);
}

static int make_diff(struct rp_report *report, const struct rp_runs inputs[RP_SIDES],
		     const struct rp_options *options, struct rp_error *err)
{
	struct rp_diff *diff = report->diff;

	if (options->sort == RP_SORT_LOAD || options->sort == RP_SORT_ADDRESS)
		return rp_fail(err, RP_ERROR_INPUT, "a diff has no loads or addresses to sort by");
	if (options->by == RP_BY_TIME)
		return rp_fail(err, RP_ERROR_INPUT, "a diff cannot match slices of time");
	if (rp_diff_prepare(diff, inputs, options, &report->summary, err))
		return -1;
	diff->test.comparison.inclusive = options->sort == RP_SORT_INCLUSIVE;
	if (diff->test.comparison.inclusive && rp_diff_check_stacks(diff, err))
		return -1;
	if (rp_diff_match(diff, options, err) || compare_runs(report, options, err))
		return -1;
	report->summary.base = &diff->base;
	report->summary.comparison = &diff->test.comparison;
	sort_changes(report, RP_SORT_DEFAULT);
	if (options->top)
		report->summary.rows = (size_t)rp_min(report->summary.rows, options->top);
	if (options->sort == RP_SORT_TICKS || options->sort == RP_SORT_NAME)
		sort_changes(report, options->sort);
	return 0;
}

static void free_diff(struct rp_diff *diff)
{
	for (size_t i = 0; i < diff->run_count; i++) {
		rp_subject_free(&diff->runs[i].subject);
		free(diff->runs[i].claims);
		free(diff->runs[i].functions);
	}
	rp_subject_free(&diff->sums[RP_BASE]);
	rp_subject_free(&diff->sums[RP_NOW]);
	rp_map_free(diff->common);
	rp_names_free(&diff->names);
	free(diff->runs);
	free(diff->functions);
	free(diff);
}

struct rp_report *rp_report_compare(struct rp_runs base, struct rp_runs now,
				    const struct rp_options *options, struct rp_error *err)
{
	const struct rp_options chosen = options ? *options : (struct rp_options){};
	struct rp_report *report = rp_alloc(1, sizeof(*report), err);

	if (!report)
		return nullptr;
	report->free_diff = free_diff;
	report->diff = rp_alloc(1, sizeof(*report->diff), err);
	if (report->diff && make_diff(report, (struct rp_runs[]){ base, now }, &chosen, err) == 0)
		return report;
	rp_report_free(report);
	return nullptr;
}

struct rp_report *rp_report_diff(const struct rp_map *base_map, const struct rp_profile *base,
				 const struct rp_map *map, const struct rp_profile *profile,
				 const struct rp_options *options, struct rp_error *err)
{
	return rp_report_compare((struct rp_runs){ base_map, &base, 1 },
				 (struct rp_runs){ map, &profile, 1 }, options, err);
}
