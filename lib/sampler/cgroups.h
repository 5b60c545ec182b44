/* The paths of the cgroups, by the ID that samples carry. */
#ifndef RP_CGROUPS_H
#define RP_CGROUPS_H

#include "lib/base/hash-table.h"

/* It starts as all zeroes. */
struct rp_cgroups {
	struct rp_table
		ids; /* key: the low half of an ID, which is the inode; value: a path's index */
	struct rp_names paths;
	uint32_t scanned; /* how many there were at the last scan */
	bool is_version_1;
};

/* Lists the cgroups that exist, in place of all that were known. */
int rp_cgroups_scan(struct rp_cgroups *cgroups, struct rp_error *err);

/* Whether so many have been added since the scan that most are likely to be gone again. */
bool rp_cgroups_are_stale(const struct rp_cgroups *cgroups);
int rp_cgroups_add(struct rp_cgroups *cgroups, uint64_t id, const char *path, struct rp_error *err);

/* Returns RP_UNKNOWN for an ID that is not known. */
const char *rp_cgroup_path(const struct rp_cgroups *cgroups, uint64_t id);

/* Asks /proc for a thread's cgroup. Returns 0 if that is not known. */
uint64_t rp_cgroup_of(const struct rp_cgroups *cgroups, uint32_t tid);
void rp_cgroups_free(struct rp_cgroups *cgroups);

#endif
