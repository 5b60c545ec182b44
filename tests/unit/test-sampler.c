/* The sampler without a kernel: its decoder, and what it makes of each record. */
#include <stdlib.h>

#include "rig.h"

static void test_decoder(void)
{
	struct rig *rig = set_up(1, 256, UINT32_MAX - 1023);

	write_comm(rig->ring, 1, 7, "t");
	for (uint64_t time = 2; time < 102; time++) {
		write_other(rig->ring, 200, time, 0);
		write_sample(rig->ring, time, 7, CHAIN(AT(0x1610), AT(0x1210)));
		drain(rig, time);
	}
	expect(rig, "records that wrap, a head that passes 2^32, and unknown records",
	       "t;next;leaf 100\n");

	/* Each name is set on one CPU, and sampled on the one before it. */
	rig = set_up(256, 1024, 0);
	for (uint32_t i = 0; i < 255; i++) {
		write_comm(&rig->ring[255 - i], 2 * i + 1, 7, i % 3 ? "often" : "seldom");
		write_sample(&rig->ring[254 - i], 2 * i + 2, 7, CHAIN(AT(0x1610)));
	}
	expect(rig, "256 rings are merged by time", "often;leaf 170\nseldom;leaf 85\n");

	rig = set_up(1, 1024, 0);
	write_sample(rig->ring, 5, 7, CHAIN(AT(0x1610)));
	write_sample(rig->ring, 6, 7, CHAIN(AT(0x1210)));
	drain(rig, 5);
	rp_profile_free(take(rig, 5));
	write_bytes(rig->ring, &(struct perf_header){ PERF_RECORD_SAMPLE, 0, 0 }, 8);
	expect(rig, "a later record waits for its interval, and one of size 0 ends the reading",
	       "*unknown*;next 1\n");

	rig = set_up(1, 1024, 0);
	write_sample(rig->ring, 5, 7, CHAIN(AT(0x1610)));
	write_sample(rig->ring, 6, 7, CHAIN(AT(0x1210)));
	write_sample(rig->ring, 7, 7, CHAIN(AT(0x1610)));
	drain(rig, 5);
	rp_profile_free(take(rig, 5));
	expect(rig, "a stack of the interval before is found anew",
	       "*unknown*;leaf 1\n*unknown*;next 1\n");
}

static void test_chains(void)
{
	struct rig *rig = set_up(1, 4096, 0);

	write_comm(rig->ring, 1, 7, "t");
	write_sample(rig->ring, 2, 7, CHAIN(AT(0x1300), AT(0x1200)));
	expect(rig, "a return address just past a noreturn call is the caller's",
	       "t;dies;panic 1\n");

	rig = set_up(1, 4096, 0);
	write_comm(rig->ring, 1, 7, "t");
	write_sample(rig->ring, 2, 7, CHAIN(AT(0x1510), AT(0x1010), AT(0x1200)));
	write_sample(rig->ring, 3, 7,
		     CHAIN(AT(0x1610), AT(0x1610), (uint64_t)-640, 0x77, 0x78, AT(0x1210), 0x79));
	expect(rig, "an interrupted one is exact, and markers, repeats and unknown roots go",
	       "t;next;*unknown*;leaf 1\nt;next;asm_interrupt;handle_softirqs 1\n");

	rig = set_up(1, 4096, 0);
	rig->collector.most_entries = 3;
	write_comm(rig->ring, 1, 7, "t");
	write_sample(rig->ring, 2, 7, CHAIN(AT(0x1610), AT(0x1210)));
	write_sample(rig->ring, 3, 7, CHAIN(AT(0x1610), AT(0x1210), AT(0x1310)));
	expect(rig, "a chain at the kernel's limit says that its outer callers are lacking",
	       "t;*truncated*;panic;next;leaf 1\nt;next;leaf 1\n");

	rig = set_up(1, 4096, 0);
	write_sample(rig->ring, 1, 0, CHAIN(AT(0x1610), AT(0x1410)));
	write_sample(rig->ring, 2, 0, CHAIN(AT(0x1510), AT(0x1410)));
	write_sample(rig->ring, 3, 7, CHAIN(0));
	drain(rig, 3);
	verdict(rig->collector.counters.user == 1, "a sample in user mode is only counted");
	rig->collector.sees_all_pids = false;
	write_sample(rig->ring, 4, 0, CHAIN(AT(0x1610), AT(0x1410)));
	write_sample(rig->ring, 5, 0, CHAIN(AT(0x1610)));
	expect(rig,
	       "idle is in no stack, but its softirqs are, and so is a task of another namespace",
	       "*unknown*;leaf 1\nswapper;do_idle;handle_softirqs 1\n");

	rig = set_up(1, 4096, 0);
	rig->collector.reading_from = 2;
	rig->collector.reading_to = 3;
	for (uint64_t time = 1; time <= 4; time++)
		write_sample(rig->ring, time, 99, CHAIN(AT(0x1610)));
	write_sample(rig->ring, 3, 98, CHAIN(AT(0x1210)));
	expect(rig, "the reading of symbols is left out", "*unknown*;leaf 2\n*unknown*;next 1\n");
}

