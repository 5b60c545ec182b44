/* Choosing a part of a sampled run by its labels. */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/cpus.h"
#include "profile.h"

constexpr int CUT_NAME_LENGTH = 15; /* the kernel keeps so many bytes of a task's name */
#define CGROUP_MOUNT "/sys/fs/cgroup"

int rp_profile_check_sampled(const struct rp_profile *profile, struct rp_error *err)
{
	if (profile->samples)
		return 0;
	return rp_fail_with(
		RP_REMEDY_SAMPLE, err, RP_ERROR_INPUT,
		"%s: it comes from the kernel's buffer, which has no callers, tasks or CPUs",
		profile->path);
}

int rp_profile_check_label(const struct rp_profile *profile, enum rp_label label,
			   struct rp_error *err)
{
	const char *lack = "no slices of time: all or part of it is a capture of format 1";

	if (rp_profile_check_sampled(profile, err))
		return -1;
	if (label == RP_LABEL_SLICE) {
		if (profile->origin.slices != RP_NOT_KNOWN)
			return 0;
	} else {
		bool known = !rp_labels_count(profile->samples);

		for (uint32_t i = 0; !known && i < rp_labels_count(profile->samples); i++)
			known = rp_labels_at(profile->samples, i)->of[label] != RP_NONE;
		if (known)
			return 0;
	}
	if (label == RP_LABEL_PROCESS)
		lack = "no pids: it is a capture of format 1";
	if (label == RP_LABEL_CGROUP)
		lack = "no cgroups: they take Linux 5.7 with CONFIG_CGROUP_PERF, and capture format 2";
	return rp_fail(err, RP_ERROR_INPUT, "%s: it has %s", profile->path, lack);
}

int rp_profile_show_waits(struct rp_profile *profile, bool waits, struct rp_error *err)
{
	struct rp_counts counts = {};

	if (waits == profile->origin.shows_waits)
		return 0;
	if (!profile->samples || profile->origin.switches == RP_NOT_KNOWN)
		return rp_fail_with(RP_REMEDY_WAITS, err, RP_ERROR_INPUT,
				    "%s: no waits were recorded", profile->path);
	if (rp_profile_count(profile, (struct rp_moves){}, waits, &counts, err)) {
		rp_counts_free(&counts);
		return -1;
	}
	rp_counts_free(&profile->counts);
	profile->counts = counts;
	profile->origin.shows_waits = waits;
	return 0;
}

static bool task_matches(const char *pattern, const char *name)
{
	return fnmatch(pattern, name, 0) == 0 || strcmp(pattern, name) == 0 ||
	       (strlen(name) == CUT_NAME_LENGTH && rp_starts_with(pattern, name));
}

bool rp_profile_has_task(const struct rp_profile *profile, const char *pattern)
{
	const struct rp_samples *samples = profile->samples;

	for (uint32_t i = 0; samples && i < rp_labels_count(samples); i++)
		if (task_matches(
			    pattern,
			    rp_label_text(samples, rp_labels_at(samples, i)->of[RP_LABEL_TASK])))
			return true;
	return false;
}

/* A pattern without a leading slash can match from any level of the path. */
static bool cgroup_matches(const char *pattern, const char *path)
{
	char glob[RP_NAME_MAX];
	size_t length;

	if (rp_starts_with(pattern, CGROUP_MOUNT "/"))
		pattern += strlen(CGROUP_MOUNT);
	length = strlen(pattern);
	snprintf(glob, sizeof(glob), "%.*s", (int)(length - rp_ends_with(pattern, length, "/")),
		 pattern);

	/* systemd writes backslashes into names, so they stand for themselves. */
	for (const char *from = path; from;
	     from = *pattern == '/' ? nullptr : strchr(from + 1, '/'))
		if (fnmatch(glob, from + (*pattern != '/' && *from == '/'),
			    FNM_LEADING_DIR | FNM_NOESCAPE) == 0)
			return true;
	return false;
}

