/* --watch: a report for each interval, redrawn on a terminal and appended anywhere else. */
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "display/paint.h"
#include "screen.h"
#include "session.h"

/* Nothing tells a running job that it has been brought to the foreground, so it has to look. */
#define KEYBOARD_CHECK 0.2 /* seconds */

/* How a step of the watch has ended. */
enum outcome {
	FAILED = -1,
	GO_ON,
	STOPPED, /* by the user */
};

struct watch {
	struct session *session;
	bool on_screen;
	struct screen screen;
	bool has_figures; /* the session's run is a whole interval */
	bool was_reset;
	char *frame;
	size_t length;
};

static int render(struct watch *watch, struct sink *sink)
{
	struct session *session = watch->session;

	if (!watch->has_figures) {
		put_format(sink, "%sMeasuring for %g s; q quits.\n",
			   watch->was_reset ? "The counters were reset during the last interval.\n"
					    : "",
			   session->request->seconds);
		return 0;
	}
	if (!watch->on_screen && session->style.continued &&
	    (session->request->format->features & IS_FOR_PEOPLE))
		put_char(sink, '\n');
	return show_report(session, sink);
}

static int make_frame(struct watch *watch)
{
	struct sink sink;
	FILE *memory;
	int rc;

	free(watch->frame);
	watch->frame = NULL;
	memory = open_memstream(&watch->frame, &watch->length);
	if (!memory)
		return fail_memory(watch->session->err);
	sink_init(&sink, memory);
	rc = render(watch, &sink);
	sink_flush(&sink);
	if ((fclose(memory) || !watch->frame || sink.errnum) && !rc)
		rc = fail_memory(watch->session->err);
	return rc;
}

static enum outcome redraw(struct watch *watch)
{
	struct session *session = watch->session;
	const struct size size = output_size(session);

	/* Clearing to the end of a full line would take its last character too. */
	session->style.width = larger(size.width, 2) - 1;
	session->height = size.height;
	if (make_frame(watch))
		return FAILED;
	screen_paint(&watch->screen, watch->frame, larger(size.height, 2) - 1);
	return flush_output(session) ? FAILED : GO_ON;
}

static bool is_stop(struct signal signal)
{
	if (is_fatal(signal.number))
		raise(signal.number);
	return signal.number == SIGINT || is_fatal(signal.number);
}

static enum outcome wait_for_room(const struct session *session, int fd)
{
	const struct wait wait = { FOREVER, fd, POLLOUT, session->source };
	struct signal signal = { 0 };
	enum waking woken;

	do
		woken = wait_for(wait, &signal, session->err);
	while (woken == WOKEN_BY_SIGNAL && !is_stop(signal));
	if (woken == WOKEN_BY_ERROR)
		return FAILED;
	return woken == WOKEN_BY_FD ? GO_ON : STOPPED;
}

/* A write that blocks would be deaf to Ctrl-C, so each is no more than a pipe is sure to take. */
static enum outcome append(struct watch *watch)
{
	struct session *session = watch->session;
	const int fd = output_fd(session);
	const size_t most = lseek(fd, 0, SEEK_CUR) < 0 ? PIPE_BUF : SIZE_MAX;
	enum outcome outcome = GO_ON;

	if (most == PIPE_BUF)
		outcome = wait_for_room(session, STDERR_FILENO);
	if (outcome != GO_ON || !watch->has_figures)
		return outcome;
	if (make_frame(watch))
		return FAILED;
	for (size_t done = 0, size; done < watch->length; done += size) {
		if (most == PIPE_BUF)
			outcome = wait_for_room(session, fd);
		if (outcome != GO_ON)
			break;
		size = smaller(watch->length - done, most);
		put_bytes(session->sink, watch->frame + done, size);
		if (flush_output(session))
			return FAILED;
	}
	return outcome;
}

