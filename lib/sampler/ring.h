/* Reading the kernel's rings of records, one for each CPU, in the order of time. */
#ifndef RP_RING_H
#define RP_RING_H

#include "lib/base/base.h"
#include "perf.h"

struct rp_ring {
	struct perf_control *control; /* NULL if the CPU has no ring */
	const uint8_t *data;
	uint32_t size; /* a power of two */
	uint32_t cpu;

	/* While it is being read. */
	uint64_t tail;
	uint32_t left; /* bytes */
	uint64_t time; /* of the record at the tail */
};

/* A whole record. Its size is at least that of its type's structure and trailer. */
struct rp_record {
	uint32_t cpu;
	uint64_t time;
	union {
		struct perf_header header;
		struct perf_sample sample; /* its depth does not exceed the record */
		struct perf_lost lost;
		struct perf_comm comm;
		struct perf_task task;
		struct perf_ksymbol ksymbol;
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

/* Hands over the records of the types in perf.h, up to a time. Later ones stay. */
int rp_rings_read(struct rp_rings *rings, uint64_t until,
		  int (*visit)(void *user, const struct rp_record *record, struct rp_error *err),
		  void *user, struct rp_error *err);

#endif
