/* From the session's runs to a report in the chosen format. */
#include "display/paint.h"
#include "session.h"

static struct rp_options options_for(const struct session *session, size_t top)
{
	const struct request *request = session->request;
	const unsigned int features = request->format->features;
	const struct style *style = &session->style;
	struct rp_options options = {
		.name = argument(request, OPT_ANNOTATE),
		.sort = (enum rp_sort)request->numbers[OPT_SORT],
		.by = (enum rp_by)request->numbers[OPT_BY],
	};

	if (!(features & HAS_CALLERS))
		options.flags |= RP_NO_CALLERS;
	if (!(features & HAS_INCLUSIVE))
		options.flags |= RP_NO_INCLUSIVE;

	/* A format of stacks takes its filters, groups and limits from the style. */
	if (style->focus || (features & HAS_STACKS))
		return (struct rp_options){ .sort = options.sort, .flags = RP_NO_INCLUSIVE };
	if (options.by) {
		options.name = argument(request, OPT_CALLERS);
		options.flags |= RP_FILTER_STACKS;
	}
	options.top = top;
	options.all = style->all || options.name;
	options.include = style->include;
	options.exclude = style->exclude;
	if (style->all || (style->counters && !style->histogram))
		options.bins = RP_BINS_ALL;
	if (options.sort == RP_SORT_DEFAULT && !given(request, OPT(DIFF)))
		options.sort = options.by ? RP_SORT_TICKS : request->format->sort;
	return options;
}

static struct rp_runs runs_of(const struct side *side)
{
	return (struct rp_runs){ side->map, (const struct rp_profile *const *)side->runs,
				 side->count };
}

struct rp_report *make_report(struct session *session, size_t top)
{
	const struct rp_options options = options_for(session, top);
	struct rp_runs now = runs_of(&session->now);
	struct rp_report *report;

	/* The sampler has given the run all of its map that has ticks. */
	if (session->source && !options.all && rp_profile_map(now.profiles[0]))
		now.map = NULL;
	if (session->base.count)
		return rp_report_compare(runs_of(&session->base), now, &options, session->err);
	session->style.ranked = options.sort == RP_SORT_TICKS;
	report = rp_report_new(now.map, now.profiles[0], &options, session->err);
	if (report && given(session->request, OPT(ANNOTATE)) && load_listings(session, report)) {
		rp_report_free(report);
		return NULL;
	}
	return report;
}

/* How many rows to show, or 0 for all. Returns -1 after an error. */
static int choose_top(struct session *session, size_t *top)
{
	const struct request *request = session->request;
	struct rp_report *trial;
	size_t room;

	*top = session->style.top;
	if (!*top && !session->style.all)
		*top = request->format->top;
	if (!session->height || request->format != &table_format)
		return 0;
	trial = make_report(session, 1);
	if (!trial)
		return -1;

	/* The cursor rests on a line of its own. */
	room = larger(less_by(session->height, table_frame_lines(trial, &session->style) + 1), 1);
	rp_report_free(trial);
	*top = *top ? smaller(*top, room) : room;
	return 0;
}

static int check_diff_has_stacks(const struct session *session)
{
	const struct rp_profile *base = session->base.runs[0], *now = session->now.runs[0];

	if (rp_profile_origin(base)->source == rp_profile_origin(now)->source)
		return 0;
	return fail(session->err,
		    "the %s format cannot compare a sampled run with one that has no stacks",
		    session->request->format->name);
}

int show_report(struct session *session, struct sink *sink)
{
	const struct format *format = session->request->format;
	struct rp_report *report;
	size_t top;
	int rc;

	if (session->base.count && (format->features & HAS_STACKS) &&
	    check_diff_has_stacks(session))
		return -1;
	if (choose_top(session, &top))
		return -1;
	report = make_report(session, top);
	if (!report)
		return -1;
	rc = format->show(report, &session->style, sink, session->err);
	if (sink_flush(sink))
		rc = 0;
	else if (!rc)
		note_report(session, rp_report_summary(report));
	session->style.continued = true;
	rp_report_free(report);
	return rc;
}
