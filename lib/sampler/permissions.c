/* Why the kernel will not let a process sample. One errno stands for many causes. */
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "events.h"
#include "lib/load/machine.h"

constexpr long NO_SETTING = LONG_MAX;
constexpr int DEBIAN_LEVEL = 3;
#define IN_A_CONTAINER \
	"in a container, run on the host, or give the container CAP_SYS_ADMIN and CAP_SYSLOG"

static void explain_level(long level, long needed, struct rp_error *err)
{
	if (geteuid() == 0)
		rp_error_append(err, "this root lacks the capability; " IN_A_CONTAINER);
	else
		rp_error_append(err, "run it as root%s",
				level < DEBIAN_LEVEL ? ", or with CAP_PERFMON and CAP_SYSLOG" : "");
	rp_error_append(err, ". kernel.perf_event_paranoid is %ld", level);
	if (level >= DEBIAN_LEVEL)
		rp_error_append(err,
				", at which Debian's and Ubuntu's kernels demand CAP_SYS_ADMIN "
				"(CAP_PERFMON is not enough)");
	rp_error_append(err, "; to let anyone sample, set it to %ld", needed);
}

int rp_explain_refusal(const struct perf_attributes *attributes, enum rp_scope scope,
		       struct rp_error *err)
{
	const int errnum = errno;
	const long level = rp_machine_setting("perf_event_paranoid", NO_SETTING);
	const long needed = scope == RP_SCOPE_MACHINE ? 0 : 1;
	const bool forbidden = errnum == EACCES || errnum == EPERM;

	errno = errnum;
	if (errnum == ENOMEM || errnum == EMFILE || errnum == ENFILE)
		return rp_fail_errno(err, "cannot open an event for each CPU and thread");
	rp_error_set(err, RP_ERROR_UNAVAILABLE, "cannot sample: ");
	if (errnum == ENOSYS && level == NO_SETTING)
		rp_error_append(err, "this kernel has no support for it (CONFIG_PERF_EVENTS)");
	else if (errnum == ENOSYS)
		rp_error_append(
			err,
			"an emulator or a seccomp filter hides perf_event_open; " IN_A_CONTAINER);
	else if (errnum == EPERM)
		rp_error_append(err, "a seccomp filter forbids perf_event_open; " IN_A_CONTAINER);
	else if (forbidden && level != NO_SETTING && level > needed)
		explain_level(level, needed, err);
	else if (forbidden && scope == RP_SCOPE_PROCESSES)
		rp_error_append(err, "another user's process takes root");
	else if (forbidden)
		rp_error_append(err, "a security module forbids perf_event_open");
	else if (attributes->type == PERF_TYPE_HARDWARE)
		rp_error_append(err,
				"a CPU has no counter of cycles that can interrupt, as in most "
				"virtual machines; the cpu-clock event needs none");
	else
		rp_error_append(err, "perf_event_open: %s (it takes Linux 4.1)", strerror(errnum));
	return -1;
}
