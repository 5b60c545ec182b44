/* From whatever a reader accepted to the displays. */
#include <stdlib.h>

#include "display/display.h"
#include "fuzz.h"
#include "lib/map/map.h"

constexpr int MOST_BINS = 64;

static int count_primary(void *sum, const struct rp_row *, const struct rp_bin *bin)
{
	*(uint64_t *)sum += bin->primary ? bin->ticks : 0;
	return 0;
}

/* Shows a report to nobody. */
static void show(const struct format *format, const struct rp_report *report,
		 const struct style *style)
{
	struct rp_error err;
	struct sink sink;

	sink_init(&sink, fopen("/dev/null", "we"));
	if (!sink.stream || format->show(report, style, &sink, &err))
		abort();
	fclose(sink.stream);
}

/* An input gets one format, by its ticks, since that makes room for ten times as many inputs. */
static void show_one(const struct rp_report *report, bool variant)
{
	const struct rp_summary *summary = rp_report_summary(report);
	const unsigned int needed = (summary->base ? CAN_COMPARE : 0) |
				    (origin_of(summary)->shows_waits ? CAN_SHOW_WAITS : 0);
	struct style style = {
		.verbose = variant,
		.histogram = variant,
		.counters = true,
		.ranked = variant,
		.color = variant,
		.utf8 = variant,
		.width = variant ? 40 : 0,
	};

	const struct format *format;
	size_t count = 1;

	while (formats[count])
		count++;
	format = formats[all_ticks(summary) % count];
	if (!(needed & ~format->features))
		show(format, report, &style);
	if (summary->base)
		return;
	if (!needed)
		show(&annotation_format, report, &style);
	style.focus = "a";
	show(format->features & CAN_FOCUS ? format : &callers_format, report, &style);
}

void fuzz_reports(const struct rp_map *map, const struct rp_profile *profile)
{
	/* A capture can claim a billion bins in a few bytes. */
	const struct rp_options everything = { .all = true,
					       .sort = RP_SORT_NAME,
					       .bins = map ? RP_BINS_ALL : RP_BINS_BUSY };
	struct rp_error err;
	struct rp_report *reports[] = {
		must(rp_report_new(map, profile, nullptr, &err), &err),
		must(rp_report_new(map, profile, &everything, &err), &err),
		must(rp_report_diff(map, profile, map, profile, nullptr, &err), &err),
	};
	uint64_t primary = 0;

	rp_report_show(reports[0], &(struct rp_display){ .bin = count_primary }, &primary);
	if (primary + rp_report_summary(reports[1])->unknown != rp_profile_histogram(profile).sum)
		abort();
	for (size_t i = 0; i < ARRAY_SIZE(reports); i++) {
		show_one(reports[i], i == 1);
		rp_report_free(reports[i]);
	}
}

/* A profile may lack a kind of label, and then has no such report. */
void fuzz_groups(const struct rp_profile *profile)
{
	struct rp_error err;

	for (enum rp_by by = RP_BY_TASK; rp_by_name(by); by++) {
		struct rp_report *report =
			rp_report_new(nullptr, profile, &(struct rp_options){ .by = by }, &err);

		if (report)
			show(&table_format, report, &(struct style){});
		rp_report_free(report);
	}
	rp_profile_free(rp_profile_select_group(profile, RP_BY_TASK, "dd", &err));
}

void fuzz_saving(const struct rp_profile *profile)
{
	const struct text text = capture_text(profile, nullptr);
	struct rp_error err;
	struct rp_profile *back = must(profile_from(text.bytes, text.size, nullptr, 0, &err), &err);

	if (rp_profile_histogram(back).sum != rp_profile_histogram(profile).sum)
		abort();
	rp_profile_free(back);
	free(text.bytes);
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
	for (bins = rp_map_text_size(map); bins > MOST_BINS && words[0] < 1U << 31; bins /= 2)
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
