/* From whatever a reader accepted to the displays. */
#include <stdlib.h>

#include "display/display.h"
#include "fuzz.h"
#include "lib/map/map.h"

#define MOST_BINS 64

static int count_primary(void *sum, const struct rp_row *row, const struct rp_bin *bin)
{
	(void)row;
	*(uint64_t *)sum += bin->primary ? bin->ticks : 0;
	return 0;
}

static void show_everything(const struct rp_report *report, bool variant)
{
	int (*const displays[])(const struct rp_report *, const struct style *, struct sink *) = {
		show_table, show_json,	    show_csv,	show_classic,
		show_svg,   show_callgrind, show_pprof, show_annotation,
	};
	const size_t count = rp_report_summary(report)->base ? 3 : ARRAY_SIZE(displays);
	const struct style style = {
		.verbose = variant,
		.histogram = variant,
		.counters = true,
		.ranked = variant,
		.color = variant,
		.utf8 = variant,
		.width = variant ? 40 : 0,
	};
	FILE *nowhere = fopen("/dev/null", "we");
	struct sink sink;

	if (!nowhere)
		abort();
	sink_init(&sink, nowhere);
	for (size_t i = 0; i < count; i++)
		if (displays[i](report, &style, &sink))
			abort();
	fclose(nowhere);
}

void fuzz_reports(const struct rp_map *map, const struct rp_profile *profile)
{
	const struct rp_options everything = { .all = true,
					       .sort = RP_SORT_NAME,
					       .bins = RP_BINS_ALL };
	struct rp_error err;
	struct rp_report *reports[] = {
		must(rp_report_new(map, profile, NULL, &err), &err),
		must(rp_report_new(map, profile, &everything, &err), &err),
		must(rp_report_diff(map, profile, map, profile, NULL, &err), &err),
	};
	uint64_t primary = 0;

	rp_report_show(reports[0], &(struct rp_display){ .bin = count_primary }, &primary);
	if (primary + rp_report_summary(reports[1])->unknown != rp_profile_histogram(profile).sum)
		abort();
	for (size_t i = 0; i < ARRAY_SIZE(reports); i++) {
		show_everything(reports[i], i == 1);
		rp_report_free(reports[i]);
	}
}

void fuzz_map(const uint8_t *data, size_t size)
{
	uint32_t words[MOST_BINS + 1] = { 1 };
	struct rp_error err;
	struct rp_map *map = map_from(data, size, RP_FORCE, &err);
	struct rp_profile *profile;
	uint64_t bins;

	if (!map)
		return;
	if (rp_map_covers(map, map, &err))
		abort();
	for (bins = map->end - map->start; bins > MOST_BINS && words[0] < 1U << 31; bins /= 2)
		words[0] *= 2;
	for (uint32_t i = 1; i <= MOST_BINS; i++)
		words[i] = i % 3 ? i : 0;
	profile = must(profile_from(words, (size_t)(rp_min(bins, MOST_BINS) + 1) * sizeof(*words),
				    map, RP_FORCE | RP_NATIVE, &err),
		       &err);
	fuzz_reports(map, profile);
	rp_profile_free(profile);
	rp_map_free(map);
}
