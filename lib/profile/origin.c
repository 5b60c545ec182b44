/* Where a profile came from, and what that lets it be combined with. */
#include <inttypes.h>

#include "fields.h"
#include "profile.h"

#define FIELD(member, type)                                                   \
	{                                                                     \
#member, RP_FIELD_##type, offsetof(struct rp_origin, member), \
			sizeof(((struct rp_origin *)0)->member)               \
	}

static const struct rp_field fields[] = {
	FIELD(source, SOURCE),	     FIELD(mode, MODE),		 FIELD(event, EVENT),
	FIELD(scope, SCOPE),	     FIELD(tick_ns, NUMBER),	 FIELD(tick_cycles, NUMBER),
	FIELD(start_ns, MOMENT),     FIELD(duration_ns, AMOUNT), FIELD(runs, AMOUNT),
	FIELD(cpus, NUMBER),	     FIELD(kernel_ns, AMOUNT),	 FIELD(user_ns, AMOUNT),
	FIELD(idle_ns, AMOUNT),	     FIELD(lost, AMOUNT),	 FIELD(throttled, AMOUNT),
	FIELD(unsampled_ns, AMOUNT), FIELD(shortened, AMOUNT),	 FIELD(missing, AMOUNT),
	FIELD(command, TEXT),	     FIELD(choice, TEXT),	 FIELD(release, TEXT),
	FIELD(build_id, TEXT),	     FIELD(boot, TEXT),
};

const struct rp_field *rp_origin_field(size_t index)
{
	return index < ARRAY_SIZE(fields) ? &fields[index] : NULL;
}

const char *rp_field_word(enum rp_field_type type, int value)
{
	static const char words[][5][10] = {
		[RP_FIELD_SOURCE] = { "buffer", "sampler" },
		[RP_FIELD_MODE] = { "off", "cpu", "schedule", "sleep", "kvm" },
		[RP_FIELD_EVENT] = { "cpu-clock", "cycles" },
		[RP_FIELD_SCOPE] = { "machine", "command", "processes", "mixed" },
	};

	if (value < 0 || (size_t)value >= ARRAY_SIZE(words[0]) || !words[type][value][0])
		return NULL;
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

void rp_origin_add(struct rp_origin *sum, const struct rp_origin *other)
{
	const uint64_t missing = sum->missing;

	if (sum->mode != other->mode)
		sum->mode = RP_MODE_UNKNOWN;
	if (sum->scope != other->scope || strcmp(sum->choice, other->choice) != 0)
		sum->scope = RP_SCOPE_MIXED;
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		void *ours = (char *)sum + fields[i].offset;
		const void *theirs = (const char *)other + fields[i].offset;

		if (fields[i].type == RP_FIELD_TEXT && strcmp(ours, theirs) != 0)
			memset(ours, 0, fields[i].size);
		if (fields[i].type >= RP_FIELD_NUMBER)
			*(uint64_t *)ours = sum_of(fields[i].type, *(const uint64_t *)ours,
						   *(const uint64_t *)theirs);
	}

	/* Ticks that are known to be missing stay so, whatever the other run may lack. */
	if (sum->missing == RP_NOT_KNOWN && rp_min(missing, other->missing))
		sum->missing = rp_min(missing, other->missing);
}

void rp_origin_subtract(struct rp_origin *later, const struct rp_origin *earlier)
{
	const bool timed = later->runs == 1 && earlier->runs == 1 &&
			   later->start_ns != RP_NOT_KNOWN && earlier->start_ns <= later->start_ns;

	later->duration_ns = timed ? later->start_ns - earlier->start_ns : RP_NOT_KNOWN;
	later->start_ns = timed ? earlier->start_ns : RP_NOT_KNOWN;
	later->runs = 1;
}

struct witness {
	const struct rp_origin *origin;
	const char *path;
};

static struct witness witness_of(const struct rp_profile *profile)
{
	if (profile->evidence)
		return (struct witness){ &profile->evidence->origin, profile->evidence->path };
	return (struct witness){ &profile->origin, profile->path };
}

/* Fails if both values are known, and differ. */
static int check_text(const struct witness both[2], const char *what, const char *first,
		      const char *second, struct rp_error *err)
{
	if (!*first || !*second || strcmp(first, second) == 0)
		return 0;
	return rp_fail(err, RP_ERROR_MISMATCH, "%s: its %s is %s, but that of %s is %s",
		       both[1].path, what, second, both[0].path, first);
}

static const char *mode_text(const struct rp_origin *origin)
{
	return origin->mode == RP_MODE_UNKNOWN ? "" : rp_mode_name(origin->mode);
}

static const char *tick_text(const struct rp_origin *origin, char *text, size_t size)
{
	if (origin->tick_ns != RP_NOT_KNOWN)
		snprintf(text, size, "%" PRIu64 " ns", origin->tick_ns);
	else if (origin->tick_cycles != RP_NOT_KNOWN)
		snprintf(text, size, "%" PRIu64 " cycles", origin->tick_cycles);
	else
		*text = '\0';
	return text;
}

static int check_snapshots(const struct witness both[2], struct rp_error *err)
{
	for (size_t i = 0; i < 2; i++)
		if (both[i].origin->duration_ns != RP_NOT_KNOWN ||
		    both[i].origin->source != RP_SOURCE_BUFFER)
			return rp_fail(err, RP_ERROR_MISMATCH,
				       "%s: it is an interval, so it and %s are not two snapshots",
				       both[i].path, both[1 - i].path);
	return check_text(both, "boot", both[0].origin->boot, both[1].origin->boot, err);
}

int rp_origins_check(const struct rp_profile *profile, const struct rp_profile *other,
		     enum rp_purpose purpose, struct rp_error *err)
{
	const struct witness both[2] = { witness_of(profile), witness_of(other) };
	const struct rp_origin *a = both[0].origin, *b = both[1].origin;
	char a_tick[32], b_tick[32];

	if (check_text(both, "mode", mode_text(a), mode_text(b), err))
		return -1;
	if (purpose == RP_TO_COMPARE)
		return 0;
	if (check_text(both, "source", rp_source_name(a->source), rp_source_name(b->source), err) ||
	    check_text(both, "event", rp_event_name(a->event), rp_event_name(b->event), err) ||
	    check_text(both, "tick", tick_text(a, a_tick, sizeof(a_tick)),
		       tick_text(b, b_tick, sizeof(b_tick)), err))
		return -1;
	if (purpose == RP_TO_SUBTRACT && check_snapshots(both, err))
		return -1;
	if (profile->forced || other->forced)
		return 0;
	if (check_text(both, "build ID", a->build_id, b->build_id, err))
		return -1;
	return check_text(both, "kernel release", a->release, b->release, err);
}
