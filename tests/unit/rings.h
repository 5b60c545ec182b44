/* Rings without a kernel: records are written as it would write them. */
#ifndef RINGS_H
#define RINGS_H

#include "lib/sampler/ring.h"

/* All of them begin at this position. The caller frees them with free_rings(). */
struct rp_rings *make_rings(size_t count, uint32_t size, uint64_t position);
void free_rings(struct rp_rings *rings);

/* The head wraps at 2^32, as that of a 32-bit kernel does. */
void write_bytes(const struct rp_ring *ring, const void *bytes, size_t size);

/* The chain has the leaf first, and ends in 0. An empty one is a sample in user mode. */
void write_sample(const struct rp_ring *ring, uint64_t time, uint32_t tid, const uint64_t *chain);

/* A sample with more than that. The ring says whether it has raw data and a cgroup. */
struct full_sample {
	uint64_t time;
	uint32_t pid, tid;
	const uint64_t *chain;
	uint16_t mode; /* 0 for the usual one */
	uint32_t raw[3];
	uint64_t cgroup;
};

void write_full_sample(const struct rp_ring *ring, struct full_sample full);
void write_cgroup(const struct rp_ring *ring, uint64_t time, uint64_t id, const char *path);
void write_comm(const struct rp_ring *ring, uint64_t time, uint32_t tid, const char *name);
void write_task(const struct rp_ring *ring, uint32_t type, uint64_t time, uint32_t tid,
		uint32_t parent);

void write_new_thread(const struct rp_ring *ring, uint64_t time, uint32_t pid, uint32_t tid);

/* A switch in, or with PERF_MISC_SWITCH_OUT one out. */
void write_switch(const struct rp_ring *ring, uint64_t time, uint32_t tid, uint16_t misc);

/* A length of 0 takes the code away. */
void write_ksymbol(const struct rp_ring *ring, uint64_t time, uint64_t address, uint32_t length,
		   const char *name);

/* For a loss, with its count; for throttling; and for a type that nobody knows. */
void write_other(const struct rp_ring *ring, uint32_t type, uint64_t time, uint64_t count);

#endif
