/* What the unit tests share. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"
#include "lib/profile/capture.h"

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

struct text capture_text(const struct rp_profile *profile, const struct rp_map *map)
{
	struct text text = {};
	FILE *stream = open_memstream(&text.bytes, &text.size);
	struct rp_error err;

	if (!stream || rp_profile_write(profile, map, stream, "memory", &err) || fclose(stream))
		abort();
	return text;
}

struct rp_profile *capture_from(const char *lines, size_t size, struct rp_error *err)
{
	char *text = malloc(size + RP_END_LINE_SIZE + 1);
	struct rp_checksum checksum;
	struct rp_profile *profile;

	if (!text)
		abort();
	memcpy(text, lines, size);
	rp_checksum_init(&checksum);
	rp_checksum_add(&checksum, lines, size);
	rp_checksum_line(&checksum, text + size);
	size += strlen(text + size);
	text[size++] = '\n';
	profile = profile_from(text, size, nullptr, 0, err);
	free(text);
	return profile;
}

enum layout {
	SEGMENTS = 3,
	FUNCTIONS = 6, /* in each, and then one place that has none */
	FUNCTION_SIZE = 16,
	SEGMENT_SIZE = (FUNCTIONS + 1) * FUNCTION_SIZE,
	PLACES = SEGMENTS * (FUNCTIONS + 1),
};

static void write_symbols(FILE *stream, bool swapped)
{
	for (unsigned int segment = 0; segment < SEGMENTS; segment++) {
		const unsigned int name = swapped && segment ? SEGMENTS - segment : segment;

		if (segment)
			fprintf(stream, "module %x m%u\n", SEGMENT_SIZE, name);
		else
			fprintf(stream, "text %x unsized\n", SEGMENT_SIZE);
		for (unsigned int i = 0; i < FUNCTIONS; i++)
			fprintf(stream, "symbol %x %x t f%u_%u\n", i * FUNCTION_SIZE, FUNCTION_SIZE,
				name, i);
	}
}

/* Without recursion, a stack's places rise and only its leaf may have no function. */
static size_t write_frames(FILE *stream, uint64_t *seed, bool recursive)
{
	size_t depth = 0;
	uint64_t place = 0;

	do {
		place = recursive ? random_below(seed, PLACES) : place + 1 + random_below(seed, 3);
		fprintf(stream, "f %d %" PRIx64 "\n", depth++ > 0,
			place * FUNCTION_SIZE + random_below(seed, 2));
	} while (random_below(seed, 5) && depth < 20 &&
		 (recursive || (place % (FUNCTIONS + 1) != FUNCTIONS && place + 4 < PLACES)));
	return depth;
}

struct rp_profile *random_run(uint64_t *seed, size_t stacks, bool recursive)
{
	struct text text = {};
	FILE *stream = open_memstream(&text.bytes, &text.size);
	struct rp_profile *profile;
	struct rp_error err;
	size_t frames = 0;

	if (!stream)
		abort();
	fputs(RP_CAPTURE_MAGIC "1\nsource sampler\ncommand a\\x20b\n", stream);
	write_symbols(stream, random_below(seed, 2));
	fputs("task one\ntask t\\xffwo\n", stream);
	while (stacks--) {
		const uint64_t context = random_below(seed, 6);

		frames += write_frames(stream, seed, recursive);
		fprintf(stream, "s %zu %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", frames - 1,
			context % 2, context / 2, 1 + random_below(seed, 1000));
	}
	fclose(stream);
	profile = must(capture_from(text.bytes, text.size, &err), &err);
	free(text.bytes);
	return profile;
}
