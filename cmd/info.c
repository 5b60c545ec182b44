/* --info: the step of the profiles. */
#include <inttypes.h>

#include "session.h"

static int need_map(struct session *session, const char *profile)
{
	const char *path = argument(session->request, OPT_MAPFILE);
	const unsigned int flags = flags_of(session->request);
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

static int step_of(struct session *session, const char *path, uint32_t *step)
{
	struct rp_shape shape;

	if (rp_shape_read(&shape, path, session->err) || (!shape.word && need_map(session, path)))
		return -1;
	return rp_shape_step(&shape, shape.word ? NULL : session->now.map,
			     flags_of(session->request), step, session->err);
}

int run_info(struct session *session)
{
	const struct strings *paths = &session->request->lists[OPT_PROFILE];
	uint32_t step, other;

	if (step_of(session, paths->items[0], &step))
		return -1;
	for (size_t i = 1; i < paths->count; i++) {
		if (step_of(session, paths->items[i], &other))
			return -1;
		if (other != step)
			return fail(session->err,
				    "%s: has step %" PRIu32 ", but %s has step %" PRIu32,
				    paths->items[i], other, paths->items[0], step);
	}
	if (open_output(session, false))
		return -1;
	put_format(session->sink, "%s%" PRIu32 "\n",
		   given(session->request, OPT(TERSE)) ? "" : "Sampling_step: ", step);
	return 0;
}
