/* Random kernels at every shift, against a model that looks at one byte at a time. */
#include <byteswap.h>
#include <inttypes.h>
#include <stdlib.h>

#include "harness.h"

constexpr int SEEDS = 400;
constexpr int MOST_BYTES = 600;
constexpr int MOST_SYMBOLS = 40;
constexpr int NOBODY = -1;

struct symbol {
	unsigned int offset, size; /* a size of 0 is none */
	bool code;
};

struct kernel {
	struct symbol symbols[MOST_SYMBOLS];
	int count;
	unsigned int size, shift, bins;
	uint32_t counters[MOST_BYTES];
};

/* What a report says, by the offset of each symbol. */
struct figures {
	uint64_t start;
	uint64_t ticks[MOST_BYTES], shared[MOST_BYTES], bin_ticks[MOST_BYTES];
	uint64_t total, unknown, all_shared, primary;
};

static void invent_symbols(struct kernel *kernel, uint64_t *seed)
{
	const bool sized = random_below(seed, 2);
	const uint64_t spacing = 1 + random_below(seed, 80);

	kernel->size = 2 + (unsigned int)random_below(seed, MOST_BYTES - 2);
	kernel->count = 0;
	for (unsigned int offset = 0; offset < kernel->size && kernel->count < MOST_SYMBOLS;
	     offset += 1 + (unsigned int)random_below(seed, spacing)) {
		struct symbol *symbol = &kernel->symbols[kernel->count++];

		symbol->offset = offset;
		symbol->size =
			sized && random_below(seed, 3) ? (unsigned int)random_below(seed, 60) : 0;
		symbol->code = random_below(seed, 3) != 0;
	}
}

static uint64_t invent_counters(struct kernel *kernel, unsigned int shift, uint64_t *seed)
{
	const uint64_t rarity = 1 + random_below(seed, 12);
	uint64_t sum = 0;

	kernel->shift = shift;
	kernel->bins = kernel->size >> shift;
	for (unsigned int bin = 0; bin < kernel->bins; bin++) {
		kernel->counters[bin] =
			random_below(seed, rarity) ? 0 : (uint32_t)random_below(seed, UINT32_MAX);
		sum += kernel->counters[bin];
	}
	return sum;
}

static void find_owners(const struct kernel *kernel, int owners[MOST_BYTES])
{
	int current = NOBODY, next = 0;

	for (unsigned int byte = 0; byte < kernel->size; byte++) {
		const struct symbol *owner =
			current == NOBODY ? nullptr : &kernel->symbols[current];
		const bool inside_sized = owner && byte < owner->offset + owner->size;

		if (owner && owner->size && !inside_sized)
			current = NOBODY;
		if (next < kernel->count && kernel->symbols[next].offset == byte) {
			if (kernel->symbols[next].size || !inside_sized)
				current = next;
			next++;
		}
		owners[byte] = current;
	}
}

static void model_bin(const struct kernel *kernel, const int *owners, unsigned int bin,
		      struct figures *figures)
{
	const uint64_t ticks = kernel->counters[bin];
	bool touches[MOST_SYMBOLS] = { false }, any_code = false;
	int takers = 0;

	for (unsigned int byte = bin << kernel->shift; byte < (bin + 1) << kernel->shift; byte++) {
		if (owners[byte] != NOBODY && bin + 1 < kernel->bins) {
			touches[owners[byte]] = true;
			any_code |= kernel->symbols[owners[byte]].code;
		}
	}
	for (int i = 0; i < kernel->count; i++) {
		touches[i] &= kernel->symbols[i].code || !any_code;
		takers += touches[i];
	}
	for (int i = 0; i < kernel->count; i++) {
		figures->ticks[kernel->symbols[i].offset] += touches[i] ? ticks : 0;
		figures->shared[kernel->symbols[i].offset] += touches[i] && takers > 1 ? ticks : 0;
	}
	figures->total += takers ? ticks : 0;
	figures->unknown += takers ? 0 : ticks;
	figures->all_shared += takers > 1 ? ticks : 0;
}

static void model(const struct kernel *kernel, struct figures *figures)
{
	int owners[MOST_BYTES] = {};

	memset(figures, 0, sizeof(*figures));
	find_owners(kernel, owners);
	for (unsigned int bin = 0; bin < kernel->bins; bin++)
		model_bin(kernel, owners, bin, figures);
	memcpy(figures->bin_ticks, figures->ticks, sizeof(figures->ticks));
	figures->primary = figures->total;
}

/* The ways of writing one kernel down, none of which may change a count. */
struct variant {
	const char *name;
	uint64_t start;
	bool shuffled, swapped, saved;
	struct rp_options options;
};

static int write_symbol(char *text, const struct symbol *symbol, uint64_t start)
{
	char size[16] = "";

	if (symbol->size)
		snprintf(size, sizeof(size), " %08x", symbol->size);
	return sprintf(text, "%" PRIx64 "%s %c f%u\n", start + symbol->offset, size,
		       symbol->code ? 't' : 'd', symbol->offset);
}

