/* What the libFuzzer targets share. */
#ifndef FUZZ_H
#define FUZZ_H

#include "tests/unit/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes a profile through every display, and aborts if a tick is lost. */
void fuzz_reports(const struct rp_map *map, const struct rp_profile *profile);

/* Aborts unless a profile that has its symbols can be saved and read back. */
void fuzz_saving(const struct rp_profile *profile);

/* Reads a map, makes up a profile for it, and goes on to the displays. */
void fuzz_map(const uint8_t *data, size_t size);

/* Shows the table of each kind of group. */
void fuzz_groups(const struct rp_profile *profile);

#endif
