/* What the sources of intervals have in common. */
#ifndef RP_SOURCE_H
#define RP_SOURCE_H

#include "lib/profile/profile.h"

/* The first member of each kind of source. */
struct rp_source {
	struct rp_map *map;
	int fd;
	int (*drain)(struct rp_source *source, struct rp_error *err); /* may be nullptr */
	struct rp_profile *(*take)(struct rp_source *source, struct rp_error *err);
	void (*restart)(struct rp_source *source); /* forgets the last interval; may be nullptr */
	void (*clear)(struct rp_source *source);   /* frees what that kind has beyond this */
	char command[sizeof(((struct rp_origin *)0)->command)];
};

/* Each sets *source as soon as there is one to free. */
int rp_buffer_source_open(struct rp_source **source, const struct rp_source_options *options,
			  struct rp_error *err);
int rp_sampler_open(struct rp_source **source, const struct rp_source_options *options,
		    struct rp_error *err);

#endif
