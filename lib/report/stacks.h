/*
 * Every tick of a profile in exactly one stack of symbols. A histogram gives stacks of one frame,
 * so whatever is built on these serves both sources.
 */
#ifndef RP_PATHS_H
#define RP_PATHS_H

#include "report.h"

/* What is no symbol of the map is numbered on from its count. */
enum rp_special {
	RP_SPECIAL_UNKNOWN,
	RP_SPECIAL_MISSING,
	RP_SPECIAL_OTHER,
	RP_SPECIALS,
};

/* A frame. It comes after its caller's. */
struct rp_link {
	uint32_t caller; /* or RP_NONE */
	uint32_t symbol;
	uint64_t position;
};

struct rp_paths {
	struct rp_link
		*links; /* the last one is a root for RP_OTHER, which nothing uses at first */
	struct rp_sample *samples;
	uint32_t link_count, sample_count;
	const struct rp_names *tasks; /* NULL for a histogram */
};

/* The caller frees the paths, always. */
int rp_paths_make(struct rp_paths *paths, const struct rp_subject *subject, struct rp_error *err);

/* Drops the samples that these options of a graph do not let through. */
int rp_paths_filter(struct rp_paths *paths, const struct rp_map *map,
		    const struct rp_graph_options *options, struct rp_error *err);
void rp_paths_free(struct rp_paths *paths);

/* The name of a symbol or of a special. */
const char *rp_link_name(const struct rp_map *map, uint32_t symbol);

/* rp_filter_symbol() for either. */
void rp_filter_link(const struct rp_options *options, const struct rp_map *map, uint32_t symbol,
		    struct rp_matches *matches);

static inline uint32_t rp_special(const struct rp_map *map, enum rp_special special)
{
	return (uint32_t)map->count + special;
}

#endif
