/* The sampler without a kernel: its decoder, and what it makes of each record. */
#include <stdlib.h>

#include "display/display.h"
#include "harness.h"
#include "lib/sampler/collector.h"
#include "rings.h"

#define CHAIN(...) ((const uint64_t[]){ __VA_ARGS__, 0 })
#define SLIDE 0x100000 /* the core runs this far above its map's addresses */
#define AT(address) (SLIDE + (address))

static const char symbols[] = "1000 T _stext\n1000 T __entry_text_start\n1000 T asm_interrupt\n"
			      "1100 T __entry_text_end\n1100 T dies\n1200 T next\n1300 T panic\n"
			      "1400 T do_idle\n1500 T handle_softirqs\n1600 T leaf\n1700 T _etext\n"
			      "50000 t first [m]\n50100 t last [m]\n50000 t rival [n]\n";

struct bench {
	struct rp_map *map;
	struct rp_rings *rings;
	struct rp_ring *ring; /* the first */
	struct rp_collector collector;
};

static struct bench *set_up(size_t rings, uint32_t size, uint64_t position)
{
	struct rp_error err = { .message = "out of memory" };
	struct bench *bench = must(calloc(1, sizeof(*bench)), &err);

	bench->map = must(map_from(symbols, (size_t)(strstr(symbols, "50000 t rival") - symbols),
				   RP_MODULES, &err),
			  &err);
	bench->rings = make_rings(rings, size, position);
	bench->ring = bench->rings->items;
	rp_collector_init(&bench->collector, bench->map, AT(0x1000));
	bench->collector.sees_all_pids = true;
	bench->collector.reader = 99;
	return bench;
}

static void drain(struct bench *bench, uint64_t until)
{
	struct rp_error err;

	if (rp_rings_read(bench->rings, until, rp_collect, &bench->collector, &err) ||
	    rp_tasks_sweep(&bench->collector.tasks, &err))
		must(NULL, &err);
}

static const struct format *folded(void)
{
	size_t i = 0;

	while (strcmp(formats[i]->name, "folded") != 0)
		i++;
	return formats[i];
}

/* Drains the rings, compares the stacks with these folded ones, and frees the bench. */
static void expect(struct bench *bench, const char *name, const char *expected)
{
	char text[1024] = "";
	FILE *stream = fmemopen(text, sizeof(text), "w");
	struct rp_profile *profile;
	struct rp_report *report;
	struct rp_error err;
	struct sink sink;

	drain(bench, UINT64_MAX);
	profile = must(rp_collector_export(&bench->collector, &err), &err);
	report = must(rp_report_new(NULL, profile, NULL, &err), &err);
	sink_init(&sink, stream);
	folded()->show(report, &(struct style){ 0 }, &sink, &err);
	sink_flush(&sink);
	fclose(stream);
	verdict(strcmp(text, expected) == 0, "%s", name);
	if (strcmp(text, expected) != 0)
		fputs(text, stdout);
	rp_report_free(report);
	rp_profile_free(profile);
	rp_collector_free(&bench->collector);
	free_rings(bench->rings);
	rp_map_free(bench->map);
	free(bench);
}

