/* Asking and steering the running kernel's profiler. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "lib/profile/profile.h"

#define SWITCH_PATH "/sys/kernel/profiling"
#define STAT_PATH "/proc/stat"
#define NO_SUPPORT "this kernel lacks CONFIG_PROFILING, or /sys is not mounted"

/* Reads the start of a file as a string. */
static int read_start(const char *path, char *text, size_t size, struct rp_error *err)
{
	struct rp_input input;
	ssize_t got;

	if (rp_input_open(&input, path, err))
		return -1;
	got = rp_input_read(&input, text, size - 1, err);
	rp_input_close(&input);
	if (got < 0)
		return -1;
	text[got] = '\0';
	return 0;
}

/* The kernel takes the length of a write as part of its meaning, so there is exactly one. */
static int write_once(const char *path, const void *data, size_t size, struct rp_error *err)
{
	const int fd = open(path, O_WRONLY | O_CLOEXEC);
	const int rc = fd < 0 || write(fd, data, size) < 0 ? rp_fail_errno(err, path) : 0;

	if (rc && (err->errnum == EACCES || err->errnum == EPERM))
		rp_error_append(err, ": this needs root");
	if (fd >= 0)
		close(fd);
	return rc;
}

enum rp_mode rp_kernel_mode(void)
{
	struct rp_error ignored;
	char text[4];

	if (read_start(SWITCH_PATH, text, sizeof(text), &ignored) || text[0] < '0' ||
	    text[0] > '0' + RP_MODE_KVM)
		return RP_MODE_UNKNOWN;
	return (enum rp_mode)(text[0] - '0');
}

const char *rp_mode_name(enum rp_mode mode)
{
	static const char names[][9] = { "off", "cpu", "schedule", "sleep", "kvm" };

	return mode >= RP_MODE_OFF && mode <= RP_MODE_KVM ? names[mode] : "unknown";
}

void rp_explain_missing_profile(const char *path, struct rp_error *err)
{
	enum rp_mode mode;

	if (err->errnum != ENOENT || strcmp(path, RP_LIVE_PROFILE) != 0)
		return;
	mode = rp_kernel_mode();
	if (mode == RP_MODE_OFF)
		rp_error_append(err,
				": profiling is off; as root, 'readprofile --enable' turns it on");
	else if (mode == RP_MODE_UNKNOWN)
		rp_error_append(err, ": " NO_SUPPORT);
	else
		rp_error_append(err, ": profiling is on, so /proc is not mounted or hides it");
}

static int running_step(uint32_t *step, struct rp_error *err)
{
	struct rp_map *map = NULL;
	struct rp_shape shape;
	int rc;

	if (rp_shape_read(&shape, RP_LIVE_PROFILE, err))
		return -1;
	if (!shape.word) {
		map = rp_map_find_running(RP_LIVE_PROFILE, err);
		if (!map)
			return -1;
	}
	rc = rp_shape_step(&shape, map, 0, step, err);
	rp_map_free(map);
	return rc;
}

/* The kernel answers "success" to requests that it ignores, so only its state can tell. */
static int check_enabled(enum rp_mode wanted, unsigned int shift, struct rp_error *err)
{
	const enum rp_mode mode = rp_kernel_mode();
	uint32_t step;

	if (mode == RP_MODE_OFF)
		return rp_fail(err, RP_ERROR_INPUT, SWITCH_PATH ": this kernel has no %s mode",
			       rp_mode_name(wanted));
	if (running_step(&step, err))
		return -1;
	if (mode != wanted || step != UINT32_C(1) << shift)
		return rp_fail(err, RP_ERROR_MISMATCH,
			       SWITCH_PATH
			       ": profiling is already on, in %s mode at shift %d (step %" PRIu32
			       "), and only a reboot can change that",
			       rp_mode_name(mode), __builtin_ctz(step), step);
	return 0;
}

static int switch_on(enum rp_mode mode, unsigned int shift, struct rp_error *err)
{
	char request[32];

	if (mode == RP_MODE_CPU)
		snprintf(request, sizeof(request), "%u\n", shift);
	else
		snprintf(request, sizeof(request), "%s,%u\n", rp_mode_name(mode), shift);

	/* EEXIST: someone else was quicker, perhaps with the same request. */
	if (write_once(SWITCH_PATH, request, strlen(request), err) == 0 || err->errnum == EEXIST)
		return 0;
	if (err->errnum == EINVAL)
		rp_error_append(err, ": a shift of %u is too large for this kernel's text", shift);
	return -1;
}

int rp_kernel_enable(enum rp_mode mode, unsigned int shift, struct rp_error *err)
{
	const enum rp_mode current = rp_kernel_mode();

	if (mode <= RP_MODE_OFF || mode > RP_MODE_KVM || shift > 31)
		return rp_fail(err, RP_ERROR_INPUT, "cannot profile in %s mode at shift %u",
			       rp_mode_name(mode), shift);
	if (current == RP_MODE_UNKNOWN)
		return rp_fail(err, RP_ERROR_INPUT, SWITCH_PATH ": " NO_SUPPORT);
	if (current == RP_MODE_OFF && switch_on(mode, shift, err))
		return -1;
	return check_enabled(mode, shift, err);
}

/* Writes to nothing but the kernel's profile: not to a saved one, nor to another file in /proc. */
static int write_profile(const char *path, const void *data, size_t size, struct rp_error *err)
{
	const bool missing = strcmp(path, "-") != 0 && access(path, F_OK);
	struct rp_shape shape;

	if (!missing && (strcmp(path, "-") == 0 || !rp_profile_is_live(path)))
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: not the running kernel's profile, so nothing was reset", path);
	return rp_shape_read(&shape, path, err) ? -1 : write_once(path, data, size, err);
}

int rp_kernel_reset(const char *profile, struct rp_error *err)
{
	return write_profile(profile, "", 1, err);
}

int rp_kernel_set_multiplier(const char *profile, uint32_t multiplier, struct rp_error *err)
{
	if (write_profile(profile, &multiplier, sizeof(multiplier), err) == 0)
		return 0;
	if (err->errnum != EINVAL)
		return -1;
	return rp_fail(
		err, RP_ERROR_INPUT,
		"%s: this kernel has no profiling multiplier, so nothing was reset (-r resets)",
		profile);
}

int rp_kernel_ticks(uint64_t *ticks, struct rp_error *err)
{
	enum {
		USER,
		NICE,
		SYSTEM,
		IDLE,
		IOWAIT,
		IRQ,
		SOFTIRQ,
		FIELDS
	};
	uint64_t times[FIELDS];
	char text[256], *field = text + strlen("cpu");
	struct timespec tick;
	double seconds;

	if (read_start(STAT_PATH, text, sizeof(text), err))
		return -1;
	if (!rp_starts_with(text, "cpu "))
		return rp_fail(err, RP_ERROR_INPUT, STAT_PATH ": no line of CPU times");
	for (size_t i = 0; i < FIELDS; i++)
		times[i] = strtoull(field, &field, 10);

	/* The coarse clock advances once a tick. */
	if (clock_getres(CLOCK_MONOTONIC_COARSE, &tick))
		return rp_fail_errno(err, "the coarse clock");
	seconds = (double)(times[SYSTEM] + times[IRQ] + times[SOFTIRQ]) /
		  (double)sysconf(_SC_CLK_TCK);
	*ticks = (uint64_t)(seconds * 1e9 / (double)tick.tv_nsec);
	return 0;
}
