/* Comparing two runs by function name, also across builds and steps. */
#include <stdlib.h>

#include "report.h"

#define FALSE_ALARM_RATE 0.05

enum side {
	BASE,
	NOW,
	SIDES,
};

/* A symbol with ticks, under the name of the function that it is a part of. */
struct member {
	const char *name;
	size_t length;
	enum side side;
	const struct rp_claim *claim;
};

struct tally {
	uint64_t ticks, shared;
};

struct diff {
	struct rp_report *report;
	const struct rp_options *options;
	const struct rp_summary *summaries[SIDES];
	struct rp_claim *claims[SIDES];
	struct member *members;
	size_t member_count;
	bool same_bins; /* both sides share ticks between the same symbols */
	double threshold;
};

static int compare_functions(const struct member *a, const struct member *b)
{
	const int order = memcmp(a->name, b->name, (size_t)rp_min(a->length, b->length));

	return order ? order : rp_order(a->length, b->length);
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;
	const int order = compare_functions(a, b);

	return order ? order : rp_order(a->claim->symbol, b->claim->symbol);
}

/* Lists the members of both sides by function, and makes room for the functions' names. */
static int list_members(struct diff *diff, struct rp_error *err)
{
	size_t name_bytes = 0;

	diff->members = rp_alloc(diff->summaries[BASE]->rows + diff->summaries[NOW]->rows,
				 sizeof(*diff->members), err);
	if (!diff->members)
		return -1;
	for (enum side side = BASE; side < SIDES; side++) {
		const struct rp_map *map = diff->summaries[side]->map;

		for (size_t i = 0; i < diff->summaries[side]->rows; i++) {
			const struct rp_claim *claim = &diff->claims[side][i];
			const struct rp_entry *entry = &map->symbols[claim->symbol];
			const char *name = rp_entry_name(map, entry);

			diff->members[diff->member_count++] =
				(struct member){ name, rp_function_name_length(name, entry->length),
						 side, claim };
			name_bytes += entry->length + 1U;
		}
	}
	qsort(diff->members, diff->member_count, sizeof(*diff->members), compare_members);
	diff->report->names = rp_alloc(name_bytes, 1, err);
	return diff->report->names ? 0 : -1;
}

/* The number of members, from this one on, that make up its function. */
static size_t function_size(const struct diff *diff, size_t first)
{
	size_t end = first + 1;

	while (end < diff->member_count &&
	       compare_functions(&diff->members[first], &diff->members[end]) == 0)
		end++;
	return end - first;
}

/* Counts each bin once. It is shared unless all its owners turn out to be members. */
static struct tally count_function(const struct diff *diff, enum side side,
				   const struct member *members, size_t count)
{
	const struct rp_profile *profile = diff->summaries[side]->profile;
	struct tally tally = { 0 };
	size_t counted = SIZE_MAX;
	uint32_t owners_seen = 0;

	for (const struct member *member = members; member < members + count; member++) {
		const struct rp_claim *claim = member->claim;

		if (member->side != side)
			continue;
		for (size_t i = claim->first_busy; rp_claim_reaches(claim, profile, i); i++) {
			const uint32_t owners = rp_claim_stake(claim, profile->index[i]).owners;

			if (owners && i != counted) {
				tally.ticks += profile->ticks[i];
				tally.shared += profile->ticks[i];
				counted = i;
				owners_seen = 0;
			}
			if (owners && ++owners_seen == owners)
				tally.shared -= profile->ticks[i];
		}
	}
	return tally;
}

/* Whether one side is above the other even at its lowest, with the other at its highest. */
static bool is_above(const struct diff *diff, const struct tally tallies[SIDES], enum side side)
{
	const enum side other = side == BASE ? NOW : BASE;
	const uint64_t low = tallies[side].ticks - (diff->same_bins ? 0 : tallies[side].shared);
	const uint64_t all = diff->summaries[side]->profile->sum;
	const uint64_t high = tallies[other].ticks,
		       other_all = diff->summaries[other]->profile->sum;

	return rp_share_percent(low, all) > rp_share_percent(high, other_all) &&
	       rp_chance_of_difference(low, all, high, other_all) < diff->threshold;
}

static void add_change(const struct diff *diff, const char *name, const struct tally tallies[SIDES],
		       struct rp_matches *matches, size_t *count)
{
	struct rp_change change = {
		.name = name,
		.base_ticks = tallies[BASE].ticks,
		.ticks = tallies[NOW].ticks,
		.base_percent =
			rp_share_percent(tallies[BASE].ticks, diff->summaries[BASE]->profile->sum),
		.percent = rp_share_percent(tallies[NOW].ticks, diff->summaries[NOW]->profile->sum),
	};

