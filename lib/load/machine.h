/* What the running kernel says about itself. */
#ifndef RP_MACHINE_H
#define RP_MACHINE_H

#include "lib/base/cpus.h"

#define RP_SWITCH_PATH "/sys/kernel/profiling"
#define RP_NO_SUPPORT "this kernel lacks CONFIG_PROFILING, or /sys is not mounted"
#define RP_NS_PER_SECOND UINT64_C(1000000000)

/* Since boot, of all CPUs together, by /proc/stat. */
struct rp_times {
	bool known;
	uint64_t kernel_ns, user_ns, idle_ns;
};

uint64_t rp_monotonic_ns(void);
uint64_t rp_realtime_ns(void);

/* The time between two timer ticks. */
uint64_t rp_timer_tick_ns(void);

/* Reads the CPUs that are "online" or "present". */
int rp_machine_cpus(struct rp_cpus *cpus, const char *which, struct rp_error *err);

/* Fills in the release, build ID, boot and CPUs, as far as they can be found out. */
void rp_machine_describe(struct rp_origin *origin);

struct rp_times rp_machine_times(void);

/* Puts the time between two readings in an origin, if both are known. */
void rp_times_account(struct rp_origin *origin, struct rp_times before, struct rp_times after);

/* The value of kernel.NAME, or the fallback if there is none. */
long rp_machine_setting(const char *name, long fallback);

/* If err says that the running kernel has no profile, adds why. */
void rp_explain_missing_profile(const char *path, struct rp_error *err);

#endif
