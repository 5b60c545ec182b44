/* A function's instructions and source lines, from objdump. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/map/map.h"

#define BLOCK_SIZE ((size_t)16 << 10)

struct range {
	uint64_t address, size;
};

static int start_objdump(struct rp_input *input, const char *vmlinux, struct range range,
			 const char *objdump, struct rp_error *err)
{
	char start[48], stop[48], file[PATH_MAX + 2];
	const char *const argv[] = {
		objdump, "-d", "-z", "-l", "-S", "--no-show-raw-insn", start, stop, file, NULL,
	};
	const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	if (nothing < 0)
		return rp_fail_errno(err, "/dev/null");
	snprintf(start, sizeof(start), "--start-address=0x%" PRIx64, range.address);
	snprintf(stop, sizeof(stop), "--stop-address=0x%" PRIx64, range.address + range.size);

	/* To objdump, a leading '-' is an option and a leading '@' a file of options. */
	snprintf(file, sizeof(file), "%s%s", vmlinux[0] == '/' ? "" : "./", vmlinux);
	*input = (struct rp_input){ .path = vmlinux };
	input->fd = rp_child_start(&input->child, argv, nothing, vmlinux, err);
	close(nothing);
	return input->fd < 0 ? -1 : 0;
}

/* Reads all of the input as one string. */
static int read_all(struct rp_input *input, struct rp_buffer *text, struct rp_error *err)
{
	for (;;) {
		char *block = rp_buffer_push(text, BLOCK_SIZE, err);
		const ssize_t got = block ? rp_input_read(input, block, BLOCK_SIZE, err) : -1;

		if (got < 0)
			return -1;
		if ((size_t)got < BLOCK_SIZE) {
			block[got] = '\0';
			return 0;
		}
		if (text->used > RP_MAP_LIMIT)
			return rp_fail(err, RP_ERROR_INPUT, "%s: the listing is over 512 MiB",
				       input->path);
	}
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

struct rp_listing *rp_listing_read(const char *vmlinux, uint64_t address, uint64_t size,
				   const char *objdump, struct rp_error *err)
{
	const struct range range = { address, size };
	struct rp_listing *listing = rp_alloc(1, sizeof(*listing), err);
	struct rp_buffer text = { 0 };
	struct rp_input input;

	if (listing && !start_objdump(&input, vmlinux, range, objdump ? objdump : "objdump", err)) {
		const int rc = read_all(&input, &text, err);

		rp_input_close(&input);
		listing->text = text.data;
		if (!rc && !split_lines(listing, range, vmlinux, err))
			return listing;
	}
	rp_listing_free(listing);
	return NULL;
}

void rp_listing_free(struct rp_listing *listing)
{
	if (!listing)
		return;
	free(listing->lines);
	free(listing->text);
	free(listing);
}