static void test_decoder(void)
{
	struct bench *bench = set_up(1, 256, UINT32_MAX - 1023);

	write_comm(bench->ring, 1, 7, "t");
	for (uint64_t time = 2; time < 102; time++) {
		write_other(bench->ring, 200, time, 0);
		write_sample(bench->ring, time, 7, CHAIN(AT(0x1610), AT(0x1210)));
		drain(bench, time);
	}
	expect(bench, "records that wrap, a head that passes 2^32, and unknown records",
	       "t;next;leaf 100\n");

	/* Each name is set on one CPU, and sampled on the one before it. */
	bench = set_up(256, 1024, 0);
	for (uint32_t i = 0; i < 255; i++) {
		write_comm(&bench->ring[255 - i], 2 * i + 1, 7, i % 3 ? "often" : "seldom");
		write_sample(&bench->ring[254 - i], 2 * i + 2, 7, CHAIN(AT(0x1610)));
	}
	expect(bench, "256 rings are merged by time", "often;leaf 170\nseldom;leaf 85\n");

	bench = set_up(1, 1024, 0);
	write_sample(bench->ring, 5, 7, CHAIN(AT(0x1610)));
	write_sample(bench->ring, 6, 7, CHAIN(AT(0x1210)));
	drain(bench, 5);
	rp_collector_restart(&bench->collector, 5);
	write_bytes(bench->ring, &(struct perf_header){ PERF_RECORD_SAMPLE, 0, 0 }, 8);
	expect(bench, "a later record waits for its interval, and one of size 0 ends the reading",
	       "*unknown*;next 1\n");

	bench = set_up(1, 1024, 0);
	write_sample(bench->ring, 5, 7, CHAIN(AT(0x1610)));
	write_sample(bench->ring, 6, 7, CHAIN(AT(0x1210)));
	write_sample(bench->ring, 7, 7, CHAIN(AT(0x1610)));
	drain(bench, 5);
	rp_collector_restart(&bench->collector, 5);
	expect(bench, "a stack of the interval before is found anew",
	       "*unknown*;leaf 1\n*unknown*;next 1\n");
}

static void test_chains(void)
{
	struct bench *bench = set_up(1, 4096, 0);

	write_comm(bench->ring, 1, 7, "t");
	write_sample(bench->ring, 2, 7, CHAIN(AT(0x1300), AT(0x1200)));
	expect(bench, "a return address just past a noreturn call is the caller's",
	       "t;dies;panic 1\n");

	bench = set_up(1, 4096, 0);
	write_comm(bench->ring, 1, 7, "t");
	write_sample(bench->ring, 2, 7, CHAIN(AT(0x1510), AT(0x1010), AT(0x1200)));
	write_sample(bench->ring, 3, 7,
		     CHAIN(AT(0x1610), AT(0x1610), (uint64_t)-640, 0x77, 0x78, AT(0x1210), 0x79));
	expect(bench, "an interrupted one is exact, and markers, repeats and unknown roots go",
	       "t;next;*unknown*;leaf 1\nt;next;asm_interrupt;handle_softirqs 1\n");

	bench = set_up(1, 4096, 0);
	write_sample(bench->ring, 1, 0, CHAIN(AT(0x1610), AT(0x1410)));
	write_sample(bench->ring, 2, 0, CHAIN(AT(0x1510), AT(0x1410)));
	write_sample(bench->ring, 3, 7, CHAIN(0));
	drain(bench, 3);
	verdict(bench->collector.tallies.user == 1, "a sample in user mode is only counted");
	bench->collector.sees_all_pids = false;
	write_sample(bench->ring, 4, 0, CHAIN(AT(0x1610), AT(0x1410)));
	write_sample(bench->ring, 5, 0, CHAIN(AT(0x1610)));
	expect(bench,
	       "idle is in no stack, but its softirqs are, and so is a task of another namespace",
	       "*unknown*;leaf 1\nswapper;do_idle;handle_softirqs 1\n");

	bench = set_up(1, 4096, 0);
	bench->collector.reading_from = 2;
	bench->collector.reading_to = 3;
	for (uint64_t time = 1; time <= 4; time++)
		write_sample(bench->ring, time, 99, CHAIN(AT(0x1610)));
	write_sample(bench->ring, 3, 98, CHAIN(AT(0x1210)));
	expect(bench, "the reading of symbols is left out", "*unknown*;leaf 2\n*unknown*;next 1\n");
}

