/* Which code is at which address of the running kernel, as modules and programs come and go. */
#ifndef RP_ADDRESS_SPACE_H
#define RP_ADDRESS_SPACE_H

#include "lib/profile/profile.h"

/* One run of code outside the core. */
struct rp_region {
	const struct rp_map *map; /* of one segment */
	struct rp_map *own;	  /* the same, unless it is borrowed */
	uint64_t start, end;
	uint64_t since, until; /* the times between which it can have been there */
	uint32_t position;     /* 0 until a sample needs one */
	bool dropped;	       /* only its samples still need it */
};

/*
 * The running kernel's code. A region gets its positions when a sample of the interval first needs
 * them. The lists hold pointers to regions.
 */
struct rp_address_space {
	const struct rp_map *core;
	uint64_t core_address;
	struct rp_buffer present; /* by address, without overlaps */
	struct rp_buffer leaving; /* gone, but samples from their time may still come */
	struct rp_buffer used;	  /* by position */
};

/* Adds a module in place of what it overlaps. Takes ownership of `own`, also if it fails. */
int rp_space_add(struct rp_address_space *space, const struct rp_map *map, struct rp_map *own,
		 uint64_t since, struct rp_error *err);

/* Adds a BPF program or a trampoline in place of what it overlaps. */
int rp_space_add_generated(struct rp_address_space *space, const char *module,
			   const struct rp_symbol *symbol, struct rp_error *err);

/* Removes the code that starts at this address, from now on. */
void rp_space_remove(struct rp_address_space *space, uint64_t address);

/* Removes a module that went away at some time before `noticed`. */
int rp_space_remove_module(struct rp_address_space *space, const char *module, uint64_t noticed,
			   struct rp_error *err);

/* Frees what no sample after this time can be in. */
void rp_space_settle(struct rp_address_space *space, uint64_t time);

/* Finds the position of an address outside the core, or RP_NOWHERE if its code is uncertain. */
int rp_space_locate(struct rp_address_space *space, uint64_t address, uint64_t time,
		    uint32_t *position, struct rp_error *err);

/* Moves the samples to a new sampled profile, and gives it the symbols that they touch. */
int rp_space_export(const struct rp_address_space *space, struct rp_samples *samples,
		    struct rp_profile *profile, struct rp_error *err);

/* Forgets the positions that it has given out. */
void rp_space_restart(struct rp_address_space *space);
void rp_space_free(struct rp_address_space *space);

static inline size_t rp_region_count(const struct rp_buffer *list)
{
	return list->used / sizeof(struct rp_region *);
}

static inline struct rp_region *rp_region_at(const struct rp_buffer *list, size_t index)
{
	return ((struct rp_region *const *)list->data)[index];
}

#endif
