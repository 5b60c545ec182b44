/* A report as profile viewers want it: every tick in exactly one function, no two of one name. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include "display.h"

/* Functions are numbered from 1, and each is announced before its samples. */
struct sample_writer {
	void (*function)(void *user, uint64_t id, const char *name);
	void (*sample)(void *user, uint64_t id, uint64_t address, uint64_t ticks);
	void *user;
};

/* Addresses are link-time ones if those are known, and 0 for ticks that belong to no row. */
int write_samples(const struct rp_report *report, const struct style *style, struct sink *sink,
		  const struct sample_writer *writer);

#endif
