/* The labels that the sampler gives its samples, and the bounds on their number. */
#include "rig.h"

#define LEAF CHAIN(AT(0x1610))

static void sample(const struct rig *rig, uint64_t time, uint32_t pid, uint32_t tid,
		   uint64_t cgroup)
{
	write_full_sample(rig->ring,
			  (struct full_sample){ time, pid, tid, LEAF, .cgroup = cgroup });
}

static void finish(struct rig *rig, struct rp_profile *profile)
{
	rp_profile_free(profile);
	tear_down(rig);
}

static void test_processes(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	struct rp_profile *profile;

	rig->ring->has_cgroup = rig->collector.has_cgroups = true;
	write_cgroup(rig->ring, 1, 5, "/a");
	write_cgroup(rig->ring, 1, 6, "/b");
	write_cgroup(rig->ring, 1, 99, "");
	write_comm(rig->ring, 1, 7, "shell");
	sample(rig, 2, 7, 7, 5);
	write_comm(rig->ring, 3, 7, "env");
	sample(rig, 4, 7, 7, 6);
	write_comm(rig->ring, 5, 7, "server");
	sample(rig, 6, 7, 7, 6);

	/* This record ends before its cgroup. */
	rig->ring->has_cgroup = false;
	sample(rig, 7, 7, 7, 6);
	rig->ring->has_cgroup = true;
	sample(rig, 8, 7, 8, 6);
	sample(rig, 9, UINT32_MAX, UINT32_MAX, 99);
	write_full_sample(rig->ring,
			  (struct full_sample){ 10, 7, 7, LEAF, .mode = PERF_MODE_GUEST_KERNEL });
	profile = take(rig, 20);
	expect_groups(profile, RP_BY_PID, "a process has all its threads, and its last name",
		      "7 server=5 *exited*=1");
	expect_groups(profile, RP_BY_TASK, "a task has the name of its time, and a guest has none",
		      "server=2 shell=1 env=1 *unknown*=1");
	expect_groups(profile, RP_BY_CGROUP, "a sample has the cgroup that its thread was in",
		      "/b=3 *unknown*=2 /a=1");
	finish(rig, profile);
}

static void test_slices(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	struct rp_profile *profile;

	sample(rig, 9 * MS, 7, 7, 0);
	sample(rig, 10 * MS, 7, 7, 0);
	sample(rig, 19 * MS, 7, 7, 0);
	profile = take(rig, 1999 * MS);
	expect_groups(profile, RP_BY_TIME, "a slice is 10 ms",
		      "0.01-0.02=2 0.00-0.01=1 0.02-0.03=0 0.03-0.04=0");
	finish(rig, profile);

	rig = set_up(1, 4096, 0);
	sample(rig, 9 * MS, 7, 7, 0);
	sample(rig, 39 * MS, 7, 7, 0);
	sample(rig, 1990 * MS, 7, 7, 0);
	sample(rig, 3999 * MS, 7, 7, 0);
	for (uint64_t ms = 4000; ms < 4003; ms++)
		sample(rig, ms * MS, 7, 7, 0);
	profile = take(rig, 5000 * MS);
	expect_groups(profile, RP_BY_TIME, "and doubles whenever there would be more than 200",
		      "4.00-4.04=3 0.00-0.04=2 1.96-2.00=1 3.96-4.00=1");
	rp_profile_free(profile);
	sample(rig, 5015 * MS, 7, 7, 0);
	profile = take(rig, 5020 * MS);
	expect_groups(profile, RP_BY_TIME, "the next interval starts with short ones again",
		      "0.01-0.02=1 0.00-0.01=0");
	finish(rig, profile);
}

static void test_many_processes(void)
{
	struct rig *rig = set_up(1, 4096, 0);
	struct rp_profile *profile;

	write_comm(rig->ring, 1, 7, "t");
	for (uint32_t pid = 100; pid < 5100; pid++) {
		write_task(rig->ring, PERF_RECORD_FORK, pid, pid, 7);
		for (uint32_t i = 0; i < (pid == 100	? 9
					  : pid == 3000 ? 8
					  : pid == 5099 ? 7
							: 1);
		     i++)
			sample(rig, pid, pid, pid, 0);
		drain(rig, pid);
	}
	verdict(rp_names_count(&rig->collector.samples.names) < 4000,
		"a fork storm does not pile up names");
	profile = take(rig, 6000);
	expect_groups(profile, RP_BY_PID, "past 1,000 processes, the smallest become one",
		      RP_MERGED "=4001 100 t=9 3000 t=8 5099 t=7");
	finish(rig, profile);
}

static void test_moves(void)
{
	const struct rp_move items[] = { { .from = 0, .size = 16, .to = 100 } };
	struct rp_samples samples = {};
	struct rp_error err;

	if (rp_table_append(&samples.frames, rp_key(RP_NONE, 15), 0, &err) ||
	    rp_table_append(&samples.frames, rp_key(RP_NONE, 16), 0, &err))
		must(nullptr, &err);
	rp_samples_move(&samples, (struct rp_moves){ items, 1 });
	verdict(rp_frame_position(&samples, 0) == 115 &&
			rp_frame_position(&samples, 1) == RP_NOWHERE,
		"a segment's last byte moves with it, and the next is nowhere");
	rp_samples_clear(&samples);
}

int main(void)
{
	test_processes();
	test_slices();
	test_many_processes();
	test_moves();
	return 0;
}
