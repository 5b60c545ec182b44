/* Accounting for all of an interval's time, and keeping track of modules, without a kernel. */
#include <elf.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/sampler/module-tracker.h"
#include "rig.h"

static struct rp_origin account_for(enum rp_source_kind source, enum rp_method method,
				    uint64_t cpus, struct rp_times charged, struct rp_times sampled)
{
	struct rp_account account = { charged, sampled, .rounding_ns = 10 * MS,
				      .timer_tick_ns = 4 * MS };
	struct rp_origin origin;

	rp_origin_init(&origin);
	origin.source = source;
	origin.scope = method ? RP_SCOPE_COMMAND : RP_SCOPE_MACHINE;
	origin.method = method;
	origin.tick_ns = source == RP_SOURCE_BUFFER ? 4 * MS : MS;
	origin.duration_ns = 5000 * MS;
	origin.cpus = cpus;
	account.charged.known = account.sampled.known = true;
	rp_account_for(&origin, &account);
	return origin;
}

static uint64_t sum_of(const struct rp_origin *origin)
{
	return origin->kernel_ns + origin->user_ns + rp_or_zero(origin->idle_ns) +
	       rp_or_zero(origin->steal_ns) + origin->guest_ns + origin->unaccounted_ns;
}

static uint64_t missing_from_buffer(uint64_t charged_ms, uint64_t ticks)
{
	return account_for(RP_SOURCE_BUFFER, RP_METHOD_NONE, 1,
			   (struct rp_times){ .kernel_ns = charged_ms * MS },
			   (struct rp_times){ .kernel_ns = ticks * 4 * MS })
		.missing;
}

static void test_machine(void)
{
	struct rp_origin origin = account_for(
		RP_SOURCE_SAMPLER, RP_METHOD_NONE, 2,
		(struct rp_times){
			.kernel_ns = 1970 * MS, .user_ns = 30 * MS, .idle_ns = 8000 * MS },
		(struct rp_times){ .kernel_ns = 490 * MS, .user_ns = 8 * MS });

	verdict(origin.missing == 1480 && origin.kernel_ns == 1970 * MS &&
			sum_of(&origin) == 10000 * MS,
		"with a timer that skips periods, the rest of the kernel's time is missing");
	origin = account_for(RP_SOURCE_SAMPLER, RP_METHOD_NONE, 2,
			     (struct rp_times){ .kernel_ns = 2000 * MS, .idle_ns = 2000 * MS },
			     (struct rp_times){ .kernel_ns = 2000 * MS });
	verdict(origin.unaccounted_ns == 6000 * MS && sum_of(&origin) == 10000 * MS,
		"the time of a machine that was stopped is unaccounted");
	origin = account_for(RP_SOURCE_SAMPLER, RP_METHOD_NONE, 2,
			     (struct rp_times){ .kernel_ns = 2000 * MS,
						.guest_ns = 1000 * MS,
						.idle_ns = 6000 * MS,
						.steal_ns = 1000 * MS,
						.irq_ns = 1500 * MS,
						.softirq_ns = 700 * MS,
						.iowait_ns = 500 * MS },
			     (struct rp_times){ .kernel_ns = 2000 * MS, .guest_ns = 1000 * MS });
	verdict(origin.steal_ns == 1000 * MS && origin.guest_ns == 1000 * MS &&
			origin.iowait_ns == 500 * MS && !origin.unaccounted_ns &&
			sum_of(&origin) == 10000 * MS,
		"steal and guest time have their own parts, and iowait is of idle");
	verdict(origin.irq_ns == 1500 * MS && origin.softirq_ns == 500 * MS,
		"irq and softirq time together are at most the kernel's");
	origin = account_for(RP_SOURCE_SAMPLER, RP_METHOD_NONE, 64,
			     (struct rp_times){ .kernel_ns = 100 * MS, .idle_ns = 319300 * MS },
			     (struct rp_times){ .kernel_ns = 100 * MS });
	verdict(!origin.unaccounted_ns && !origin.missing && sum_of(&origin) == 320000 * MS,
		"the rounding of 64 idle CPUs is no gap");
	verdict(missing_from_buffer(4000, 880) == 120 && missing_from_buffer(4000, 905) == 0 &&
			missing_from_buffer(4000, 1200) == 0 && missing_from_buffer(20, 0) == 0,
		"time that the buffer lacks is missing only past three standard errors");
}

static void test_processes(void)
{
	struct rp_origin origin =
		account_for(RP_SOURCE_SAMPLER, RP_METHOD_PER_TASK, 2,
			    (struct rp_times){ .kernel_ns = 320 * MS, .user_ns = 1500 * MS },
			    (struct rp_times){ .kernel_ns = 20 * MS, .user_ns = 1480 * MS });

	verdict(origin.missing == 300 && sum_of(&origin) == 1820 * MS,
		"a gap is judged against kernel time, however much user time there is");
	origin = account_for(RP_SOURCE_SAMPLER, RP_METHOD_PER_CPU, 2,
			     (struct rp_times){ .kernel_ns = 320 * MS, .user_ns = 1500 * MS },
			     (struct rp_times){ .kernel_ns = 300 * MS, .user_ns = 1490 * MS });
	verdict(!origin.missing && !origin.unaccounted_ns && sum_of(&origin) == 1820 * MS,
		"and chance is no gap");
}

