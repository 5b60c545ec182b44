/* --lookup: the function at an address. */
#include <inttypes.h>

#include "session.h"

/* With a NULL sink it only checks that every address has a symbol. */
static int look_up(const struct session *session, struct sink *sink)
{
	const struct strings *addresses = &session->request->lists[OPT_LOOKUP];

	for (size_t i = 0; i < addresses->count; i++) {
		struct rp_symbol symbol;
		uint64_t address;

		parse_address(addresses->items[i], &address);
		if (rp_map_lookup(session->now.map, address, &symbol, session->err))
			return -1;
		if (!sink)
			continue;
		put_text(sink, symbol.name, QUOTE_PLAIN);
		put_format(sink, "+0x%" PRIx64 "/0x%" PRIx64, address - symbol.address,
			   symbol.size);
		if (symbol.module) {
			put_string(sink, " [");
			put_text(sink, symbol.module, QUOTE_PLAIN);
			put_char(sink, ']');
		}
		put_char(sink, '\n');
	}
	return 0;
}

/* A profile that is named says which kernel is meant, so it has to be that map's. */
static int load(struct session *session)
{
	const char *path = argument(session->request, OPT_MAPFILE);
	struct side *side = &session->now;

	if (given(session->request, OPT(PROFILE)))
		return load_runs(session, RP_MODULES);
	if (path)
		side->own_map = rp_map_read(path, RP_MODULES, session->err);
	else
		side->own_map = rp_map_find(NULL, RP_MODULES, session->err);
	side->map = side->own_map;
	return side->map ? 0 : -1;
}

int run_lookup(struct session *session)
{
	if (load(session) || look_up(session, NULL) || open_output(session, false))
		return -1;
	return look_up(session, session->sink);
}
