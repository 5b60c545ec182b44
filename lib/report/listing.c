/* A function's instructions from objdump, and its source lines from addr2line. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "code.h"

constexpr int NUMBER_SIZE = 24;
constexpr int MOST_OPTIONS = 10;

/* Runs a program of binutils, and keeps its output in the listing. It sets argv[file_at]. */
static int run_tool(struct rp_listing *listing, const struct rp_code *code, const char **argv,
		    size_t file_at, struct rp_error *err)
{
	const int fd = code->image < 0 ? open("/dev/null", O_RDONLY | O_CLOEXEC) : code->image;
	struct rp_input input = { .path = code->path };
	char file[PATH_MAX + 2] = "/proc/self/fd/0";
	struct rp_buffer text = {};
	int rc;

	if (fd < 0)
		return rp_fail_errno(err, "/dev/null");

	/* To binutils, a leading '-' is an option and a leading '@' a file of options. */
	if (code->image < 0)
		snprintf(file, sizeof(file), "%s%s", code->path[0] == '/' ? "" : "./", code->path);
	argv[file_at] = file;
	input.fd = rp_child_start(&input.child, argv, fd, code->path, err);
	argv[file_at] = nullptr;
	if (code->image < 0)
		close(fd);
	if (input.fd < 0)
		return -1;
	rc = rp_input_read_all(&input, &text, RP_MAP_LIMIT, err);
	rp_input_close(&input);
	listing->text = text.data;
	if (!rc && text.used >= RP_MAP_LIMIT)
		return rp_fail(err, RP_ERROR_INPUT, "%s: the listing is over 512 MiB", code->path);
	return rc;
}

/* An instruction is "ADDRESS:", blanks with a tab, and its text. Any other line is source. */
static struct rp_line classify(const char *text, const struct rp_elf_function *function)
{
	char *rest;
	const uint64_t offset = strtoull(text, &rest, 16) - function->address;

	if (rest == text || *rest != ':' || rest[1 + strspn(rest + 1, " ")] != '\t' ||
	    offset >= function->size)
		return (struct rp_line){ .text = text };
	return (struct rp_line){ rest + 1 + strspn(rest + 1, " \t"), true, offset };
}

/* What objdump says about the file and the section, and its "ADDRESS <name>:" labels. */
static bool is_heading(const char *text)
{
	return strstr(text, "file format ") || rp_starts_with(text, "Disassembly of section ") ||
	       rp_ends_with(text, strlen(text), ">:");
}

static int split_lines(struct rp_listing *listing, const struct rp_code *code, struct rp_error *err)
{
	struct rp_buffer lines = {};
	bool started = false;
	char *rest;

	for (char *text = strtok_r(listing->text, "\r\n", &rest); text;
	     text = strtok_r(nullptr, "\r\n", &rest)) {
		const struct rp_line line = classify(text, &code->function);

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
			       code->path, code->function.address);
	return 0;
}

struct rp_listing *rp_code_listing(const struct rp_code *code, const char *objdump,
				   struct rp_error *err)
{
	const struct rp_elf_function *function = &code->function;
	struct rp_listing *listing = rp_alloc(1, sizeof(*listing), err);
	char start[48], stop[48];
	const char *argv[] = { objdump ? objdump : "objdump",
			       "-d",
			       "-z",
			       "-l",
			       "-S",
			       "--no-show-raw-insn",
			       start,
			       stop,
			       nullptr,
			       nullptr,
			       nullptr,
			       nullptr,
			       nullptr };
	size_t count = 8;

	snprintf(start, sizeof(start), "--start-address=0x%" PRIx64, function->address);
	snprintf(stop, sizeof(stop), "--stop-address=0x%" PRIx64,
		 function->address + function->size);

	/* A module is not linked yet, so only its relocations name what it calls. */
	if (*function->section) {
		argv[count++] = "-r";
		argv[count++] = "-j";
		argv[count++] = function->section;
	}
	if (listing && run_tool(listing, code, argv, count, err) == 0 &&
	    split_lines(listing, code, err) == 0)
		return listing;
	if (rp_error_is_final(err))
		err->remedy = RP_REMEDY_OBJDUMP;
	rp_listing_free(listing);
	return nullptr;
}

struct rp_listing *rp_listing_read(const char *vmlinux, uint64_t address, uint64_t size,
				   const char *objdump, struct rp_error *err)
{
	struct rp_code code;

	rp_code_init(&code, vmlinux, -1, address, size);
	return rp_code_listing(&code, objdump, err);
}

