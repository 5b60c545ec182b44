/* From a profile's sample table or histogram to stacks of symbols. */
#include <stdlib.h>

#include "stacks.h"

static_assert(RP_SPECIAL_UNKNOWN == 0, "it is what a frame without a symbol gets");

static int allocate(struct rp_stacks *stacks, size_t frames, size_t samples, struct rp_error *err)
{
	stacks->symbols = rp_alloc_block((frames + RP_SPECIALS) * sizeof(*stacks->symbols), err);
	if (!stacks->symbols)
		return -1;
	stacks->samples = rp_alloc_block((samples + RP_SPECIALS) * sizeof(*stacks->samples), err);
	return stacks->samples ? 0 : -1;
}

/* Adds a stack of one frame. */
static void add_root(struct rp_stacks *stacks, uint32_t symbol, uint64_t ticks)
{
	stacks->samples[stacks->sample_count++ - stacks->in_table] =
		(struct rp_resolved_sample){ stacks->frame_count, RP_NONE, ticks };
	stacks->symbols[stacks->frame_count++] = symbol;
}

static int list_table(struct rp_stacks *stacks, struct rp_error *err)
{
	const struct rp_samples *table = stacks->table;

	if (allocate(stacks, rp_table_count(&table->frames), rp_table_count(&table->rows), err))
		return -1;
	stacks->frame_count = rp_table_count(&table->frames);
	stacks->sample_count = stacks->in_table = rp_table_count(&table->rows);
	return 0;
}

void rp_stacks_copy_rows(struct rp_stacks *stacks)
{
	memmove(stacks->samples + stacks->in_table, stacks->samples,
		(stacks->sample_count - stacks->in_table) * sizeof(*stacks->samples));
	for (uint32_t i = 0; i < stacks->in_table; i++)
		stacks->samples[i] = rp_stacks_at(stacks, i);
	stacks->in_table = 0;
}

/* Each bin goes to the symbol that covers most of it. */
static int resolve_bins(struct rp_stacks *stacks, const struct rp_subject *subject,
			struct rp_error *err)
{
	const struct rp_counts *counts = &subject->profile->counts;
	struct rp_claim *claims = nullptr;
	struct rp_summary summary;
	int rc = -1;

	stacks->positions = rp_alloc(counts->busy, sizeof(*stacks->positions), err);
	if (!stacks->positions || allocate(stacks, counts->busy, counts->busy, err) ||
	    rp_attribute(subject, &(struct rp_options){}, nullptr, &summary, &claims, err))
		goto out;
	for (size_t row = 0; row < summary.rows; row++) {
		const struct rp_claim *claim = &claims[row];

		for (size_t i = claim->first_busy; rp_claim_reaches(claim, counts, i); i++) {
			if (!rp_claim_stake(claim, counts->index[i]).primary)
				continue;
			stacks->positions[stacks->frame_count] =
				rp_max((uint64_t)counts->index[i] << subject->profile->shift,
				       stacks->map->symbols[claim->symbol].at);
			add_root(stacks, claim->symbol, counts->ticks[i]);
		}
	}
	add_root(stacks, rp_special(stacks->map, RP_SPECIAL_UNKNOWN), summary.unknown);
	rc = 0;
out:
	free(claims);
	return rc;
}

int rp_stacks_list(struct rp_stacks *stacks, const struct rp_subject *subject,
		   const struct rp_samples *table, struct rp_error *err)
{
	*stacks = (struct rp_stacks){ .map = subject->map,
				      .profile = subject->profile,
				      .table = table };
	if (table ? list_table(stacks, err) : resolve_bins(stacks, subject, err))
		return -1;
	add_root(stacks, rp_special(stacks->map, RP_SPECIAL_MISSING),
		 rp_profile_missing(subject->profile));
	add_root(stacks, rp_special(stacks->map, RP_SPECIAL_OTHER), 0);
	return 0;
}

int rp_stacks_resolve(struct rp_stacks *stacks, const struct rp_subject *subject,
		      struct rp_error *err)
{
	if (rp_stacks_list(stacks, subject, subject->profile->samples, err))
		return -1;
	return stacks->table ? rp_samples_symbols(stacks->table, stacks->map, stacks->symbols, err)
			     : 0;
}

int rp_stacks_trim(struct rp_stacks *stacks, struct rp_error *err)
{
	uint32_t *owners;

	if (!stacks->table || !stacks->table->wait_ns)
		return 0;
	owners = rp_profile_wait_owners(stacks->profile, err);
	if (!owners)
		return -1;
	rp_stacks_copy_rows(stacks);
	for (uint32_t i = 0; i < rp_table_count(&stacks->table->rows); i++)
		if (rp_wait_at(stacks->table, i).ns)
			stacks->samples[i].frame = owners[stacks->samples[i].frame];
	free(owners);
	return 0;
}

struct rp_waits *rp_stacks_count_waits(const struct rp_stacks *stacks, const uint32_t *groups,
				       size_t rows, struct rp_error *err)
{
	struct rp_waits *list = rp_alloc(rows, sizeof(*list), err);

	for (uint32_t i = 0; list && i < rp_table_count(&stacks->table->rows); i++) {
		const struct rp_resolved_sample sample = rp_stacks_at(stacks, i);
		struct rp_waits *waits;

		if (!sample.ticks)
			continue;
		waits = &list[groups ? groups[i] : stacks->symbols[sample.frame]];
		waits->count += rp_sample_at(stacks->table, i).count;
		waits->longest_ns =
			rp_max(waits->longest_ns, rp_wait_at(stacks->table, i).longest_ns);
		waits->state_ns[rp_labels_at(stacks->table, sample.labels)->of[RP_LABEL_STATE]] +=
			sample.ticks;
	}
	return list;
}

int rp_stacks_filter(struct rp_stacks *stacks, const struct rp_options *filter,
		     struct rp_error *err)
{
	const size_t symbols = stacks->map->count + RP_SPECIALS;
	const uint8_t looked_up = 0x80; /* beside the bits of enum rp_match */
	uint8_t *of_symbol, *of_frame;

	if (!rp_filter_is_set(filter))
		return 0;
	of_symbol = rp_alloc(symbols + stacks->frame_count, 1, err);
	if (!of_symbol)
		return -1;
	of_frame = of_symbol + symbols;
	for (uint32_t i = 0; i < stacks->frame_count; i++) {
		const uint32_t caller = rp_stacks_caller(stacks, i), symbol = stacks->symbols[i];

		if (!of_symbol[symbol])
			of_symbol[symbol] =
				looked_up | rp_filter_match(filter, stacks->map, symbol);
		of_frame[i] = of_symbol[symbol];
		if (caller != RP_NONE)
			of_frame[i] |= of_frame[caller];
	}
	rp_stacks_copy_rows(stacks);
	for (uint32_t i = 0; i < stacks->sample_count; i++)
		if (!rp_filter_passes(filter, of_frame[stacks->samples[i].frame]))
			stacks->samples[i].ticks = 0;
	free(of_symbol);
	return 0;
}

void rp_stacks_free(struct rp_stacks *stacks)
{
	free(stacks->positions);
	free(stacks->symbols);
	free(stacks->samples);
	*stacks = (struct rp_stacks){};
}
