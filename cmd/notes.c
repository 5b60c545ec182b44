/* What the user should know about a report, and would not see in it. */
#include "display/heading.h"
#include "session.h"

constexpr int SHARED_WORTH_A_NOTE = 10; /* one tick in so many */

void note_gaps(const struct rp_profile *profile)
{
	struct heading gaps;

	describe_gaps(&gaps, profile);
	if (gaps.length)
		say("%.*s", (int)gaps.length - 1, gaps.text);
}

/* Whether a readable Rust name matches. Only a report has those. */
static bool has_readable(const struct rp_map *map, const struct rp_profile *run,
			 const char *pattern)
{
	const struct rp_options options = { .flags = RP_DEMANGLE | RP_NO_INCLUSIVE };
	struct rp_error ignored;
	struct rp_report *report = rp_report_new(map, run, &options, &ignored);
	const bool found = report && rp_map_has(rp_report_summary(report)->map, pattern, true);

	rp_report_free(report);
	return found;
}

bool side_has(const struct side *side, const char *pattern)
{
	for (size_t i = 0; i < side->count; i++) {
		const struct rp_map *own = rp_profile_map(side->runs[i]);

		if (own && rp_map_has(own, pattern, true))
			return true;
	}
	if (side->map && rp_map_has(side->map, pattern, true))
		return true;
	return side->count && has_readable(side->map, side->runs[0], pattern);
}

static void note_unmatched(const struct session *session, enum option_id id)
{
	const struct strings *patterns = &session->request->lists[id];

	for (size_t i = 0; i < patterns->count; i++) {
		const char *pattern = patterns->items[i];

		if (!side_has(&session->now, pattern) && !side_has(&session->base, pattern))
			say("--%s: no function %smatches %s", option_specs[id].name,
			    rp_map_is_partial(session->now.map) ? "with ticks " : "", pattern);
	}
}

void note_patterns(const struct session *session)
{
	note_unmatched(session, OPT_SYMBOL);
	note_unmatched(session, OPT_EXCLUDE);
}

void note_tasks(const struct session *session)
{
	const struct strings *patterns = &session->request->lists[OPT_TASK];

	for (size_t i = 0; i < patterns->count; i++) {
		bool found = false;

		for (size_t run = 0; run < session->now.count; run++)
			found |= rp_profile_has_task(session->now.runs[run], patterns->items[i]);
		if (!found)
			say("--task: no sample is of a task that matches %s", patterns->items[i]);
	}
}

static void note_once(const struct session *session, const struct rp_summary *summary)
{
	const struct request *request = session->request;

	if (summary->shared > all_ticks(summary) / SHARED_WORTH_A_NOTE)
		say("rows overlap (%.0f%% shared); a smaller shift would separate them",
		    rp_share_percent(summary->shared, all_ticks(summary)));
	note_patterns(session);
	if (session->style.series)
		return;
	note_tasks(session);
	if (given(request, (CHOICES | OPT(PID)) & ~OPT(TASK)) && !all_ticks(summary) &&
	    *origin_of(summary)->choice)
		say("no sample is of %s", origin_of(summary)->choice);
	if (given(request, OPT(ANNOTATE)) && !summary->rows)
		say("no function named %s has ticks", argument(request, OPT_ANNOTATE));
}

void note_report(struct session *session, const struct rp_summary *summary)
{
	if (!(session->view.format->features & HAS_HEADING)) {
		note_gaps(summary->profile);
		if (summary->base && summary->comparison->why_shares)
			say("shares are compared, not time: %s", summary->comparison->why_shares);
	}
	if (!session->noted)
		note_once(session, summary);
	session->noted = true;
}
