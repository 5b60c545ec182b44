/* The ticks between two snapshots of the running kernel's profile. */
#include <inttypes.h>
#include <unistd.h>

#include "interval.h"
#include "wait.h"

/* With less kernel time than this, rounding in /proc/stat could pass for missing ticks. */
#define FEWEST_TELLING_TICKS 100

static void read_clocks(struct interval *interval)
{
	struct rp_error ignored;

	interval->start = now();
	if (interval->counts_time && rp_kernel_ticks(&interval->kernel_ticks, &ignored))
		interval->counts_time = false;
}

int interval_begin(struct interval *interval, struct session *session)
{
	/* What happened while the inputs were loaded is no part of it. */
	struct rp_profile *before = rp_profile_advance(session->profile, session->err);

	*interval = (struct interval){ .counts_time = rp_kernel_mode() == RP_MODE_CPU };
	if (!before && session->err->code != RP_ERROR_RESET)
		return -1;
	rp_profile_free(before);
	read_clocks(interval);
	return 0;
}

static void note_missing_time(struct interval *interval, uint64_t kernel_ticks_before)
{
	const uint64_t expected = interval->kernel_ticks - kernel_ticks_before;
	const uint64_t seen = rp_profile_histogram(interval->ticks).sum;

	if (interval->counts_time && interval->kernel_ticks > kernel_ticks_before &&
	    expected >= FEWEST_TELLING_TICKS && seen < expected / 2)
		snprintf(interval->note, sizeof(interval->note),
			 "most kernel time is missing from the profile (%" PRIu64
			 " ticks of about %" PRIu64
			 "): kernels since 6.11 drop the time spent in modules and BPF",
			 seen, expected);
}

int interval_lap(struct interval *interval, struct session *session)
{
	const double start = interval->start;
	const uint64_t kernel_ticks = interval->kernel_ticks;

	rp_profile_free(interval->ticks);
	interval->ticks = rp_profile_advance(session->profile, session->err);
	interval->note[0] = '\0';
	read_clocks(interval);
	session->style.seconds = interval->start - start;
	if (!interval->ticks)
		return -1;
	note_missing_time(interval, kernel_ticks);
	return 0;
}

/* Waits out the duration, or until Ctrl-C. */
static int count_down(struct session *session, double deadline)
{
	const bool terminal = isatty(STDERR_FILENO);
	int woken = WOKEN_BY_TIME;

	while (woken != SIGINT && !is_fatal(woken) && now() < deadline) {
		const uint64_t whole_seconds = terminal ? (uint64_t)(deadline - now()) : 0;
		char text[80];

		snprintf(text, sizeof(text), "%" PRIu64 " s left; Ctrl-C reports now",
			 whole_seconds + 1);
		if (terminal)
			show_progress(text);
		woken = wait_until(deadline - (double)whole_seconds, -1);
	}
	if (terminal)
		show_progress(NULL);
	return is_fatal(woken) ? fail(session->err, "%s", strsignal(woken)) : 0;
}

int measure(struct session *session)
{
	const struct request *request = session->request;
	struct interval interval;

	mask_signal(SIG_BLOCK, SIGINT);
	if (interval_begin(&interval, session))
		return -1;
	if (request->command ? run_workload(session)
			     : count_down(session, interval.start + request->seconds))
		return -1;
	if (interval_lap(&interval, session))
		return -1;
	rp_profile_free(session->profile);
	session->profile = interval.ticks;
	if (interval.note[0])
		say(interval.note);
	return 0;
}
