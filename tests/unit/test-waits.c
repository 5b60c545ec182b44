/* Pairing context switches into waits, without a kernel. */
#include "rig.h"

#define IN_LEAF CHAIN(AT(0x1810), AT(0x1610), AT(0x1210))

/* Ring 0 has the names, and rings 1 and 2 the switches of two CPUs. */
static struct rig *set_up_waits(void)
{
	struct rig *rig = set_up(3, 4096, 0);

	rig->ring[1].of_switches = rig->ring[2].of_switches = true;
	rig->collector.origin.tick_ns = MS;
	rp_waits_begin(&rig->collector);
	rig->collector.wait_gap_to = 0;
	write_comm(rig->ring, 1, 7, "t");
	return rig;
}

static void block(const struct rp_ring *ring, uint64_t ms, const uint64_t *chain)
{
	write_sample(ring, ms * MS, 7, chain);
	write_switch(ring, ms * MS, 7, PERF_MISC_SWITCH_OUT);
}

static int keep_first(void *user, const struct rp_row *row)
{
	struct rp_row *first = user;

	if (!first->ticks)
		*first = *row;
	return 0;
}

/* Ends the interval, and checks its folded waits. Returns the figures of its first row. */
static struct rp_row expect_waits(struct rig *rig, uint64_t ms, const char *name,
				  const char *expected)
{
	struct rp_profile *profile = take(rig, ms * MS);
	struct rp_row row = {};
	struct rp_report *report;
	struct rp_error err;

	if (rp_profile_show_waits(profile, true, &err))
		must(nullptr, &err);
	expect_stacks(profile, name, expected);
	report = must(rp_report_new(nullptr, profile, nullptr, &err), &err);
	rp_report_show(report, &(struct rp_display){ .symbol = keep_first }, &row);
	rp_report_free(report);
	rp_profile_free(profile);
	return row;
}

static void test_pairing(void)
{
	struct rig *rig = set_up_waits();
	struct rp_row row;

	block(&rig->ring[1], 10, IN_LEAF);
	write_switch(&rig->ring[2], 35 * MS, 7, 0);
	block(&rig->ring[2], 40, IN_LEAF);
	write_switch(&rig->ring[1], 45 * MS, 7, 0);
	write_switch(&rig->ring[1], 50 * MS, 7, PERF_MISC_SWITCH_OUT | PERF_MISC_PREEMPTED);
	write_switch(&rig->ring[1], 52 * MS, 7, 0);

	/* The kernel's filter has dropped the sample of this sleep. */
	write_switch(&rig->ring[1], 60 * MS, 7, PERF_MISC_SWITCH_OUT);
	write_switch(&rig->ring[1], 70 * MS, 7, 0);
	block(&rig->ring[1], 80, CHAIN(AT(0x1810), AT(0x1820), AT(0x1710)));
	write_switch(&rig->ring[1], 90 * MS, 7, 0);
	row = expect_waits(
		rig, 100,
		"a wait ends on any CPU; a filtered sleep and a wait for a child are none",
		"t;*preempted* 2000\nt;next;leaf;schedule 30000\n");
	verdict(row.waits == 2 && row.longest_ns == 25 * MS && row.state == RP_STATE_BLOCKED,
		"a wait that spans slices counts once, at its whole length");
	tear_down(rig);
}

static void test_intervals(void)
{
	struct rig *rig = set_up_waits();
	uint64_t count;

	block(&rig->ring[1], 10, IN_LEAF);
	count = expect_waits(rig, 100, "a wait that is open at the end counts up to there",
			     "t;next;leaf;schedule 90000\n")
			.waits;
	count += expect_waits(rig, 200, "and for all of the next interval",
			      "t;next;leaf;schedule 100000\n")
			 .waits;
	write_switch(&rig->ring[1], 230 * MS, 7, 0);
	count += expect_waits(rig, 300, "and for its part of the last",
			      "t;next;leaf;schedule 30000\n")
			 .waits;
	verdict(count == 1, "but it is one wait");
	tear_down(rig);
}

static void test_loss(void)
{
	struct rig *rig = set_up_waits();

	/* The switch in is among the lost records. */
	block(&rig->ring[1], 10, IN_LEAF);
	write_other(&rig->ring[1], PERF_RECORD_LOST, 20 * MS, 2);
	write_other(&rig->ring[2], PERF_RECORD_LOST, 30 * MS, 3);
	write_switch(&rig->ring[1], 90 * MS, 7, 0);
	drain(rig, 100 * MS);
	verdict(rig->collector.counters.lost_switches == 5 &&
			rig->collector.counters.wait_gap_ns == 80 * MS,
		"lost switches are counted, with the time that they hide");
	expect_waits(rig, 100, "and make up no wait", "t;next;leaf;schedule 10000\n");
	tear_down(rig);
}

