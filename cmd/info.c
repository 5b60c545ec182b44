/* --info: the step of the profiles. */
#include <inttypes.h>

#include "session.h"

static int step_of(struct session *session, const char *path, uint32_t *step)
{
	const unsigned int flags = flags_of(session->request);
	struct rp_shape shape;

	if (rp_shape_read(&shape, path, session->err) ||
	    (!shape.word && need_map(session, path, flags)))
		return -1;
	return rp_shape_step(&shape, shape.word ? nullptr : session->now.map, flags, step,
			     session->err);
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
