/* Sets of CPUs, written as the kernel does: "0,2-3". */
#ifndef RP_CPUS_H
#define RP_CPUS_H

#include "base.h"

constexpr int RP_MOST_CPUS = 8192;

struct rp_cpus {
	uint32_t count;
	bool has[RP_MOST_CPUS];
};

int rp_cpus_parse(struct rp_cpus *cpus, const char *list, struct rp_error *err);

#endif
