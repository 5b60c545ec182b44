/* The inputs of a diff: the sum of each side, and the map that each run is attributed with. */
#include "diff.h"
#include "lib/map/compose.h"

static int add_up(struct rp_subject *sum, struct rp_runs runs, struct rp_error *err)
{
	if (!runs.count)
		return rp_fail(err, RP_ERROR_INPUT, "a diff needs a run on each side");
	sum->profile = runs.profiles[0];
	if (runs.count > 1) {
		sum->profile = sum->made_profile = rp_profile_copy(runs.profiles[0], err);
		if (!sum->made_profile)
			return -1;
	}
	for (size_t i = 1; i < runs.count; i++)
		if (rp_profile_add(sum->made_profile, runs.profiles[i], err))
			return -1;
	sum->map = rp_profile_view(sum->profile, runs.map, &sum->made_map, err);
	return sum->map ? 0 : -1;
}

static bool differ(const char *a, const char *b)
{
	return *a && *b && strcmp(a, b) != 0;
}

/* Returns 1 for one build, 0 for two, and -1 after an error. */
static int is_one_build(const struct rp_subject sums[RP_SIDES], struct rp_error *err)
{
	const struct rp_origin *base = &sums[RP_BASE].profile->origin;
	const struct rp_origin *now = &sums[RP_NOW].profile->origin;
	const struct rp_map *maps[RP_SIDES] = { sums[RP_BASE].map, sums[RP_NOW].map };

	if (differ(base->build_id, now->build_id) || differ(base->release, now->release))
		return 0;

	/* The symbols that were joined to a whole map would be taken for part of it. */
	for (enum rp_side side = RP_BASE; side < RP_SIDES; side++)
		if (sums[side].made_map)
			maps[side] = sums[side].profile->symbols;
	if (rp_map_match(maps[RP_BASE], maps[RP_NOW], err) == 0)
		return 1;
	return err->code == RP_ERROR_SYSTEM ? -1 : 0;
}

/* Two maps of one build are one map, or a label that only one has would take ticks. */
static const struct rp_map *common_map(struct rp_diff *diff, struct rp_error *err)
{
	const struct rp_map *base = diff->sums[RP_BASE].map, *now = diff->sums[RP_NOW].map;

	if (base->partial != now->partial)
		return now->partial ? base : now;
	if (!base->partial && base->sized != now->sized)
		return base->sized ? base : now;
	if (!base->partial)
		return base->count + base->other_count > now->count + now->other_count ? base : now;
	diff->common = rp_map_unite(now, base, nullptr, err);
	return diff->common;
}

/* Attributes the runs of one side, and adds up their summaries. */
static int add_side(struct rp_diff *diff, enum rp_side side, struct rp_runs runs,
		    const struct rp_map *core, const struct rp_options *options,
		    struct rp_summary *summary, struct rp_error *err)
{
	summary->by = options->by;
	for (size_t i = 0; i < runs.count; i++) {
		struct rp_run *input = &diff->runs[diff->run_count++];
		struct rp_subject *subject = &input->subject;
		const struct rp_summary *run = &input->summary;

		input->side = side;
		input->tick_weight = rp_test_tick_weight(&diff->test, runs.profiles[i]);
		subject->profile = runs.profiles[i];
		subject->map =
			rp_profile_view_with(subject->profile, core, &subject->made_map, err);
		if (!subject->map || rp_subject_demangle(subject, options, err) ||
		    rp_subject_group(subject, options, err) ||
		    rp_attribute(subject, &(struct rp_options){ .by = options->by }, nullptr,
				 &input->summary, &input->claims, err))
			return -1;
		summary->text_size = run->text_size;
		summary->step = run->step;
		summary->total += run->total;
		summary->unknown += run->unknown;
		summary->shared += run->shared;
		summary->missing += run->missing;
	}
	summary->map = diff->sums[side].map;
	summary->profile = diff->sums[side].profile;
	return 0;
}

int rp_diff_prepare(struct rp_diff *diff, const struct rp_runs inputs[RP_SIDES],
		    const struct rp_options *options, struct rp_summary *now, struct rp_error *err)
{
	struct rp_subject *sums = diff->sums;
	const struct rp_map *cores[RP_SIDES];
	int same;

	if (add_up(&sums[RP_NOW], inputs[RP_NOW], err) ||
	    add_up(&sums[RP_BASE], inputs[RP_BASE], err) ||
	    rp_origins_check(sums[RP_NOW].profile, sums[RP_BASE].profile, RP_TO_COMPARE, err))
		return -1;
	same = is_one_build(sums, err);
	if (same < 0)
		return -1;
	cores[RP_BASE] = sums[RP_BASE].map;
	cores[RP_NOW] = sums[RP_NOW].map;
	if (same)
		cores[RP_BASE] = cores[RP_NOW] = common_map(diff, err);
	if (!cores[RP_NOW] || rp_subject_demangle(&sums[RP_BASE], options, err) ||
	    rp_subject_demangle(&sums[RP_NOW], options, err))
		return -1;
	rp_test_init(&diff->test, inputs,
		     (const struct rp_profile *[]){ sums[RP_BASE].profile, sums[RP_NOW].profile });
	diff->test.comparison.same_build = same;
	diff->test.same_bins = same && sums[RP_BASE].profile->shift == sums[RP_NOW].profile->shift;
	diff->runs =
		rp_alloc(inputs[RP_BASE].count + inputs[RP_NOW].count, sizeof(*diff->runs), err);
	if (!diff->runs || add_side(diff, RP_NOW, inputs[RP_NOW], cores[RP_NOW], options, now, err))
		return -1;
	return add_side(diff, RP_BASE, inputs[RP_BASE], cores[RP_BASE], options, &diff->base, err);
}

int rp_diff_check_stacks(const struct rp_diff *diff, struct rp_error *err)
{
	const struct rp_profile *base = diff->sums[RP_BASE].profile,
				*now = diff->sums[RP_NOW].profile;

	if (!base->samples && !now->samples)
		return 0;
	return rp_profile_check_sampled(base->samples ? now : base, err);
}
