/* The short answers: --info and --lookup. */
#include <inttypes.h>

#include "session.h"

static int step_of(struct session *session, const char *path, uint32_t *step)
{
	struct rp_shape shape;

	if (rp_shape_read(&shape, path, session->err))
		return -1;
	if (!shape.word && !session->map && load_map(session, path))
		return -1;
	return rp_shape_step(&shape, shape.word ? NULL : session->map, session->request->flags,
			     step, session->err);
}

int run_info(struct session *session)
{
	const struct strings *paths = &session->request->profiles;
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
	if (open_output(session))
		return -1;
	put_format(session->sink, "%s%" PRIu32 "\n",
		   given(session->request, OPT(TERSE)) ? "" : "Sampling_step: ", step);
	return 0;
}

/* With a NULL sink it only checks that every address has a symbol. */
static int look_up(const struct session *session, struct sink *sink)
{
	const struct strings *addresses = &session->request->addresses;

	for (size_t i = 0; i < addresses->count; i++) {
		struct rp_symbol symbol;
		uint64_t address;

		parse_address(addresses->items[i], &address);
		if (rp_map_lookup(session->map, address, &symbol, session->err))
			return -1;
		if (!sink)
			continue;
		put_text(sink, symbol.name, QUOTE_PLAIN);
		put_format(sink, "+0x%" PRIx64 "/0x%" PRIx64 "\n", address - symbol.address,
			   symbol.size);
	}
	return 0;
}

int run_lookup(struct session *session)
{
	const struct request *request = session->request;

	/* A profile that is named says which kernel is meant, so it has to be that map's. */
	if (given(request, OPT(PROFILE)) && !given(request, OPT(MAPFILE)) ? load_inputs(session)
									  : load_map(session, NULL))
		return -1;
	return look_up(session, NULL) || open_output(session) ? -1
							      : look_up(session, session->sink);
}
