/* What an annotation needs beyond the report: a vmlinux of the same build, and its listings. */
#include <stdlib.h>

#include "session.h"

int load_vmlinux(struct session *session)
{
	const char *path = session->request->argument[OPT_VMLINUX];

	if (path) {
		session->vmlinux = rp_map_read(path, 0, session->err);
		if (!session->vmlinux)
			return -1;
		if (!rp_map_is_elf(session->vmlinux))
			return fail(session->err, "%s: a text map, not an ELF vmlinux", path);
		if (rp_map_match(session->vmlinux, session->map, session->err))
			return -1;
	} else if (rp_map_is_elf(session->map)) {
		session->style.vmlinux = session->map;
		return 0;
	} else if (given(session->request, OPT(ANNOTATE))) {
		session->vmlinux = rp_map_find_vmlinux(session->map, session->err);
	}
	session->style.vmlinux = session->vmlinux;
	return 0;
}

struct walk {
	struct session *session;
	size_t row;
};

/* objdump takes seconds, and a name can have a hundred functions: the idle ones are left out. */
static int load_listing(void *user, const struct rp_row *row)
{
	struct walk *walk = user;
	struct session *session = walk->session;
	struct rp_listing **listing = &session->listings[walk->row++];
	const char *objdump = getenv("OBJDUMP");

	if (*listing ||
	    (!row->ticks && session->listing_count > 1 && !given(session->request, OPT(ALL))))
		return 0;
	*listing = rp_listing_read(rp_map_path(session->style.vmlinux),
				   link_address(&session->style, session->map, row->symbol.address),
				   row->symbol.size, objdump && *objdump ? objdump : NULL,
				   session->err);
	return *listing ? 0 : -1;
}

int load_listings(struct session *session, const struct rp_report *report)
{
	const struct rp_display display = { .symbol = load_listing };
	const size_t rows = rp_report_summary(report)->rows;

	if (!rows)
		return fail(session->err, "%s: no function named %s in the text",
			    rp_map_path(session->map), session->request->argument[OPT_ANNOTATE]);
	if (!session->style.vmlinux)
		return 0;
	if (!session->listings) {
		session->style.listings = session->listings =
			calloc(rows, sizeof(struct rp_listing *));
		if (!session->listings)
			return fail_memory(session->err);
		session->listing_count = rows;
	}
	if (rp_report_show(report, &display, &(struct walk){ .session = session }) == 0)
		return 0;
	if (given(session->request, OPT(VMLINUX)) || !session->vmlinux)
		return -1;

	/* Nobody asked for the vmlinux that was found, and the bins can do without it. */
	say(session->err->message);
	session->style.vmlinux = NULL;
	session->style.listings = NULL;
	return 0;
}
