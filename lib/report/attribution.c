/* Giving each bin to every symbol that overlaps it. */
#include "report.h"

/* Who gets one bin. */
struct census {
	uint32_t bin;
	uint32_t owners;
	size_t primary;
	bool code; /* if any code overlaps the bin, padding and data do not get it */
};

struct sweep {
	const struct rp_map *map;
	const struct rp_profile *profile;
	const struct rp_options *options;
	struct rp_summary *summary;
	size_t symbols; /* how many start inside the text */
	size_t busy;	/* the first busy bin that is not yet behind us */
	struct census census;
};

static uint64_t start_of(const struct sweep *sweep, size_t symbol)
{
	return sweep->map->symbols[symbol].at;
}

static uint64_t end_of(const struct sweep *sweep, size_t symbol)
{
	return start_of(sweep, symbol) + rp_symbol_size(sweep->summary, symbol);
}

static bool is_code(const struct sweep *sweep, size_t symbol)
{
	return rp_map_is_code(sweep->map, symbol);
}

/* The symbol is any one that overlaps the bin. */
static struct census take_census(const struct sweep *sweep, uint32_t bin, size_t symbol)
{
	const uint64_t low = (uint64_t)bin << sweep->profile->shift;
	const uint64_t high = low + sweep->summary->step;
	struct census census = { .bin = bin };
	uint64_t widest = 0;

	while (symbol > 0 && end_of(sweep, symbol - 1) > low)
		symbol--;
	for (; symbol < sweep->symbols && start_of(sweep, symbol) < high; symbol++) {
		const uint64_t width =
			rp_min(end_of(sweep, symbol), high) - rp_max(start_of(sweep, symbol), low);
		const bool code = is_code(sweep, symbol);

		if (code && !census.code)
			census = (struct census){ .bin = bin, .code = true };
		if (code != census.code)
			continue;
		if (census.owners++ == 0 || width > widest) {
			widest = width;
			census.primary = symbol;
		}
	}
	return census;
}

/* The last census is kept, so a bin over very many symbols is still counted only once. */
static struct rp_stake stake_in(struct sweep *sweep, uint32_t bin, size_t symbol)
{
	const uint64_t low = (uint64_t)bin << sweep->profile->shift;

	if (start_of(sweep, symbol) <= low && end_of(sweep, symbol) >= low + sweep->summary->step)
		return (struct rp_stake){ 1, true };
	if (sweep->census.bin != bin)
		sweep->census = take_census(sweep, bin, symbol);
	if (sweep->census.code && !is_code(sweep, symbol))
		return (struct rp_stake){ 0, false };
	return (struct rp_stake){ sweep->census.owners, sweep->census.primary == symbol };
}

static void count_ticks(const struct sweep *sweep, struct rp_claim *claim)
{
	const struct rp_profile *profile = sweep->profile;

	for (size_t i = claim->first_busy; rp_claim_reaches(claim, &profile->counts, i); i++) {
		const struct rp_stake stake = rp_claim_stake(claim, profile->counts.index[i]);
		const uint64_t ticks = stake.owners ? profile->counts.ticks[i] : 0;
		const uint64_t shared = stake.owners > 1 ? ticks : 0;

		claim->ticks += ticks;
		claim->shared += shared;
		if (stake.primary) {
			sweep->summary->total += ticks;
			sweep->summary->shared += shared;
		}
	}
}

static struct rp_claim claim_for(struct sweep *sweep, size_t symbol)
{
	const struct rp_profile *profile = sweep->profile;
	const uint32_t last = rp_profile_places(profile);
	struct rp_claim claim = {
		.symbol = (uint32_t)symbol,
		.first_bin = (uint32_t)rp_min(start_of(sweep, symbol) >> profile->shift, last),
		.end_bin =
			(uint32_t)rp_min(((end_of(sweep, symbol) - 1) >> profile->shift) + 1, last),
	};

	while (sweep->busy < profile->counts.busy &&
	       profile->counts.index[sweep->busy] < claim.first_bin)
		sweep->busy++;
	claim.first_busy = (uint32_t)sweep->busy;
	if (claim.first_bin < claim.end_bin) {
		claim.head = stake_in(sweep, claim.first_bin, symbol);
		claim.tail = stake_in(sweep, claim.end_bin - 1, symbol);
		count_ticks(sweep, &claim);
	}
	return claim;
}

/* The first symbol from this one on that may have ticks. Most have none. */
static size_t skip_idle(struct sweep *sweep, size_t symbol)
{
	const struct rp_profile *profile = sweep->profile;

	if (symbol == sweep->symbols)
		return symbol;
	for (; sweep->busy < profile->counts.busy; sweep->busy++) {
		const uint64_t low = (uint64_t)profile->counts.index[sweep->busy] << profile->shift;

		if (low >= rp_summary_end(sweep->summary))
			break;
		if (low >= end_of(sweep, symbol))
			return (size_t)rp_max(symbol, rp_map_locate(sweep->map, low));
		if (low + sweep->summary->step > start_of(sweep, symbol))
			return symbol;
	}
	return sweep->symbols;
}

/* A symbol that is not chosen still has to be counted, if it has ticks. */
static int sweep_symbols(struct sweep *sweep, const struct rp_cost *costs, struct rp_buffer *claims,
			 struct rp_error *err)
{
	const struct rp_options *options = sweep->options;
	const bool every = options->all || costs;
	size_t busy = skip_idle(sweep, 0);

	for (size_t symbol = every ? 0 : busy; symbol < sweep->symbols;
	     symbol = every ? symbol + 1 : busy) {
		const bool wanted = options->all || (costs && costs[symbol].inclusive);
		const bool chosen = (wanted || symbol == busy) &&
				    rp_row_passes(options, rp_filter_match(options, sweep->map,
									   (uint32_t)symbol));
		struct rp_claim claim;

		if (!chosen && symbol < busy)
			continue;
		claim = claim_for(sweep, symbol);
		if (symbol == busy)
			busy = skip_idle(sweep, symbol + 1);
		if (chosen && (wanted || claim.ticks) &&
		    rp_buffer_append(claims, &claim, sizeof(claim), err))
			return -1;
	}
	return 0;
}

int rp_attribute(const struct rp_subject *subject, const struct rp_options *options,
		 const struct rp_cost *costs, struct rp_summary *summary, struct rp_claim **claims,
		 struct rp_error *err)
{
	const struct rp_profile *profile = subject->profile;
	const struct rp_map *map = subject->map;
	struct sweep sweep = { map, profile, options, summary, .census.bin = UINT32_MAX };
	struct rp_buffer buffer = {};
	int rc;

	*summary = (struct rp_summary){
		.map = map,
		.profile = profile,
		.text_size = rp_map_text_size(map),
		.step = UINT32_C(1) << profile->shift,
		.missing = rp_profile_missing(profile),
		.by = options->by,
	};
	if (map->open_ended)
		summary->text_size =
			rp_min(summary->text_size, (uint64_t)profile->shape.bins << profile->shift);
	sweep.symbols = rp_map_first_from(map, rp_summary_end(summary));
	rc = sweep_symbols(&sweep, costs, &buffer, err);

	/* Every tick has a group, even one that a filter has left out of the bins. */
	if (options->by != RP_BY_FUNCTION)
		summary->total = profile->counts.sum;
	summary->unknown = profile->counts.sum - summary->total;
	summary->rows = buffer.used / sizeof(**claims);
	*claims = buffer.data;
	return rc;
}
