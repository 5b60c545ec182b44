/* Where a report goes, and what can be shown there. */
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "session.h"
#include "wait.h"

static int spare_profile(const char *output, const char *profile, struct rp_error *err)
{
	char beside[PATH_MAX];

	if (rp_map_beside(profile, beside, sizeof(beside)) && rp_output_spare(output, beside, err))
		return -1;
	return rp_output_spare(output, profile, err);
}

static int spare_inputs(const struct session *session, const char *output)
{
	const struct rp_map *const found[] = { session->map, session->vmlinux };
	const struct request *request = session->request;

	for (size_t i = 0; i < request->profiles.count; i++)
		if (spare_profile(output, request->profiles.items[i], session->err))
			return -1;
	for (size_t id = 0; id < OPTION_COUNT; id++)
		if (given(request, BIT(id) & OTHER_INPUTS) &&
		    spare_profile(output, request->argument[id], session->err))
			return -1;
	for (size_t i = 0; i < ARRAY_SIZE(found); i++)
		if (found[i] && rp_output_spare(output, rp_map_path(found[i]), session->err))
			return -1;
	return 0;
}

static int output_fd(const struct session *session)
{
	return fileno(rp_output_stream(session->output));
}

static bool output_is_terminal(const struct session *session)
{
	return isatty(output_fd(session));
}

bool output_is_screen(const struct session *session)
{
	const char *term = getenv("TERM");

	return output_is_terminal(session) && !(term && strcmp(term, "dumb") == 0);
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

	return (struct size){
		.width = window.ws_col ? window.ws_col
				       : from_environment("COLUMNS", terminal ? 80 : 0),
		.height = window.ws_row ? window.ws_row : from_environment("LINES", 24),
	};
}

static void adapt_style(struct session *session)
{
	const enum color_choice color = session->request->color;
	const char *no_color = getenv("NO_COLOR");

	/* Only the character set: numbers are the same in every locale. */
	setlocale(LC_CTYPE, "");
	session->style.utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	session->style.width = output_size(session).width;
	session->style.color =
		color == COLOR_ALWAYS ||
		(color == COLOR_AUTO && output_is_screen(session) && !(no_color && *no_color));
}

int open_output(struct session *session)
{
	const struct request *request = session->request;
	const char *path = request->argument[OPT_OUTPUT_FILE];
	struct stat st;

	if (path && spare_inputs(session, path))
		return -1;
	session->output = rp_output_open(path ? path : "-", session->err);
	if (!session->output)
		return -1;

	/* The sink is the buffer; stdio would only split its writes. */
	setvbuf(rp_output_stream(session->output), NULL, _IONBF, 0);
	sink_init(session->sink, rp_output_stream(session->output));

	/* An unfinished file has to be removed. */
	if (path && fstat(output_fd(session), &st) == 0 && S_ISREG(st.st_mode))
		hold_signals();
	if (formats[request->format].takes & OPT(COLOR))
		adapt_style(session);
	if (request->format == FORMAT_PPROF && output_is_terminal(session))
		return fail(session->err,
			    "the pprof format is binary: redirect it, or use --output-file");
	return 0;
}

int flush_output(struct session *session)
{
	const char *path = session->request->argument[OPT_OUTPUT_FILE];

	if (sink_flush(session->sink))
		return fail_system(session->err, path ? path : "standard output",
				   session->sink->errnum);
	return 0;
}

int close_output(struct session *session)
{
	return flush_output(session) ? -1 : rp_output_commit(session->output, session->err);
}
