/* Accounting for all the time of an interval, by holding its ticks against the kernel's account. */
#include "profile.h"

constexpr int STANDARD_ERRORS = 3;

/* /proc/stat gives a CPU's idle and iowait time in hundredths of a second. */
constexpr uint64_t ROUNDING_PER_CPU = 20 * RP_NS_PER_MS;

/*
 * The interrupts of an idle CPU are neither idle time nor ticks, so this percentage of idle time
 * may be lacking. Format 1 did not count the samples of idle CPUs, and so lacks their cost too.
 */
constexpr int IDLE_SLACK = 1;
constexpr int IDLE_SLACK_OF_FORMAT_1 = 10;

struct rp_times rp_times_since(struct rp_times before, struct rp_times after)
{
	return (struct rp_times){
		.known = before.known && after.known,
		.kernel_ns = rp_less_by(after.kernel_ns, before.kernel_ns),
		.user_ns = rp_less_by(after.user_ns, before.user_ns),
		.guest_ns = rp_less_by(after.guest_ns, before.guest_ns),
		.idle_ns = rp_less_by(after.idle_ns, before.idle_ns),
		.steal_ns = rp_less_by(after.steal_ns, before.steal_ns),
		.irq_ns = rp_less_by(after.irq_ns, before.irq_ns),
		.softirq_ns = rp_less_by(after.softirq_ns, before.softirq_ns),
		.iowait_ns = rp_less_by(after.iowait_ns, before.iowait_ns),
	};
}

struct rp_times rp_buffer_times(const struct rp_profile *profile, const struct rp_ranges *idle)
{
	const struct rp_counts *counts = &profile->counts;
	uint64_t ticks = counts->sum;

	if (profile->origin.tick_ns == RP_NOT_KNOWN)
		return (struct rp_times){};
	for (size_t i = 0; i < counts->busy; i++)
		if (rp_ranges_overlap(idle, (uint64_t)counts->index[i] << profile->shift,
				      UINT64_C(1) << profile->shift))
			ticks -= counts->ticks[i];
	return (struct rp_times){ .known = true, .kernel_ns = ticks * profile->origin.tick_ns };
}

/* Whether a gap in a time that was counted in pieces is too large for a Poisson distribution. */
static bool is_beyond_chance(uint64_t gap_ns, uint64_t time_ns, uint64_t piece_ns)
{
	return (double)gap_ns * (double)gap_ns >
	       STANDARD_ERRORS * STANDARD_ERRORS * (double)time_ns * (double)piece_ns;
}

/* The time that the kernel has charged and the samples lack, or 0 if chance can explain it. */
static uint64_t shortfall(uint64_t charged_ns, uint64_t sampled_ns, const struct rp_origin *origin,
			  const struct rp_account *account)
{
	const uint64_t gap_ns = rp_less_by(charged_ns, sampled_ns);
	uint64_t piece_ns = origin->tick_ns;

	/* The buffer is filled by the very ticks by which the kernel charges time. */
	if (origin->source == RP_SOURCE_SAMPLER)
		piece_ns += account->timer_tick_ns;
	if (!is_beyond_chance(rp_less_by(gap_ns, account->rounding_ns), charged_ns, piece_ns))
		return 0;
	return gap_ns;
}

/* Whether the time that is left of the machine's is more than rounding and chance. */
static bool is_unaccounted(const struct rp_origin *origin, uint64_t rest_ns, uint64_t uncertain_ns,
			   unsigned int idle_slack)
{
	const uint64_t slack_ns =
		origin->cpus * ROUNDING_PER_CPU + origin->idle_ns / 100 * idle_slack;

	return is_beyond_chance(rp_less_by(rest_ns, slack_ns), uncertain_ns,
				rp_or_zero(origin->tick_ns));
}

/* Takes up to so much out of the time that is left, and returns what it took. */
static uint64_t take(uint64_t *rest_ns, uint64_t ns)
{
	ns = rp_min(ns, *rest_ns);
	*rest_ns -= ns;
	return ns;
}

/* Makes the times add up to CPUs times seconds. Idle time takes up what is only rounding. */
static void divide_machine(struct rp_origin *origin, const struct rp_account *account)
{
	const struct rp_times *charged = &account->charged;
	const uint64_t busy_ns = origin->kernel_ns + origin->user_ns + origin->guest_ns;
	uint64_t rest_ns = origin->cpus * origin->duration_ns, unsampled_idle_ns;

	take(&rest_ns, origin->kernel_ns);
	origin->guest_ns = take(&rest_ns, origin->guest_ns);
	origin->user_ns = take(&rest_ns, origin->user_ns);
	if (charged->known)
		origin->steal_ns = take(&rest_ns, charged->steal_ns);
	origin->idle_ns = take(&rest_ns, rp_max(charged->idle_ns, account->sampled.idle_ns));

	/* Where every period has a sample, the samples add up exactly, and chance plays no part. */
	unsampled_idle_ns = rp_less_by(origin->idle_ns, account->sampled.idle_ns);
	if (is_unaccounted(origin, rest_ns, rp_min(busy_ns, unsampled_idle_ns), IDLE_SLACK))
		origin->unaccounted_ns = rest_ns;
	else
		origin->idle_ns += rest_ns;
	if (!charged->known)
		return;
	origin->irq_ns = rp_min(charged->irq_ns, origin->kernel_ns);
	origin->softirq_ns = rp_min(charged->softirq_ns, origin->kernel_ns - origin->irq_ns);
	origin->iowait_ns = rp_min(charged->iowait_ns, origin->idle_ns);
}

