/* All that comes before a report. A long measurement must not end in an error that could have. */
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "session.h"

static int check_name(struct session *session, enum option_id id)
{
	const char *name = argument(session->request, id);
	const struct rp_map *map = session->now.map;

	/* A sum of captures has more symbols than the first of them. */
	const struct rp_map *own = rp_profile_map(session->now.runs[0]);

	if (!name || rp_map_has(map, name, false) || (own && rp_map_has(own, name, false)))
		return 0;
	if (!rp_map_is_partial(map))
		return fail(session->err, "%s: no function named %s in the text", rp_map_path(map),
			    name);

	/* The function may well exist, and to have no ticks is then its annotation. */
	if (id == OPT_ANNOTATE)
		return 0;
	rp_error_set(session->err, RP_ERROR_INPUT,
		     "%s: no function named %s has ticks, and a capture has no others",
		     rp_map_path(map), name);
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
	if (request->format->features & HAS_STACKS)
		style->roots = (enum rp_by)request->numbers[OPT_BY];

	/* In a list of groups, --callers only chooses the stacks to count. */
	if (style->roots || !given(request, OPT(BY)))
		style->focus = argument(request, OPT_CALLERS);
	style->include = globs_of(request, OPT_SYMBOL);
	style->exclude = globs_of(request, OPT_EXCLUDE);
	if (session->vmlinux) {
		style->vmlinux = rp_map_path(session->vmlinux);
		style->export_base = rp_map_start(session->vmlinux);
	} else if (given(request, OPT(MAPFILE)) && !rp_map_is_secret(map)) {
		style->export_base = rp_map_start(map);
	}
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

	/* The heading must not scroll away, unless the user has asked for so many rows. */
	if (given(request, OPT(TOP)) && !argument(request, OPT_TOP) && output_is_screen(session) &&
	    rp_profile_origin(session->now.runs[0])->source == RP_SOURCE_SAMPLER)
		session->height = output_size(session).height;
}

/* Whether the report gives away where a running kernel is. The sampler's modules always would. */
static bool has_live_addresses(const struct session *session)
{
	const struct request *request = session->request;
	const bool sampling = session->source &&
			      rp_profile_origin(session->now.runs[0])->source == RP_SOURCE_SAMPLER;

	if (given(request, OPT(DIFF) | OPT(BY) | OPT(CALLERS)))
		return false;
	if (!given(request, LAYOUTS) && !(request->format->features & HAS_ADDRESSES))
		return false;
	return sampling || rp_map_is_secret(session->now.map);
}

static int open_report(struct session *session)
{
	const struct format *format = session->request->format;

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

static int rehearse(struct session *session)
{
	struct rp_report *report;

	if (!given(session->request, OPT(DIFF) | OPT(ANNOTATE)))
		return 0;
	report = make_report(session, 0);
	rp_report_free(report);
	return report ? 0 : -1;
}

int prepare_report(struct session *session)
{
	const struct request *request = session->request;

	if (!given(request, INTERVALS) && load_runs(session, 0))
		return -1;
	if (given(request, INTERVALS) && (open_source(session) || restart_interval(session)))
		return -1;
	if (check_symbols(session) || load_baseline(session) || load_vmlinux(session))
		return -1;
	set_style(session);
	if (session->source && rehearse(session))
		return -1;
	if (wants_report(request) && open_report(session))
		return -1;
	if (given(request, OPT(SAVE)) && open_capture(session))
		return -1;
	if (!session->source)
		return 0;
	return restart_interval(session);
}
