/* What the unit tests share: verdicts, seeded random numbers, and inputs made in memory. */
#ifndef HARNESS_H
#define HARNESS_H

#include "display/sink.h"
#include "readprofile.h"

/* Prints the line that tests/run.sh counts. */
[[gnu::format(printf, 2, 3)]]
void verdict(bool ok, const char *format, ...);

/* Ends the test program with the error's message if the result is nullptr. */
void *must(void *result, const struct rp_error *err);

/* A number below the bound. The state is any seed. */
uint64_t random_below(uint64_t *state, uint64_t bound);

/* These return nullptr, as the library does, if the bytes are refused. */
struct rp_map *map_from(const void *bytes, size_t size, unsigned int flags, struct rp_error *err);
struct rp_profile *profile_from(const void *bytes, size_t size, const struct rp_map *map,
				unsigned int flags, struct rp_error *err);

struct text {
	char *bytes; /* the caller frees them */
	size_t size;
};

struct text capture_text(const struct rp_profile *profile, const struct rp_map *map);

/* Gives the lines of a capture their last one, and reads them. nullptr if they are refused. */
struct rp_profile *capture_from(const char *lines, size_t size, struct rp_error *err);

/* A sampled run of so many stacks, over a few functions, two modules and some unknown places. */
struct rp_profile *random_run(uint64_t *seed, size_t stacks, bool recursive);

#endif
