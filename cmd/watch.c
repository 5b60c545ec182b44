/* --watch: a report for each interval, a capture of each, or both. */
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "display/paint.h"
#include "folder.h"
#include "keys.h"
#include "screen.h"

/* Nothing tells a running job that it has been brought to the foreground, so it has to look. */
constexpr double KEYBOARD_CHECK = 0.2; /* seconds */

struct watch {
	struct session *session;
	bool stopped;	/* by a key or a signal */
	bool was_reset; /* the buffer's counters were, during the last interval */
	uint64_t series;
	int log; /* the file of --output-file once it is open; otherwise -1 */

	bool on_screen; /* each report replaces the last; otherwise it is appended */
	struct screen screen;
	struct browser browser;
};

/* Renders the report, and again if the chosen row is no longer among its rows. */
static int render_with_cursor(struct watch *watch, struct text *frame)
{
	struct cursor *cursor = &watch->browser.cursor;

	for (;;) {
		cursor->rows = 0;
		if (render_report(watch->session, frame))
			return -1;
		if (cursor->row < larger(cursor->rows, 1))
			return 0;
		cursor->row = less_by(cursor->rows, 1);
		free(frame->bytes);
		frame->bytes = nullptr;
	}
}

static int redraw(struct watch *watch)
{
	struct session *session = watch->session;
	const struct size size = output_size(session);
	struct text frame = {};
	char waiting[160];
	const char *text = waiting;
	int rc = 0;

	/* Clearing to the end of a full line would take its last character too. */
	session->style.width = larger(size.width, 2) - 1;
	session->style.height = larger(size.height, 2) - 1;
	snprintf(waiting, sizeof(waiting), "%sMeasuring for %g s; q quits.\n",
		 watch->was_reset ? "The counters were reset during the last interval.\n" : "",
		 session->request->seconds);
	if (watch->browser.shows_help) {
		text = browser_help;
	} else if (session->now.count) {
		rc = render_with_cursor(watch, &frame);
		text = frame.bytes;
	}
	if (!rc) {
		screen_paint(&watch->screen, text, session->style.height,
			     browser_hint(&watch->browser, session));
		rc = flush_output(session);
	}
	free(frame.bytes);
	return rc;
}

/* Appends the report. What a failed write has left of it in a file is taken back. */
static int append(struct watch *watch)
{
	struct session *session = watch->session;
	struct text frame = {};
	off_t end = 0;
	int rc;

	if (!session->report.output && watch->log < 0) {
		watch->log = open_log(session);
		if (watch->log < 0)
			return -1;
	}
	if (watch->log >= 0)
		end = lseek(watch->log, 0, SEEK_CUR);

	/* A report can come with notes. */
	rc = wait_for_room(session, STDERR_FILENO);
	if (!rc)
		rc = render_report(session, &frame);
	if (!rc)
		rc = write_text(session, watch->log < 0 ? output_fd(session) : watch->log,
				session->report.path, &frame);
	if (rc && watch->log >= 0 && ftruncate(watch->log, end))
		rp_error_append(session->err, "; its last interval is incomplete");
	session->style.continued = true;
	free(frame.bytes);
	return rc;
}

static void suspend(struct watch *watch)
{
	screen_leave(&watch->screen);
	raise(SIGTSTP);
	mask_signal(SIG_UNBLOCK, SIGTSTP);
	mask_signal(SIG_BLOCK, SIGTSTP);
	screen_enter(&watch->screen);
}

/* Serves the keyboard and signals until the interval is over, or the user stops the watch. */
static int idle_until(struct watch *watch, double deadline)
{
	struct session *session = watch->session;
	struct wait wait = { deadline, -1, POLLIN, session->source };

	do {
		struct signal signal = {};
		enum waking woken;
		int key = 0;

		if (watch->on_screen) {
			wait.fd = screen_keyboard(&watch->screen);
			wait.deadline = deadline;
			if (wait.fd < 0 && now() + KEYBOARD_CHECK < deadline)
				wait.deadline = now() + KEYBOARD_CHECK;
		}
		woken = wait_for(wait, &signal, session->err);
		if (woken == WOKEN_BY_ERROR)
			return -1;
		if (woken == WOKEN_BY_FD)
			key = screen_read_key(&watch->screen);
		watch->stopped =
			note_signal(&session->signals, signal.number) || key == 'q' || key == 'Q';
		if (watch->stopped || !watch->on_screen || woken == WOKEN_BY_TIME)
			continue;
		if (signal.number == SIGTSTP)
			suspend(watch);
		if (key)
			browser_press(&watch->browser, session, key);
		if (redraw(watch))
			return -1;
	} while (!watch->stopped && now() < deadline);
	return 0;
}

