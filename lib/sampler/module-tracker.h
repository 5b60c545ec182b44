/* Keeping track of the modules, which send no record when they come or go. */
#ifndef RP_MODULE_TRACKER_H
#define RP_MODULE_TRACKER_H

#include "address-space.h"

/* All zeroes to begin with. */
struct rp_module_tracker {
	bool has_list; /* a kernel without modules has none */
	struct rp_input list;
	struct rp_names modules; /* each as its name and its address */
	uint64_t time;		 /* when that list was read */
	struct rp_buffer text;
};

/* loaded.c */

/* To be called before kallsyms is first read, so that no change can fall between the two. */
int rp_tracker_begin(struct rp_module_tracker *loaded, struct rp_error *err);

/* Adds the code of that first kallsyms, which has to outlive it. */
int rp_tracker_adopt(const struct rp_module_tracker *loaded, struct rp_address_space *space,
		     const struct rp_map *kallsyms, struct rp_error *err);

/* Looks for changes. Only a new module makes it read kallsyms again. */
int rp_tracker_update(struct rp_module_tracker *loaded, struct rp_address_space *space,
		      struct rp_error *err);
void rp_tracker_free(struct rp_module_tracker *loaded);

/* bpf.c */

/* Fills a table from the address of each BPF function to its size, as far as the kernel tells. */
int rp_bpf_sizes(struct rp_table *sizes, struct rp_error *err);

#endif
