/*
 * Ranking tasks, CPUs or modules. Each becomes a symbol of one byte in a map of its own, with a
 * bin to itself, so that reports, diffs and displays need nothing else for them.
 */
#include <inttypes.h>

#include "lib/map/compose.h"
#include "stacks.h"

#define CORE_NAME "kernel"

struct groups {
	struct rp_names names;
	struct rp_table ticks; /* by the number of the name */
};

static int add_ticks(struct groups *groups, const char *name, uint64_t ticks, struct rp_error *err)
{
	const uint32_t number = rp_names_put(&groups->names, name, strlen(name), err);
	struct rp_pair *group;

	if (number == RP_NONE)
		return -1;
	group = rp_table_get(&groups->ticks, number, err);
	if (!group)
		return -1;
	group->value += ticks;
	return 0;
}

/* The tasks' or the CPUs' ticks are first added up by number, which also puts them in order. */
static int count_contexts(struct groups *groups, const struct rp_stacks *stacks, enum rp_by by,
			  struct rp_error *err)
{
	struct rp_table ticks = { 0 };
	int rc = 0;

	for (uint32_t i = 0; !rc && i < rp_table_count(&stacks->samples); i++) {
		const struct rp_sample sample = rp_sample_at(stacks, i);
		struct rp_pair *pair =
			rp_table_get(&ticks, by == RP_BY_TASK ? sample.task : sample.cpu, err);

		if (pair)
			pair->value += sample.ticks;
		else
			rc = -1;
	}
	if (!rc)
		rc = rp_table_sort(&ticks, err);
	for (uint32_t i = 0; !rc && i < rp_table_count(&ticks); i++) {
		const struct rp_pair *pair = rp_table_at(&ticks, i);
		char cpu[24];

		snprintf(cpu, sizeof(cpu), "%" PRIu64, pair->key);
		rc = add_ticks(groups,
			       by == RP_BY_TASK ? rp_names_at(&stacks->tasks, rp_low(pair->key))
						: cpu,
			       pair->value, err);
	}
	rp_table_free(&ticks);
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

static int count_modules(struct groups *groups, const struct rp_subject *subject,
			 struct rp_error *err)
{
	const uint32_t missing = rp_special(subject->map, RP_SPECIAL_MISSING);
	struct rp_paths paths;
	int rc = rp_paths_make(&paths, subject, err);

	for (uint32_t i = 0; !rc && i < paths.sample_count; i++) {
		const uint32_t symbol = paths.links[paths.samples[i].frame].symbol;

		if (symbol != missing)
			rc = add_ticks(groups, module_of(subject->map, symbol),
				       paths.samples[i].ticks, err);
	}
	rp_paths_free(&paths);
	return rc;
}

static struct rp_map *make_map(const struct rp_names *names, const char *path, struct rp_error *err)
{
	const struct rp_segment segment = { .size = rp_names_count(names) + 1 };
	struct rp_composer composer = { 0 };
	struct rp_map *map = NULL;
	int rc = rp_compose_segment(&composer, segment, path, err);

	for (uint32_t i = 0; !rc && i < rp_names_count(names); i++) {
		const char *name = rp_names_at(names, i);

		rc = rp_compose_symbol(&composer,
				       &(struct rp_found){ i, 1, name, strlen(name), 'T' }, err);
	}
	if (!rc)
		map = rp_compose_map(&composer, path, err);
	rp_composer_free(&composer);
	return map;
}

static int make_profile(struct rp_profile *profile, const struct groups *groups,
			const struct rp_subject *subject, struct rp_error *err)
{
	const uint32_t count = rp_table_count(&groups->ticks);
	struct rp_counts *counts = &profile->counts;

	profile->symbols = make_map(&groups->names, subject->map->path, err);
	if (!profile->symbols || rp_counts_alloc(counts, count, err))
		return -1;
	profile->complete = true;
	profile->origin = subject->profile->origin;
	profile->shape.bins = count + 1;
	for (; counts->busy < count; counts->busy++) {
		counts->index[counts->busy] = (uint32_t)counts->busy;
		counts->ticks[counts->busy] =
			rp_table_at(&groups->ticks, (uint32_t)counts->busy)->value;
		counts->sum += counts->ticks[counts->busy];
	}
	return 0;
}

static int regroup(struct rp_subject *subject, enum rp_by by, struct groups *groups,
		   struct rp_error *err)
{
	const struct rp_profile *profile = subject->profile;

	if (by == RP_BY_MODULE && count_modules(groups, subject, err))
		return -1;
	if (by != RP_BY_MODULE && (rp_profile_check_sampled(profile, err) ||
				   count_contexts(groups, profile->stacks, by, err)))
		return -1;
	subject->made_profile = rp_profile_new(profile->path, err);
	if (!subject->made_profile || make_profile(subject->made_profile, groups, subject, err))
		return -1;
	subject->profile = subject->made_profile;
	subject->map = subject->made_profile->symbols;
	return 0;
}

int rp_subject_group(struct rp_subject *subject, enum rp_by by, struct rp_error *err)
{
	struct groups groups = { 0 };
	int rc;

	if (by == RP_BY_FUNCTION)
		return 0;
	rc = regroup(subject, by, &groups, err);
	rp_names_free(&groups.names);
	rp_table_free(&groups.ticks);
	return rc;
}
