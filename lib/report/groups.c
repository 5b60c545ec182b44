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
#define FROM_STACKS RP_LABELS

static const struct kind {
	char name[9];
	enum rp_label label;
} kinds[] = {
	[RP_BY_FUNCTION] = { "function", FROM_STACKS },
	[RP_BY_TASK] = { "task", RP_LABEL_TASK },
	[RP_BY_CPU] = { "cpu", RP_LABEL_CPU },
	[RP_BY_MODULE] = { "module", FROM_STACKS },
};

const char *rp_by_name(enum rp_by by)
{
	return (size_t)by < ARRAY_SIZE(kinds) ? kinds[by].name : NULL;
}

static uint32_t add_group(struct rp_groups *groups, const char *name, struct rp_error *err)
{
	return rp_names_put(&groups->names, name, strlen(name), err);
}

/* The groups are numbered in the order of the label's values. */
static int group_by_label(struct rp_groups *groups, const struct rp_stacks *stacks,
			  enum rp_label label, struct rp_error *err)
{
	const struct rp_samples *table = stacks->table;
	uint32_t *of_set = rp_alloc_indexes(rp_labels_count(table), err), group = RP_NONE;
	struct rp_table order = { 0 }; /* key: the label's value; value: a label set that has it */
	int rc = -1;

	if (!of_set)
		goto out;
	for (uint32_t set = 0; set < rp_labels_count(table); set++)
		if (rp_table_append(&order, rp_labels_at(table, set)->of[label], set, err))
			goto out;
	if (rp_table_sort(&order, err))
		goto out;
	for (uint32_t i = 0; i < rp_table_count(&order); i++) {
		const struct rp_pair *entry = rp_table_at(&order, i);
		char text[24];

		if (i == 0 || entry->key != entry[-1].key) {
			const char *name = text;

			if (label < RP_TEXT_LABELS)
				name = rp_label_text(table, (uint32_t)entry->key);
			else
				snprintf(text, sizeof(text), "%" PRIu64, entry->key);
			group = add_group(groups, name, err);
			if (group == RP_NONE)
				goto out;
		}
		of_set[entry->value] = group;
	}
	for (uint32_t i = 0; i < rp_table_count(&table->rows); i++)
		groups->of_sample[i] = of_set[stacks->samples[i].labels];
	rc = 0;
out:
	rp_table_free(&order);
	free(of_set);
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

static int group_by_module(struct rp_groups *groups, const struct rp_stacks *stacks,
			   struct rp_error *err)
{
	const struct rp_map *map = stacks->map;
	uint32_t *of_symbol = rp_alloc_indexes(map->count + RP_SPECIALS, err);
	int rc = of_symbol ? 0 : -1;

	for (uint32_t i = 0; !rc && i < stacks->sample_count; i++) {
		const uint32_t leaf = stacks->frames[stacks->samples[i].frame].symbol;

		if (!stacks->samples[i].ticks || leaf == rp_special(map, RP_SPECIAL_MISSING))
			continue;
		if (of_symbol[leaf] == RP_NONE)
			of_symbol[leaf] = add_group(groups, module_of(map, leaf), err);
		if (of_symbol[leaf] == RP_NONE)
			rc = -1;
		groups->of_sample[i] = of_symbol[leaf];
	}
	free(of_symbol);
	return rc;
}

int rp_groups_make(struct rp_groups *groups, const struct rp_stacks *stacks, enum rp_by by,
		   struct rp_error *err)
{
	*groups = (struct rp_groups){ .of_sample = rp_alloc_indexes(stacks->sample_count, err) };
	if (!groups->of_sample)
		return -1;
	if (by == RP_BY_MODULE)
		return group_by_module(groups, stacks, err);
	return group_by_label(groups, stacks, kinds[by].label, err);
}

void rp_groups_free(struct rp_groups *groups)
{
	rp_names_free(&groups->names);
	free(groups->of_sample);
	groups->of_sample = NULL;
}

int rp_groups_check(const struct rp_profile *profile, enum rp_by by, struct rp_error *err)
{
	if (!rp_by_name(by))
		return rp_fail(err, RP_ERROR_INPUT, "there is no kind of group %d", (int)by);
	if (by == RP_BY_FUNCTION || by == RP_BY_MODULE)
		return 0;
	return rp_profile_check_sampled(profile, err);
}

/* Makes the map whose symbols are the groups. */
static struct rp_map *make_map(const struct rp_names *names, const struct rp_map *real,
			       struct rp_error *err)
{
	const struct rp_segment segment = { .size = rp_names_count(names) + 1,
					    .has_address = real->segments->has_address };
	struct rp_composer composer = { 0 };
	struct rp_map *map = NULL;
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
			counts->ticks[groups->of_sample[i]] += stacks->samples[i].ticks;
	for (uint32_t group = 0; group < count; group++) {
		counts->index[counts->busy] = group;
		counts->ticks[counts->busy] = counts->ticks[group];
		counts->busy += counts->ticks[group] != 0;
	}
	profile->shape.bins = count + 1;
	return 0;
}

int rp_subject_group(struct rp_subject *subject, const struct rp_options *options,
		     struct rp_error *err)
{
	const struct rp_profile *real = subject->profile;
	struct rp_stacks stacks = { 0 };
	struct rp_groups groups = { 0 };
	struct rp_profile *made;
	int rc = -1;

	if (options->by == RP_BY_FUNCTION)
		return 0;
	if (rp_groups_check(real, options->by, err) || rp_stacks_resolve(&stacks, subject, err))
		goto out;
	if ((options->flags & RP_FILTER_STACKS) && rp_stacks_filter(&stacks, options, err))
		goto out;
	made = subject->made_profile = rp_profile_new(real->path, err);
	if (!made || rp_groups_make(&groups, &stacks, options->by, err))
		goto out;
	made->symbols = make_map(&groups.names, subject->map, err);
	if (!made->symbols || count_groups(made, &groups, &stacks, err))
		goto out;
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