struct rp_listing *rp_listing_of(const struct rp_map *vmlinux, uint64_t address, uint64_t size,
				 const char *objdump, struct rp_error *err)
{
	struct rp_code code;

	rp_code_init(&code, vmlinux->path, vmlinux->image, address, size);
	return rp_code_listing(&code, objdump, err);
}

/* A source file's path from the top of the kernel's tree, or else its last two parts. */
static const char *short_path(const char *path)
{
	static const char tops[][10] = { "arch/",    "block/", "crypto/",   "drivers/", "fs/",
					 "include/", "init/",  "io_uring/", "ipc/",	"kernel/",
					 "lib/",     "mm/",    "net/",	    "rust/",	"security/",
					 "sound/",   "virt/" };
	const char *last = path, *second_last = path;

	for (const char *dots; (dots = strstr(path, "./"));)
		path = dots + strlen("./");
	for (const char *part = path; *part;
	     part += strcspn(part, "/") + (strchr(part, '/') != nullptr)) {
		for (size_t i = 0; i < ARRAY_SIZE(tops); i++)
			if (rp_starts_with(part, tops[i]))
				return part;
		second_last = last;
		last = part;
	}
	return second_last > path ? second_last : path;
}

/*
 * For each address, addr2line gives a line that starts with 0x, and then two lines for each
 * function: its name and its place. The result is never longer, so it is made in a buffer that big.
 */
static int join_places(struct rp_listing *listing, const uint64_t *offsets, size_t count,
		       struct rp_error *err)
{
	char *output = listing->text, *rest, *end;
	const char *function = nullptr;
	size_t seen = 0;
	bool begun = false;

	listing->lines = rp_alloc(count, sizeof(*listing->lines), err);
	end = listing->text = listing->lines ? rp_alloc(strlen(output) + 2, 1, err) : nullptr;
	for (char *line = strtok_r(output, "\n", &rest); end && line;
	     line = strtok_r(nullptr, "\n", &rest)) {
		if (!function && rp_starts_with(line, "0x")) {
			seen++;
			end += begun;
			begun = false;
		} else if (!function) {
			function = line;
		} else {
			char *remark = strstr(line, " (discriminator");

			if (remark)
				*remark = '\0';
			if (seen && seen <= count && !strchr(line, '?')) {
				if (!begun)
					listing->lines[listing->count++] =
						(struct rp_line){ end, false, offsets[seen - 1] };
				end += sprintf(end, "%s%s %s", begun ? "\t" : "", short_path(line),
					       function);
				begun = true;
			}
			function = nullptr;
		}
	}
	free(output);
	return end ? 0 : -1;
}

struct rp_listing *rp_code_places(const struct rp_code *code, const uint64_t *offsets, size_t count,
				  const char *objdump, struct rp_error *err)
{
	struct rp_listing *listing = rp_alloc(1, sizeof(*listing), err);
	const char **argv = listing ? rp_alloc(count + MOST_OPTIONS, sizeof(*argv), err) : nullptr;
	char *numbers = argv ? rp_alloc(count, NUMBER_SIZE, err) : nullptr;
	char program[PATH_MAX] = "addr2line";
	size_t used = 0, file_at;
	int rc = numbers ? 0 : -1;

	/* aarch64-linux-gnu-objdump goes with aarch64-linux-gnu-addr2line. */
	if (objdump && rp_ends_with(objdump, strlen(objdump), "objdump"))
		snprintf(program, sizeof(program), "%.*saddr2line",
			 (int)(strlen(objdump) - strlen("objdump")), objdump);
	if (!rc && count) {
		argv[used++] = program;
		argv[used++] = "-afi";
		if (*code->function.section) {
			argv[used++] = "-j";
			argv[used++] = code->function.section;
		}
		argv[used++] = "-e";
		file_at = used++;
		for (size_t i = 0; i < count; i++) {
			argv[used++] = numbers + i * NUMBER_SIZE;
			snprintf(numbers + i * NUMBER_SIZE, NUMBER_SIZE, "0x%" PRIx64,
				 code->function.address + offsets[i]);
		}
		if (run_tool(listing, code, argv, file_at, err) ||
		    join_places(listing, offsets, count, err))
			rc = -1;
	}
	free(numbers);
	free(argv);
	if (!rc)
		return listing;
	rp_listing_free(listing);
	return nullptr;
}

void rp_listing_free(struct rp_listing *listing)
{
	if (!listing)
		return;
	free(listing->lines);
	free(listing->text);
	free(listing);
}
