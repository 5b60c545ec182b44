/* A function's instructions and source lines, from objdump. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/map/map.h"

struct range {
	uint64_t address, size;
};

/* A vmlinux that cannot be opened by its path is a descriptor, which objdump gets as its input. */
struct image {
	const char *path;
	int fd; /* or -1 */
};

static int start_objdump(struct rp_input *input, struct image image, struct range range,
			 const char *objdump, struct rp_error *err)
{
	char start[48], stop[48], file[PATH_MAX + 2] = "/proc/self/fd/0";
	const char *const argv[] = {
		objdump, "-d", "-z", "-l", "-S", "--no-show-raw-insn", start, stop, file, NULL,
	};
	const int fd = image.fd < 0 ? open("/dev/null", O_RDONLY | O_CLOEXEC) : image.fd;

	if (fd < 0)
		return rp_fail_errno(err, "/dev/null");
	snprintf(start, sizeof(start), "--start-address=0x%" PRIx64, range.address);
	snprintf(stop, sizeof(stop), "--stop-address=0x%" PRIx64, range.address + range.size);

	/* To objdump, a leading '-' is an option and a leading '@' a file of options. */
	if (image.fd < 0)
		snprintf(file, sizeof(file), "%s%s", image.path[0] == '/' ? "" : "./", image.path);
	*input = (struct rp_input){ .path = image.path };
	input->fd = rp_child_start(&input->child, argv, fd, image.path, err);
	if (image.fd < 0)
		close(fd);
	return input->fd < 0 ? -1 : 0;
}

/* An instruction is "ADDRESS:", blanks with a tab, and its text. Any other line is source. */
static struct rp_line classify(const char *text, struct range range)
{
	char *rest;
	const uint64_t offset = strtoull(text, &rest, 16) - range.address;

	if (rest == text || *rest != ':' || rest[1 + strspn(rest + 1, " ")] != '\t' ||
	    offset >= range.size)
		return (struct rp_line){ .text = text };
	return (struct rp_line){ rest + 1 + strspn(rest + 1, " \t"), true, offset };
}

/* What objdump says about the file and the section, and its "ADDRESS <name>:" labels. */
static bool is_heading(const char *text)
{
	return strstr(text, "file format ") || rp_starts_with(text, "Disassembly of section ") ||
	       rp_ends_with(text, strlen(text), ">:");
}

static int split_lines(struct rp_listing *listing, struct range range, const char *vmlinux,
		       struct rp_error *err)
{
	struct rp_buffer lines = { 0 };
	bool started = false;
	char *rest;

	for (char *text = strtok_r(listing->text, "\r\n", &rest); text;
	     text = strtok_r(NULL, "\r\n", &rest)) {
		const struct rp_line line = classify(text, range);

		started |= line.instruction;
		if (!started && is_heading(text))
			continue;
		if (!rp_buffer_push(&lines, sizeof(line), err))
			return -1;
		listing->lines = lines.data;
		listing->lines[listing->count++] = line;
	}
	if (!started)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: objdump shows no instructions at %" PRIx64
			       ": does the file hold only debug information?",
			       vmlinux, range.address);
	return 0;
}

static int fill(struct rp_listing *listing, struct image image, struct range range,
		const char *objdump, struct rp_error *err)
{
	struct rp_buffer text = { 0 };
	struct rp_input input;
	int rc;

	if (start_objdump(&input, image, range, objdump ? objdump : "objdump", err))
		return -1;
	rc = rp_input_read_all(&input, &text, RP_MAP_LIMIT, err);
	rp_input_close(&input);
	listing->text = text.data;
	if (rc)
		return -1;
	if (text.used >= RP_MAP_LIMIT)
		return rp_fail(err, RP_ERROR_INPUT, "%s: the listing is over 512 MiB", image.path);
	return split_lines(listing, range, image.path, err);
}

static struct rp_listing *list(struct image image, struct range range, const char *objdump,
			       struct rp_error *err)
{
	struct rp_listing *listing = rp_alloc(1, sizeof(*listing), err);

	if (listing && fill(listing, image, range, objdump, err) == 0)
		return listing;
	if (rp_error_is_final(err))
		err->remedy = RP_REMEDY_OBJDUMP;
	rp_listing_free(listing);
	return NULL;
}

struct rp_listing *rp_listing_read(const char *vmlinux, uint64_t address, uint64_t size,
				   const char *objdump, struct rp_error *err)
{
	return list((struct image){ vmlinux, -1 }, (struct range){ address, size }, objdump, err);
}

struct rp_listing *rp_listing_of(const struct rp_map *vmlinux, uint64_t address, uint64_t size,
				 const char *objdump, struct rp_error *err)
{
	return list((struct image){ vmlinux->path, vmlinux->image },
		    (struct range){ address, size }, objdump, err);
}

void rp_listing_free(struct rp_listing *listing)
{
	if (!listing)
		return;
	free(listing->lines);
	free(listing->text);
	free(listing);
}
