/* Reading the profiles that a request names, with their maps. */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "session.h"

#define PROGRESS_AFTER 0.5 /* seconds */
#define PROGRESS_EVERY 0.1

static void drop_runs(struct side *side)
{
	while (side->count)
		rp_profile_free(side->runs[--side->count]);
}

static int make_room(struct session *session, struct side *side, size_t count)
{
	if (!side->runs)
		side->runs = calloc(count, sizeof(struct rp_profile *));
	return side->runs ? 0 : fail_memory(session->err);
}

/* Takes the profile over, which may be NULL after an error. */
static int add_run(struct session *session, struct side *side, struct rp_profile *profile)
{
	const struct request *request = session->request;
	int rc;

	if (profile && given(request, CHOICES)) {
		struct rp_profile *whole = profile;

		profile = rp_profile_choose(whole, globs_of(request, OPT_TASK),
					    argument(request, OPT_CPU), session->err);
		rp_profile_free(whole);
	}
	if (!profile)
		return -1;
	if (!side->count || given(request, OPT(DIFF))) {
		side->runs[side->count++] = profile;
		return 0;
	}
	rc = rp_profile_add(side->runs[0], profile, session->err);
	rp_profile_free(profile);
	return rc;
}

int set_run(struct session *session, struct rp_profile *profile)
{
	drop_runs(&session->now);
	if (profile && make_room(session, &session->now, 1)) {
		rp_profile_free(profile);
		return -1;
	}
	return add_run(session, &session->now, profile);
}

static int add_the_rest(struct session *session, struct side *side, const struct strings *paths,
			unsigned int flags)
{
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
		rc = add_run(session, side,
			     rp_profile_read(paths->items[i], side->map, flags, session->err));
	}
	if (shown)
		show_progress(NULL);
	return rc;
}

static struct rp_profile *open_first(struct session *session, struct side *side, const char *path,
				     const char *map_path, unsigned int flags)
{
	struct rp_profile *profile =
		rp_profile_open(path, map_path, flags, &side->own_map, session->err);

	side->map = side->own_map;
	return profile;
}

/* A subtraction that works is proof enough that both come from one kernel. */
static struct rp_profile *subtract(struct session *session, struct rp_profile *later,
				   const char *path, unsigned int flags)
{
	struct rp_profile *earlier =
		rp_profile_read(path, session->now.map, flags | RP_SAME_BUILD, session->err);
	struct rp_profile *difference = NULL;

	if (earlier)
		difference = rp_profile_since(later, earlier, session->err);
	rp_profile_free(later);
	rp_profile_free(earlier);
	return difference;
}

int load_runs(struct session *session, unsigned int flags)
{
	const struct request *request = session->request;
	const struct strings *paths = &request->lists[OPT_PROFILE];
	const char *since = argument(request, OPT_SINCE);
	struct side *side = &session->now;
	struct rp_profile *first;

	flags |= flags_of(request);
	if (make_room(session, side, paths->count))
		return -1;
	first = open_first(session, side, paths->items[0], argument(request, OPT_MAPFILE), flags);
	if (first && since)
		first = subtract(session, first, since, flags);
	if (add_run(session, side, first))
		return -1;
	return add_the_rest(session, side, paths, flags);
}

/* Its map is the one named, or else its own, or else the main one. */
static struct rp_profile *open_baseline(struct session *session, const char *path,
					unsigned int flags)
{
	const char *map_path = argument(session->request, OPT_DIFF_MAP);
	struct side *side = &session->base;
	struct rp_profile *profile;
	char beside[PATH_MAX];

	if (map_path || rp_map_beside(path, beside, sizeof(beside)))
		return open_first(session, side, path, map_path, flags);
	profile = rp_profile_read(path, session->now.map, flags | RP_OWN_MAP, session->err);
	if (profile && !rp_profile_map(profile))
		side->map = session->now.map;
	return profile;
}

int load_baseline(struct session *session)
{
	const struct strings *paths = &session->request->lists[OPT_DIFF];
	const unsigned int flags = flags_of(session->request) | RP_SAME_BUILD;
	struct rp_error *err = session->err;
	struct side *side = &session->base;

	if (!paths->count)
		return 0;
	if (make_room(session, side, paths->count))
		return -1;
	if (add_run(session, side, open_baseline(session, paths->items[0], flags)) == 0 &&
	    add_the_rest(session, side, paths, flags) == 0)
		return 0;
	if (err->code == RP_ERROR_MISMATCH) {
		rp_error_append(err, "\nThe baseline's own map is given with --diff-map.");
		err->remedy = RP_REMEDY_NONE;
	}
	return -1;
}

static void free_side(struct side *side)
{
	drop_runs(side);
	free(side->runs);
	rp_map_free(side->own_map);
}

void unload(struct session *session)
{
	for (size_t i = 0; i < session->listing_count; i++)
		rp_listing_free(session->listings[i].listing);
	free(session->listings);
	free_side(&session->now);
	free_side(&session->base);
	rp_map_free(session->own_vmlinux);
	rp_source_free(session->source);
}

int need_map(struct session *session, const char *profile, unsigned int flags)
{
	const char *path = argument(session->request, OPT_MAPFILE);
	struct side *side = &session->now;

	if (side->map)
		return 0;
	if (path)
		side->own_map = rp_map_read(path, flags, session->err);
	else
		side->own_map = rp_map_find(profile, flags, session->err);
	side->map = side->own_map;
	return side->map ? 0 : -1;
}
