/* --watch: a report for each interval, redrawn on a terminal and appended anywhere else. */
#include <stdlib.h>
#include <sys/prctl.h>

#include "interval.h"
#include "screen.h"
#include "wait.h"

/* The lines of a table that are not symbols, and the one below it where the cursor rests. */
#define FRAME_LINES 7

struct watch {
	struct session *session;
	struct interval interval;
	bool on_screen;
	struct screen screen;
	size_t top; /* how many rows to show, which on a screen is no more than fit */
};

static int render(struct watch *watch, FILE *memory, size_t lines)
{
	struct session *session = watch->session;
	const size_t room = lines > FRAME_LINES ? lines - FRAME_LINES : 1;
	struct sink sink;

	sink_init(&sink, memory);
	watch->top = (size_t)session->request->top;
	if (session->request->format == FORMAT_TABLE && (!watch->top || watch->top > room))
		watch->top = room;
	if (watch->interval.ticks && show_report(session, watch->interval.ticks, &sink, watch->top))
		return -1;
	if (!watch->interval.ticks)
		put_format(&sink, "Measuring for %g s; q quits.\n", session->request->seconds);
	return sink_flush(&sink) ? fail_memory(session->err) : 0;
}

static int redraw(struct watch *watch)
{
	struct session *session = watch->session;
	const struct size size = output_size(session);
	const char *note = watch->interval.note;
	const size_t note_lines =
		*note ? (strlen("readprofile: ") + strlen(note)) / size.width + 1 : 0;
	const size_t lines = size.height > note_lines + 1 ? size.height - note_lines : 2;
	char *frame = NULL;
	size_t length;
	FILE *memory = open_memstream(&frame, &length);
	int rc;

	if (!memory)
		return fail_memory(session->err);

	/* Clearing to the end of a full line would take its last character too. */
	session->style.width = size.width > 1 ? size.width - 1 : 1;
	rc = render(watch, memory, lines);
	if ((fclose(memory) || !frame) && !rc)
		rc = fail_memory(session->err);
	if (!rc)
		screen_paint(&watch->screen, frame, lines - 1);
	free(frame);
	return rc ? rc : flush_output(session);
}

static int append(struct watch *watch)
{
	struct session *session = watch->session;
	const enum format_id format = session->request->format;

	if (!watch->interval.ticks)
		return 0;
	if (session->style.continued && format != FORMAT_JSON && format != FORMAT_CSV)
		put_char(session->sink, '\n');
	if (show_report(session, watch->interval.ticks, session->sink, watch->top))
		return -1;
	return flush_output(session);
}

static int show_frame(struct watch *watch)
{
	if (watch->on_screen ? redraw(watch) : append(watch))
		return -1;
	if (watch->interval.note[0])
		say(watch->interval.note);
	return 0;
}

static void suspend(struct watch *watch)
{
	screen_leave(&watch->screen);
	raise(SIGTSTP);
	mask_signal(SIG_UNBLOCK, SIGTSTP);
	mask_signal(SIG_BLOCK, SIGTSTP);
	screen_enter(&watch->screen);
}

/* Returns 1 at the deadline, 0 if the user wants to stop, and -1 on an error. */
static int idle_until(struct watch *watch, double deadline)
{
	for (;;) {
		const int woken =
			wait_until(deadline, watch->on_screen ? watch->screen.keyboard : -1);

		if (woken == WOKEN_BY_TIME)
			return 1;
		if (woken == SIGINT || is_fatal(woken) ||
		    (woken == WOKEN_BY_INPUT && screen_wants_to_quit(&watch->screen)))
			return 0;
		if (woken == SIGTSTP && watch->on_screen)
			suspend(watch);
		if (woken != WOKEN_BY_INPUT && watch->on_screen && show_frame(watch))
			return -1;
	}
}

static int next_frame(struct watch *watch)
{
	struct rp_error *err = watch->session->err;

	if (interval_lap(&watch->interval, watch->session)) {
		if (err->code != RP_ERROR_RESET)
			return -1;
		snprintf(watch->interval.note, sizeof(watch->interval.note), "%.255s",
			 err->message);
	}
	return show_frame(watch);
}

/* Returns 1 once the count is reached, 0 if the user stopped it, and -1 on an error. */
static int watch_frames(struct watch *watch)
{
	const struct request *request = watch->session->request;
	double deadline = watch->interval.start;

	for (uint64_t frame = 0; !request->count || frame < request->count; frame++) {
		int rc;

		/* Keep to the beat, unless a stop or a slow reader has made that impossible. */
		deadline += request->seconds;
		if (deadline < now())
			deadline = watch->interval.start + request->seconds;
		rc = idle_until(watch, deadline);
		if (rc <= 0)
			return rc;
		if (next_frame(watch))
			return -1;
	}
	return 1;
}

static int watch_on_screen(struct watch *watch)
{
	struct session *session = watch->session;
	int rc;

	/* The table has a column for it, and a line on stderr would scroll the screen. */
	session->overlap_noted = true;
	session->style.steady = true;
	hold_signals();
	mask_signal(SIG_BLOCK, SIGWINCH);
	mask_signal(SIG_BLOCK, SIGTSTP);
	watch->screen.sink = session->sink;
	screen_enter(&watch->screen);
	rc = show_frame(watch) ? -1 : watch_frames(watch);
	screen_leave(&watch->screen);
	return rc;
}

int run_watch(struct session *session)
{
	struct watch watch = { .session = session, .top = (size_t)session->request->top };
	int rc;

	if (prepare_report(session) || interval_begin(&watch.interval, session))
		return -1;
	mask_signal(SIG_BLOCK, SIGINT);

	/* Given time, the kernel would fill the unused space around the map with huge pages. */
	prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
	watch.on_screen =
		output_is_screen(session) && (formats[session->request->format].takes & OPT(COLOR));
	rc = watch.on_screen ? watch_on_screen(&watch) : watch_frames(&watch);

	/* The last of --count's frames would vanish with the screen before anyone had read it. */
	if (rc > 0 && watch.on_screen) {
		watch.on_screen = false;
		rc = show_frame(&watch);
	}
	rp_profile_free(watch.interval.ticks);
	return rc < 0 ? -1 : 0;
}
