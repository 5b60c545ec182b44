/* A collector with rings and a small map. */
#include <inttypes.h>
#include <stdlib.h>

#include "display/display.h"
#include "rig.h"

static const char symbols[] =
	"1000 T _stext\n1000 T __entry_text_start\n1000 T asm_interrupt\n"
	"1100 T __entry_text_end\n1100 T dies\n1200 T next\n1300 T panic\n"
	"1400 T do_idle\n1500 T handle_softirqs\n1600 T leaf\n1700 T do_wait\n"
	"1800 T __sched_text_start\n1800 T schedule\n18c0 T __sched_text_end\n18c0 T tail\n"
	"1900 T _etext\n50000 t first [m]\n50100 t last [m]\n";

struct rig *set_up(size_t rings, uint32_t size, uint64_t position)
{
	struct rp_error err = { .message = "out of memory" };
	struct rig *rig = must(calloc(1, sizeof(*rig)), &err);

	rig->map = must(map_from(symbols, strlen(symbols), RP_MODULES, &err), &err);
	rig->rings = make_rings(rings, size, position);
	rig->ring = rig->rings->items;
	if (rp_collector_init(&rig->collector, rig->map, AT(0x1000), &err))
		must(nullptr, &err);
	rig->collector.sees_all_pids = true;
	rig->collector.reader = 99;
	return rig;
}

void tear_down(struct rig *rig)
{
	rp_collector_free(&rig->collector);
	free_rings(rig->rings);
	rp_map_free(rig->map);
	free(rig);
}

void drain(struct rig *rig, uint64_t until)
{
	struct rp_error err;

	rig->collector.now = until;
	if (rp_rings_read(rig->rings, until, rp_collect, &rig->collector, &err) ||
	    rp_threads_sweep(&rig->collector.threads, &err))
		must(nullptr, &err);
}

struct rp_profile *take(struct rig *rig, uint64_t time)
{
	const struct rp_totals end = { time, 0, RP_NOT_KNOWN, RP_NOT_KNOWN, {} };
	struct rp_error err;

	drain(rig, time);
	return must(rp_collector_take(&rig->collector, &end, time, &err), &err);
}

void expect_stacks(const struct rp_profile *profile, const char *name, const char *expected)
{
	char text[1024] = "";
	FILE *stream = fmemopen(text, sizeof(text), "w");
	struct rp_error err;
	struct rp_report *report = must(rp_report_new(nullptr, profile, nullptr, &err), &err);
	struct sink sink;

	sink_init(&sink, stream);
	folded_format.show(report, &(struct style){}, &sink, &err);
	sink_flush(&sink);
	fclose(stream);
	verdict(strcmp(text, expected) == 0, "%s", name);
	if (strcmp(text, expected) != 0)
		fputs(text, stdout);
	rp_report_free(report);
}

static int put_group(void *stream, const struct rp_row *row)
{
	return fprintf(stream, " %s=%" PRIu64, row->symbol.name, row->ticks);
}

void expect_groups(const struct rp_profile *profile, enum rp_by by, const char *name,
		   const char *expected)
{
	const struct rp_options options = { .by = by, .top = 4 };
	char text[1024] = " ";
	FILE *stream = fmemopen(text, sizeof(text), "w");
	struct rp_error err;
	struct rp_report *report = must(rp_report_new(nullptr, profile, &options, &err), &err);

	rp_report_show(report, &(struct rp_display){ .symbol = put_group }, stream);
	fclose(stream);
	verdict(strcmp(text + 1, expected) == 0, "%s", name);
	if (strcmp(text + 1, expected) != 0)
		puts(text);
	rp_report_free(report);
}

void expect(struct rig *rig, const char *name, const char *expected)
{
	struct rp_profile *profile = take(rig, 1000 * MS);

	expect_stacks(profile, name, expected);
	rp_profile_free(profile);
	tear_down(rig);
}
