/* From a profile's stacks or bins to stacks of symbols. */
#include <stdlib.h>

#include "stacks.h"

enum mark {
	SEEN = 1 << 0,
	WANTED = 1 << 1,
	AVOIDED = 1 << 2,
};

const char *rp_link_name(const struct rp_map *map, uint32_t symbol)
{
	static const char names[RP_SPECIALS][10] = { RP_UNKNOWN, RP_MISSING, RP_OTHER };

	return symbol < map->count ? rp_map_name(map, symbol) : names[symbol - map->count];
}

void rp_filter_link(const struct rp_options *options, const struct rp_map *map, uint32_t symbol,
		    struct rp_matches *matches)
{
	if (symbol < map->count)
		rp_filter_symbol(options, map, symbol, matches);
	else
		rp_filter_name(options, rp_link_name(map, symbol), matches);
}

static int make_room(struct rp_paths *paths, size_t links, size_t samples, struct rp_error *err)
{
	paths->links = rp_alloc(links + RP_SPECIALS, sizeof(*paths->links), err);
	if (paths->links)
		paths->samples = rp_alloc(samples + RP_SPECIALS, sizeof(*paths->samples), err);
	return paths->samples ? 0 : -1;
}

static void add_root(struct rp_paths *paths, uint32_t symbol, uint64_t position, uint64_t ticks)
{
	if (ticks)
		paths->samples[paths->sample_count++] =
			(struct rp_sample){ .frame = paths->link_count, .ticks = ticks };
	paths->links[paths->link_count++] = (struct rp_link){ RP_NONE, symbol, position };
}

static int take_stacks(struct rp_paths *paths, const struct rp_subject *subject,
		       struct rp_error *err)
{
	const struct rp_stacks *stacks = subject->profile->stacks;

	if (make_room(paths, rp_table_count(&stacks->frames), rp_table_count(&stacks->samples),
		      err))
		return -1;
	paths->tasks = &stacks->tasks;
	paths->link_count = rp_table_count(&stacks->frames);
	paths->sample_count = rp_table_count(&stacks->samples);
	for (uint32_t i = 0; i < paths->link_count; i++) {
		const uint32_t position = rp_frame_position(stacks, i);

		/* Where no symbol covers the position, this is RP_SPECIAL_UNKNOWN's number. */
		const uint32_t symbol = (uint32_t)rp_map_cover(subject->map, position);

		paths->links[i] = (struct rp_link){ rp_frame_caller(stacks, i), symbol, position };
	}
	for (uint32_t i = 0; i < paths->sample_count; i++)
		paths->samples[i] = rp_sample_at(stacks, i);
	return 0;
}

static void take_claim(struct rp_paths *paths, const struct rp_subject *subject,
		       const struct rp_claim *claim)
{
	const struct rp_counts *counts = &subject->profile->counts;
	const uint64_t start = subject->map->symbols[claim->symbol].at;

	for (size_t i = claim->first_busy; rp_claim_reaches(claim, counts, i); i++) {
		const uint64_t position = (uint64_t)counts->index[i] << subject->profile->shift;

		if (rp_claim_stake(claim, counts->index[i]).primary)
			add_root(paths, claim->symbol, rp_max(position, start), counts->ticks[i]);
	}
}

static int take_bins(struct rp_paths *paths, const struct rp_subject *subject, struct rp_error *err)
{
	const size_t busy = subject->profile->counts.busy;
	struct rp_claim *claims = NULL;
	struct rp_summary summary;

	if (make_room(paths, busy, busy, err) ||
	    rp_attribute(subject, &(struct rp_options){ 0 }, NULL, &summary, &claims, err)) {
		free(claims);
		return -1;
	}
	for (size_t i = 0; i < summary.rows; i++)
		take_claim(paths, subject, &claims[i]);
	add_root(paths, rp_special(subject->map, RP_SPECIAL_UNKNOWN), 0, summary.unknown);
	add_root(paths, rp_special(subject->map, RP_SPECIAL_MISSING), 0, summary.missing);
	free(claims);
	return 0;
}

int rp_paths_make(struct rp_paths *paths, const struct rp_subject *subject, struct rp_error *err)
{
	const bool sampled = subject->profile->stacks != NULL;

	*paths = (struct rp_paths){ 0 };
	if (sampled && take_stacks(paths, subject, err))
		return -1;
	if (!sampled && take_bins(paths, subject, err))
		return -1;
	add_root(paths, rp_special(subject->map, RP_SPECIAL_OTHER), 0, 0);
	return 0;
}

static uint8_t marks_of(const struct rp_map *map, uint32_t symbol,
			const struct rp_graph_options *options)
{
	const struct rp_options filter = { .include = options->through, .exclude = options->avoid };
	struct rp_matches matches = { 0 };
	uint8_t marks = SEEN;

	rp_filter_link(&filter, map, symbol, &matches);
	if (matches.include || !options->through.count)
		marks |= WANTED;
	if (matches.exclude)
		marks |= AVOIDED;
	return marks;
}

int rp_paths_filter(struct rp_paths *paths, const struct rp_map *map,
		    const struct rp_graph_options *options, struct rp_error *err)
{
	const size_t symbols = map->count + RP_SPECIALS;
	uint8_t *of_symbol, *of_link;
	uint32_t kept = 0;

	if (!options->through.count && !options->avoid.count)
		return 0;
	of_symbol = rp_alloc(symbols + paths->link_count, 1, err);
	if (!of_symbol)
		return -1;
	of_link = of_symbol + symbols;
	for (uint32_t i = 0; i < paths->link_count; i++) {
		const struct rp_link *link = &paths->links[i];

		if (!of_symbol[link->symbol])
			of_symbol[link->symbol] = marks_of(map, link->symbol, options);
		of_link[i] = of_symbol[link->symbol];
		if (link->caller != RP_NONE)
			of_link[i] |= of_link[link->caller];
	}
	for (uint32_t i = 0; i < paths->sample_count; i++)
		if (of_link[paths->samples[i].frame] == (SEEN | WANTED))
			paths->samples[kept++] = paths->samples[i];
	paths->sample_count = kept;
	free(of_symbol);
	return 0;
}

void rp_paths_free(struct rp_paths *paths)
{
	free(paths->links);
	free(paths->samples);
}
