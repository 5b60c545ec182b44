/* Where a profile came from, and what that lets it be combined with. */
#include <inttypes.h>

#include "fields.h"
#include "profile.h"

#define PLACE(member) offsetof(struct rp_origin, member), sizeof(((struct rp_origin *)0)->member)

/* clang-format off */
#define FIELD(member, type) { #member, RP_FIELD_##type, PLACE(member), false }
#define FACT(member, type) { #member, RP_FIELD_##type, PLACE(member), true }
/* clang-format on */

static const struct rp_field fields[] = {
	FIELD(source, SOURCE),
	FIELD(mode, MODE),
	FIELD(event, EVENT),
	FIELD(scope, SCOPE),
	FIELD(tick_ns, NUMBER),
	FIELD(tick_cycles, NUMBER),
	FIELD(start_ns, MOMENT),
	FIELD(duration_ns, AMOUNT),
	FIELD(runs, AMOUNT),
	FIELD(cpus, NUMBER),
	FIELD(kernel_ns, AMOUNT),
	FIELD(user_ns, AMOUNT),
	FIELD(idle_ns, AMOUNT),
	FIELD(lost, AMOUNT),
	FIELD(throttled, AMOUNT),
	FIELD(unsampled_ns, AMOUNT),
	FIELD(shortened, AMOUNT),
	FIELD(missing, AMOUNT),
	FIELD(command, TEXT),
	FIELD(choice, TEXT),
	FIELD(release, TEXT),
	FIELD(build_id, TEXT),
	FIELD(boot, TEXT),
	FACT(method, METHOD),
	FACT(steal_ns, AMOUNT),
	FACT(guest_ns, AMOUNT),
	FACT(unaccounted_ns, AMOUNT),
	FACT(irq_ns, AMOUNT),
	FACT(softirq_ns, AMOUNT),
	FACT(iowait_ns, AMOUNT),
	FACT(status, NUMBER),
	FACT(command_cpu_ns, AMOUNT),
	FACT(cut_short, AMOUNT),
	FACT(series, NUMBER),
	FACT(switches, AMOUNT),
	FACT(lost_switches, AMOUNT),
	FACT(wait_gap_ns, AMOUNT),
	FACT(slices, SLICES),
	FACT(slice_ns, SLICES),
	FACT(slices_from_ns, SLICES),
};

const struct rp_field *rp_origin_field(size_t index)
{
	return index < ARRAY_SIZE(fields) ? &fields[index] : nullptr;
}

const char *rp_field_word(enum rp_field_type type, int value)
{
	static const char words[][5][10] = {
		[RP_FIELD_SOURCE] = { "buffer", "sampler" },
		[RP_FIELD_MODE] = { "off", "cpu", "schedule", "sleep", "kvm" },
		[RP_FIELD_EVENT] = { "cpu-clock", "cycles" },
		[RP_FIELD_SCOPE] = { "machine", "command", "processes", "mixed" },
		[RP_FIELD_METHOD] = { "none", "per-task", "per-cpu" },
		[RP_FIELD_STATE] = { "running", "blocked", "sleeping", "preempted", "waiting" },
	};

	if (value < 0 || (size_t)value >= ARRAY_SIZE(words[0]) || !words[type][value][0])
		return nullptr;
	return words[type][value];
}

static const char *name_of(enum rp_field_type type, int value)
{
	const char *word = rp_field_word(type, value);

	return word ? word : "unknown";
}

const char *rp_source_name(enum rp_source_kind source)
{
	return name_of(RP_FIELD_SOURCE, (int)source);
}

const char *rp_mode_name(enum rp_mode mode)
{
	return name_of(RP_FIELD_MODE, mode);
}

const char *rp_event_name(enum rp_event event)
{
	return name_of(RP_FIELD_EVENT, (int)event);
}

const char *rp_scope_name(enum rp_scope scope)
{
	return name_of(RP_FIELD_SCOPE, (int)scope);
}

const char *rp_method_name(enum rp_method method)
{
	return name_of(RP_FIELD_METHOD, (int)method);
}

const char *rp_state_name(enum rp_state state)
{
	return name_of(RP_FIELD_STATE, (int)state);
}

void rp_origin_init(struct rp_origin *origin)
{
	*origin = (struct rp_origin){ .mode = RP_MODE_UNKNOWN };
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (fields[i].type >= RP_FIELD_NUMBER)
			memset((char *)origin + fields[i].offset, 0xff, sizeof(uint64_t));
	origin->runs = 1;
}

static uint64_t sum_of(enum rp_field_type type, uint64_t a, uint64_t b)
{
	if (a == RP_NOT_KNOWN || b == RP_NOT_KNOWN)
		return RP_NOT_KNOWN;
	if (type == RP_FIELD_AMOUNT)
		return a + rp_min(b, RP_NOT_KNOWN - a);
	if (type == RP_FIELD_MOMENT)
		return rp_min(a, b);
	return a == b ? a : RP_NOT_KNOWN;
}

/* The sum of two gaps. One that is known stays so, whatever the other run may lack. */
static uint64_t sum_of_gaps(uint64_t a, uint64_t b)
{
	if (!rp_or_zero(a) && !rp_or_zero(b))
		return rp_max(a, b);
	return sum_of(RP_FIELD_AMOUNT, rp_or_zero(a), rp_or_zero(b));
}