	rp_filter_name(diff->options, name, matches);
	if (!rp_filter_passes(diff->options, matches))
		return;
	change.delta = change.percent - change.base_percent;
	change.significant = is_above(diff, tallies, BASE) || is_above(diff, tallies, NOW);
	diff->report->changes[(*count)++] = change;
}

static void add_function(const struct diff *diff, const char *name, const struct member *members,
			 size_t size, size_t *count)
{
	const struct tally tallies[SIDES] = { count_function(diff, BASE, members, size),
					      count_function(diff, NOW, members, size) };
	struct rp_matches matches = { 0 };

	for (size_t i = 0; i < size; i++)
		rp_filter_symbol(diff->options, diff->summaries[members[i].side]->map,
				 members[i].claim->symbol, &matches);
	add_change(diff, name, tallies, &matches, count);
}

static int list_changes(struct diff *diff, struct rp_error *err)
{
	const struct tally unknown[SIDES] = { { .ticks = diff->summaries[BASE]->unknown },
					      { .ticks = diff->summaries[NOW]->unknown } };
	const bool has_unknown = unknown[BASE].ticks || unknown[NOW].ticks;
	size_t functions = has_unknown, count = 0;
	char *name = diff->report->names;

	for (size_t i = 0; i < diff->member_count; i += function_size(diff, i))
		functions++;
	diff->report->changes = rp_alloc(functions, sizeof(*diff->report->changes), err);
	if (!diff->report->changes)
		return -1;

	/* Bonferroni's correction, over all functions so that a filter changes no verdict. */
	diff->threshold = FALSE_ALARM_RATE / (double)rp_max(functions, 1);
	for (size_t i = 0, size; i < diff->member_count; i += size) {
		const struct member *first = &diff->members[i];

		size = function_size(diff, i);
		memcpy(name, first->name, first->length);
		add_function(diff, name, first, size, &count);
		name += first->length + 1;
	}
	if (has_unknown)
		add_change(diff, RP_UNKNOWN, unknown, &(struct rp_matches){ 0 }, &count);
	diff->report->summary.rows = count;
	return 0;
}

static double magnitude(double x)
{
	return x < 0 ? -x : x;
}

static int compare_changes(const void *left, const void *right, void *context)
{
	const enum rp_sort *sort = context;
	const struct rp_change *a = left, *b = right;
	int order = 0;

	if (*sort == RP_SORT_DEFAULT)
		order = rp_order(magnitude(b->delta), magnitude(a->delta));
	else if (*sort == RP_SORT_TICKS)
		order = rp_order(b->ticks, a->ticks);
	return order ? order : strcmp(a->name, b->name);
}

static void sort_changes(struct rp_report *report, enum rp_sort sort)
{
	qsort_r(report->changes, report->summary.rows, sizeof(*report->changes), compare_changes,
		&sort);
}

static int compare_runs(struct diff *diff, struct rp_error *err)
{
	const struct rp_summary *base = diff->summaries[BASE], *now = diff->summaries[NOW];
	struct rp_report *report = diff->report;

	diff->same_bins = base->step == now->step && base->map->sized == now->map->sized &&
			  rp_map_match(base->map, now->map, err) == 0;
	if (list_members(diff, err) || list_changes(diff, err))
		return -1;
	report->summary.base = base;
	sort_changes(report, RP_SORT_DEFAULT);
	if (diff->options->top)
		report->summary.rows = (size_t)rp_min(report->summary.rows, diff->options->top);
	if (diff->options->sort != RP_SORT_DEFAULT)
		sort_changes(report, diff->options->sort);
	return 0;
}

struct rp_report *rp_report_diff(const struct rp_map *base_map, const struct rp_profile *base,
				 const struct rp_map *map, const struct rp_profile *profile,
				 const struct rp_options *options, struct rp_error *err)
{
	const struct rp_options chosen = options ? *options : (struct rp_options){ 0 };
	const struct rp_options unfiltered = { 0 };
	struct diff diff = { .options = &chosen };
	struct rp_report *report;

	if (chosen.sort == RP_SORT_LOAD || chosen.sort == RP_SORT_ADDRESS) {
		rp_error_set(err, RP_ERROR_INPUT, "a diff has no loads or addresses to sort by");
		return NULL;
	}
	report = diff.report = rp_alloc(1, sizeof(*report), err);
	if (!report)
		return NULL;
	diff.summaries[BASE] = &report->base;
	diff.summaries[NOW] = &report->summary;
	if (rp_attribute(base_map, base, &unfiltered, &report->base, &diff.claims[BASE], err) ||
	    rp_attribute(map, profile, &unfiltered, &report->summary, &diff.claims[NOW], err) ||
	    compare_runs(&diff, err)) {
		rp_report_free(report);
		report = NULL;
	}
	free(diff.claims[BASE]);
	free(diff.claims[NOW]);
	free(diff.members);
	return report;
}