static bool is_selected(const struct rp_selection *selection, enum rp_label label, const char *text)
{
	const struct rp_globs globs =
		label == RP_LABEL_TASK ? selection->tasks : selection->cgroups;

	if (label == RP_LABEL_PROCESS) {
		for (size_t i = 0; i < selection->pid_count; i++)
			if (rp_is_digit(*text) && strtol(text, nullptr, 10) == selection->pids[i])
				return true;
		return !selection->pid_count;
	}
	for (size_t i = 0; i < globs.count; i++)
		if ((label == RP_LABEL_TASK ? task_matches : cgroup_matches)(globs.patterns[i],
									     text))
			return true;
	return !globs.count;
}

static bool has_slice(const struct rp_selection *selection, const struct rp_origin *origin,
		      uint64_t slice)
{
	return !selection->to_ns || (rp_slice_middle(origin, slice) >= selection->from_ns &&
				     rp_slice_middle(origin, slice) < selection->to_ns);
}

static void add_choice(struct rp_origin *origin, const char *kind, const char *value)
{
	const size_t used = strlen(origin->choice);

	snprintf(origin->choice + used, sizeof(origin->choice) - used, "%s%s %s", used ? ", " : "",
		 kind, value);
}

/* Narrows the interval to the slices that are kept. Returns false if those are all. */
static bool narrow(struct rp_origin *origin, const struct rp_selection *selection)
{
	uint64_t first = 0, count = 0, from, end;

	if (!selection->to_ns)
		return false;
	for (uint64_t slice = origin->slices; slice-- > 0;) {
		if (has_slice(selection, origin, slice)) {
			first = slice;
			count++;
		}
	}
	if (count == origin->slices)
		return false;
	from = rp_max(origin->slices_from_ns + first * origin->slice_ns, origin->start_ns);
	end = origin->slices_from_ns + (first + count) * origin->slice_ns;
	if (first + count == origin->slices && origin->runs == 1 &&
	    origin->start_ns + origin->duration_ns + origin->slice_ns > end)
		end = rp_min(end, origin->start_ns + origin->duration_ns);
	end = rp_min(rp_less_by(end, from), origin->duration_ns);
	if (origin->switches != RP_NOT_KNOWN && origin->duration_ns)
		origin->switches = (uint64_t)((double)origin->switches * (double)end /
					      (double)origin->duration_ns);
	origin->start_ns = from;
	origin->duration_ns = end;

	/* A part of a command's run cannot be compared as a run of that command. */
	origin->command[0] = '\0';
	origin->status = origin->cut_short = RP_NOT_KNOWN;
	return true;
}

/* Only kernel time has labels. Whose the missing time is, nobody knows, so it is unaccounted. */
static void account_for_part(struct rp_profile *part)
{
	struct rp_origin *origin = &part->origin;
	const double busy =
		(double)rp_or_zero(origin->kernel_ns) + (double)rp_or_zero(origin->user_ns);
	uint64_t ticks = 0;

	origin->kernel_ns = origin->user_ns = origin->idle_ns = origin->guest_ns = RP_NOT_KNOWN;
	origin->irq_ns = origin->softirq_ns = origin->iowait_ns = RP_NOT_KNOWN;
	origin->command_cpu_ns = RP_NOT_KNOWN;
	if (origin->tick_ns == RP_NOT_KNOWN)
		return;
	for (uint32_t i = 0; i < rp_table_count(&part->samples->rows); i++)
		ticks += rp_sample_weight(part->samples, i, false);
	origin->kernel_ns = ticks * origin->tick_ns;

	/* A hypervisor takes its time from whatever runs, so the part has lost only its share. */
	if (origin->steal_ns != RP_NOT_KNOWN && busy > (double)origin->kernel_ns)
		origin->steal_ns =
			(uint64_t)((double)origin->steal_ns * ((double)origin->kernel_ns / busy));
	if (rp_or_zero(origin->missing))
		origin->unaccounted_ns =
			rp_or_zero(origin->unaccounted_ns) + origin->missing * origin->tick_ns;
	origin->missing = RP_NOT_KNOWN;
}

