/* What the ways of comparing two maps share. */
#ifndef RP_COMPARE_H
#define RP_COMPARE_H

#include "map.h"

/* The symbol is the last one at or below the position. */
bool rp_map_has_name(const struct rp_map *map, size_t symbol, uint64_t position, const char *name);

/* Says that the map lacks a name which the other has at this position. Returns -1. */
int rp_map_fail_name(const struct rp_map *map, const struct rp_map *other, uint64_t position,
		     const char *name, struct rp_error *err);

#endif
