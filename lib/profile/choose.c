/* The part of a sampled run that some tasks spent on some CPUs. */
#include <fnmatch.h>
#include <stdlib.h>

#include "lib/base/cpus.h"
#include "profile.h"

static bool is_wanted(struct rp_globs tasks, const char *name)
{
	for (size_t i = 0; i < tasks.count; i++)
		if (fnmatch(tasks.patterns[i], name, 0) == 0)
			return true;
	return !tasks.count;
}

static int keep_samples(struct rp_profile *part, const struct rp_samples *stacks,
			struct rp_globs tasks, const struct rp_cpus *cpus, struct rp_error *err)
{
	const struct rp_moves in_place = { 0 };
	struct rp_labels *kept = rp_labels_copy(stacks, err);
	int rc;

	if (!kept)
		return -1;
	for (uint32_t i = 0; i < rp_labels_count(stacks); i++)
		if ((cpus && !cpus->has[kept[i].of[RP_LABEL_CPU]]) ||
		    !is_wanted(tasks, rp_label_text(stacks, kept[i].of[RP_LABEL_TASK])))
			kept[i].of[RP_LABEL_TASK] = RP_NONE;
	rc = rp_samples_add(part->samples, stacks, in_place, kept, err);
	free(kept);
	if (rc)
		return -1;
	return rp_samples_count(part->samples, in_place, &part->counts, err);
}

static void add_choice(struct rp_origin *origin, const char *kind, const char *value)
{
	const size_t used = strlen(origin->choice);

	snprintf(origin->choice + used, sizeof(origin->choice) - used, "%s%s %s", used ? ", " : "",
		 kind, value);
}

/* User and idle time were not counted by task or CPU. */
static void describe(struct rp_profile *part, struct rp_globs tasks, const char *cpus)
{
	struct rp_origin *origin = &part->origin;

	for (size_t i = 0; i < tasks.count; i++)
		add_choice(origin, "task", tasks.patterns[i]);
	if (cpus)
		add_choice(origin, "CPU", cpus);
	if (!tasks.count && !cpus)
		return;
	origin->kernel_ns = origin->user_ns = origin->idle_ns = RP_NOT_KNOWN;
	if (origin->tick_ns != RP_NOT_KNOWN)
		origin->kernel_ns = part->counts.sum * origin->tick_ns;
}

struct rp_profile *rp_profile_choose(const struct rp_profile *profile, struct rp_globs tasks,
				     const char *cpus, struct rp_error *err)
{
	struct rp_profile *part;
	struct rp_cpus set;

	if (rp_profile_check_sampled(profile, err) || (cpus && rp_cpus_parse(&set, cpus, err)))
		return NULL;
	part = rp_profile_like(profile, err);
	if (!part || keep_samples(part, profile->samples, tasks, cpus ? &set : NULL, err)) {
		rp_profile_free(part);
		return NULL;
	}
	describe(part, tasks, cpus);
	return part;
}

int rp_profile_check_sampled(const struct rp_profile *profile, struct rp_error *err)
{
	if (profile->samples)
		return 0;
	return rp_fail_with(
		RP_REMEDY_SAMPLE, err, RP_ERROR_INPUT,
		"%s: it comes from the kernel's buffer, which has no callers, tasks or CPUs",
		profile->path);
}
