/*
 * Grouping samples: by a label, or by something in their stacks. To rank the groups, each becomes a
 * symbol of one byte in a map of its own, with a bin to itself. Reports, diffs and displays then
 * treat them as they treat functions.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/map/compose.h"
#include "stacks.h"

#define CORE_NAME "kernel"
constexpr enum rp_label FROM_STACKS = RP_LABELS;
constexpr int MARKED = 1;

static const struct kind {
	char name[9];
	enum rp_label label;
} kinds[] = {
	[RP_BY_FUNCTION] = { "function", FROM_STACKS },
	[RP_BY_TASK] = { "task", RP_LABEL_TASK },
	[RP_BY_CPU] = { "cpu", RP_LABEL_CPU },
	[RP_BY_MODULE] = { "module", FROM_STACKS },
	[RP_BY_PID] = { "pid", RP_LABEL_PROCESS },
	[RP_BY_CGROUP] = { "cgroup", RP_LABEL_CGROUP },
	[RP_BY_ENTRY] = { "entry", FROM_STACKS },
	[RP_BY_TIME] = { "time", RP_LABEL_SLICE },
	[RP_BY_STATE] = { "state", RP_LABEL_STATE },
};

const char *rp_by_name(enum rp_by by)
{
	return (size_t)by < ARRAY_SIZE(kinds) ? kinds[by].name : nullptr;
}

static uint32_t add_group(struct rp_groups *groups, const char *name, struct rp_error *err)
{
	return rp_names_put(&groups->names, name, strlen(name), err);
}

static uint32_t add_value(struct rp_groups *groups, const struct rp_profile *profile,
			  enum rp_label label, uint32_t value, struct rp_error *err)
{
	char text[64];

	if (label < RP_TEXT_LABELS)
		return add_group(groups, rp_label_text(profile->samples, value), err);
	if (label == RP_LABEL_STATE) /* NOLINTNEXTLINE(*EnumCast*): every sample has a state */
		return add_group(groups, rp_state_name(value), err);
	if (label == RP_LABEL_SLICE)
		rp_slice_name(&profile->origin, value, text, sizeof(text));
	else
		snprintf(text, sizeof(text), "%" PRIu32, value);
	return add_group(groups, text, err);
}

/* Marks the slices of the interval, so that one without samples has a group too. */
static void mark_slices(uint32_t *of_value, const struct rp_origin *origin)
{
	const uint64_t start = rp_or_zero(origin->start_ns);
	uint64_t end = UINT64_MAX;

	/* A sum spans more time than it lasted. */
	if (origin->slices_from_ns < start ||
	    origin->duration_ns + 2 * origin->slice_ns > origin->slices * origin->slice_ns)
		end = start + rp_or_zero(origin->duration_ns);
	for (uint64_t slice = 0; slice < origin->slices; slice++)
		if (rp_slice_middle(origin, slice) >= start && rp_slice_middle(origin, slice) < end)
			of_value[slice] = MARKED;
}

/* The groups are numbered in the order of the label's values. One that is not known comes last. */
static int group_by_label(struct rp_groups *groups, const struct rp_stacks *stacks,
			  enum rp_label label, struct rp_error *err)
{
	const struct rp_samples *table = stacks->table;
	const struct rp_origin *origin = &stacks->profile->origin;
	uint32_t unknown = label == RP_LABEL_SLICE ? (uint32_t)origin->slices : 0, *of_value;
	int rc = 0;

	for (uint32_t set = 0; set < rp_labels_count(table); set++)
		unknown = (uint32_t)rp_max(unknown, rp_labels_at(table, set)->of[label] + 1);
	of_value = rp_alloc(unknown + 1, sizeof(*of_value), err);
	if (!of_value)
		return -1;
	if (label == RP_LABEL_SLICE)
		mark_slices(of_value, origin);
	for (uint32_t set = 0; set < rp_labels_count(table); set++)
		of_value[rp_min(rp_labels_at(table, set)->of[label], unknown)] = MARKED;
	for (uint32_t value = 0; !rc && value <= unknown; value++) {
		if (of_value[value] == MARKED)
			of_value[value] = add_value(groups, stacks->profile, label,
						    value < unknown ? value : RP_NONE, err);
		rc = of_value[value] == RP_NONE ? -1 : 0;
	}
	for (uint32_t i = 0; i < rp_table_count(&table->rows); i++)
		groups->of_sample[i] = of_value[rp_min(
			rp_labels_at(table, rp_sample_at(table, i).labels)->of[label], unknown)];
	free(of_value);
	return rc;
}

static const char *module_of(const struct rp_map *map, uint32_t symbol)
{
	const struct rp_segment *segment;

	if (symbol >= map->count)
		return RP_UNKNOWN;
	segment = rp_map_segment_at(map, map->symbols[symbol].at);
	return segment->kind == RP_SEGMENT_CORE ? CORE_NAME : segment->module;
}

