/* Where a report and a capture go. */
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "session.h"

static int spare_inputs(const struct session *session, const char *output)
{
	const struct rp_map *const found[] = { session->now.map, session->vmlinux };

	for (size_t id = 0; id < OPTION_COUNT; id++) {
		const struct strings *inputs = &session->request->lists[id];
		char sidecar[PATH_MAX];

		for (size_t i = 0; option_specs[id].type == VALUE_INPUT && i < inputs->count; i++)
			if ((rp_map_beside(inputs->items[i], sidecar, sizeof(sidecar)) &&
			     rp_output_spare(output, sidecar, session->err)) ||
			    rp_output_spare(output, inputs->items[i], session->err))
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

static const char *name_of(const char *path)
{
	return is_standard_stream(path) ? "standard output" : path;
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
	setvbuf(rp_output_stream(target->output), nullptr, _IONBF, 0);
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

	if (spare_inputs(session, path) || rp_profile_can_save(nullptr, path, session->err))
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

static void discard(struct target *target)
{
	rp_output_free(target->output);
	target->output = nullptr;
}

void discard_outputs(struct session *session)
{
	discard(&session->report);
	discard(&session->capture);
}

void postpone_outputs(struct session *session)
{
	struct target *const targets[] = { &session->report, &session->capture };

	/* What is not written in place is a new file, which its path does not lead to yet. */
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
		struct target *target = targets[i];

		if (target->output && !is_standard_stream(target->path) &&
		    (rp_output_replaces(target->output) || access(target->path, F_OK)))
			discard(target);
	}
}

/* A signal stops a report of saved runs, which can be made again, but never a measurement's. */
static int commit(struct session *session, struct target *target)
{
	if (!session->source && note_pending_signals(&session->signals)) {
		if (!session->signals.fatal)
			session->signals.fatal = SIGINT;
		session->signals.interrupted = false;
		session->status = KILLED_BY + session->signals.fatal;
		return fail_system(session->err, target->path, EINTR);
	}
	if (rp_output_commit(target->output, session->err))
		return -1;
	discard(target);
	return 0;
}

int wait_for_room(struct session *session, int fd)
{
	const struct wait wait = { FOREVER, fd, POLLOUT, session->source };

	while (poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, 0) == 0) {
		struct signal signal = {};

		if (wait_for(wait, &signal, session->err) == WOKEN_BY_ERROR)
			return -1;
		if (note_signal(&session->signals, signal.number))
			return fail_system(session->err, "the reader has stalled", EINTR);
	}
	return 0;
}

int write_text(struct session *session, int fd, const char *path, const struct text *text)
{
	/* A write that blocks would be deaf to signals, so a pipe gets what it is sure to take. */
	const bool can_stall = lseek(fd, 0, SEEK_CUR) < 0;

	for (size_t done = 0; done < text->length;) {
		ssize_t written;

		if (can_stall && wait_for_room(session, fd))
			return -1;
		written = write(fd, text->bytes + done,
				smaller(text->length - done, can_stall ? PIPE_BUF : SIZE_MAX));
		if (written < 0 && errno != EINTR && errno != EAGAIN)
			return fail_system(session->err, name_of(path), errno);
		if (written > 0)
			done += (size_t)written;
	}
	return 0;
}

int deliver(struct session *session, struct target *target, const struct text *text)
{
	char partial[PATH_MAX] = "";
	struct stat st;

	if (!target->output && open_target(session, target, target->path))
		goto fail;
	if (session->cut_short && rp_output_replaces(target->output)) {
		snprintf(partial, sizeof(partial), "%s.partial", target->path);
		for (unsigned int number = 2; lstat(partial, &st) == 0; number++)
			snprintf(partial, sizeof(partial), "%.4000s.partial%u", target->path,
				 number);
		discard(target);
		if (open_target(session, target, partial))
			goto fail;
	}
	if (write_text(session, fd_of(target), target->path, text) ||
	    (target == &session->capture && rp_output_sync(target->output, session->err)) ||
	    commit(session, target))
		goto fail;
	if (*partial)
		say("%s is left as it was; the run was cut short, and went to %s", target->path,
		    partial);
	if (*partial && !session->status)
		session->status = KILLED_BY + SIGINT;
	return 0;
fail:
	discard(target);
	return -1;
}

/* Moves a file to the first free name of PATH.1, PATH.2 and so on. */
static int move_away(const char *path, struct rp_error *err)
{
	char real[PATH_MAX], older[PATH_MAX + 16];
	unsigned int number = 0;
	struct stat st;

	if (lstat(path, &st) == 0 && S_ISLNK(st.st_mode) && realpath(path, real))
		path = real;
	do
		snprintf(older, sizeof(older), "%s.%u", path, ++number);
	while (lstat(older, &st) == 0);
	if (rename(path, older))
		return fail_system(err, older, errno);
	say("the earlier %s is now %s", path, older);
	return 0;
}

int open_log(struct session *session)
{
	struct target *target = &session->report;
	int fd;

	if (open_target(session, target, target->path))
		return -1;
	fd = fcntl(fd_of(target), F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		fail_system(session->err, target->path, errno);
	else if ((!rp_output_replaces(target->output) ||
		  move_away(target->path, session->err) == 0) &&
		 commit(session, target) == 0)
		return fd;
	else
		close(fd);
	discard(target);
	return -1;
}

int flush_output(struct session *session)
{
	if (sink_flush(session->sink))
		return fail_system(session->err, name_of(session->report.path),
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

	return session->report.output && isatty(output_fd(session)) &&
	       !(term && strcmp(term, "dumb") == 0);
}

static size_t from_environment(const char *name, size_t fallback)
{
	const char *text = getenv(name);
	const long value = text ? strtol(text, nullptr, 10) : 0;

	return value > 0 && value <= USHRT_MAX ? (size_t)value : fallback;
}

/* A serial console reports no size, and a pipe has none unless COLUMNS gives it one. */
struct size output_size(const struct session *session)
{
	struct winsize window = {};
	const bool terminal = ioctl(output_fd(session), TIOCGWINSZ, &window) == 0;
	struct size size = { window.ws_col, window.ws_row };

	if (!size.width)
		size.width = from_environment("COLUMNS", terminal ? 80 : 0);
	if (!size.height)
		size.height = from_environment("LINES", 24);
	return size;
}
