/* Finding the file that holds a function's code: the vmlinux, or a module's .ko or debug file. */
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "code.h"

constexpr int HEAD_SIZE = 64;
constexpr int DEEPEST_FOLDER = 8;
constexpr int MOST_PADDING = 128; /* bytes between a function and the next name */

void rp_code_init(struct rp_code *code, const char *path, int image, uint64_t address,
		  uint64_t size)
{
	*code = (struct rp_code){ .image = image,
				  .function = { .address = address, .size = size } };
	snprintf(code->path, sizeof(code->path), "%s", path);
}

struct rp_code *rp_code_in_vmlinux(const struct rp_map *vmlinux, const struct rp_symbol *symbol,
				   struct rp_error *err)
{
	struct rp_code *code = rp_alloc(1, sizeof(*code), err);

	if (code)
		rp_code_init(code, vmlinux->path, vmlinux->image,
			     rp_map_start(vmlinux) + symbol->offset, symbol->size);
	return code;
}

bool rp_is_module_file(const char *path)
{
	struct rp_error ignored;
	struct rp_input input;
	char head[HEAD_SIZE];
	ssize_t length;

	/* A pipe can be read only once. */
	if (strcmp(path, "-") == 0 || rp_is_pipe(path) || rp_input_open(&input, path, &ignored))
		return false;
	length = rp_input_read(&input, head, sizeof(head), &ignored);
	rp_input_close(&input);
	return length > 0 && rp_elf_is_module(head, (size_t)length);
}

/* A capture of format 1 has no build IDs, which leaves only the function's size to go by. */
static int check_build(const struct rp_code *code, const struct rp_segment *segment,
		       const struct rp_symbol *symbol, struct rp_error *err)
{
	const struct rp_elf_function *function = &code->function;

	if (*segment->build_id && strcmp(segment->build_id, function->build_id) != 0)
		return rp_fail(err, RP_ERROR_MISMATCH,
			       "%s: not the build of %s that ran: its build ID is %s, not %s",
			       code->path, segment->module,
			       *function->build_id ? function->build_id : "missing",
			       segment->build_id);
	if (!*segment->build_id &&
	    (function->size > symbol->size || function->size + MOST_PADDING < symbol->size))
		return rp_fail(err, RP_ERROR_MISMATCH,
			       "%s: not the build of %s that ran: its %s has another size",
			       code->path, segment->module, symbol->name);
	return 0;
}

static int open_module(struct rp_code *code, const char *path, const struct rp_segment *segment,
		       const struct rp_symbol *symbol, struct rp_error *err)
{
	struct rp_input input;
	char head[HEAD_SIZE];
	ssize_t length;
	int rc = -1;

	rp_code_init(code, path, -1, 0, 0);
	if (rp_input_open(&input, path, err))
		return -1;
	length = rp_input_read(&input, head, sizeof(head), err);
	if (length < 0)
		goto out;
	if (!rp_elf_is_module(head, (size_t)length)) {
		rp_error_set(err, RP_ERROR_INPUT, "%s: not a module", path);
		goto out;
	}
	if (rp_read_elf_function(&input, head, (size_t)length, symbol, &code->function, err) ||
	    check_build(code, segment, symbol, err))
		goto out;

	/* The file may have been unpacked, so binutils get this descriptor. */
	code->image = fcntl(input.fd, F_DUPFD_CLOEXEC, 0);
	code->owns_image = code->image >= 0;
	rc = code->owns_image ? 0 : rp_fail_errno(err, path);
out:
	rp_input_close(&input);
	return rc;
}

/* Lists the module's possible files, those with debug information first. */
static void list_candidates(glob_t *found, const char *release, const struct rp_segment *segment)
{
	static const char roots[][28] = { "/usr/lib/debug/lib/modules", "/lib/modules" };
	static const char folders[] = "*/*/*/*/*/*/*/*/";
	char name[4 * sizeof(segment->module)] = "", pattern[PATH_MAX];

	/* The kernel turns each '-' of a file's name into '_'. */
	for (const char *at = segment->module; *at; at++)
		snprintf(name + strlen(name), sizeof("[-_]"), *at == '_' ? "[-%c]" : "\\%c", *at);
	snprintf(pattern, sizeof(pattern), "/usr/lib/debug/.build-id/%.2s/%s.debug",
		 segment->build_id, segment->build_id + strnlen(segment->build_id, 2));
	glob(pattern, 0, nullptr, found);
	for (size_t root = 0; root < ARRAY_SIZE(roots); root++) {
		for (int depth = 0; depth <= DEEPEST_FOLDER; depth++) {
			snprintf(pattern, sizeof(pattern), "%s/%s/%.*s%s.ko*", roots[root], release,
				 2 * depth, folders, name);
			glob(pattern, found->gl_pathc ? GLOB_APPEND : 0, nullptr, found);
		}
	}
}

static int find_module(struct rp_code *code, const char *release, const struct rp_segment *segment,
		       const struct rp_symbol *symbol, struct rp_error *err)
{
	struct rp_error reason;
	glob_t found = {};
	int rc = -1;

	list_candidates(&found, release, segment);
	rp_error_set(err, RP_ERROR_INPUT, "found no file of the module %s for %s", segment->module,
		     release);
	for (size_t i = 0; rc && i < found.gl_pathc; i++) {
		rc = open_module(code, found.gl_pathv[i], segment, symbol, &reason);
		if (rc)
			rp_error_append(err, "\n  %s", reason.message);
	}
	globfree(&found);
	return rc;
}

struct rp_code *rp_code_in_module(const char *path, const struct rp_summary *summary,
				  const struct rp_symbol *symbol, struct rp_error *err)
{
	const struct rp_segment *segment;
	struct rp_code *code;
	size_t index = 0;

	/* A symbol's module is the very string of its segment. */
	while ((segment = rp_map_segment(summary->map, index++)) &&
	       segment->module != symbol->module)
		continue;
	if (!segment || segment->kind != RP_SEGMENT_MODULE) {
		rp_error_set(err, RP_ERROR_INPUT, "%s is in no module", symbol->name);
		return nullptr;
	}
	code = rp_alloc(1, sizeof(*code), err);
	if (code && (path ? open_module(code, path, segment, symbol, err)
			  : find_module(code, rp_profile_origin(summary->profile)->release, segment,
					symbol, err)) == 0)
		return code;
	free(code);
	return nullptr;
}

void rp_code_free(struct rp_code *code)
{
	if (code && code->owns_image)
		close(code->image);
	free(code);
}
