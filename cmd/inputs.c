/* Reading the profiles that a request names, with their maps. */
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "folder.h"

constexpr double PROGRESS_AFTER = 0.5; /* seconds */
constexpr double PROGRESS_EVERY = 0.1;

/* Reads the files of one side. */
struct loader {
	struct session *session;
	struct side *side;
	unsigned int flags;
	size_t file_count;
	double progress_due;
	bool progress_shown;
};

/* Replaces a profile, which may be nullptr, with a part of it. */
static struct rp_profile *narrow(struct rp_profile *whole, const struct rp_selection *selection,
				 struct rp_error *err)
{
	struct rp_profile *part = whole ? rp_profile_select(whole, selection, err) : nullptr;

	rp_profile_free(whole);
	return part;
}

struct rp_profile *select_samples(struct session *session, struct rp_profile *profile)
{
	const struct request *request = session->request;
	const struct rp_selection selection = {
		.tasks = globs_of(request, OPT_TASK),
		.cgroups = globs_of(request, OPT_CGROUP),
		.cpus = argument(request, OPT_CPU),
		.pids = request->pids,

		/* In a measurement, --pid has told the sampler what to sample. */
		.pid_count = given(request, INTERVALS) ? 0 : request->pid_count,
	};

	if (!given(request, CHOICES & ~OPT(TIME)) && !selection.pid_count)
		return profile;
	return narrow(profile, &selection, session->err);
}

static int fail_empty_range(struct session *session, uint64_t start_ns, uint64_t end_ns)
{
	char start[RP_DATE_SIZE], end[RP_DATE_SIZE];

	return fail(session->err,
		    "--time %s: nothing was recorded then; the run is from %s to %s (%.2f s)",
		    argument(session->request, OPT_TIME), rp_format_date(start, start_ns),
		    rp_format_date(end, end_ns), (double)(end_ns - start_ns) / 1e9);
}

int select_time(struct session *session)
{
	const char *range = argument(session->request, OPT_TIME);

	for (size_t i = 0; range && i < session->now.count; i++) {
		struct rp_profile **run = &session->now.runs[i], *part;
		const struct rp_origin *origin = rp_profile_origin(*run);
		const uint64_t start = origin->slices == RP_NOT_KNOWN ? 0 : origin->slices_from_ns;
		struct rp_selection selection = {};

		if (rp_selection_set_time(&selection, range, start, session->err))
			return -1;
		part = rp_profile_select(*run, &selection, session->err);
		if (!part)
			return -1;
		if (!rp_profile_origin(part)->duration_ns) {
			rp_profile_free(part);
			return fail_empty_range(session, start,
						start + origin->slices * origin->slice_ns);
		}
		rp_profile_free(*run);
		*run = part;
	}
	return 0;
}

/* Takes the profile over, which may be nullptr after an error. */
static int add_run(struct session *session, struct side *side, struct rp_profile *profile)
{
	struct rp_profile *last = side->count ? side->runs[side->count - 1] : nullptr, **runs;
	uint64_t series;
	int rc;

	if (!profile)
		return -1;

	/* A diff keeps runs apart, but the intervals of one recording are one run. */
	series = rp_profile_origin(profile)->series;
	if (last && (!given(session->request, OPT(DIFF)) ||
		     (series != RP_NOT_KNOWN && series == rp_profile_origin(last)->series))) {
		rc = rp_profile_add(last, profile, session->err);
		rp_profile_free(profile);
		return rc;
	}
	runs = realloc(side->runs, (side->count + 1) * sizeof(struct rp_profile *));
	if (!runs) {
		rp_profile_free(profile);
		return fail_memory(session->err);
	}
	side->runs = runs;
	side->runs[side->count++] = profile;
	return 0;
}

static void drop_runs(struct side *side)
{
	while (side->count)
		rp_profile_free(side->runs[--side->count]);
}

int set_run(struct session *session, struct rp_profile *profile)
{
	drop_runs(&session->now);
	return add_run(session, &session->now, profile);
}

/* Reads a side's first file. A baseline's map is the one named, its own, or else the main one. */
static struct rp_profile *open_first(const struct loader *loader, const char *path)
{
	struct session *session = loader->session;
	struct side *side = loader->side;
	const bool baseline = side == &session->base;
	const char *map_path = argument(session->request, baseline ? OPT_DIFF_MAP : OPT_MAPFILE);
	struct rp_profile *profile;
	char sidecar[PATH_MAX];

	if (!baseline || map_path || rp_map_beside(path, sidecar, sizeof(sidecar))) {
		profile = rp_profile_open(path, map_path, loader->flags, &side->own_map,
					  session->err);
		side->map = side->own_map;
		return profile;
	}
	profile = rp_profile_read(path, session->now.map, loader->flags | RP_OWN_MAP, session->err);
	if (profile && !rp_profile_map(profile))
		side->map = session->now.map;
	return profile;
}

/* A subtraction that works is proof enough that both come from one kernel. */
static struct rp_profile *subtract(const struct loader *loader, struct rp_profile *later,
				   const char *path)
{
	struct rp_error *err = loader->session->err;
	struct rp_profile *earlier =
		rp_profile_read(path, loader->side->map, loader->flags | RP_SAME_BUILD, err);
	struct rp_profile *difference = earlier ? rp_profile_since(later, earlier, err) : nullptr;

	rp_profile_free(later);
	rp_profile_free(earlier);
	return difference;
}

