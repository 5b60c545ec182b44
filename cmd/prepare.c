/* All that comes before a report. A long measurement must not end in an error that could have. */
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "session.h"

constexpr int SUGGESTIONS = 3;
constexpr int TERMINAL_ROWS = 20;

/* Fails if nothing answers to the name of --callers or --annotate, and suggests the nearest. */
static int check_name(struct session *session, enum option_id id)
{
	const char *name = argument(session->request, id), *nearest[SUGGESTIONS];
	const struct rp_map *map = session->now.map;
	size_t count;

	if (!name || side_has(&session->now, name))
		return 0;
	if (rp_map_is_partial(map)) {
		rp_error_set(session->err, RP_ERROR_INPUT,
			     "%s: no function named %s has ticks, and a capture has no others",
			     rp_map_path(map), name);

		/* A sum of captures has more symbols than the first of them. */
		if (rp_profile_map(session->now.runs[0]))
			map = rp_profile_map(session->now.runs[0]);
	} else {
		rp_error_set(session->err, RP_ERROR_INPUT, "%s: no function named %s in the text",
			     rp_map_path(map), name);
	}
	count = rp_map_nearest(map, name, nearest, SUGGESTIONS);
	for (size_t i = 0; i < count; i++)
		rp_error_append(session->err, "%s%s",
				i ? ", " : "\nThe nearest names: ", nearest[i]);

	/* A whole map gives a function no callers, but -a can list one without ticks. */
	if (rp_map_is_partial(map) && id == OPT_ANNOTATE && given(session->request, OPT(ALL)))
		session->err->remedy = RP_REMEDY_MAP;
	return -1;
}

static int check_symbols(struct session *session)
{
	const struct request *request = session->request;
	const bool lists_all = given(request, OPT(ALL)) && !given(request, OPT(ANNOTATE)) &&
			       !(request->format->features & HAS_STACKS);

	if (lists_all && rp_map_is_partial(session->now.map)) {
		rp_error_set(session->err, RP_ERROR_INPUT,
			     "%s: a capture has only the symbols with ticks, so -a needs a map",
			     rp_map_path(session->now.map));
		session->err->remedy = RP_REMEDY_MAP;
		return -1;
	}
	if (given(request, OPT(CALLERS)) && !has_stacks(session)) {
		rp_error_set(session->err, RP_ERROR_INPUT, "the kernel's buffer has no callers");
		session->err->remedy = RP_REMEDY_SAMPLE;
		return -1;
	}
	if (check_name(session, OPT_ANNOTATE))
		return -1;
	return check_name(session, OPT_CALLERS);
}

static void set_style(struct session *session)
{
	const struct request *request = session->request;
	const struct rp_map *map = session->now.map;
	struct style *style = &session->style;

	style->verbose = given(request, OPT(VERBOSE));
	style->all = given(request, OPT(ALL));
	style->histogram = given(request, OPT(HISTBIN));
	style->counters = given(request, OPT(COUNTERS));
	style->series = given(request, OPT(WATCH));
	style->top = (size_t)request->numbers[OPT_TOP];
	if (!given(request, INTERVALS))
		style->files = (struct files){ request->lists[OPT_PROFILE].items,
					       request->lists[OPT_PROFILE].count };
	style->base_files =
		(struct files){ request->lists[OPT_DIFF].items, request->lists[OPT_DIFF].count };
	style->include = globs_of(request, OPT_SYMBOL);
	style->exclude = globs_of(request, OPT_EXCLUDE);
	if (session->vmlinux) {
		style->vmlinux = rp_map_path(session->vmlinux);
		style->export_base = rp_map_start(session->vmlinux);
	} else if (given(request, OPT(MAPFILE)) && !rp_map_is_secret(map)) {
		style->export_base = rp_map_start(map);
	}
}

/* Two defaults depend on the run, and so could not be chosen with the other options. */
static void set_view(struct session *session)
{
	const struct request *request = session->request;
	const char *path = argument(request, OPT_OUTPUT_FILE);
	struct view *view = &session->view;

	*view = (struct view){ .format = request->format,
			       .by = (enum rp_by)request->numbers[OPT_BY],
			       .callers = argument(request, OPT_CALLERS),
			       .waits = given(request, OPT(WAITS)) };
	if (given(request, OPT(FORMAT)))
		return;
	if (view->format == &flame_format && !has_stacks(session) && !given(request, OPT(DIFF)))
		view->format = &svg_format;
	if (view->format == &classic_format && !given(request, LAYOUTS | OPT(ALL)) &&
	    has_stacks(session) && (!path || is_standard_stream(path)) && isatty(STDOUT_FILENO))
		view->format = &table_format;
}

