/* What an annotation needs beyond the report: the files with the code, and what binutils say. */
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

	if (path && given(session->request, OPT(ANNOTATE)) && rp_is_module_file(path))
		session->module_file = path;
	else if (path)
		return read_vmlinux(session, path);
	else if (rp_map_is_elf(session->now.map))
		session->vmlinux = session->now.map;
	else if (given(session->request, OPT(ANNOTATE)))
		session->vmlinux = session->own_vmlinux =
			rp_map_find_vmlinux(session->now.map, session->err);
	return 0;
}

void free_listings(struct session *session)
{
	for (size_t i = 0; i < session->listing_count; i++) {
		rp_listing_free(session->listings[i].listing);
		rp_listing_free(session->listings[i].places);
	}
	free(session->listings);
}

struct walk {
	struct session *session;
	const struct rp_summary *summary;
	bool idle_too;
	uint64_t *offsets; /* of the current function's bins that have ticks */
	size_t count;
};

static int note_bin(void *user, const struct rp_row *, const struct rp_bin *bin)
{
	struct walk *walk = user;
	uint64_t *offsets;

	if (!bin->ticks)
		return 0;
	offsets = realloc(walk->offsets, (walk->count + 1) * sizeof(*offsets));
	if (!offsets)
		return fail_memory(walk->session->err);
	walk->offsets = offsets;
	offsets[walk->count++] = bin->offset < 0 ? 0 : (uint64_t)bin->offset;
	return 0;
}

/* Returns the entry of a function, which is added if it is new. Under --watch it is not. */
static struct listed *entry_for(struct session *session, const struct rp_symbol *symbol)
{
	struct listed *entry;

	for (size_t i = 0; i < session->listing_count; i++)
		if (is_listing_of(&session->listings[i], symbol))
			return &session->listings[i];
	entry = realloc(session->listings, (session->listing_count + 1) * sizeof(*entry));
	if (!entry) {
		fail_memory(session->err);
		return nullptr;
	}
	session->listings = entry;
	entry += session->listing_count++;
	*entry = (struct listed){ .offset = symbol->offset };
	snprintf(entry->module, sizeof(entry->module), "%s", symbol->module ? symbol->module : "");
	return entry;
}

static int read_code(const struct walk *walk, struct listed *entry, const struct rp_symbol *symbol)
{
	struct session *session = walk->session;
	const char *objdump = getenv("OBJDUMP");
	struct rp_error ignored;
	struct rp_code *code;

	if (objdump && !*objdump)
		objdump = nullptr;
	if (symbol->module)
		code = rp_code_in_module(session->module_file, walk->summary, symbol, session->err);
	else
		code = rp_code_in_vmlinux(session->vmlinux, symbol, session->err);

	/* It is usual for a module to have no file here, and its bins are shown all the same. */
	if (!code && symbol->module && !session->module_file) {
		entry->unavailable = true;
		return 0;
	}
	if (!code)
		return -1;
	if (!entry->listing)
		entry->listing = rp_code_listing(code, objdump, session->err);

	/* A file with only debug information has source lines, and no instructions. */
	rp_listing_free(entry->places);
	entry->places = rp_code_places(code, walk->offsets, walk->count, objdump, &ignored);
	rp_code_free(code);
	return entry->listing || (symbol->module && entry->places && entry->places->count) ? 0 : -1;
}

static int load_listing(void *user, const struct rp_row *row)
{
	struct walk *walk = user;
	struct session *session = walk->session;
	const bool named = row->symbol.module
				   ? session->module_file != nullptr
				   : given(session->request, OPT(VMLINUX)) || !session->own_vmlinux;
	struct listed *entry;
	int rc = 0;

	if ((row->ticks || walk->idle_too) && (row->symbol.module || session->vmlinux)) {
		entry = entry_for(session, &row->symbol);
		if (!entry)
			return -1;
		if (!entry->unavailable)
			rc = read_code(walk, entry, &row->symbol);

		/* Nobody asked for a file that was found, and the bins can do without it. */
		if (rc && !named) {
			say_error(session->err, nullptr);
			entry->unavailable = true;
			session->vmlinux = nullptr;
			rc = 0;
		}
	} else if (row->ticks && session->module_file && walk->summary->rows == 1) {
		rc = fail(session->err, "%s: a module, but %s is in the kernel's core",
			  session->module_file, row->symbol.name);
	}
	walk->count = 0;
	return rc;
}

int load_listings(struct session *session, const struct rp_report *report)
{
	const struct rp_display display = { .bin = note_bin, .symbol_end = load_listing };
	struct walk walk = { .session = session, .summary = rp_report_summary(report) };
	int rc;

	/* objdump takes seconds, and a name can have a hundred functions. */
	walk.idle_too = given(session->request, OPT(ALL)) || walk.summary->rows == 1;
	rc = rp_report_show(report, &display, &walk);
	free(walk.offsets);
	session->style.listings = session->listings;
	session->style.listing_count = session->listing_count;
	return rc;
}