static struct rp_profile *read_file(struct loader *loader, const char *path)
{
	struct session *session = loader->session;
	struct side *side = loader->side;
	const char *since = argument(session->request, OPT_SINCE);
	struct rp_profile *profile;

	if (loader->file_count > 1 && now() > loader->progress_due && isatty(STDERR_FILENO)) {
		char text[80];

		snprintf(text, sizeof(text), "Summing profile %zu of %zu", side->files_read + 1,
			 loader->file_count);
		show_progress(text);
		loader->progress_due = now() + PROGRESS_EVERY;
		loader->progress_shown = true;
	}
	if (side->files_read++)
		profile = rp_profile_read(path, side->map, loader->flags, session->err);
	else
		profile = open_first(loader, path);
	if (profile && rp_profile_origin(profile)->skipped_attempts)
		say("%s: skipped an unfinished capture, and read the whole one", path);
	if (profile && since && side == &session->now)
		profile = subtract(loader, profile, since);
	return select_samples(session, profile);
}

/* Names the two ranges of a folder whose kernel changes at the capture with this index. */
static void explain_reboot(struct rp_error *err, const struct capture_list *list, size_t index)
{
	char first[RP_DATE_SIZE], change[RP_DATE_SIZE], last[RP_DATE_SIZE];

	rp_format_date(first, list->starts[0]);
	rp_format_date(change, list->starts[index]);
	rp_format_date(last, list->starts[list->count - 1] + 86400 * NS_PER_SECOND);
	rp_error_append(
		err,
		"\nThe recording changes there. Ask for one part:\n  --time %s-%s\n  --time %s-%s",
		first, change, change, last);
	err->remedy = RP_REMEDY_NONE;
}

/* Reads the captures of a folder that lie in a range, as one run. */
static int add_captures(struct loader *loader, const char *folder, const struct capture_list *list,
			const struct rp_selection *range)
{
	const struct rp_ending ending = { RP_NOT_KNOWN, RP_NOT_KNOWN, .series = list->starts[0] };
	struct session *session = loader->session;
	uint64_t end = list->starts[list->count - 1];
	size_t added = 0;

	for (size_t i = 0; i < list->count; i++) {
		char name[CAPTURE_NAME_SIZE], path[PATH_MAX];
		struct rp_profile *profile;

		if (range->to_ns &&
		    (list->starts[i] + NS_PER_MS > range->to_ns ||
		     (i + 1 < list->count && list->starts[i + 1] < range->from_ns + NS_PER_MS)))
			continue;
		capture_name(name, list->starts[i]);
		snprintf(path, sizeof(path), "%s/%s", folder, name);
		profile = read_file(loader, path);

		/* A recorder with --keep may have removed it meanwhile. */
		if (!profile && session->err->errnum == ENOENT && access(path, F_OK)) {
			loader->side->files_read--;
			continue;
		}
		if (profile && i + 1 == list->count)
			end += rp_profile_origin(profile)->duration_ns;
		if (range->to_ns)
			profile = narrow(profile, range, session->err);
		if (profile && !rp_profile_origin(profile)->duration_ns) {
			rp_profile_free(profile);
			continue;
		}
		if (profile)
			rp_profile_set_ending(profile, &ending);
		if (add_run(session, loader->side, profile)) {
			if (added && session->err->code == RP_ERROR_MISMATCH)
				explain_reboot(session->err, list, i);
			return -1;
		}
		added++;
	}
	if (added)
		return 0;
	if (range->to_ns)
		return fail_empty_range(session, list->starts[0], end);
	return fail(session->err, "%s: its captures are empty", folder);
}

static int add_folder(struct loader *loader, const char *folder)
{
	struct session *session = loader->session;
	const char *range =
		loader->side == &session->now ? argument(session->request, OPT_TIME) : nullptr;
	struct rp_selection selection = {};
	struct capture_list list;
	int rc = list_captures(folder, &list, session->err);

	if (!rc && !list.count)
		rc = fail(session->err, "%s: it is a directory, and has no captures of a recorder",
			  folder);
	if (!rc && range && loader->file_count > 1)
		rc = fail(session->err, "--time takes a folder only by itself");
	if (!rc && range)
		rc = rp_selection_set_time(&selection, range, list.starts[0], session->err);
	if (!rc) {
		loader->file_count += list.count - 1;
		rc = add_captures(loader, folder, &list, &selection);
	}
	free(list.starts);
	return rc;
}

static int load_side(struct session *session, struct side *side, const struct strings *paths,
		     unsigned int flags)
{
	struct loader loader = { session, side, flags | flags_of(session->request), paths->count,
				 .progress_due = now() + PROGRESS_AFTER };
	bool folder = false;
	int rc = 0;

	for (size_t i = 0; i < paths->count && !rc; i++) {
		const char *path = paths->items[i];
		struct stat st;

		folder = !is_standard_stream(path) && stat(path, &st) == 0 && S_ISDIR(st.st_mode);
		if (folder)
			rc = add_folder(&loader, path);
		else
			rc = add_run(session, side, read_file(&loader, path));
	}
	if (loader.progress_shown)
		show_progress(nullptr);
	if (rc || folder || side == &session->base)
		return rc;
	return select_time(session);
}

int load_runs(struct session *session, unsigned int flags)
{
	return load_side(session, &session->now, &session->request->lists[OPT_PROFILE], flags);
}

int load_baseline(struct session *session)
{
	struct rp_error *err = session->err;

	if (load_side(session, &session->base, &session->request->lists[OPT_DIFF], RP_SAME_BUILD) ==
	    0)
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
