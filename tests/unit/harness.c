/* What the unit tests share. */
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

void verdict(bool ok, const char *format, ...)
{
	va_list args;

	fputs(ok ? "ok " : "FAIL ", stdout);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
}

void *must(void *result, const struct rp_error *err)
{
	if (!result) {
		verdict(false, "%s", err->message);
		exit(EXIT_FAILURE);
	}
	return result;
}

/* A linear congruential generator, with Knuth's constants; its high bits are the good ones. */
static uint64_t random_half(uint64_t *state)
{
	*state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return *state >> 32;
}

uint64_t random_below(uint64_t *state, uint64_t bound)
{
	const uint64_t high = random_half(state);

	return (high << 32 | random_half(state)) % bound;
}

struct file {
	int fd;
	char path[32];
};

static struct file file_of(const void *bytes, size_t size)
{
	struct file file = { .fd = memfd_create("input", MFD_CLOEXEC) };

	if (write(file.fd, bytes, size) != (ssize_t)size)
		abort();
	snprintf(file.path, sizeof(file.path), "/proc/self/fd/%d", file.fd);
	return file;
}

struct rp_map *map_from(const void *bytes, size_t size, unsigned int flags, struct rp_error *err)
{
	const struct file file = file_of(bytes, size);
	struct rp_map *map = rp_map_read(file.path, flags, err);

	close(file.fd);
	return map;
}

struct rp_profile *profile_from(const void *bytes, size_t size, const struct rp_map *map,
				unsigned int flags, struct rp_error *err)
{
	const struct file file = file_of(bytes, size);
	struct rp_profile *profile = rp_profile_read(file.path, map, flags, err);

	close(file.fd);
	return profile;
}