static void describe(struct rp_profile *part, const struct rp_selection *selection)
{
	struct rp_origin *origin = &part->origin;
	const size_t chosen = strlen(origin->choice);
	const bool narrowed = narrow(origin, selection);

	for (size_t i = 0; i < selection->tasks.count; i++)
		add_choice(origin, "task", selection->tasks.patterns[i]);
	for (size_t i = 0; i < selection->pid_count; i++) {
		char pid[16];

		snprintf(pid, sizeof(pid), "%" PRId32, selection->pids[i]);
		add_choice(origin, "pid", pid);
	}
	for (size_t i = 0; i < selection->cgroups.count; i++)
		add_choice(origin, "cgroup", selection->cgroups.patterns[i]);
	if (selection->cpus)
		add_choice(origin, "CPU", selection->cpus);
	if (narrowed || strlen(origin->choice) != chosen)
		account_for_part(part);
}

void rp_profile_narrow(struct rp_profile *part, const char *kind, const char *name)
{
	add_choice(&part->origin, kind, name);
	account_for_part(part);
}

struct rp_profile *rp_profile_part(const struct rp_profile *profile, const bool *kept,
				   struct rp_error *err)
{
	const struct rp_moves in_place = {};
	struct rp_profile *part = rp_profile_like(profile, err);

	if (part &&
	    rp_samples_add(part->samples, profile->samples, (struct rp_addition){ .kept = kept },
			   err) == 0 &&
	    rp_profile_count(part, in_place, part->origin.shows_waits, &part->counts, err) == 0)
		return part;
	rp_profile_free(part);
	return nullptr;
}

struct rp_profile *rp_profile_select(const struct rp_profile *profile,
				     const struct rp_selection *selection, struct rp_error *err)
{
	const struct rp_samples *samples = profile->samples;
	struct rp_profile *part;
	struct rp_cpus cpus;
	bool *sets, *rows; /* which of them are kept */

	if (rp_profile_check_sampled(profile, err) ||
	    (selection->cpus && rp_cpus_parse(&cpus, selection->cpus, err)) ||
	    (selection->pid_count && rp_profile_check_label(profile, RP_LABEL_PROCESS, err)) ||
	    (selection->cgroups.count && rp_profile_check_label(profile, RP_LABEL_CGROUP, err)) ||
	    (selection->to_ns && rp_profile_check_label(profile, RP_LABEL_SLICE, err)))
		return nullptr;
	sets = rp_alloc(rp_labels_count(samples) + rp_table_count(&samples->rows), sizeof(*sets),
			err);
	if (!sets)
		return nullptr;
	for (uint32_t i = 0; i < rp_labels_count(samples); i++) {
		const uint32_t *values = rp_labels_at(samples, i)->of;

		sets[i] = has_slice(selection, &profile->origin, values[RP_LABEL_SLICE]) &&
			  (!selection->cpus || cpus.has[values[RP_LABEL_CPU]]);
		for (enum rp_label label = 0; sets[i] && label < RP_TEXT_LABELS; label++)
			sets[i] = is_selected(selection, label,
					      rp_label_text(samples, values[label]));
	}
	rows = sets + rp_labels_count(samples);
	for (uint32_t i = 0; i < rp_table_count(&samples->rows); i++)
		rows[i] = sets[rp_sample_at(samples, i).labels];
	part = rp_profile_part(profile, rows, err);
	if (part)
		describe(part, selection);
	free(sets);
	return part;
}

struct rp_profile *rp_profile_choose(const struct rp_profile *profile, struct rp_globs tasks,
				     const char *cpus, struct rp_error *err)
{
	return rp_profile_select(profile, &(struct rp_selection){ .tasks = tasks, .cpus = cpus },
				 err);
}
