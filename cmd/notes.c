/* What the user should know about a report, and would not see in it. */
#include <inttypes.h>

#include "display/heading.h"
#include "session.h"

#define SHARED_WORTH_A_NOTE 10 /* one tick in so many */

void note_losses(const struct rp_profile *profile)
{
	const struct rp_origin *origin = rp_profile_origin(profile);
	struct heading losses;

	describe_losses(&losses, origin);
	if (losses.length)
		say("%s", losses.text);
	if (origin->missing && origin->missing != RP_NOT_KNOWN)
		say("about %" PRIu64 " ticks of kernel time (%.0f%%) are missing: " MISSING_REASON,
		    origin->missing,
		    rp_share_percent(origin->missing,
				     origin->missing + rp_profile_histogram(profile).sum));
}

static bool side_has(const struct side *side, const char *pattern)
{
	for (size_t i = 0; i < side->count; i++) {
		const struct rp_map *own = rp_profile_map(side->runs[i]);

		if (own && rp_map_has(own, pattern, true))
			return true;
	}
	return side->map && rp_map_has(side->map, pattern, true);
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

static void note_once(const struct session *session, const struct rp_summary *summary)
{
	const struct request *request = session->request;

	if (summary->shared > all_ticks(summary) / SHARED_WORTH_A_NOTE)
		say("rows overlap (%.0f%% shared); a smaller shift would separate them",
		    rp_share_percent(summary->shared, all_ticks(summary)));
	note_patterns(session);
	if (given(request, CHOICES) && !all_ticks(summary) && !session->style.series)
		say("no sample is of %s", origin_of(summary)->choice);
	if (given(request, OPT(ANNOTATE)) && !summary->rows)
		say("no function named %s has ticks", argument(request, OPT_ANNOTATE));
	if (given(request, OPT(CALLERS)) && !is_sampled(summary))
		say_error(&(struct rp_error){ .message = "the kernel's buffer has no callers",
					      .remedy = RP_REMEDY_SAMPLE },
			  NULL);
}

void note_report(struct session *session, const struct rp_summary *summary)
{
	if (!(session->request->format->features & HAS_HEADING)) {
		note_losses(summary->profile);
		if (summary->base && summary->comparison->why_shares)
			say("shares are compared, not time: %s", summary->comparison->why_shares);
	}
	if (!session->noted)
		note_once(session, summary);
	session->noted = true;
}