static void test_tasks(void)
{
	struct bench *bench = set_up(1, 4096, 0);
	const uint64_t *leaf = CHAIN(AT(0x1610));
	uint32_t most = 0;

	write_comm(bench->ring, 1, 7, "parent");
	for (uint32_t child = 100; child < 20100; child++) {
		write_task(bench->ring, PERF_RECORD_FORK, child, child, 7);
		write_sample(bench->ring, child, child, leaf);
		write_comm(bench->ring, child, child, "execed");
		write_task(bench->ring, PERF_RECORD_EXIT, child, child, 7);
		drain(bench, child);
		write_sample(bench->ring, child, child, leaf);
		most = (uint32_t)rp_max(most, rp_table_count(&bench->collector.tasks.threads));
	}
	verdict(most < 2000, "threads that have ended are forgotten");
	expect(bench, "a child has its parent's name until exec, and its own even after exit",
	       "execed;leaf 20000\nparent;leaf 20000\n");
}

static void test_code(void)
{
	struct bench *bench = set_up(1, 4096, 0);
	struct rp_address_space *code;
	const char *rival_line = strstr(symbols, "50000 t rival");
	char text[128];
	struct rp_error err;
	struct rp_map *rival;

	write_comm(bench->ring, 1, 7, "t");
	write_sample(bench->ring, 2, 7, CHAIN(0x9010));
	write_ksymbol(bench->ring, 3, 0x9000, 0x20, "one");
	write_sample(bench->ring, 4, 7, CHAIN(0x9010));
	write_sample(bench->ring, 5, 7, CHAIN(0x9020));
	write_ksymbol(bench->ring, 6, 0x9000, 0, "one");
	write_sample(bench->ring, 7, 7, CHAIN(0x9010));
	write_ksymbol(bench->ring, 8, 0x9000, 0x40, "two");
	write_sample(bench->ring, 9, 7, CHAIN(0x9020));
	expect(bench, "a program has its addresses only while it is there",
	       "t;*unknown* 3\nt;one 1\nt;two 1\n");

	/* Between the times 10 and 20, n has taken the place of m. */
	bench = set_up(1, 4096, 0);
	code = &bench->collector.space;
	snprintf(text, sizeof(text), "1000 T _stext\n1700 T _etext\n%s", rival_line);
	rival = must(map_from(text, strlen(text), RP_MODULES, &err), &err);
	if (rp_space_add(code, bench->map->modules[0], NULL, 0, &err) ||
	    rp_space_remove_module(code, "m", 20, &err) ||
	    rp_space_add(code, rival->modules[0], NULL, 10, &err))
		must(NULL, &err);
	write_comm(bench->ring, 1, 7, "t");
	for (uint64_t time = 5; time <= 25; time += 10)
		write_sample(bench->ring, time, 7, CHAIN(0x50110));
	write_sample(bench->ring, 26, 7, CHAIN(0x90000));
	expect(bench, "an address that two modules may have had is unknown",
	       "t;*unknown* 2\nt;last 1\nt;rival 1\n");
	rp_map_free(rival);

	bench = set_up(1, 4096, 0);
	write_comm(bench->ring, 1, 7, "t");
	for (uint64_t time = 2; time < 4; time++) {
		write_ksymbol(bench->ring, time, time * 0x9000, 0x20, "again");
		write_sample(bench->ring, time, 7, CHAIN(time * 0x9000 + 0x10, AT(0x1210)));
		write_ksymbol(bench->ring, time, time * 0x9000, 0, "again");
	}
	expect(bench, "code that comes back at another address is one function",
	       "t;next;again 2\n");
}