void rp_origin_add(struct rp_origin *sum, const struct rp_origin *other)
{
	const struct rp_origin before = *sum;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		void *ours = (char *)sum + fields[i].offset;
		const void *theirs = (const char *)other + fields[i].offset;

		if (fields[i].type == RP_FIELD_TEXT && strcmp(ours, theirs) != 0)
			memset(ours, 0, fields[i].size);
		if (fields[i].type >= RP_FIELD_NUMBER && fields[i].type != RP_FIELD_SLICES)
			*(uint64_t *)ours = sum_of(fields[i].type, *(const uint64_t *)ours,
						   *(const uint64_t *)theirs);
	}
	if (before.mode != other->mode)
		sum->mode = RP_MODE_UNKNOWN;
	if (before.scope != other->scope || strcmp(before.choice, other->choice) != 0)
		sum->scope = RP_SCOPE_MIXED;
	if (before.method == RP_METHOD_NONE)
		sum->method = other->method;

	/* The intervals of one recording are one long run. */
	if (sum->series != RP_NOT_KNOWN)
		sum->runs = before.runs;
	if (before.status == RP_NOT_KNOWN || other->status == RP_NOT_KNOWN)
		sum->status = rp_min(before.status, other->status);
	else if (before.status != other->status)
		sum->status = RP_STATUS_MIXED;
	sum->missing = sum_of_gaps(before.missing, other->missing);
	sum->lost = sum_of_gaps(before.lost, other->lost);
	sum->throttled = sum_of_gaps(before.throttled, other->throttled);
	sum->steal_ns = sum_of_gaps(before.steal_ns, other->steal_ns);
	sum->unaccounted_ns = sum_of_gaps(before.unaccounted_ns, other->unaccounted_ns);
	sum->cut_short = sum_of_gaps(before.cut_short, other->cut_short);
}

void rp_origin_subtract(struct rp_origin *later, const struct rp_origin *earlier)
{
	const bool timed = later->runs == 1 && earlier->runs == 1 &&
			   later->start_ns != RP_NOT_KNOWN && earlier->start_ns <= later->start_ns;

	later->duration_ns = timed ? later->start_ns - earlier->start_ns : RP_NOT_KNOWN;
	later->start_ns = timed ? earlier->start_ns : RP_NOT_KNOWN;
	later->runs = 1;
}

void rp_evidence_add(struct rp_evidence *evidence, const struct rp_profile *profile)
{
	const struct rp_origin *origin = &profile->origin;
	char tick[32] = "";
	const char *values[RP_IDENTITIES] = {
		[RP_IDENTITY_MODE] = rp_field_word(RP_FIELD_MODE, origin->mode),
		[RP_IDENTITY_SOURCE] = rp_source_name(origin->source),
		[RP_IDENTITY_EVENT] = rp_event_name(origin->event),
		[RP_IDENTITY_METHOD] = origin->method ? rp_method_name(origin->method) : nullptr,
		[RP_IDENTITY_TICK] = tick,
		[RP_IDENTITY_BUILD_ID] = origin->build_id,
		[RP_IDENTITY_RELEASE] = origin->release,
	};

	if (origin->tick_ns != RP_NOT_KNOWN)
		snprintf(tick, sizeof(tick), "%" PRIu64 " ns", origin->tick_ns);
	else if (origin->tick_cycles != RP_NOT_KNOWN)
		snprintf(tick, sizeof(tick), "%" PRIu64 " cycles", origin->tick_cycles);
	for (size_t i = 0; i < RP_IDENTITIES; i++) {
		if (evidence->of[i].value[0])
			continue;
		if (profile->evidence) {
			evidence->of[i] = profile->evidence->of[i];
		} else if (values[i]) {
			snprintf(evidence->of[i].value, sizeof(evidence->of[i].value), "%s",
				 values[i]);
			snprintf(evidence->of[i].path, sizeof(evidence->of[i].path), "%s",
				 profile->path);
		}
	}
}

/* Fails if both values are known, and differ. */
static int check_same(const char *what, const char *path, const char *value, const char *other_path,
		      const char *other_value, struct rp_error *err)
{
	if (!*value || !*other_value || strcmp(value, other_value) == 0)
		return 0;
	return rp_fail(err, RP_ERROR_MISMATCH, "%s: its %s is %s, but that of %s is %s", other_path,
		       what, other_value, path, value);
}

int rp_origins_check(const struct rp_profile *profile, const struct rp_profile *other,
		     enum rp_purpose purpose, struct rp_error *err)
{
	static const char names[RP_IDENTITIES][16] = {
		"mode", "source", "event", "sampling method", "tick", "build ID", "kernel release"
	};
	const struct rp_profile *const both[] = { profile, other };
	struct rp_evidence ours = {}, theirs = {};
	size_t count = profile->forced || other->forced ? RP_IDENTITY_BUILD_ID : RP_IDENTITIES;

	if (purpose == RP_TO_COMPARE)
		count = RP_IDENTITY_MODE + 1;
	rp_evidence_add(&ours, profile);
	rp_evidence_add(&theirs, other);
	for (size_t i = 0; i < count; i++)
		if (check_same(names[i], ours.of[i].path, ours.of[i].value, theirs.of[i].path,
			       theirs.of[i].value, err))
			return -1;
	if (profile->origin.shows_waits != other->origin.shows_waits)
		return rp_fail(err, RP_ERROR_MISMATCH, "of %s and %s, only one shows its waits",
			       profile->path, other->path);
	if (purpose != RP_TO_SUBTRACT)
		return 0;
	for (size_t i = 0; i < 2; i++)
		if (both[i]->origin.duration_ns != RP_NOT_KNOWN ||
		    both[i]->origin.source != RP_SOURCE_BUFFER)
			return rp_fail(err, RP_ERROR_MISMATCH,
				       "%s: it is an interval, so it and %s are not two snapshots",
				       both[i]->path, both[1 - i]->path);
	return check_same("boot", profile->path, profile->origin.boot, other->path,
			  other->origin.boot, err);
}
