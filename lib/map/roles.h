/* What a kernel function is for, as far as a report needs to know. */
#ifndef RP_ROLES_H
#define RP_ROLES_H

#include "ranges.h"

enum rp_role {
	RP_ROLE_NONE,
	RP_ROLE_PLUMBING, /* the scheduler's or a lock's own code, which is never the cause */
	RP_ROLE_IDLING,	  /* waits for nothing in particular, as poll does */

	RP_ROLE_ENTRY,	     /* leads to a system call or to a kernel thread's function */
	RP_ROLE_SYSTEM_CALL, /* by its name, it can be nothing else */
	RP_ROLE_HELPER,	     /* is a certain system call, if an entry has called it */
	RP_ROLE_PAGE_FAULT,
	RP_ROLE_IRQ,	     /* a hard interrupt */
	RP_ROLE_SOFTIRQS,    /* calls their handlers */
	RP_ROLE_HANDLER,     /* of one softirq */
	RP_ROLE_WORKER,	     /* calls the functions of a workqueue */
	RP_ROLE_WORKERS_OWN, /* is called by that, but is no work */
};

constexpr int RP_ROLE_SLOTS = 1024;

/* The well-known names as a hash table, and the map whose symbols are looked up in it. */
struct rp_roles {
	const struct rp_map *map;
	const struct rp_kernel_ranges *ranges;
	const char *words[RP_ROLE_SLOTS];
	uint8_t roles[RP_ROLE_SLOTS];
};

void rp_roles_init(struct rp_roles *roles, const struct rp_map *map,
		   const struct rp_kernel_ranges *ranges);

/*
 * Returns the role of a symbol. For a system call, a helper and a handler, *name becomes what it
 * stands for, such as "read", unless name is nullptr.
 */
enum rp_role rp_role_of(const struct rp_roles *roles, size_t symbol, struct rp_span *name);

#endif