static void suspend(struct watch *watch)
{
	screen_leave(&watch->screen);
	raise(SIGTSTP);
	mask_signal(SIG_UNBLOCK, SIGTSTP);
	mask_signal(SIG_BLOCK, SIGTSTP);
	screen_enter(&watch->screen);
}

static enum outcome idle_until(struct watch *watch, double deadline)
{
	struct wait wait = { deadline, -1, POLLIN, watch->session->source };
	enum waking woken;

	do {
		struct signal signal = { 0 };

		if (watch->on_screen) {
			wait.fd = screen_keyboard(&watch->screen);
			wait.deadline = deadline;
			if (wait.fd < 0 && now() + KEYBOARD_CHECK < deadline)
				wait.deadline = now() + KEYBOARD_CHECK;
		}
		woken = wait_for(wait, &signal, watch->session->err);
		if (woken == WOKEN_BY_ERROR)
			return FAILED;
		if (is_stop(signal) ||
		    (woken == WOKEN_BY_FD && screen_wants_to_quit(&watch->screen)))
			return STOPPED;
		if (signal.number == SIGTSTP && watch->on_screen)
			suspend(watch);
		if (woken == WOKEN_BY_SIGNAL && watch->on_screen && redraw(watch) == FAILED)
			return FAILED;
	} while (now() < deadline);
	return GO_ON;
}

static enum outcome next_frame(struct watch *watch)
{
	struct session *session = watch->session;

	watch->has_figures = end_interval(session) == 0;
	watch->was_reset = !watch->has_figures;
	if (watch->was_reset && session->err->code != RP_ERROR_RESET)
		return FAILED;
	if (watch->on_screen)
		return redraw(watch);
	if (watch->was_reset)
		say("%s", session->err->message);
	return append(watch);
}

static enum outcome watch_frames(struct watch *watch)
{
	const struct request *request = watch->session->request;
	const uint64_t count = request->numbers[OPT_COUNT];
	double deadline = now(), began = deadline;
	enum outcome outcome = GO_ON;

	for (uint64_t frame = 0; outcome == GO_ON && (!count || frame < count); frame++) {
		/* Keep to the beat, unless a stop or a slow reader has made that impossible. */
		deadline += request->seconds;
		if (deadline < now())
			deadline = began + request->seconds;
		outcome = idle_until(watch, deadline);
		began = now();
		if (outcome == GO_ON)
			outcome = next_frame(watch);
	}
	return outcome;
}

static enum outcome watch_on_screen(struct watch *watch)
{
	struct session *session = watch->session;
	enum outcome outcome;

	/* A line on stderr would scroll the screen. */
	note_patterns(session);
	session->noted = true;
	session->style.steady = true;
	hold_signals();
	mask_signal(SIG_BLOCK, SIGWINCH);
	mask_signal(SIG_BLOCK, SIGTSTP);
	watch->screen.sink = session->sink;
	screen_enter(&watch->screen);
	outcome = redraw(watch);
	if (outcome == GO_ON)
		outcome = watch_frames(watch);
	screen_leave(&watch->screen);
	if (outcome != GO_ON)
		return outcome;

	/* The last of --count's frames would vanish with the screen before anyone had read it. */
	watch->on_screen = session->style.continued = false;
	return append(watch);
}

int run_watch(struct session *session)
{
	struct watch watch = { .session = session };
	enum outcome outcome;

	if (prepare_report(session))
		return -1;
	mask_signal(SIG_BLOCK, SIGINT);

	/* Given time, the kernel would fill the unused space around the map with huge pages. */
	prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
	watch.on_screen =
		output_is_screen(session) && (session->request->format->features & CAN_COLOR);
	if (watch.on_screen)
		outcome = watch_on_screen(&watch);
	else
		outcome = watch_frames(&watch);
	free(watch.frame);

	/* With nothing to write, a file stays as it was. */
	if (!session->style.continued)
		discard_outputs(session);
	return outcome == FAILED ? -1 : 0;
}