static void test_states(void)
{
	struct rig *rig = set_up_waits();
	struct full_sample sample = { .pid = 7, .tid = 7, .chain = IN_LEAF };
	struct rp_profile *profile;
	struct rp_error err;

	/* The tracepoint's prev_state is the second word of its raw data here. */
	rig->ring[1].has_raw = true;
	rig->collector.state_offset = rig->collector.state_size = sizeof(uint32_t);
	for (uint32_t state = 1; state <= 2; state++) {
		sample.time = 10 * MS * state;
		sample.raw[1] = state;
		sample.raw[0] = sample.raw[2] = 3 - state;
		write_full_sample(&rig->ring[1], sample);
		write_switch(&rig->ring[1], sample.time, 7, PERF_MISC_SWITCH_OUT);
		write_switch(&rig->ring[1], sample.time + state, 7, 0);
	}
	profile = take(rig, 100 * MS);
	if (rp_profile_show_waits(profile, true, &err))
		must(nullptr, &err);
	expect_groups(profile, RP_BY_STATE, "the tracepoint tells blocked from sleeping",
		      "blocked=2 sleeping=1");
	verdict(rp_profile_origin(profile)->switches == 2, "only switches out are counted");
	rp_profile_free(profile);
	tear_down(rig);
}

static void test_full_ring(void)
{
	struct rig *rig = set_up_waits();

	/* The kernel drops the switch in, and has no room to say so. */
	block(&rig->ring[1], 10, IN_LEAF);
	while (rig->ring[1].control->head < 4000)
		write_switch(&rig->ring[1], 20 * MS, 8, 0);
	expect_waits(rig, 100, "a ring that was full ends the waits, even without a record of loss",
		     "t;next;leaf;schedule 10000\n");
	tear_down(rig);
}

static void test_children(void)
{
	struct rig *rig = set_up_waits();

	/* The frame that waits for a child is too far out: this is a page fault on the way. */
	block(&rig->ring[1], 10, CHAIN(AT(0x1810), AT(0x1610), AT(0x1710)));
	write_switch(&rig->ring[1], 14 * MS, 7, 0);
	block(&rig->ring[1], 14, CHAIN(AT(0x1810), AT(0x1610), AT(0x1710)));
	write_switch(&rig->ring[1], 19 * MS, 7, 0);
	expect_waits(rig, 100, "other waits inside the wait for a child are kept, and add up",
		     "t;do_wait;leaf;schedule 9000\n");
	tear_down(rig);

	rig = set_up_waits();
	rig->collector.origin.scope = RP_SCOPE_COMMAND;
	block(&rig->ring[1], 10, CHAIN(AT(0x1810), AT(0x1710)));
	write_switch(&rig->ring[1], 20 * MS, 7, 0);
	write_task(rig->ring, PERF_RECORD_FORK, 30 * MS, 8, 7);
	block(&rig->ring[1], 40, CHAIN(AT(0x1810), AT(0x1710)));
	expect_waits(rig, 100, "so is the wait for a child that is not measured",
		     "t;do_wait;schedule 10000\n");
	tear_down(rig);
}

static void test_thread_pool(void)
{
	struct rig *rig = set_up_waits();
	struct rp_profile *profile;

	for (uint32_t tid = 10; tid < 20; tid++) {
		write_new_thread(rig->ring, 2, 7, tid);
		write_full_sample(&rig->ring[1],
				  (struct full_sample){ 3, 7, tid, .chain = IN_LEAF });
		write_switch(&rig->ring[1], 3, tid, PERF_MISC_SWITCH_OUT);
		write_switch(&rig->ring[2], 10 * MS * (tid - 9), tid, 0);
	}
	profile = take(rig, 100 * MS);
	verdict(rp_table_count(&profile->samples->rows) == 10,
		"threads that wait alike have one row for each slice, whenever they wake");
	rp_profile_free(profile);
	tear_down(rig);
}

int main(void)
{
	test_pairing();
	test_intervals();
	test_loss();
	test_states();
	test_full_ring();
	test_children();
	test_thread_pool();
	return 0;
}
