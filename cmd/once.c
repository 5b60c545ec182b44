/* One report, a capture, or both: of saved runs, or of --duration or --run. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "session.h"

/* Waits out the duration, or until a signal stops the command. */
static int count_down(struct session *session)
{
	const bool terminal = isatty(STDERR_FILENO);
	const double deadline = now() + session->request->seconds;
	struct wait wait = { .fd = -1, .source = session->source };
	enum waking woken = WOKEN_BY_TIME;

	while (woken != WOKEN_BY_ERROR && !was_stopped(&session->signals) && now() < deadline) {
		const uint64_t whole_seconds = terminal ? (uint64_t)(deadline - now()) : 0;
		struct signal signal = {};
		char text[80];

		snprintf(text, sizeof(text), "%" PRIu64 " s left; Ctrl-C reports now",
			 whole_seconds + 1);
		if (terminal)
			show_progress(text);
		wait.deadline = deadline - (double)whole_seconds;
		woken = wait_for(wait, &signal, session->err);
		note_signal(&session->signals, signal.number);
	}
	if (terminal)
		show_progress(nullptr);
	return woken == WOKEN_BY_ERROR ? -1 : 0;
}

/* From here on signals are held, so that none can come between a measurement and its file. */
static int measure(struct session *session)
{
	struct rp_ending ending = { RP_NOT_KNOWN, RP_NOT_KNOWN, .series = RP_NOT_KNOWN };
	struct rp_profile *profile = nullptr;
	int rc;

	hold_signals();
	if (session->request->command)
		rc = run_workload(&session->workload, session->source, &session->signals,
				  session->err);
	else
		rc = count_down(session);
	if (!rc)
		profile = rp_source_take(session->source, session->err);
	reap_workload(&session->workload, &ending);
	session->status = session->workload.failure;
	if (!session->status && ending.status != RP_NOT_KNOWN)
		session->status = (int)ending.status;
	ending.cut_short = session->cut_short = was_stopped(&session->signals);
	if (profile)
		rp_profile_set_ending(profile, &ending);
	note_pending_signals(&session->signals);
	return set_run(session, select_samples(session, profile));
}

/* Says why a measurement could not go where it should, and keeps it in a private file. */
static void rescue(struct session *session)
{
	const char *const folders[] = { getenv("TMPDIR"), "/tmp", "/dev/shm" };
	struct text capture = {};
	bool kept = false;

	say_error(session->err, nullptr);
	session->status = EXIT_FAILURE;
	if (render_capture(session, session->now.runs[0], &capture))
		capture.length = 0;
	for (size_t i = 0; capture.length && !kept && i < ARRAY_SIZE(folders); i++) {
		char path[PATH_MAX];
		int fd;

		if (!folders[i] || !*folders[i])
			continue;
		snprintf(path, sizeof(path), "%s/readprofile-XXXXXX.capture", folders[i]);
		fd = mkostemps(path, strlen(".capture"), O_CLOEXEC);
		if (fd < 0)
			continue;
		kept = write_text(session, fd, path, &capture) == 0;
		kept &= close(fd) == 0;
		if (kept)
			say("the capture is kept in %s", path);
		else
			unlink(path);
	}
	if (!kept)
		say("the capture could not be kept anywhere else");
	free(capture.bytes);
}

static int save(struct session *session)
{
	const struct side *side = &session->now;
	const struct rp_profile *profile = side->runs[0];
	struct rp_profile *sum = nullptr;
	struct text capture = {};
	int rc = -1;

	/* A diff has kept the runs apart. */
	for (size_t i = 1; profile && i < side->count; i++) {
		struct rp_profile *more = rp_profile_sum(profile, side->runs[i], session->err);

		rp_profile_free(sum);
		profile = sum = more;
	}
	if (profile && render_capture(session, profile, &capture) == 0)
		rc = deliver(session, &session->capture, &capture);
	if (!rc && !wants_report(session->request)) {
		rc = rp_profile_show_waits(side->runs[0], session->view.waits, session->err);
		note_gaps(profile);
		note_tasks(session);
	}
	free(capture.bytes);
	rp_profile_free(sum);
	return rc;
}

/* The capture comes first, and each of the two is tried even if the other fails. */
static int report_measurement(struct session *session)
{
	const struct request *request = session->request;
	struct text report = {};
	int rc;

	if (select_time(session)) {
		rescue(session);
		return 0;
	}
	if (given(request, OPT(SAVE)) && save(session))
		rescue(session);
	if (!wants_report(request))
		return 0;
	rc = render_report(session, &report);
	if (!rc)
		rc = deliver(session, &session->report, &report);
	free(report.bytes);
	if (!rc || given(request, OPT(SAVE)) || is_standard_stream(session->report.path))
		return rc;
	rescue(session);
	return 0;
}

int run_report(struct session *session)
{
	const struct request *request = session->request;

	if (prepare_report(session))
		return -1;
	if (session->source)
		return measure(session) ? -1 : report_measurement(session);
	if (given(request, OPT(SAVE)) && save(session))
		return -1;
	return wants_report(request) ? show_report(session, session->sink) : 0;
}
