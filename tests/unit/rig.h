/* A collector with rings and a small map, for tests of the sampler that need no kernel. */
#ifndef RIG_H
#define RIG_H

#include "harness.h"
#include "lib/sampler/collector.h"
#include "rings.h"

#define CHAIN(...) ((const uint64_t[]){ __VA_ARGS__, 0 })
constexpr int SLIDE = 0x100000; /* the core runs this far above its map's addresses */
#define AT(address) (SLIDE + (address))
constexpr int TEXT_END = 0x1900;
constexpr uint64_t MS = 1'000'000;

struct rig {
	struct rp_map *map;
	struct rp_rings *rings;
	struct rp_ring *ring; /* the first */
	struct rp_collector collector;
};

struct rig *set_up(size_t rings, uint32_t size, uint64_t position);
void tear_down(struct rig *rig);
void drain(struct rig *rig, uint64_t until);

/* Drains the rings up to a time, and ends the interval there. */
struct rp_profile *take(struct rig *rig, uint64_t time);

/* Compares a profile's stacks with these folded ones. */
void expect_stacks(const struct rp_profile *profile, const char *name, const char *expected);

/* Compares a profile's groups of one kind with these, as in "a=3 b=1", the busiest first. */
void expect_groups(const struct rp_profile *profile, enum rp_by by, const char *name,
		   const char *expected);

/* Compares the stacks of all that is in the rings, and frees the rig. */
void expect(struct rig *rig, const char *name, const char *expected);

#endif