static void adapt_style(struct session *session)
{
	const struct request *request = session->request;
	const char *no_color = getenv("NO_COLOR");
	struct style *style = &session->style;

	/* Only the character set: numbers are the same in every locale. */
	setlocale(LC_CTYPE, "");
	style->utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	style->width = output_size(session).width;
	style->color = request->numbers[OPT_COLOR] == COLOR_ALWAYS;
	if (request->numbers[OPT_COLOR] == COLOR_AUTO)
		style->color = output_is_screen(session) && !(no_color && *no_color);

	/* A table that is only the default is as short as that of --top. */
	if (session->view.format == &table_format && isatty(output_fd(session)) &&
	    !given(request, OPT(TOP) | OPT(FORMAT) | OPT(WATCH) | OPT(DIFF) | OPT(BY) | OPT(ALL)) &&
	    request->numbers[OPT_SORT] != RP_SORT_INCLUSIVE)
		style->top = TERMINAL_ROWS;

	/* The heading must not scroll away, unless the user has asked for so many rows. */
	if (style->top && !argument(request, OPT_TOP) && output_is_screen(session) &&
	    has_stacks(session))
		style->height = larger(output_size(session).height, 2) - 1;
}

/* Whether the report gives away where a running kernel is. The sampler's modules always would. */
static bool has_live_addresses(const struct session *session)
{
	const struct request *request = session->request;
	const bool sampling = session->source && has_stacks(session);

	if (given(request, OPT(DIFF) | OPT(BY) | OPT(CALLERS)))
		return false;
	if (!given(request, LAYOUTS) && !(session->view.format->features & HAS_ADDRESSES))
		return false;
	return sampling || rp_map_is_secret(session->now.map);
}

static int open_report(struct session *session)
{
	const struct format *format = session->view.format;

	if (open_output(session, has_live_addresses(session)))
		return -1;
	if (format->features & CAN_COLOR)
		adapt_style(session);
	if ((format->features & IS_BINARY) && isatty(output_fd(session)))
		return fail(session->err,
			    "the %s format is binary: redirect it, or use --output-file",
			    format->name);
	return 0;
}

/* Makes the report of an interval of no length, to meet any refusal before the real one. */
static int rehearse(struct session *session)
{
	struct text report = {};
	int rc = 0;

	session->quiet = true;
	if (wants_report(session->request))
		rc = render_report(session, &report);
	session->quiet = false;
	free(report.bytes);
	return rc;
}

/* Whoever asks for a table while the buffer is off has most likely forgotten the interval. */
static int load_saved(struct session *session)
{
	const struct request *request = session->request;
	struct rp_error cause;

	if (load_runs(session, 0) == 0)
		return 0;
	cause = *session->err;
	if (cause.remedy != RP_REMEDY_ENABLE || given(request, OPT(PROFILE)) ||
	    request->format == &classic_format)
		return -1;
	return fail(session->err,
		    "say how long to measure, as root: readprofile --top --duration 5\n"
		    "Without that it reads the kernel's buffer, which 'readprofile --enable' "
		    "turns on: %s",
		    cause.message);
}

int prepare_report(struct session *session)
{
	const struct request *request = session->request;

	if (!given(request, INTERVALS) && load_saved(session))
		return -1;
	if (given(request, INTERVALS) && (open_source(session) || take_trial_interval(session)))
		return -1;
	if (check_symbols(session) || load_baseline(session) || load_vmlinux(session))
		return -1;
	set_view(session);
	set_style(session);
	if (session->source && rehearse(session))
		return -1;
	if (wants_report(request) && open_report(session))
		return -1;
	if (given(request, OPT(SAVE)) && !is_recorder(request) && open_capture(session))
		return -1;
	if (!session->source)
		return 0;
	postpone_outputs(session);
	return rp_source_restart(session->source, session->err);
}
