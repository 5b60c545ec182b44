/* From loaded inputs to a report in the chosen format, or to a saved capture. */
#include "interval.h"
#include "wait.h"

static struct rp_report *make_report(struct session *session, const struct rp_profile *profile,
				     size_t top)
{
	const struct request *request = session->request;
	const bool all = given(request, OPT(ALL));
	const bool every_bin = all || (session->style.counters && !session->style.histogram);
	struct rp_options options = {
		.all = all || given(request, OPT(ANNOTATE)),
		.name = request->argument[OPT_ANNOTATE],
		.include = { request->include.items, request->include.count },
		.exclude = { request->exclude.items, request->exclude.count },
		.top = top,
		.sort = request->sort,
		.bins = every_bin ? RP_BINS_ALL : RP_BINS_BUSY,
	};

	if (session->base)
		return rp_report_diff(session->base_map ? session->base_map : session->map,
				      session->base, session->map, profile, &options, session->err);
	if (options.sort == RP_SORT_DEFAULT)
		options.sort = formats[request->format].sort;
	session->style.ranked = options.sort == RP_SORT_TICKS;
	return rp_report_new(session->map, profile, &options, session->err);
}

/* Makes all that a report needs, so that nothing but a write can fail once it has begun. */
static struct rp_report *complete_report(struct session *session, const struct rp_profile *profile,
					 size_t top)
{
	struct rp_report *report = make_report(session, profile, top);

	if (report && given(session->request, OPT(ANNOTATE)) && load_listings(session, report)) {
		rp_report_free(report);
		return NULL;
	}
	return report;
}

/* A long measurement must not end in an error that could have come before it. */
static int rehearse(struct session *session)
{
	struct rp_report *report = complete_report(session, session->profile, 0);
	const int rc = report ? 0 : -1;

	rp_report_free(report);
	return rc;
}

int prepare_report(struct session *session)
{
	const struct request *request = session->request;
	struct style *style = &session->style;
	enum rp_mode mode;

	style->verbose = given(request, OPT(VERBOSE));
	style->histogram = given(request, OPT(HISTBIN));
	style->counters = given(request, OPT(COUNTERS));
	style->one_line = given(request, OPT(WATCH));
	if (load_inputs(session))
		return -1;
	if (given(request, OPT(ANNOTATE)) && given(request, INTERVALS) && rehearse(session))
		return -1;
	mode = rp_profile_is_live(request->profiles.items[0]) ? rp_kernel_mode() : RP_MODE_UNKNOWN;
	if (mode > RP_MODE_OFF)
		style->mode = rp_mode_name(mode);
	return open_output(session);
}

static void note_overlap(struct session *session, const struct rp_summary *summary)
{
	char text[160];

	if (session->overlap_noted || summary->shared <= all_ticks(summary) / 10)
		return;
	snprintf(text, sizeof(text),
		 "rows overlap (%.0f%% shared); a smaller shift would separate them",
		 rp_share_percent(summary->shared, all_ticks(summary)));
	say(text);
	session->overlap_noted = true;
}

int show_report(struct session *session, const struct rp_profile *profile, struct sink *sink,
		size_t top)
{
	struct rp_report *report = complete_report(session, profile, top);

	if (!report)
		return -1;
	if (formats[session->request->format].show(report, &session->style, sink) == 0 &&
	    sink_flush(sink) == 0)
		note_overlap(session, rp_report_summary(report));
	session->style.continued = true;
	rp_report_free(report);
	return 0;
}

int run_report(struct session *session)
{
	const struct request *request = session->request;

	if (prepare_report(session) || (given(request, INTERVALS) && measure(session)))
		return -1;
	return show_report(session, session->profile, session->sink, (size_t)request->top);
}

int run_save(struct session *session)
{
	const char *path = session->request->argument[OPT_SAVE];

	if (load_inputs(session))
		return -1;
	if (given(session->request, INTERVALS) &&
	    (rp_profile_can_save(session->map, path, session->err) || measure(session)))
		return -1;
	hold_signals();
	return rp_profile_save(session->profile, session->map, path, session->err);
}
