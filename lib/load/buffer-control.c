/* Steering the running kernel's buffer. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"

constexpr int PAUSE_NS = 20'000'000;
constexpr int PAUSES = 100;

/* The kernel takes the length of a write as part of its meaning, so there is exactly one. */
static int write_once(const char *path, const void *data, size_t size, struct rp_error *err)
{
	const int fd = open(path, O_WRONLY | O_CLOEXEC);
	int rc = 0;

	if (fd < 0 || write(fd, data, size) < 0)
		rc = rp_fail_errno(err, path);
	if (rc && (err->errnum == EACCES || err->errnum == EPERM))
		rp_error_append(err, ": this needs root");
	if (fd >= 0)
		close(fd);
	return rc;
}

static int running_step(uint32_t *step, struct rp_error *err)
{
	struct rp_map *map = nullptr;
	struct rp_shape shape;
	int rc;

	if (rp_shape_read(&shape, RP_LIVE_PROFILE, err))
		return -1;
	if (!shape.word) {
		map = rp_map_find(nullptr, 0, err);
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
		return rp_fail(err, RP_ERROR_INPUT, RP_SWITCH_PATH ": this kernel has no %s mode",
			       rp_mode_name(wanted));

	/* Someone else who is turning it on has set the mode before the buffer is there. */
	for (int i = 0; i < PAUSES && access(RP_LIVE_PROFILE, F_OK); i++)
		nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NS }, nullptr);
	if (running_step(&step, err))
		return -1;
	if (mode != wanted || step != UINT32_C(1) << shift)
		return rp_fail(err, RP_ERROR_MISMATCH,
			       RP_SWITCH_PATH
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

	if (write_once(RP_SWITCH_PATH, request, strlen(request), err) == 0)
		return 0;

	/*
	 * Someone else was quicker, perhaps with the same request. A kernel that lets both writes
	 * in at once, as 6.1 does, tells the slower one EBUSY.
	 */
	if (err->errnum == EEXIST || err->errnum == EBUSY)
		return 0;
	if (err->errnum == EINVAL)
		rp_error_append(err, ": a shift of %u is too large for this kernel's text", shift);
	if (err->errnum == ENOMEM)
		rp_error_append(err, ": the kernel has no memory for the buffer; after a reboot, "
				     "a larger shift will need less");
	return -1;
}

int rp_kernel_enable(enum rp_mode mode, unsigned int shift, struct rp_error *err)
{
	const enum rp_mode current = rp_kernel_mode();

	if (mode <= RP_MODE_OFF || mode > RP_MODE_KVM || shift > 31)
		return rp_fail(err, RP_ERROR_INPUT, "cannot profile in %s mode at shift %u",
			       rp_mode_name(mode), shift);
	if (current == RP_MODE_UNKNOWN)
		return rp_fail(err, RP_ERROR_INPUT, RP_SWITCH_PATH ": " RP_NO_SUPPORT);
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
	if (rp_shape_read(&shape, path, err))
		return -1;
	return write_once(path, data, size, err);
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
	return rp_fail_with(RP_REMEDY_RESET, err, RP_ERROR_INPUT,
			    "%s: this kernel has no profiling multiplier, so nothing was reset",
			    profile);
}