static void test_reading_symbols(void)
{
	const struct rp_account account = {
		.charged = { true, .kernel_ns = 500 * MS, .idle_ns = 400 * MS },
		.sampled = { true, .kernel_ns = 100 * MS, .user_ns = 50 * MS },
		.own_ns = 400 * MS,
	};
	struct rp_origin origin;

	rp_origin_init(&origin);
	origin.source = RP_SOURCE_SAMPLER;
	origin.tick_ns = MS;
	rp_account_for(&origin, &account);
	verdict(!origin.missing && origin.kernel_ns == 100 * MS && origin.user_ns == 450 * MS,
		"the reading of symbols counts as user time, and is not missing");
	verdict(origin.idle_ns == 400 * MS,
		"without a number of CPUs, idle time is the kernel's figure");
}

/* The kernel's totals are since the start, and each interval has to get only its own part. */
static void test_intervals(void)
{
	struct rig *rig = set_up(1, 16384, 0);
	struct rp_error err;

	rig->collector.origin.tick_ns = 10 * MS;
	rig->collector.origin.cpus = 1;
	rig->collector.timer_tick_ns = 10 * MS;
	for (uint64_t round = 1; round <= 2; round++) {
		const uint64_t start = (round - 1) * 1000 * MS;
		const struct rp_totals end = {
			round * 1000 * MS,
			0,
			round * 3,
			0,
			{ true, .kernel_ns = round * 200 * MS, .user_ns = round * 310 * MS,
			  .idle_ns = round * 390 * MS, .steal_ns = round * 100 * MS }
		};
		struct rp_profile *profile;
		const struct rp_origin *origin;

		rig->collector.start.machine.known = true;
		for (uint64_t i = 1; i <= 50; i++)
			write_sample(rig->ring, start + i * MS, 7,
				     i <= 20 ? CHAIN(AT(0x1610)) : CHAIN(0));
		write_other(rig->ring, PERF_RECORD_THROTTLE, start + 60 * MS, 0);
		drain(rig, end.time);
		profile = must(rp_collector_take(&rig->collector, &end, end.time, &err), &err);
		origin = rp_profile_origin(profile);
		verdict(origin->duration_ns == 1000 * MS && origin->kernel_ns == 200 * MS &&
				origin->user_ns == 300 * MS && origin->steal_ns == 100 * MS &&
				origin->idle_ns == 400 * MS && origin->lost == 3 &&
				origin->throttled == 1,
			"interval %d has its own times, losses and throttling", (int)round);
		rp_profile_free(profile);
	}
	tear_down(rig);
}

static void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	if (!file || fputs(text, file) < 0 || fclose(file))
		abort();
}

#define NOTE "sys/module/m/notes/.note.gnu.build-id"

/* Lists one module, or none. Its only function has this name, which also begins its build ID. */
static void load_module(const char *function)
{
	struct {
		Elf32_Nhdr header;
		char owner[4], build_id[4];
	} note = { { 4, 4, NT_GNU_BUILD_ID }, "GNU", "" };
	char text[128];
	FILE *file;

	write_file("proc/modules", function ? "m 4096 0 - Live 0x50000\n" : "");
	unlink(NOTE);
	rmdir("sys/module/m/notes");
	if (!function)
		return;
	snprintf(text, sizeof(text), "1000 T _stext\n1900 T _etext\n50000 t %s\t[m]\n", function);
	write_file("proc/kallsyms", text);
	memcpy(note.build_id, function, sizeof(note.build_id));
	if (rename(function, "sys/module/m") || mkdir("sys/module/m/notes", 0700))
		abort();
	file = fopen(NOTE, "w");
	if (!file || fwrite(&note, sizeof(note), 1, file) != 1 || fclose(file))
		abort();
}

static void test_modules(void)
{
	static const char *const folders[] = { "proc", "sys", "sys/module", "old_build",
					       "new_build" };
	struct rp_module_tracker tracker;
	struct rig *rig = set_up(1, 4096, 0);
	char root[] = "/tmp/readprofile-test-XXXXXX";
	struct rp_error err = { .message = "cannot make a folder" };
	int rc;

	if (!mkdtemp(root) || chdir(root))
		must(nullptr, &err);
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		mkdir(folders[i], 0700);
	load_module(nullptr);
	rc = rp_tracker_begin(&tracker, ".", 0, &err);
	write_comm(rig->ring, 1, 7, "t");
	for (uint64_t step = 1; !rc && step <= 6; step++) {
		if (step == 1)
			load_module("old_build");
		if (step == 3)
			load_module("new_build");
		if (step == 5)
			load_module(nullptr);
		rc = rp_tracker_update(&tracker, &rig->collector.space, step * 10, &err);

		/* Each sample comes when nothing is changing. */
		if (step % 2 == 0)
			write_sample(rig->ring, step * 10 - 5, 7, CHAIN(0x50000));
		drain(rig, step * 10);
	}
	if (rc)
		must(nullptr, &err);
	expect(rig,
	       "a module that is loaded again at its address has its new symbols, and then none",
	       "t;*unknown* 1\nt;new_build 1\nt;old_build 1\n");
	rp_tracker_end(&tracker);
	unlink("proc/modules");
	unlink("proc/kallsyms");
	rmdir("sys/module/m");
	for (size_t i = ARRAY_SIZE(folders); i-- > 0;)
		rmdir(folders[i]);
	rmdir(root);
}

int main(void)
{
	test_machine();
	test_processes();
	test_reading_symbols();
	test_intervals();
	test_modules();
	return 0;
}
