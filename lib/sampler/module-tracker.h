/* Keeping track of the modules, which send no record when they come or go. */
#ifndef RP_MODULE_TRACKER_H
#define RP_MODULE_TRACKER_H

#include "address-space.h"

struct rp_module_tracker {
	const char *root;	 /* the folder that has proc and sys: "", except in a test */
	struct rp_names modules; /* "NAME ADDRESS INODE": a module that is loaded again differs */
	uint64_t time;		 /* when that list was last known to be right */
	long uevents;		 /* the kernel's count of them at that time, or -1 */
	int uevents_fd;		 /* the file that has the count, or -1 */
};

/* Lists the modules. Call it before kallsyms is first read, so that no change falls in between. */
int rp_tracker_begin(struct rp_module_tracker *tracker, const char *root, uint64_t now,
		     struct rp_error *err);

/* Frees a tracker, also one that is all zeroes or has failed to begin. */
void rp_tracker_end(struct rp_module_tracker *tracker);

/* Adds the code of that first kallsyms, which has to outlive the address space. */
int rp_tracker_adopt(const struct rp_module_tracker *tracker, struct rp_address_space *space,
		     const struct rp_map *kallsyms, struct rp_error *err);

/* Looks for changes. Only a new module makes it read kallsyms again. */
int rp_tracker_update(struct rp_module_tracker *tracker, struct rp_address_space *space,
		      uint64_t now, struct rp_error *err);

/* Fills a table from the address of each BPF function to its size, as far as the kernel tells. */
int rp_bpf_sizes(struct rp_table *sizes, struct rp_error *err);

#endif
