/* Which map a raw profile belongs with. Another kernel's would give a plausible, wrong report. */
#ifndef RP_MAP_VALIDATION_H
#define RP_MAP_VALIDATION_H

#include "lib/profile/profile.h"

/* Opens a profile and peeks at it. */
int rp_profile_input(struct rp_input *input, const char *path, struct rp_error *err);

/* Reads the running kernel's counters again, into a profile that is like the snapshot. */
struct rp_profile *rp_profile_reread(struct rp_profile *snapshot, struct rp_error *err);

/* Finds the map of the running kernel's profile, which has this shape. */
struct rp_map *rp_map_for_live(const struct rp_shape *shape, unsigned int flags,
			       struct rp_error *err);

/* Finds the map of a saved raw profile. */
struct rp_map *rp_map_for_saved(const char *profile, unsigned int flags, struct rp_error *err);

/* Settles a raw profile's step by the map, and makes every test of the pair that there is. */
int rp_map_validate(struct rp_profile *profile, const struct rp_map *map, unsigned int flags,
		    struct rp_error *err);

#endif
