/* The ticks of functions with their callees. */
#ifndef RP_LINEAGE_H
#define RP_LINEAGE_H

#include "call-tree.h"

/* Makes the finished tree of a subject, in no order. The caller frees it, always. */
int rp_tree_of(struct rp_tree *tree, const struct rp_subject *subject, const uint32_t *functions,
	       struct rp_error *err);

/* Returns the inclusive ticks of each of so many functions, for the caller to free. */
uint64_t *rp_tree_inclusive(const struct rp_tree *tree, size_t functions, struct rp_error *err);

#endif
