/* One report, a capture, or both: of saved runs, or of --duration or --run. */
#include <inttypes.h>
#include <unistd.h>

#include "session.h"

/* Waits out the duration, or until Ctrl-C. */
static int count_down(struct session *session, bool *interrupted)
{
	const bool terminal = isatty(STDERR_FILENO);
	const double deadline = now() + session->request->seconds;
	struct wait wait = { .fd = -1, .source = session->source };
	enum waking woken = WOKEN_BY_TIME;
	struct signal signal = { 0 };

	mask_signal(SIG_BLOCK, SIGINT);
	while (woken != WOKEN_BY_ERROR && !*interrupted && !is_fatal(signal.number) &&
	       now() < deadline) {
		const uint64_t whole_seconds = terminal ? (uint64_t)(deadline - now()) : 0;
		char text[80];

		snprintf(text, sizeof(text), "%" PRIu64 " s left; Ctrl-C reports now",
			 whole_seconds + 1);
		if (terminal)
			show_progress(text);
		wait.deadline = deadline - (double)whole_seconds;
		woken = wait_for(wait, &signal, session->err);
		*interrupted = signal.number == SIGINT;
	}
	if (terminal)
		show_progress(NULL);
	if (!is_fatal(signal.number))
		return woken == WOKEN_BY_ERROR ? -1 : 0;
	raise(signal.number);
	return fail(session->err, "%s", strsignal(signal.number));
}

static int measure(struct session *session)
{
	struct workload *workload = &session->workload;
	bool interrupted = false;
	int rc;

	if (session->request->command) {
		rc = run_workload(workload, session->source, session->err);
		session->status = workload->status;
		interrupted = workload->interrupted;
	} else {
		rc = count_down(session, &interrupted);
	}
	if (rc || end_interval(session))
		return -1;

	/* With no file to clean up, a stalled reader must not keep the user from stopping it. */
	if (!given(session->request, OPT(SAVE) | OPT(OUTPUT_FILE)))
		release_signals();
	if (!interrupted)
		return 0;
	return divert_outputs(session);
}

static int write_capture(struct session *session, const struct rp_profile *profile)
{
	struct target *capture = &session->capture;
	const char *name = is_standard_stream(capture->path) ? "standard output" : capture->path;

	if (rp_profile_write(profile, session->now.map, rp_output_stream(capture->output), name,
			     session->err) ||
	    rp_output_sync(capture->output, session->err) || commit(session, capture))
		return -1;
	if (!wants_report(session->request))
		note_losses(profile);
	return 0;
}

/* A diff has kept the runs apart. */
static int save(struct session *session)
{
	const struct side *side = &session->now;
	struct rp_profile *sum;
	int rc;

	if (side->count == 1)
		return write_capture(session, side->runs[0]);
	sum = rp_profile_sum(side->runs[0], side->runs[1], session->err);
	rc = sum ? 0 : -1;
	for (size_t i = 2; !rc && i < side->count; i++)
		rc = rp_profile_add(sum, side->runs[i], session->err);
	if (!rc)
		rc = write_capture(session, sum);
	rp_profile_free(sum);
	return rc;
}

/* The capture comes first: a measurement is not lost to a report that fails. */
int run_report(struct session *session)
{
	if (prepare_report(session) || (session->source && measure(session)))
		return -1;
	if (session->capture.output && save(session))
		return -1;
	if (!wants_report(session->request))
		return 0;
	return show_report(session, session->sink);
}
