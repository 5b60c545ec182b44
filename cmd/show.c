/* From the session's runs to a report in the chosen format. */
#include <stdlib.h>

#include "session.h"

/* Sets what the style takes from the view, and returns the options of its report. */
static struct rp_options apply_view(struct session *session)
{
	const struct request *request = session->request;
	const struct view *view = &session->view;
	const unsigned int features = view->format->features;
	struct style *style = &session->style;
	struct rp_options options = { .sort = (enum rp_sort)request->numbers[OPT_SORT] };

	style->roots = features & HAS_STACKS ? view->by : RP_BY_FUNCTION;
	style->focus = view->callers;
	style->filters_stacks = view->by || view->callers || (features & HAS_STACKS);
	style->ranked = false;

	/* A format of stacks takes its filters, groups and limits from the style. */
	if ((view->callers && !view->by) || (features & HAS_STACKS))
		return (struct rp_options){ .sort = options.sort,
					    .flags = RP_NO_INCLUSIVE | RP_DEMANGLE };

	/* The classic layout is read by scripts, and an annotation looks its name up in a file. */
	if (view->format != &classic_format && view->format != &annotation_format)
		options.flags |= RP_DEMANGLE;
	if (!(features & HAS_CALLERS) && !view->by)
		options.flags |= RP_NO_CALLERS;
	if (!(features & HAS_INCLUSIVE))
		options.flags |= RP_NO_INCLUSIVE;
	options.name = argument(request, OPT_ANNOTATE);
	options.all = style->all || options.name;
	options.top = style->top || style->all ? style->top : view->format->top;
	options.include = style->include;
	options.exclude = style->exclude;
	if (style->all || (style->counters && !style->histogram))
		options.bins = RP_BINS_ALL;
	if (view->by) {
		options.by = view->by;
		options.name = view->callers;
		options.flags |= RP_FILTER_STACKS;
		if (options.sort != RP_SORT_NAME && options.sort != RP_SORT_TICKS)
			options.sort = RP_SORT_DEFAULT;
		if (view->by == RP_BY_TIME && !style->top)
			options.top = 0;
		else if (!options.sort && !session->base.count)
			options.sort = RP_SORT_TICKS;
	} else if (!options.sort && !session->base.count) {
		options.sort = view->format->sort;
	}
	style->ranked = options.sort == RP_SORT_TICKS && !session->base.count;
	style->inclusive = options.sort == RP_SORT_INCLUSIVE;
	return options;
}

static int show_waits(const struct side *side, bool waits, struct rp_error *err)
{
	for (size_t i = 0; i < side->count; i++)
		if (rp_profile_show_waits(side->runs[i], waits, err))
			return -1;
	return 0;
}

static struct rp_runs runs_of(const struct side *side)
{
	return (struct rp_runs){ side->map, (const struct rp_profile *const *)side->runs,
				 side->count };
}

/* Makes all that a report needs, so that nothing but a write can fail once it has begun. */
static struct rp_report *make_report(struct session *session, struct rp_runs now)
{
	const struct rp_options options = apply_view(session);
	const struct side *base = &session->base;
	struct rp_report *report;

	/* The sampler has given the run all of its map that has ticks. */
	if (session->source && !options.all && rp_profile_map(now.profiles[0]))
		now.map = nullptr;
	if (base->count && (session->view.format->features & HAS_STACKS) &&
	    rp_profile_origin(base->runs[0])->source !=
		    rp_profile_origin(now.profiles[0])->source) {
		rp_error_set(
			session->err, RP_ERROR_INPUT,
			"the %s format cannot compare a sampled run with one that has no stacks",
			session->view.format->name);
		return nullptr;
	}
	if (base->count)
		return rp_report_compare(runs_of(base), now, &options, session->err);
	report = rp_report_new(now.map, now.profiles[0], &options, session->err);
	if (report && given(session->request, OPT(ANNOTATE)) && load_listings(session, report)) {
		rp_report_free(report);
		return nullptr;
	}
	return report;
}

int show_report(struct session *session, struct sink *sink)
{
	const struct view *view = &session->view;
	struct rp_runs now = runs_of(&session->now);
	struct rp_profile *group = nullptr;
	struct rp_report *report = nullptr;
	int rc = -1;

	if (show_waits(&session->now, view->waits, session->err) ||
	    show_waits(&session->base, view->waits, session->err))
		return -1;
	if (view->group) {
		group = rp_profile_select_group(now.profiles[0], view->group_kind, view->group,
						session->err);
		if (!group)
			return -1;
		now.profiles = (const struct rp_profile *const *)&group;
	}
	report = make_report(session, now);
	if (!report)
		goto out;
	rc = view->format->show(report, &session->style, sink, session->err);
	if (sink_flush(sink))
		rc = 0;
	else if (!rc && !session->quiet)
		note_report(session, rp_report_summary(report));
out:
	rp_report_free(report);
	rp_profile_free(group);
	return rc;
}

/* Closes a stream of open_memstream(), and passes on the result of what wrote to it. */
static int close_memory(FILE *memory, const struct text *text, int rc, struct rp_error *err)
{
	const bool failed = ferror(memory);

	if ((fclose(memory) || failed || !text->bytes) && !rc)
		return fail_memory(err);
	return rc;
}

int render_report(struct session *session, struct text *text)
{
	FILE *memory = open_memstream(&text->bytes, &text->length);
	struct sink sink;
	int rc;

	if (!memory)
		return fail_memory(session->err);
	sink_init(&sink, memory);
	if (session->style.continued && (session->view.format->features & IS_FOR_PEOPLE))
		put_char(&sink, '\n');
	rc = show_report(session, &sink);
	if (sink.errnum)
		rc = fail_memory(session->err);
	return close_memory(memory, text, rc, session->err);
}

int render_capture(struct session *session, const struct rp_profile *profile, struct text *text)
{
	FILE *memory = open_memstream(&text->bytes, &text->length);

	if (!memory)
		return fail_memory(session->err);
	return close_memory(
		memory, text,
		rp_profile_write(profile, session->now.map, memory, "the capture", session->err),
		session->err);
}
