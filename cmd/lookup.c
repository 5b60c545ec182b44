/* --lookup: the function at an address. */
#include <inttypes.h>

#include "session.h"

/* With a null sink it only checks that every address has a symbol. */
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

int run_lookup(struct session *session)
{
	/* A profile that is named says which kernel is meant, so it has to be that map's. */
	const int rc = given(session->request, OPT(PROFILE))
			       ? load_runs(session, RP_MODULES)
			       : need_map(session, nullptr, RP_MODULES);

	if (rc || look_up(session, nullptr) || open_output(session, false))
		return -1;
	return look_up(session, session->sink);
}