static void test_tasks(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	const uint64_t *leaf = CHAIN(AT(0x1610));
	uint32_t most = 0;

	write_comm(rig->ring, 1, 7, "parent");
	for (uint32_t child = 100; child < 20100; child++) {
		write_task(rig->ring, PERF_RECORD_FORK, child, child, 7);
		write_sample(rig->ring, child, child, leaf);
		write_comm(rig->ring, child, child, "execed");
		write_task(rig->ring, PERF_RECORD_EXIT, child, child, 7);
		drain(rig, child);
		write_sample(rig->ring, child, child, leaf);
		most = (uint32_t)rp_max(most, rp_table_count(&rig->collector.threads.index));
	}
	verdict(most < 2000, "threads that have ended are forgotten");
	expect(rig, "a child has its parent's name until exec, and its own even after exit",
	       "execed;leaf 20000\nparent;leaf 20000\n");
}

static void test_ends(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	const struct rp_map *module = rig->map->modules[0];
	const uint64_t end = rp_map_start(module) + rp_map_symbol_end(module, module->count - 1);
	struct rp_error err;

	write_comm(rig->ring, 1, 7, "t");
	write_ksymbol(rig->ring, 2, 0x9000, 0x20, "bpf_prog_one");
	write_ksymbol(rig->ring, 3, 0x9020, 0x20, "bpf_prog_two");
	write_sample(rig->ring, 4, 7, CHAIN(0x901f));
	write_sample(rig->ring, 5, 7, CHAIN(0x9020));

	/* The byte after a module that is leaving belongs to its neighbour alone. */
	if (rp_space_add(&rig->collector.space, module, nullptr, 0, &err) ||
	    rp_space_remove_module(&rig->collector.space, "m", 20, &err))
		must(nullptr, &err);
	write_ksymbol(rig->ring, 6, end, 0x20, "bpf_prog_three");
	write_sample(rig->ring, 7, 7, CHAIN(end));
	write_sample(rig->ring, 8, 7, CHAIN(AT(TEXT_END)));
	expect(rig, "where one segment ends, the next begins",
	       "t;*unknown* 1\nt;bpf_prog_one 1\nt;bpf_prog_three 1\nt;bpf_prog_two 1\n");
}

