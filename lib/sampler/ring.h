/* Reading the kernel's rings of records in the order of time. */
#ifndef RP_RING_H
#define RP_RING_H

#include "lib/base/base.h"
#include "perf.h"

struct rp_ring {
	struct perf_control *control; /* nullptr if the CPU has no ring */
	const uint8_t *data;
	uint32_t size; /* a power of two */
	uint32_t cpu;
	bool of_switches; /* its samples are context switches, and not ticks */
	bool has_raw, has_cgroup;
	bool overflowed; /* it has been full, so records after `full_at` may be lost */
	uint32_t full_at;

	/* The state of a reading. */
	uint64_t tail;
	uint32_t left; /* bytes */
	uint64_t time; /* of the record at the tail */
};

/* A whole record. Its size is at least that of its type's structure and trailer. */
struct rp_record {
	const struct rp_ring *ring;
	uint64_t time;
	uint32_t pid, tid; /* of the task that was running */
	uint64_t cgroup;   /* of a sample, or 0 */
	const char *raw;   /* a tracepoint's fields */
	size_t raw_size;
	union {
		struct perf_header header;
		struct perf_sample sample; /* its depth does not exceed the record */
		struct perf_lost lost;
		struct perf_comm comm;
		struct perf_task task;
		struct perf_ksymbol ksymbol;
		struct perf_cgroup new_cgroup;
		uint64_t words[(UINT16_MAX + 1) / sizeof(uint64_t)];
		char bytes[UINT16_MAX + 1]; /* a name ends before the trailer */
	};
};

struct rp_rings {
	struct rp_ring *items;
	struct rp_ring **heap; /* with room for all */
	size_t count;
	struct rp_record record;
};

/*
 * Visits the records of the types in perf.h, up to a time. Later ones stay in the rings. The kernel
 * reports a loss only once there is room again, so a loss of 0 records marks where a ring was full.
 */
int rp_rings_read(struct rp_rings *rings, uint64_t until,
		  int (*visit)(void *user, const struct rp_record *record, struct rp_error *err),
		  void *user, struct rp_error *err);

#endif
