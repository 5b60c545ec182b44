/*
 * Which symbols of a diff's runs are one function. Two are if they share a name, by any alias and
 * without what compilers add. The names are joined by union-find, and the oldest leads each set.
 */
#include <stdlib.h>

#include "diff.h"

struct matcher {
	struct rp_diff *diff;
	bool literal;		  /* the names are those of tasks and the like */
	struct rp_buffer leaders; /* for each name an older one of its set, or itself */
};

static uint32_t leader_of(const struct matcher *matcher, uint32_t name)
{
	uint32_t *leaders = matcher->leaders.data;

	while (leaders[name] != name) {
		leaders[name] = leaders[leaders[name]];
		name = leaders[name];
	}
	return name;
}

/* Returns the leader of the name's set, or RP_NONE after an error. */
static uint32_t add_name(struct matcher *matcher, const char *name, struct rp_error *err)
{
	const struct rp_span stem =
		matcher->literal ? (struct rp_span){ name, strlen(name) } : rp_name_stem(name);
	const uint32_t number = rp_names_put(&matcher->diff->names, stem.text, stem.length, err);

	if (number == RP_NONE)
		return RP_NONE;
	if (number == matcher->leaders.used / sizeof(number) &&
	    rp_buffer_append(&matcher->leaders, &number, sizeof(number), err))
		return RP_NONE;
	return leader_of(matcher, number);
}

/* A linker marker is an alias of different functions in each build. Every module has the others. */
static bool tells_nothing(const char *alias)
{
	return rp_name_is_no_function(alias) || strcmp(alias, "init_module") == 0 ||
	       strcmp(alias, "cleanup_module") == 0;
}

/* Joins the symbol's names into one set, and stores that in run->functions until number_run(). */
static int add_symbol(struct matcher *matcher, struct rp_run *run, uint32_t index,
		      struct rp_error *err)
{
	const struct rp_map *map = run->subject.map;
	struct rp_symbol symbol = { .name = rp_row_name(map, index) };
	uint32_t own;

	if (run->functions[index] != RP_NONE)
		return 0;
	if (index < map->count)
		rp_map_symbol(map, index, &symbol);
	own = run->functions[index] = add_name(matcher, symbol.name, err);
	for (size_t i = 0; own != RP_NONE && i < symbol.alias_count; i++) {
		uint32_t other;

		if (tells_nothing(symbol.aliases[i]))
			continue;
		other = add_name(matcher, symbol.aliases[i], err);
		if (other == RP_NONE)
			return -1;
		((uint32_t *)matcher->leaders.data)[rp_max(own, other)] =
			(uint32_t)rp_min(own, other);
		own = (uint32_t)rp_min(own, other);
	}
	return own == RP_NONE ? -1 : 0;
}

static size_t symbols_of(const struct rp_run *run)
{
	return run->subject.map->count + RP_SPECIALS;
}

static int add_run(struct matcher *matcher, struct rp_run *run, struct rp_error *err)
{
	const struct rp_samples *stacks = run->subject.profile->samples;
	const struct rp_map *map = run->subject.map;
	int rc = 0;

	run->functions = rp_alloc_indexes(symbols_of(run), err);
	if (!run->functions)
		return -1;
	for (size_t i = 0; !rc && i < run->summary.rows; i++)
		rc = add_symbol(matcher, run, run->claims[i].symbol, err);
	for (uint32_t i = 0; !rc && stacks && i < rp_table_count(&stacks->frames); i++)
		rc = add_symbol(matcher, run,
				(uint32_t)rp_map_cover(map, rp_frame_position(stacks, i)), err);
	for (enum rp_special special = 0; !rc && special < RP_SPECIALS; special++)
		rc = add_symbol(matcher, run, rp_special(map, special), err);
	return rc;
}

/* Replaces the names in a run's list by functions, which are numbered as they come. */
static void number_run(const struct matcher *matcher, struct rp_run *run, uint32_t *numbers,
		       const struct rp_options *options)
{
	struct rp_diff *diff = matcher->diff;

	for (uint32_t symbol = 0; symbol < symbols_of(run); symbol++) {
		uint32_t leader;

		if (run->functions[symbol] == RP_NONE)
			continue;
		leader = leader_of(matcher, run->functions[symbol]);
		if (!numbers[leader]) {
			diff->functions[diff->function_count++] =
				(struct rp_member){ .run = run, .symbol = symbol, .name = leader };
			numbers[leader] = diff->function_count;
		}
		run->functions[symbol] = numbers[leader] - 1;
		diff->functions[run->functions[symbol]].matches |=
			rp_filter_match(options, run->subject.map, symbol);
	}
}

int rp_diff_match(struct rp_diff *diff, const struct rp_options *options, struct rp_error *err)
{
	struct matcher matcher = { .diff = diff, .literal = options->by != RP_BY_FUNCTION };
	uint32_t *numbers = nullptr;
	int rc = rp_buffer_reserve(&matcher.leaders, 0, err);

	for (size_t i = 0; !rc && i < diff->run_count; i++)
		rc = add_run(&matcher, &diff->runs[i], err);
	if (!rc)
		numbers = rp_alloc(rp_names_count(&diff->names), sizeof(*numbers), err);
	if (numbers) {
		diff->functions =
			rp_alloc(rp_names_count(&diff->names), sizeof(*diff->functions), err);
		for (size_t i = 0; diff->functions && i < diff->run_count; i++)
			number_run(&matcher, &diff->runs[i], numbers, options);
	}
	free(numbers);
	free(matcher.leaders.data);
	return diff->functions ? 0 : -1;
}