static void test_code(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	struct rp_address_space *code;
	static const char text[] = "1000 T _stext\n1700 T _etext\n50000 t rival [n]\n";
	struct rp_error err;
	struct rp_map *rival;

	write_comm(rig->ring, 1, 7, "t");
	write_sample(rig->ring, 2, 7, CHAIN(0x9010));
	write_ksymbol(rig->ring, 3, 0x9000, 0x20, "bpf_prog_one");
	write_sample(rig->ring, 4, 7, CHAIN(0x9010));
	write_sample(rig->ring, 5, 7, CHAIN(0x9020));
	write_ksymbol(rig->ring, 6, 0x9000, 0, "bpf_prog_one");
	write_sample(rig->ring, 7, 7, CHAIN(0x9010));
	write_ksymbol(rig->ring, 8, 0x9000, 0x40, "bpf_prog_two");
	write_sample(rig->ring, 9, 7, CHAIN(0x9020));
	expect(rig, "a program has its addresses only while it is there",
	       "t;*unknown* 3\nt;bpf_prog_one 1\nt;bpf_prog_two 1\n");

	rig = set_up(1, 4096, 0);
	write_comm(rig->ring, 1, 7, "t");
	write_ksymbol(rig->ring, 2, 0x9000, 0x1000, "bpf_trampoline_1");
	write_sample(rig->ring, 3, 7, CHAIN(0x9800));
	expect(rig, "a trampoline does not name the page that it shares", "t;*unknown* 1\n");

	rig = set_up(1, 4096, 0);
	write_comm(rig->ring, 1, 7, "t");
	write_sample(rig->ring, 2, 7, CHAIN(AT(TEXT_END) - 1));
	write_sample(rig->ring, 3, 7, CHAIN(AT(TEXT_END)));
	expect(rig, "the text's last byte is in it, and the next is not",
	       "t;*unknown* 1\nt;tail 1\n");

	/* Between the times 10 and 20, n has taken the place of m. */
	rig = set_up(1, 4096, 0);
	code = &rig->collector.space;
	rival = must(map_from(text, strlen(text), RP_MODULES, &err), &err);
	if (rp_space_add(code, rig->map->modules[0], nullptr, 0, &err) ||
	    rp_space_remove_module(code, "m", 20, &err) ||
	    rp_space_add(code, rival->modules[0], nullptr, 10, &err))
		must(nullptr, &err);
	write_comm(rig->ring, 1, 7, "t");
	for (uint64_t time = 5; time <= 25; time += 10)
		write_sample(rig->ring, time, 7, CHAIN(0x50110));
	write_sample(rig->ring, 26, 7, CHAIN(0x90000));
	expect(rig, "an address that two modules may have had is unknown",
	       "t;*unknown* 2\nt;last 1\nt;rival 1\n");
	rp_map_free(rival);

	rig = set_up(1, 4096, 0);
	write_comm(rig->ring, 1, 7, "t");
	for (uint64_t time = 2; time < 4; time++) {
		write_ksymbol(rig->ring, time, time * 0x9000, 0x20, "bpf_prog_again");
		write_sample(rig->ring, time, 7, CHAIN(time * 0x9000 + 0x10, AT(0x1210)));
		write_ksymbol(rig->ring, time, time * 0x9000, 0, "bpf_prog_again");
	}
	expect(rig, "code that comes back at another address is one function",
	       "t;next;bpf_prog_again 2\n");
}

static void test_many_stacks(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	struct rp_profile *profile;
	uint64_t time = 1;

	write_comm(rig->ring, time, 7, "t");
	for (int round = 0; round < 2; round++) {
		for (uint64_t i = 0; i < 40000; i++) {
			const uint64_t caller = i % 4 ? AT(0x1201) : AT(0x1301);

			write_sample(rig->ring, ++time, 7,
				     CHAIN(AT(0x1600) + i % 200, caller + i / 200));
			drain(rig, time);
		}
	}
	verdict(rp_table_count(&rig->collector.samples.rows) == 40000,
		"40,000 stacks are kept once each");
	expect(rig, "and each has its own ticks", "t;next;leaf 60000\nt;panic;leaf 20000\n");

	rig = set_up(1, 4096, 0);
	write_comm(rig->ring, 1, 6, "bystander");
	write_comm(rig->ring, 2, 7, "t");
	write_sample(rig->ring, 3, 7, CHAIN(AT(0x1610)));
	drain(rig, 3);
	profile = take(rig, 3);
	verdict(!rp_profile_has_task(profile, "bystander") && rp_profile_has_task(profile, "t"),
		"a profile does not name tasks that it has no sample of");
	rp_profile_free(profile);
	write_sample(rig->ring, 4, 6, CHAIN(AT(0x1210)));
	expect(rig, "but the next interval still knows them", "bystander;next 1\n");
}