/* Groups by the leaf's function or module. A wait's leaf is the function it is charged to. */
static int group_by_leaf(struct rp_groups *groups, const struct rp_stacks *stacks, enum rp_by by,
			 struct rp_error *err)
{
	const struct rp_map *map = stacks->map;
	uint32_t *of_symbol = rp_alloc_indexes(map->count + RP_SPECIALS, err);
	const bool waits = stacks->profile->origin.shows_waits;
	uint32_t *owners = waits ? rp_profile_wait_owners(stacks->profile, err) : nullptr;
	int rc = of_symbol && (owners || !waits) ? 0 : -1;

	for (uint32_t i = 0; !rc && i < stacks->sample_count; i++) {
		const struct rp_resolved_sample sample = rp_stacks_at(stacks, i);
		const uint32_t leaf = stacks->symbols[owners && sample.ticks ? owners[sample.frame]
									     : sample.frame];

		if (!sample.ticks || leaf == rp_special(map, RP_SPECIAL_MISSING))
			continue;
		if (of_symbol[leaf] == RP_NONE)
			of_symbol[leaf] = add_group(groups,
						    by == RP_BY_MODULE ? module_of(map, leaf)
								       : rp_row_name(map, leaf),
						    err);
		if (of_symbol[leaf] == RP_NONE)
			rc = -1;
		groups->of_sample[i] = of_symbol[leaf];
	}
	free(owners);
	free(of_symbol);
	return rc;
}

int rp_groups_make(struct rp_groups *groups, const struct rp_stacks *stacks, enum rp_by by,
		   struct rp_error *err)
{
	*groups = (struct rp_groups){ .of_sample = rp_alloc_indexes(stacks->sample_count, err) };
	if (!groups->of_sample)
		return -1;
	if (by == RP_BY_FUNCTION || by == RP_BY_MODULE)
		return group_by_leaf(groups, stacks, by, err);
	if (by == RP_BY_ENTRY)
		return rp_group_by_entry(groups, stacks, err);
	return group_by_label(groups, stacks, kinds[by].label, err);
}

void rp_groups_free(struct rp_groups *groups)
{
	rp_names_free(&groups->names);
	free(groups->of_sample);
	groups->of_sample = nullptr;
}

int rp_groups_check(const struct rp_profile *profile, enum rp_by by, struct rp_error *err)
{
	if (!rp_by_name(by))
		return rp_fail(err, RP_ERROR_INPUT, "there is no kind of group %d", (int)by);
	if (by == RP_BY_FUNCTION || by == RP_BY_MODULE)
		return 0;
	if (by == RP_BY_ENTRY)
		return rp_profile_check_sampled(profile, err);
	return rp_profile_check_label(profile, kinds[by].label, err);
}

/* Makes the map whose symbols are the groups. */
static struct rp_map *make_map(const struct rp_names *names, const struct rp_map *real,
			       struct rp_error *err)
{
	const struct rp_segment segment = { .size = rp_names_count(names) + 1,
					    .has_address = real->segments->has_address };
	struct rp_composer composer = {};
	struct rp_map *map = nullptr;
	int rc = rp_compose_segment(&composer, segment, real->path, err);

	for (uint32_t i = 0; !rc && i < rp_names_count(names); i++) {
		const char *name = rp_names_at(names, i);

		rc = rp_compose_symbol(&composer,
				       &(struct rp_found){ i, 1, name, strlen(name), 'T' }, err);
	}
	if (!rc)
		map = rp_compose_map(&composer, real->path, err);
	rp_composer_free(&composer);
	return map;
}

/* Gives each group a bin. The sum stays that of the whole profile, whatever a filter dropped. */
static int count_groups(struct rp_profile *profile, const struct rp_groups *groups,
			const struct rp_stacks *stacks, struct rp_error *err)
{
	const uint32_t count = rp_names_count(&groups->names);
	struct rp_counts *counts = &profile->counts;

	if (rp_counts_alloc(counts, count, err))
		return -1;
	for (uint32_t i = 0; i < stacks->sample_count; i++)
		if (groups->of_sample[i] != RP_NONE)
			counts->ticks[groups->of_sample[i]] += rp_stacks_at(stacks, i).ticks;
	for (uint32_t group = 0; group < count; group++) {
		counts->index[counts->busy] = group;
		counts->ticks[counts->busy] = counts->ticks[group];
		counts->busy += counts->ticks[group] != 0;
	}
	profile->shape.bins = count + 1;
	return 0;
}

/*
 * Finds for each slice the group of another kind that is furthest above its mean over all slices.
 * Takes that kind's names for the subject.
 */
