/* What an annotation needs beyond the report: a vmlinux of the same build, and its listings. */
#include <stdlib.h>

#include "session.h"

static int read_vmlinux(struct session *session, const char *path)
{
	session->vmlinux = session->own_vmlinux = rp_map_read(path, 0, session->err);
	if (!session->vmlinux)
		return -1;
	if (!rp_map_is_elf(session->vmlinux))
		return fail(session->err, "%s: a text map, not an ELF vmlinux", path);
	return rp_map_match(session->vmlinux, session->now.map, session->err);
}

int load_vmlinux(struct session *session)
{
	const char *path = argument(session->request, OPT_VMLINUX);

	if (path)
		return read_vmlinux(session, path);
	if (rp_map_is_elf(session->now.map))
		session->vmlinux = session->now.map;
	else if (given(session->request, OPT(ANNOTATE)))
		session->vmlinux = session->own_vmlinux =
			rp_map_find_vmlinux(session->now.map, session->err);
	return 0;
}

struct walk {
	struct session *session;
	bool idle_too;
};

static bool has_listing(const struct session *session, uint64_t offset)
{
	for (size_t i = 0; i < session->listing_count; i++)
		if (session->listings[i].offset == offset)
			return true;
	return false;
}

static int load_listing(void *user, const struct rp_row *row)
{
	const struct walk *walk = user;
	struct session *session = walk->session;
	const char *objdump = getenv("OBJDUMP");
	struct rp_listing *listing;
	struct listed *more;

	if (row->symbol.module || (!row->ticks && !walk->idle_too) ||
	    has_listing(session, row->symbol.offset))
		return 0;
	more = realloc(session->listings, (session->listing_count + 1) * sizeof(*more));
	if (!more)
		return fail_memory(session->err);
	session->listings = more;
	listing =
		rp_listing_of(session->vmlinux, rp_map_start(session->vmlinux) + row->symbol.offset,
			      row->symbol.size, objdump && *objdump ? objdump : NULL, session->err);
	if (!listing)
		return -1;
	more[session->listing_count++] = (struct listed){ row->symbol.offset, listing };
	return 0;
}

int load_listings(struct session *session, const struct rp_report *report)
{
	const struct rp_display display = { .symbol = load_listing };
	const struct request *request = session->request;

	/* objdump takes seconds, and a name can have a hundred functions. */
	struct walk walk = { session,
			     given(request, OPT(ALL)) || rp_report_summary(report)->rows == 1 };

	if (session->vmlinux && rp_report_show(report, &display, &walk)) {
		if (given(request, OPT(VMLINUX)) || !session->own_vmlinux)
			return -1;

		/* Nobody asked for the vmlinux that was found, and the bins can do without it. */
		say_error(session->err, NULL);
		session->vmlinux = NULL;
	}
	session->style.listings = session->listings;
	session->style.listing_count = session->listing_count;
	return 0;
}
