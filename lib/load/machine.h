/* What the running kernel says about itself. */
#ifndef RP_MACHINE_H
#define RP_MACHINE_H

#include <time.h>

#include "lib/base/cpus.h"
#include "lib/profile/profile.h"

#define RP_SWITCH_PATH "/sys/kernel/profiling"
#define RP_NO_SUPPORT "this kernel lacks CONFIG_PROFILING, or /sys is not mounted"

/* /proc/stat counts in hundredths of a second, and kernel time is three of its columns. */
constexpr uint64_t RP_STAT_ROUNDING_NS = 30 * RP_NS_PER_MS;

/* Reads a clock, such as CLOCK_MONOTONIC. */
uint64_t rp_clock_ns(clockid_t clock);

/* The time between two timer ticks. */
uint64_t rp_timer_tick_ns(void);

/* Reads the CPUs that are "online" or "present". */
int rp_machine_cpus(struct rp_cpus *cpus, const char *which, struct rp_error *err);

/* Fills in the release, build ID, boot and CPUs, as far as they can be found out. */
void rp_machine_describe(struct rp_origin *origin);

/* The time of all CPUs since boot, by /proc/stat. */
struct rp_times rp_machine_times(void);

/* Writes the build ID in a file of ELF notes as text. Leaves the text alone if there is none. */
void rp_read_build_id(const char *path, char *text);

/* The number at the start of a file, or the fallback if there is none. */
long rp_read_number(const char *path, long fallback);

/* The value of kernel.NAME, or the fallback if there is none. */
long rp_machine_setting(const char *name, long fallback);

/* If err says that the running kernel has no profile, adds why. */
void rp_explain_missing_profile(const char *path, struct rp_error *err);

#endif