static struct rp_map *write_map(const struct kernel *kernel, const struct variant *variant,
				uint64_t *seed)
{
	const int lines = kernel->count + 2;
	int order[MOST_SYMBOLS + 2] = {};
	char text[(MOST_SYMBOLS + 2) * 64], *end = text;
	struct rp_error err;

	for (int i = 0; i < lines; i++) {
		const int other = variant->shuffled ? (int)random_below(seed, (uint64_t)i + 1) : i;

		order[i] = order[other];
		order[other] = i;
	}
	for (int i = 0; i < lines; i++) {
		if (order[i] == 0)
			end += sprintf(end, "%" PRIx64 " A _stext\n", variant->start);
		else if (order[i] == lines - 1)
			end += sprintf(end, "%" PRIx64 " D _etext\n",
				       variant->start + kernel->size);
		else
			end += write_symbol(end, &kernel->symbols[order[i] - 1], variant->start);
	}
	return must(map_from(text, (size_t)(end - text), 0, &err), &err);
}

static struct rp_profile *write_profile(const struct kernel *kernel, const struct rp_map *map,
					bool swapped)
{
	uint32_t words[MOST_BYTES + 1] = { UINT32_C(1) << kernel->shift };
	struct rp_error err;

	memcpy(words + 1, kernel->counters, kernel->bins * sizeof(*words));
	for (unsigned int i = 0; swapped && i <= kernel->bins; i++)
		words[i] = bswap_32(words[i]);
	return must(profile_from(words, (kernel->bins + 1) * sizeof(*words), map, 0, &err), &err);
}

/* The figures have to be the same from a capture, which has only some of the symbols. */
static struct rp_profile *saved_and_read(struct rp_profile *profile, const struct rp_map *map)
{
	struct text text = capture_text(profile, map);
	struct rp_error err;

	rp_profile_free(profile);
	profile = must(profile_from(text.bytes, text.size, nullptr, 0, &err), &err);
	free(text.bytes);
	return profile;
}

static int take_row(void *user, const struct rp_row *row)
{
	struct figures *figures = user;

	figures->ticks[row->symbol.address - figures->start] += row->ticks;
	figures->shared[row->symbol.address - figures->start] += row->shared;
	return 0;
}

static int take_bin(void *user, const struct rp_row *row, const struct rp_bin *bin)
{
	struct figures *figures = user;

	figures->bin_ticks[row->symbol.address - figures->start] += bin->ticks;
	figures->primary += bin->primary ? bin->ticks : 0;
	return 0;
}

static void measure(const struct kernel *kernel, const struct variant *variant, uint64_t *seed,
		    struct figures *figures)
{
	const struct rp_display display = { .symbol = take_row, .bin = take_bin };
	struct rp_map *map = write_map(kernel, variant, seed);
	struct rp_profile *profile = write_profile(kernel, map, variant->swapped);
	struct rp_error err;
	struct rp_report *report;

	if (variant->saved)
		profile = saved_and_read(profile, map);
	report = must(
		rp_report_new(variant->saved ? nullptr : map, profile, &variant->options, &err),
		&err);
	memset(figures, 0, sizeof(*figures));
	figures->start = variant->saved ? 0 : variant->start;
	rp_report_show(report, &display, figures);
	figures->start = 0;
	figures->total = rp_report_summary(report)->total;
	figures->unknown = rp_report_summary(report)->unknown;
	figures->all_shared = rp_report_summary(report)->shared;
	rp_report_free(report);
	rp_profile_free(profile);
	rp_map_free(map);
}

/* Returns the first seed at which the library and the model differ, or 0. */
static uint64_t first_failure(const struct variant *variant)
{
	struct figures expected, actual;
	struct kernel kernel;

	for (uint64_t first = 1; first <= SEEDS; first++) {
		uint64_t seed = first;

		invent_symbols(&kernel, &seed);
		for (unsigned int shift = 0; kernel.size >> shift; shift++) {
			const uint64_t sum = invent_counters(&kernel, shift, &seed);

			model(&kernel, &expected);
			measure(&kernel, variant, &seed, &actual);
			if (memcmp(&expected, &actual, sizeof(actual)) != 0 ||
			    actual.total + actual.unknown != sum)
				return first;
		}
	}
	return 0;
}

int main(void)
{
	static const struct variant variants[] = {
		{ .name = "plainly", .start = 0xc0000000 },
		{ .name = "at address 0", .start = 0 },
		{ .name = "after a slide", .start = UINT64_C(0xffffffff9d400003) },
		{ .name = "at the top of memory", .start = UINT64_MAX - MOST_BYTES },
		{ .name = "with shuffled lines", .start = 0xfffffff0, .shuffled = true },
		{ .name = "in the other byte order", .start = 0x1000, .swapped = true },
		{ .name = "from a capture", .start = 0x1000, .saved = true },
		{ .name = "with all symbols and bins",
		  .start = 0x1000,
		  .options = { .all = true, .bins = RP_BINS_ALL, .sort = RP_SORT_LOAD } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		const uint64_t seed = first_failure(&variants[i]);

		verdict(!seed, "attribution follows the model %s (failing seed: %" PRIu64 ")",
			variants[i].name, seed);
	}
	return 0;
}