/* More stacks than can wait to join the frames. Each is seen again long after it has joined. */
static void test_many_stacks(void)
{
	struct bench *bench = set_up(1, 4096, 0);
	const struct rp_pile *pile = &bench->collector.pile;
	struct rp_profile *profile;
	struct rp_error err;
	uint64_t time = 1;

	write_comm(bench->ring, time, 7, "t");
	for (int round = 0; round < 2; round++) {
		for (uint64_t i = 0; i < 40000; i++) {
			const uint64_t caller = i % 4 ? AT(0x1201) : AT(0x1301);

			write_sample(bench->ring, ++time, 7,
				     CHAIN(AT(0x1600) + i % 200, caller + i / 200));
			drain(bench, time);
		}
	}
	verdict(rp_table_count(&pile->seen) == 40000 && rp_table_count(&pile->stacks.rows) > 20000,
		"40,000 stacks are kept once each, and most have stopped waiting");
	expect(bench, "and each has its own ticks", "t;next;leaf 60000\nt;panic;leaf 20000\n");

	bench = set_up(1, 4096, 0);
	write_comm(bench->ring, 1, 6, "bystander");
	write_comm(bench->ring, 2, 7, "t");
	write_sample(bench->ring, 3, 7, CHAIN(AT(0x1610)));
	drain(bench, 3);
	profile = must(rp_collector_export(&bench->collector, &err), &err);
	verdict(rp_names_count(&profile->samples->names) == 1,
		"a profile does not name tasks that it has no sample of");
	rp_profile_free(profile);
	rp_collector_restart(&bench->collector, 3);
	write_sample(bench->ring, 4, 6, CHAIN(AT(0x1210)));
	expect(bench, "but the next interval still knows them", "bystander;next 1\n");
}

static void test_limits(void)
{
	struct bench *bench = set_up(1, 4096, 0);
	const struct rp_tallies *tallies = &bench->collector.tallies;

	bench->collector.period_ns = 100;
	bench->collector.timer_tick_ns = 4000;
	write_other(bench->ring, PERF_RECORD_LOST, 1, 12);
	write_other(bench->ring, PERF_RECORD_THROTTLE, 1000, 0);
	write_other(bench->ring, PERF_RECORD_UNTHROTTLE, 1500, 0);
	write_other(bench->ring, PERF_RECORD_THROTTLE, 2000, 0);
	write_sample(bench->ring, 2001, 0, CHAIN(AT(0x1410)));
	write_other(bench->ring, PERF_RECORD_THROTTLE, 3000, 0);
	drain(bench, UINT64_MAX);
	verdict(tallies->lost == 12 && tallies->throttled == 6,
		"lost and throttled samples are counted, the last too, but not those of an idle CPU");

	bench->collector.most_stacks = 3;
	write_comm(bench->ring, 3001, 7, "t");
	write_sample(bench->ring, 3002, 7, CHAIN(AT(0x1610), AT(0x1210)));
	write_sample(bench->ring, 3003, 7, CHAIN(AT(0x1610), AT(0x1310)));
	write_sample(bench->ring, 3004, 7, CHAIN(AT(0x1610), AT(0x1210)));
	drain(bench, UINT64_MAX);
	verdict(tallies->shortened == 1, "a stack past the cap is counted as shortened");
	expect(bench, "and keeps its leaf", "t;leaf 1\nt;next;leaf 2\n");
}

static uint64_t missing(uint64_t kernel_ms, uint64_t idle_ticks, uint64_t ticks)
{
	const struct rp_kernel_ranges ranges = { .idle = { 1, { { 0x40, 0x10 } } } };
	const struct rp_origin origin = { .tick_ns = 4000000, .kernel_ns = kernel_ms * 1000000 };
	const struct rp_histogram histogram = { 4,
						32,
						idle_ticks + ticks,
						2,
						(const uint32_t[]){ 17, 20 },
						(const uint64_t[]){ idle_ticks, ticks } };

	return rp_missing_ticks(&ranges, histogram, &origin);
}

int main(void)
{
	test_decoder();
	test_chains();
	test_tasks();
	test_code();
	test_many_stacks();
	test_limits();
	verdict(missing(4000, 0, 880) == 120 && missing(4000, 0, 900) == 0 &&
			missing(4000, 0, 1200) == 0 && missing(20, 0, 0) == 0,
		"time that the buffer lacks is missing only past three standard errors");
	verdict(missing(4000, 5000, 100) == 900, "and idle ticks do not hide it");
	return 0;
}
