/* Reading the maps and profiles that a request names. */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "session.h"
#include "wait.h"

#define PROGRESS_AFTER 0.5 /* seconds */
#define PROGRESS_EVERY 0.1

int load_map(struct session *session, const char *profile)
{
	const char *path = session->request->argument[OPT_MAPFILE];
	const unsigned int flags = session->request->flags;

	session->map = path ? rp_map_read(path, flags, session->err)
			    : rp_map_find(profile, flags, session->err);
	return session->map ? 0 : -1;
}

/* Replaces the session's profile with its sum with another, or the difference. */
static int merge(struct session *session, const char *path, bool subtract)
{
	/* A subtraction that works is proof enough that both come from one kernel. */
	const unsigned int flags = session->request->flags | (subtract ? RP_SAME_BUILD : 0);
	struct rp_profile *other = rp_profile_read(path, session->map, flags, session->err);
	struct rp_profile *before = session->profile;

	if (!other)
		return -1;
	session->profile = subtract ? rp_profile_since(before, other, session->err)
				    : rp_profile_sum(before, other, session->err);
	rp_profile_free(before);
	rp_profile_free(other);
	return session->profile ? 0 : -1;
}

static int add_the_rest(struct session *session)
{
	const struct strings *paths = &session->request->profiles;
	const bool terminal = paths->count > 1 && isatty(STDERR_FILENO);
	double due = now() + PROGRESS_AFTER;
	bool shown = false;
	int rc = 0;

	for (size_t i = 1; i < paths->count && !rc; i++) {
		if (terminal && now() > due) {
			char text[80];

			snprintf(text, sizeof(text), "Summing profile %zu of %zu", i + 1,
				 paths->count);
			show_progress(text);
			due = now() + PROGRESS_EVERY;
			shown = true;
		}
		rc = merge(session, paths->items[i], false);
	}
	if (shown)
		show_progress(NULL);
	return rc;
}

static int load_baseline(struct session *session, const char *path)
{
	const struct request *request = session->request;
	const char *map = request->argument[OPT_DIFF_MAP];
	char beside[PATH_MAX];

	if (!map && rp_map_beside(path, beside, sizeof(beside)))
		map = beside;
	if (map) {
		session->base_map = rp_map_read(map, request->flags, session->err);
		if (!session->base_map)
			return -1;
	}
	session->base = rp_profile_read(path, map ? session->base_map : session->map,
					request->flags | RP_SAME_BUILD, session->err);
	if (!session->base && session->err->code == RP_ERROR_MISMATCH) {
		const struct rp_error cause = *session->err;

		return fail(session->err, "%s\nThe baseline's own map is given with --diff-map.",
			    cause.message);
	}
	return session->base ? 0 : -1;
}

static int load_profiles(struct session *session)
{
	const struct request *request = session->request;
	const char *since = request->argument[OPT_SINCE];

	session->profile = rp_profile_read(request->profiles.items[0], session->map, request->flags,
					   session->err);
	if (!session->profile || add_the_rest(session))
		return -1;
	return since ? merge(session, since, true) : 0;
}

int load_inputs(struct session *session)
{
	const struct request *request = session->request;
	const char *first = request->profiles.items[0], *baseline = request->argument[OPT_DIFF];

	if (load_map(session, first) || load_profiles(session))
		return -1;
	return baseline && load_baseline(session, baseline) ? -1 : load_vmlinux(session);
}

void unload(struct session *session)
{
	for (size_t i = 0; i < session->listing_count; i++)
		rp_listing_free(session->listings[i]);
	free(session->listings);
	rp_profile_free(session->profile);
	rp_profile_free(session->base);
	rp_map_free(session->map);
	rp_map_free(session->base_map);
	rp_map_free(session->vmlinux);
}
