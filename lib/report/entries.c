/* Grouping samples by their way into the kernel: a call, a fault, an interrupt or a thread. */
#include <stdlib.h>

#include "lib/map/roles.h"
#include "stacks.h"

/* How far the frames from the outermost to one frame have settled the entry. */
enum stage {
	ENTERING,  /* all are entry code, so the next may be a system call */
	OUTERMOST, /* only the name of the outermost function is known */
	IN_SOFTIRQS,
	IN_WORKER,
	SETTLED,
};

struct entry {
	uint32_t group;
	enum stage stage;
};

struct function {
	bool known;
	enum rp_role role;
	struct rp_span name;
};

static uint32_t add_group(struct rp_groups *groups, const char *prefix, struct rp_span name,
			  struct rp_error *err)
{
	char text[RP_NAME_MAX + 16];
	const size_t length = strlen(prefix);

	memcpy(text, prefix, length + 1);
	memcpy(text + length, name.text, name.length);
	return rp_names_put(&groups->names, text, length + name.length, err);
}

/* Returns the entry of a frame, given its caller's. The innermost way in wins. */
static struct entry enter(struct rp_groups *groups, struct entry caller, struct function function,
			  const char *symbol, struct rp_error *err)
{
	const struct rp_span own = { symbol, strlen(symbol) }, none = { "", 0 };
	const enum rp_role role = function.role;
	const bool unsettled = caller.stage <= OUTERMOST;

	if (role == RP_ROLE_IRQ)
		return (struct entry){ add_group(groups, "irq", none, err), SETTLED };
	if (role == RP_ROLE_PAGE_FAULT)
		return (struct entry){ add_group(groups, "page fault", none, err), SETTLED };
	if ((role == RP_ROLE_SYSTEM_CALL && unsettled) ||
	    (role == RP_ROLE_HELPER && caller.stage == ENTERING))
		return (struct entry){ add_group(groups, "", function.name, err), SETTLED };
	if (role == RP_ROLE_SOFTIRQS)
		return (struct entry){ add_group(groups, "softirq", none, err), IN_SOFTIRQS };
	if (role == RP_ROLE_HANDLER && caller.stage == IN_SOFTIRQS)
		return (struct entry){ add_group(groups, "softirq ", function.name, err), SETTLED };
	if (role == RP_ROLE_WORKER && caller.group != RP_NONE)
		return (struct entry){ caller.group, IN_WORKER };
	if (caller.stage == IN_WORKER) {
		if (role == RP_ROLE_PLUMBING || role == RP_ROLE_WORKERS_OWN)
			return (struct entry){ caller.group, SETTLED };
		return (struct entry){ add_group(groups, "work ", own, err), SETTLED };
	}
	if (caller.stage != ENTERING || (role == RP_ROLE_ENTRY && caller.group != RP_NONE))
		return caller;

	/* On arm, the frame of a system call's return lies just before the entry code. */
	if (role == RP_ROLE_ENTRY || rp_starts_with(symbol, "__idmap_text"))
		return (struct entry){ add_group(groups, "", own, err), ENTERING };
	return (struct entry){ add_group(groups, "", own, err), OUTERMOST };
}

int rp_group_by_entry(struct rp_groups *groups, const struct rp_stacks *stacks,
		      struct rp_error *err)
{
	struct function *functions =
		rp_alloc(stacks->map->count + RP_SPECIALS, sizeof(*functions), err);
	struct entry *entries = rp_alloc_block(stacks->frame_count * sizeof(*entries), err);
	struct rp_roles roles;
	int rc = -1;

	if (!functions || !entries)
		goto out;
	rp_roles_init(&roles, stacks->map, &stacks->profile->ranges);
	for (uint32_t i = 0; i < stacks->frame_count; i++) {
		const uint32_t caller = rp_stacks_caller(stacks, i), symbol = stacks->symbols[i];
		struct function *function = &functions[symbol];

		entries[i] =
			caller == RP_NONE ? (struct entry){ RP_NONE, ENTERING } : entries[caller];
		if (!function->known)
			function->role = rp_role_of(&roles, symbol, &function->name);
		function->known = true;
		if (function->role == RP_ROLE_NONE && entries[i].stage != ENTERING &&
		    entries[i].stage != IN_WORKER)
			continue;
		entries[i] =
			enter(groups, entries[i], *function, rp_row_name(stacks->map, symbol), err);
		if (entries[i].group == RP_NONE)
			goto out;
	}
	for (uint32_t i = 0; i < rp_table_count(&stacks->table->rows); i++)
		groups->of_sample[i] = entries[rp_stacks_at(stacks, i).frame].group;
	rc = 0;
out:
	free(functions);
	free(entries);
	return rc;
}