/* Makes the times add up to the CPU time of the processes. User time takes up what is chance. */
static void divide_processes(struct rp_origin *origin, const struct rp_account *account)
{
	const struct rp_times *charged = &account->charged, *sampled = &account->sampled;
	const uint64_t total_ns = rp_max(charged->kernel_ns + charged->user_ns + charged->guest_ns,
					 account->counted_ns);
	const uint64_t busy_ns = origin->kernel_ns + origin->user_ns + origin->guest_ns;
	const uint64_t gap_ns = rp_max(total_ns, busy_ns) - rp_min(total_ns, busy_ns);
	const uint64_t dropped = rp_or_zero(origin->lost) + rp_or_zero(origin->throttled);
	uint64_t excess_ns = rp_less_by(gap_ns, account->rounding_ns + 2 * origin->tick_ns);

	origin->unsampled_ns =
		rp_less_by(total_ns, sampled->kernel_ns + sampled->user_ns + sampled->guest_ns +
					     dropped * origin->tick_ns);

	/* A task's own event fires after each period of its CPU time, so no gap is chance. */
	if (origin->method == RP_METHOD_PER_CPU || total_ns < busy_ns)
		excess_ns *= is_beyond_chance(excess_ns, busy_ns + gap_ns, origin->tick_ns);
	if (excess_ns && total_ns > busy_ns)
		origin->unaccounted_ns = gap_ns;

	/* An account that is far too low has lost sight of a process, so the samples stand. */
	if (!excess_ns && charged->known)
		origin->user_ns = rp_less_by(total_ns, origin->kernel_ns + origin->guest_ns);
}

void rp_account_for(struct rp_origin *origin, const struct rp_account *account)
{
	const struct rp_times *charged = &account->charged, *sampled = &account->sampled;

	if (!charged->known && !sampled->known)
		return;
	origin->kernel_ns = charged->kernel_ns;
	origin->user_ns = charged->user_ns;
	origin->guest_ns = charged->guest_ns;
	origin->unaccounted_ns = 0;
	if (sampled->known && charged->known)
		origin->missing = shortfall(charged->kernel_ns,
					    sampled->kernel_ns + account->own_ns, origin, account) /
				  origin->tick_ns;
	if (sampled->known && origin->source == RP_SOURCE_SAMPLER) {
		origin->kernel_ns =
			sampled->kernel_ns + rp_or_zero(origin->missing) * origin->tick_ns;
		origin->user_ns = sampled->user_ns + account->own_ns +
				  shortfall(charged->user_ns, sampled->user_ns, origin, account);
		origin->guest_ns = sampled->guest_ns +
				   shortfall(charged->guest_ns, sampled->guest_ns, origin, account);
	}
	if (origin->scope == RP_SCOPE_MACHINE && origin->cpus != RP_NOT_KNOWN)
		divide_machine(origin, account);
	else if (origin->scope == RP_SCOPE_MACHINE)
		origin->idle_ns = charged->idle_ns;
	else if (sampled->known)
		divide_processes(origin, account);
}

void rp_account_for_format_1(struct rp_origin *origin)
{
	const uint64_t needed[] = { origin->kernel_ns, origin->user_ns,	    origin->tick_ns,
				    origin->idle_ns,   origin->duration_ns, origin->cpus };
	const uint64_t busy_ns = origin->kernel_ns + origin->user_ns;
	uint64_t rest_ns;

	if (origin->scope == RP_SCOPE_COMMAND || origin->scope == RP_SCOPE_PROCESSES) {
		origin->method = RP_METHOD_PER_TASK;
		if (rp_or_zero(origin->unsampled_ns) / 2 > origin->tick_ns)
			origin->unaccounted_ns = origin->unsampled_ns;
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(needed); i++)
		if (needed[i] == RP_NOT_KNOWN)
			return;
	rest_ns = rp_less_by(origin->cpus * origin->duration_ns, busy_ns + origin->idle_ns);
	if (is_unaccounted(origin, rest_ns, rp_min(busy_ns, origin->idle_ns),
			   IDLE_SLACK_OF_FORMAT_1))
		origin->unaccounted_ns = rest_ns;
}