static int find_standouts(struct rp_subject *subject, const struct rp_stacks *stacks,
			  const struct rp_groups *slices, enum rp_by by, struct rp_error *err)
{
	const uint32_t count = rp_names_count(&slices->names);
	double *best = rp_alloc(count, sizeof(*best), err), *means = nullptr;
	struct rp_table cells = {}; /* key: (slice, group); value: ticks */
	struct rp_groups groups = {};
	int rc = -1;

	if (best && rp_groups_make(&groups, stacks, by, err) == 0)
		means = rp_alloc(rp_names_count(&groups.names), sizeof(*means), err);
	if (!means)
		goto out;
	for (uint32_t i = 0; i < rp_table_count(&stacks->table->rows); i++) {
		struct rp_pair *cell;

		if (!rp_stacks_at(stacks, i).ticks)
			continue;
		cell = rp_table_get(&cells, rp_key(slices->of_sample[i], groups.of_sample[i]), err);
		if (!cell)
			goto out;
		cell->value += rp_stacks_at(stacks, i).ticks;
		means[groups.of_sample[i]] += (double)rp_stacks_at(stacks, i).ticks / count;
	}
	for (uint32_t i = 0; i < rp_table_count(&cells); i++) {
		const struct rp_pair *cell = rp_table_at(&cells, i);
		struct rp_standout *standout = &subject->standouts[rp_high(cell->key)];
		uint32_t *chosen = by == RP_BY_TASK ? &standout->task : &standout->function;
		const double excess = (double)cell->value - means[rp_low(cell->key)];

		if (*chosen == RP_NONE || excess > best[rp_high(cell->key)]) {
			best[rp_high(cell->key)] = excess;
			*chosen = rp_low(cell->key);
		}
	}
	*(by == RP_BY_TASK ? &subject->task_names : &subject->function_names) = groups.names;
	groups.names = (struct rp_names){};
	rc = 0;
out:
	rp_groups_free(&groups);
	rp_table_free(&cells);
	free(means);
	free(best);
	return rc;
}

/* Resolves no more of the stacks than the grouping needs. */
static int stacks_for(struct rp_stacks *stacks, const struct rp_subject *subject,
		      const struct rp_options *options, bool has_standouts, struct rp_error *err)
{
	if ((options->flags & RP_FILTER_STACKS) && rp_filter_is_set(options))
		return rp_stacks_resolve(stacks, subject, err) ||
		       rp_stacks_filter(stacks, options, err);
	if (options->by == RP_BY_MODULE && !subject->profile->origin.shows_waits)
		return rp_stacks_list(stacks, subject, nullptr, err);
	if (kinds[options->by].label != FROM_STACKS && !has_standouts)
		return rp_stacks_list(stacks, subject, subject->profile->samples, err);
	return rp_stacks_resolve(stacks, subject, err);
}

int rp_subject_group(struct rp_subject *subject, const struct rp_options *options,
		     struct rp_error *err)
{
	const bool has_standouts = options->by == RP_BY_TIME && !(options->flags & RP_NO_CALLERS);
	const struct rp_profile *real = subject->profile;
	struct rp_stacks stacks = {};
	struct rp_groups groups = {};
	struct rp_profile *made;
	int rc = -1;

	if (options->by == RP_BY_FUNCTION)
		return 0;
	if (rp_groups_check(real, options->by, err) ||
	    stacks_for(&stacks, subject, options, has_standouts, err))
		goto out;
	made = subject->made_profile = rp_profile_new(real->path, err);
	if (!made || rp_groups_make(&groups, &stacks, options->by, err))
		goto out;
	made->symbols = make_map(&groups.names, subject->map, err);
	if (!made->symbols || count_groups(made, &groups, &stacks, err))
		goto out;
	if (real->origin.shows_waits) {
		subject->waits =
			rp_stacks_count_waits(&stacks, groups.of_sample, made->symbols->count, err);
		if (!subject->waits)
			goto out;
	}
	if (has_standouts) {
		subject->standouts =
			(struct rp_standout *)rp_alloc_indexes(2 * made->symbols->count, err);
		if (!subject->standouts ||
		    find_standouts(subject, &stacks, &groups, RP_BY_FUNCTION, err) ||
		    find_standouts(subject, &stacks, &groups, RP_BY_TASK, err))
			goto out;
	}
	made->complete = true;
	made->origin = real->origin;
	made->counts.sum = real->counts.sum;
	subject->profile = made;
	subject->map = made->symbols;
	rc = 0;
out:
	rp_groups_free(&groups);
	rp_stacks_free(&stacks);
	return rc;
}

struct rp_profile *rp_profile_select_group(const struct rp_profile *profile, enum rp_by by,
					   const char *name, struct rp_error *err)
{
	const struct rp_subject subject = { .map = profile->symbols, .profile = profile };
	struct rp_profile *part = nullptr;
	struct rp_stacks stacks = {};
	struct rp_groups groups = {};
	bool *kept = nullptr;

	if (rp_profile_check_sampled(profile, err) == 0 && rp_groups_check(profile, by, err) == 0 &&
	    rp_stacks_resolve(&stacks, &subject, err) == 0 &&
	    rp_groups_make(&groups, &stacks, by, err) == 0)
		kept = rp_alloc(stacks.sample_count, sizeof(*kept), err);
	for (uint32_t i = 0, group = rp_names_find(&groups.names, name);
	     kept && i < stacks.sample_count; i++)
		kept[i] = group != RP_NONE && groups.of_sample[i] == group;
	if (kept)
		part = rp_profile_part(profile, kept, err);
	if (part)
		rp_profile_narrow(part, rp_by_name(by), name);
	free(kept);
	rp_groups_free(&groups);
	rp_stacks_free(&stacks);
	return part;
}