static void test_limits(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	const struct rp_counters *counters = &rig->collector.counters;
	struct rp_profile *profile;

	rig->collector.origin.tick_ns = 100;
	rig->collector.timer_tick_ns = 4000;
	write_other(rig->ring, PERF_RECORD_LOST, 1, 5);
	write_other(rig->ring, PERF_RECORD_LOST, 2, 7);
	write_other(rig->ring, PERF_RECORD_UNTHROTTLE, 900, 0);
	write_other(rig->ring, PERF_RECORD_THROTTLE, 1000, 0);
	write_other(rig->ring, PERF_RECORD_UNTHROTTLE, 1500, 0);
	write_other(rig->ring, PERF_RECORD_THROTTLE, 2000, 0);
	write_sample(rig->ring, 2001, 0, CHAIN(AT(0x1410)));
	write_other(rig->ring, PERF_RECORD_THROTTLE, 3000, 0);
	drain(rig, UINT64_MAX);
	verdict(counters->lost == 12 && counters->throttled == 6,
		"lost and throttled samples are counted, the last too, but not those of an idle CPU");

	verdict(!rig->collector.wait_gap_to, "a loss does not begin waits that nobody asked for");

	rig->collector.most_stacks = 3;
	write_comm(rig->ring, 3001, 7, "t");
	write_sample(rig->ring, 3002, 7, CHAIN(AT(0x1610), AT(0x1210)));
	write_sample(rig->ring, 3003, 7, CHAIN(AT(0x1610), AT(0x1310)));
	write_sample(rig->ring, 3004, 7, CHAIN(AT(0x1610), AT(0x1210)));
	drain(rig, UINT64_MAX);
	profile = take(rig, MS);
	verdict(rp_profile_origin(profile)->shortened == 1,
		"a stack past the cap is counted as shortened");
	expect_stacks(profile, "and keeps its leaf", "t;leaf 1\nt;next;leaf 2\n");
	rp_profile_free(profile);
	tear_down(rig);
}

static void fork_process(const struct rig *rig, uint64_t time, uint32_t child, uint32_t parent)
{
	write_task(rig->ring, PERF_RECORD_FORK, time, child, parent);
	write_sample(rig->ring, time + 1, child, CHAIN(AT(0x1610)));
}

static void test_members(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	struct rp_error err;
	struct rp_thread *root = must(rp_thread_new(&rig->collector.threads, 7, 7, &err), &err);

	root->is_member = root->is_root = true;
	rig->collector.origin.scope = RP_SCOPE_COMMAND;
	rig->collector.origin.method = RP_METHOD_PER_CPU;
	write_comm(rig->ring, 1, 7, "ours");
	write_comm(rig->ring, 2, 50, "stranger");
	write_sample(rig->ring, 3, 50, CHAIN(AT(0x1210)));
	fork_process(rig, 10, 8, 7);
	fork_process(rig, 20, 9, 8);
	write_task(rig->ring, PERF_RECORD_EXIT, 30, 8, 7);
	write_sample(rig->ring, 31, 8, CHAIN(AT(0x1310)));
	fork_process(rig, 40, 8, 50);
	write_new_thread(rig->ring, 50, 7, 11);
	drain(rig, 50);
	verdict(!rp_is_member(&rig->collector.threads, 11),
		"a thread is no process, whose time would be counted again");
	expect(rig,
	       "of whole CPUs, descendants are kept through their exit, and a reused pid is not",
	       "ours;leaf 2\nours;panic 1\n");
}

int main(void)
{
	test_decoder();
	test_chains();
	test_tasks();
	test_members();
	test_code();
	test_ends();
	test_many_stacks();
	test_limits();
	return 0;
}
