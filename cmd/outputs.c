/* Where a report and a capture go. */
#include <limits.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "session.h"

static int spare_input(const char *output, const char *input, struct rp_error *err)
{
	char beside[PATH_MAX];

	if (rp_map_beside(input, beside, sizeof(beside)) && rp_output_spare(output, beside, err))
		return -1;
	return rp_output_spare(output, input, err);
}

static int spare_inputs(const struct session *session, const char *output)
{
	const struct rp_map *const found[] = { session->now.map, session->vmlinux };

	for (size_t id = 0; id < OPTION_COUNT; id++) {
		const struct strings *inputs = &session->request->lists[id];

		for (size_t i = 0; option_specs[id].type == VALUE_INPUT && i < inputs->count; i++)
			if (spare_input(output, inputs->items[i], session->err))
				return -1;
	}
	for (size_t i = 0; i < ARRAY_SIZE(found); i++)
		if (found[i] && rp_output_spare(output, rp_map_path(found[i]), session->err))
			return -1;
	return 0;
}

static int fd_of(const struct target *target)
{
	return fileno(rp_output_stream(target->output));
}

static int open_target(struct session *session, struct target *target, const char *path)
{
	struct stat st;

	/* An unfinished file has to be removed. Opening a pipe can take for ever. */
	if (!is_standard_stream(path) && (stat(path, &st) || S_ISREG(st.st_mode)))
		hold_signals();
	if (target->private)
		target->output = rp_output_open_private(path, session->err);
	else
		target->output = rp_output_open(path, session->err);
	if (!target->output)
		return -1;
	if (target != &session->report)
		return 0;

	/* The sink is the buffer; stdio would only split its writes. */
	setvbuf(rp_output_stream(target->output), NULL, _IONBF, 0);
	sink_init(session->sink, rp_output_stream(target->output));
	return 0;
}

int open_output(struct session *session, bool private)
{
	const char *path = argument(session->request, OPT_OUTPUT_FILE);

	if (path && spare_inputs(session, path))
		return -1;
	session->report = (struct target){ .path = path ? path : "-", .private = private };
	return open_target(session, &session->report, session->report.path);
}

int open_capture(struct session *session)
{
	const char *path = argument(session->request, OPT_SAVE);

	if (spare_inputs(session, path) || rp_profile_can_save(NULL, path, session->err))
		return -1;
	session->capture.path = path;
	if (open_target(session, &session->capture, path))
		return -1;
	if (session->report.output &&
	    rp_output_same(session->report.output, session->capture.output))
		return fail(session->err, "%s: it cannot take both the capture and the report",
			    path);
	return 0;
}

static int divert(struct session *session, struct target *target)
{
	char path[PATH_MAX];
	struct stat st;

	if (!target->output || !rp_output_replaces(target->output))
		return 0;
	snprintf(path, sizeof(path), "%s.partial", target->path);
	for (unsigned int number = 2; lstat(path, &st) == 0; number++)
		snprintf(path, sizeof(path), "%.4000s.partial%u", target->path, number);
	rp_output_free(target->output);
	if (open_target(session, target, path))
		return -1;
	say("%s is left as it was; what was measured until Ctrl-C goes to %s", target->path, path);
	if (!session->status)
		session->status = KILLED_BY + SIGINT;
	return 0;
}

int divert_outputs(struct session *session)
{
	if (divert(session, &session->capture))
		return -1;
	return divert(session, &session->report);
}

static void discard(struct target *target)
{
	rp_output_free(target->output);
	target->output = NULL;
}

void discard_outputs(struct session *session)
{
	discard(&session->report);
	discard(&session->capture);
}

int commit(struct session *session, struct target *target)
{
	const int number = pending_signal();

	if (number) {
		session->status = KILLED_BY + number;
		return fail(session->err, "%s", strsignal(number));
	}
	if (rp_output_commit(target->output, session->err))
		return -1;
	discard(target);
	return 0;
}

int flush_output(struct session *session)
{
	const char *path = session->report.path;

	if (sink_flush(session->sink))
		return fail_system(session->err,
				   is_standard_stream(path) ? "standard output" : path,
				   session->sink->errnum);
	return 0;
}

int close_output(struct session *session)
{
	if (!session->report.output)
		return 0;
	if (flush_output(session))
		return -1;
	return commit(session, &session->report);
}

int output_fd(const struct session *session)
{
	return fd_of(&session->report);
}

bool output_is_screen(const struct session *session)
{
	const char *term = getenv("TERM");

	return isatty(output_fd(session)) && !(term && strcmp(term, "dumb") == 0);
}

static size_t from_environment(const char *name, size_t fallback)
{
	const char *text = getenv(name);
	const long value = text ? strtol(text, NULL, 10) : 0;

	return value > 0 && value <= USHRT_MAX ? (size_t)value : fallback;
}

/* A serial console reports no size, and a pipe has none unless COLUMNS gives it one. */
struct size output_size(const struct session *session)
{
	struct winsize window = { 0 };
	const bool terminal = ioctl(output_fd(session), TIOCGWINSZ, &window) == 0;
	struct size size = { window.ws_col, window.ws_row };

	if (!size.width)
		size.width = from_environment("COLUMNS", terminal ? 80 : 0);
	if (!size.height)
		size.height = from_environment("LINES", 24);
	return size;
}
