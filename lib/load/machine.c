/* What the running kernel says about itself. */
#include <errno.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/io.h"
#include "lib/map/elf-file.h"
#include "machine.h"

#define STAT_PATH "/proc/stat"

static uint64_t nanoseconds(struct timespec time)
{
	return (uint64_t)time.tv_sec * RP_NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

uint64_t rp_clock_ns(clockid_t clock)
{
	struct timespec time = {};

	clock_gettime(clock, &time);
	return nanoseconds(time);
}

/* The coarse clock advances once a tick. */
uint64_t rp_timer_tick_ns(void)
{
	struct timespec tick = {};

	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	return rp_max(nanoseconds(tick), 1);
}

int rp_machine_cpus(struct rp_cpus *cpus, const char *which, struct rp_error *err)
{
	char path[64], list[4096];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/%s", which);
	if (rp_read_small_file(path, list, sizeof(list), err) < 0)
		return -1;
	return rp_cpus_parse(cpus, list, err);
}

void rp_read_build_id(const char *path, char *text)
{
	struct rp_error ignored;
	struct rp_input input;
	char notes[4096];
	ssize_t length;

	if (rp_input_open(&input, path, &ignored))
		return;
	length = rp_input_read(&input, notes, sizeof(notes), &ignored);
	rp_input_close(&input);
	if (length > 0)
		rp_find_build_id(notes, (size_t)length, BYTE_ORDER == BIG_ENDIAN, text);
}

void rp_machine_describe(struct rp_origin *origin)
{
	struct rp_error ignored;
	struct utsname system;
	struct rp_cpus online;

	if (uname(&system) == 0)
		snprintf(origin->release, sizeof(origin->release), "%s", system.release);
	if (rp_read_small_file("/proc/sys/kernel/random/boot_id", origin->boot,
			       sizeof(origin->boot), &ignored) < 0)
		origin->boot[0] = '\0';
	if (rp_machine_cpus(&online, "online", &ignored) == 0)
		origin->cpus = online.count;
	rp_read_build_id("/sys/kernel/notes", origin->build_id);
}

static int read_times(struct rp_times *times, struct rp_error *err)
{
	enum {
		USER,
		NICE,
		SYSTEM,
		IDLE,
		IOWAIT,
		IRQ,
		SOFTIRQ,
		STEAL,
		GUEST,
		GUEST_NICE,
		FIELDS
	};
	const uint64_t unit = RP_NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK);
	char text[256], *field = text + strlen("cpu");
	uint64_t ns[FIELDS];

	if (rp_read_small_file(STAT_PATH, text, sizeof(text), err) < 0)
		return -1;
	if (!rp_starts_with(text, "cpu "))
		return rp_fail(err, RP_ERROR_INPUT, STAT_PATH ": no line of CPU times");
	for (size_t i = 0; i < FIELDS; i++)
		ns[i] = strtoull(field, &field, 10) * unit;
	*times = (struct rp_times){
		.known = true,
		.kernel_ns = ns[SYSTEM] + ns[IRQ] + ns[SOFTIRQ],
		.user_ns = rp_less_by(ns[USER] + ns[NICE], ns[GUEST] + ns[GUEST_NICE]),
		.guest_ns = ns[GUEST] + ns[GUEST_NICE],
		.steal_ns = ns[STEAL],
		.irq_ns = ns[IRQ],
		.softirq_ns = ns[SOFTIRQ],
		.iowait_ns = ns[IOWAIT],
		.idle_ns = ns[IDLE] + ns[IOWAIT],
	};
	return 0;
}

struct rp_times rp_machine_times(void)
{
	struct rp_times times = {};
	struct rp_error ignored;

	read_times(&times, &ignored);
	return times;
}

int rp_kernel_ticks(uint64_t *ticks, struct rp_error *err)
{
	struct rp_times times;

	if (read_times(&times, err))
		return -1;
	*ticks = times.kernel_ns / rp_timer_tick_ns();
	return 0;
}

long rp_read_number(const char *path, long fallback)
{
	struct rp_error ignored;
	char text[32];

	if (rp_read_small_file(path, text, sizeof(text), &ignored) <= 0)
		return fallback;
	return strtol(text, nullptr, 10);
}

long rp_machine_setting(const char *name, long fallback)
{
	char path[96];

	snprintf(path, sizeof(path), "/proc/sys/kernel/%s", name);
	return rp_read_number(path, fallback);
}

enum rp_mode rp_kernel_mode(void)
{
	const long mode = rp_read_number(RP_SWITCH_PATH, RP_MODE_UNKNOWN);

	return mode >= RP_MODE_OFF && mode <= RP_MODE_KVM ? (enum rp_mode)mode : RP_MODE_UNKNOWN;
}

bool rp_profile_is_live(const char *path)
{
	return rp_is_procfs(path);
}

void rp_explain_missing_profile(const char *path, struct rp_error *err)
{
	enum rp_mode mode;

	if (err->errnum != ENOENT || strcmp(path, RP_LIVE_PROFILE) != 0)
		return;
	mode = rp_kernel_mode();
	if (mode == RP_MODE_OFF) {
		rp_error_append(err, ": profiling is off");
		err->remedy = RP_REMEDY_ENABLE;
	} else if (mode == RP_MODE_UNKNOWN) {
		rp_error_append(err, ": " RP_NO_SUPPORT);
	} else if (access(STAT_PATH, F_OK)) {
		rp_error_append(err, ": profiling is on, so /proc is not mounted or hides it");
	} else {
		rp_error_append(err,
				": profiling was turned on, but the kernel had no memory for its "
				"buffer; after a reboot, a larger shift will need less");
	}
}
