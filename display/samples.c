/* A report as profile viewers want it. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "samples.h"

#define FILTERED_OUT "*other*"

struct samples {
	const struct sample_writer *writer;
	const struct style *style;
	const struct rp_map *map;
	const char **names; /* of all rows, sorted */
	size_t count;
	uint64_t id, written;
	bool announced;
};

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int collect_name(void *user, const struct rp_row *row)
{
	struct samples *samples = user;

	samples->names[samples->count++] = row->symbol.name;
	return 0;
}

static bool has_namesake(const struct samples *samples, const char *name)
{
	const char **names = samples->names;
	const char **found = bsearch(&name, names, samples->count, sizeof(name), compare_names);

	return (found > names && strcmp(found[-1], name) == 0) ||
	       (found + 1 < names + samples->count && strcmp(found[1], name) == 0);
}

/* Viewers merge functions of one name, so those also get their offset from _stext. */
static void announce(struct samples *samples, const struct rp_symbol *symbol)
{
	char unique[RP_NAME_MAX + 32];
	const char *name = symbol->name;

	if (has_namesake(samples, name)) {
		snprintf(unique, sizeof(unique), "%s@0x%" PRIx64, name,
			 symbol->address - rp_map_start(samples->map));
		name = unique;
	}
	samples->writer->function(samples->writer->user, ++samples->id, name);
	samples->announced = true;
}

static int symbol(void *user, const struct rp_row *row)
{
	struct samples *samples = user;

	(void)row;
	samples->announced = false;
	return 0;
}

static int bin(void *user, const struct rp_row *row, const struct rp_bin *record)
{
	struct samples *samples = user;
	const uint64_t address = record->offset < 0 ? row->symbol.address : record->address;

	if (!record->primary)
		return 0;
	if (!samples->announced)
		announce(samples, &row->symbol);
	samples->writer->sample(samples->writer->user, samples->id,
				link_address(samples->style, samples->map, address), record->ticks);
	samples->written += record->ticks;
	return 0;
}

static void write_rest(struct samples *samples, const char *name, uint64_t ticks)
{
	if (!ticks)
		return;
	samples->writer->function(samples->writer->user, ++samples->id, name);
	samples->writer->sample(samples->writer->user, samples->id, 0, ticks);
}

int write_samples(const struct rp_report *report, const struct style *style, struct sink *sink,
		  const struct sample_writer *writer)
{
	const struct rp_summary *summary = rp_report_summary(report);
	struct samples samples = {
		.writer = writer,
		.style = style,
		.map = summary->map,
		.names = calloc(summary->rows + 1, sizeof(*samples.names)),
	};

	if (!samples.names) {
		sink->errnum = ENOMEM;
		return -1;
	}
	rp_report_show(report, &(struct rp_display){ .symbol = collect_name }, &samples);
	qsort(samples.names, samples.count, sizeof(*samples.names), compare_names);
	rp_report_show(report, &(struct rp_display){ .symbol = symbol, .bin = bin }, &samples);
	write_rest(&samples, FILTERED_OUT, summary->total - samples.written);
	write_rest(&samples, RP_UNKNOWN, summary->unknown);
	free(samples.names);
	return sink_status(sink);
}