/* Saves an interval in the folder. A failure costs only that interval, and the exit status. */
static void record(struct watch *watch, struct rp_profile *profile)
{
	struct session *session = watch->session;
	const char *folder = argument(session->request, OPT_SAVE);
	const uint64_t keep = session->request->numbers[OPT_KEEP];
	char name[CAPTURE_NAME_SIZE];

	if (!watch->series)
		watch->series = rp_profile_origin(profile)->start_ns;
	rp_profile_set_ending(profile, &(struct rp_ending){ RP_NOT_KNOWN, RP_NOT_KNOWN,
							    .series = watch->series });
	if (save_in_folder(session, folder, profile, name))
		rp_error_append(session->err, "; this interval is lost, and recording goes on");
	else if (!keep || remove_oldest(folder, keep, name, session->err) == 0)
		return;
	say_error(session->err, nullptr);
	session->status = EXIT_FAILURE;
}

static int end_interval(struct watch *watch)
{
	struct session *session = watch->session;
	struct rp_profile *profile = take_interval(session);

	watch->was_reset = !profile;
	if (!profile && session->err->code != RP_ERROR_RESET)
		return -1;
	if (profile && is_recorder(session->request))
		record(watch, profile);
	if (!profile && !watch->on_screen)
		say("%s", session->err->message);

	/* An interval that was cut short is recorded, but only whole ones are shown. */
	if (watch->stopped || watch->browser.paused || !wants_report(session->request)) {
		rp_profile_free(profile);
		return 0;
	}
	if (set_run(session, profile) && profile)
		return -1;
	if (watch->on_screen)
		return redraw(watch);
	return profile ? append(watch) : 0;
}

static int watch_intervals(struct watch *watch)
{
	const struct request *request = watch->session->request;
	const uint64_t count = request->numbers[OPT_COUNT];
	double deadline = now(), began = deadline;

	for (uint64_t done = 0; !watch->stopped && (!count || done < count); done++) {
		/* Keep to the beat, unless a stop or a slow reader has made that impossible. */
		deadline += request->seconds;
		if (deadline < now())
			deadline = began + request->seconds;
		if (idle_until(watch, deadline))
			return -1;
		began = now();
		if ((!watch->stopped || is_recorder(request)) && end_interval(watch))
			return -1;
	}
	return 0;
}

static int watch_on_screen(struct watch *watch)
{
	struct session *session = watch->session;
	int rc;

	/* A line on stderr would scroll the screen. */
	note_patterns(session);
	session->noted = true;
	session->style.steady = true;
	session->style.cursor = &watch->browser.cursor;
	mask_signal(SIG_BLOCK, SIGWINCH);
	mask_signal(SIG_BLOCK, SIGTSTP);
	watch->screen.sink = session->sink;
	set_run(session, nullptr);
	screen_enter(&watch->screen);
	rc = redraw(watch);
	if (!rc)
		rc = watch_intervals(watch);
	screen_leave(&watch->screen);

	/* The last frame would vanish with the screen, so it is written again below the prompt. */
	session->style.cursor = nullptr;
	if (!rc && session->now.count && !session->signals.fatal)
		rc = append(watch);
	browser_free(&watch->browser);
	return rc;
}

int run_watch(struct session *session)
{
	const struct request *request = session->request;
	struct watch watch = { .session = session, .log = -1 };
	int lock = -1, rc = -1;

	if (is_recorder(request)) {
		lock = lock_folder(argument(request, OPT_SAVE), session->err);
		if (lock < 0)
			return -1;
	}
	if (prepare_report(session))
		goto out;
	hold_signals();

	/* Given time, the kernel would fill the unused space around the map with huge pages. */
	prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
	watch.on_screen = output_is_screen(session) && (session->view.format->features & CAN_COLOR);
	rc = watch.on_screen ? watch_on_screen(&watch) : watch_intervals(&watch);
out:
	if (watch.log >= 0 && close(watch.log) && !rc)
		rc = fail_system(session->err, session->report.path, errno);
	if (lock >= 0)
		close(lock);
	return rc;
}
