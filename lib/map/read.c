/* From a file to a map: telling what it is, and handing it to its reader. */
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include "builder.h"

constexpr size_t LARGE_MAP = 1 << 20;

static int read_symbols(struct rp_builder *builder, struct rp_input *input, struct rp_error *err)
{
	const bool reopens = input->size && strcmp(input->path, "-") != 0;
	char head[RP_HEAD_SIZE];
	const ssize_t length = rp_input_read(input, head, sizeof(head), err);
	struct rp_map *map = builder->map;
	const char *wrong;

	if (length < 0)
		return -1;

	/*
	 * A real kernel's map would only outgrow smaller buffers, one after the other. Huge pages
	 * save little beside the kernel's time for kallsyms, and can cost 10 ms in a virtual
	 * machine that has given its free memory back to the host.
	 */
	if ((input->size > LARGE_MAP || input->procfs) &&
	    (rp_buffer_start_large(&builder->entries, !input->procfs, err) ||
	     rp_buffer_start_large(&builder->pool, !input->procfs, err)))
		return -1;
	map->kallsyms = map->secret = input->procfs;
	map->elf = length >= SELFMAG && memcmp(head, ELFMAG, SELFMAG) == 0;
	if (map->elf) {
		if (rp_read_elf(builder, input, head, (size_t)length, err))
			return -1;
		if (reopens)
			return 0;

		/* objdump will want to read the file too. */
		map->image = fcntl(input->fd, F_DUPFD_CLOEXEC, 0);
		return map->image < 0 ? rp_fail_errno(err, input->path) : 0;
	}
	wrong = rp_wrong_file(head, (size_t)length);
	if (wrong)
		return rp_fail(err, RP_ERROR_INPUT, "%s: %s", input->path, wrong);
	return rp_read_text(builder, input, head, (size_t)length, err);
}

static int fail_hidden(const struct rp_map *map, struct rp_error *err)
{
	rp_error_set(err, RP_ERROR_HIDDEN, "%s: all addresses are zero: ", map->path);
	if (geteuid() != 0)
		rp_error_append(err, "run it as root; ");
	rp_error_append(err, "the kernel shows them only with CAP_SYSLOG, "
			     "and only while kernel.kptr_restrict is below 2");
	err->remedy = RP_REMEDY_MAP;
	return -1;
}

int rp_map_check_whole(const struct rp_map *map, struct rp_error *err)
{
	if (map->hidden)
		return fail_hidden(map, err);
	if (map->open_ended)
		return rp_fail_with(RP_REMEDY_FORCE, err, RP_ERROR_INPUT,
				    "%s: no _etext: the map is cut short", map->path);
	return 0;
}

static int build(struct rp_builder *builder, struct rp_tagged *tagged, struct rp_error *err)
{
	struct rp_input input;
	int rc;

	if (rp_input_open(&input, builder->map->path, err))
		return -1;
	builder->tagged = tagged;
	rc = read_symbols(builder, &input, err);
	rp_input_close(&input);
	if (rc)
		return -1;
	if (rp_builder_has_only_zeroes(builder))
		return fail_hidden(builder->map, err);
	if (rp_builder_finish(builder, err))
		return -1;
	if (!tagged)
		return 0;
	return rp_tagged_finish(tagged, builder->map, err);
}

static struct rp_map *read_map(const char *path, unsigned int flags, bool may_be_hidden,
			       struct rp_error *err)
{
	struct rp_builder builder = { .may_be_hidden = may_be_hidden };
	struct rp_tagged tagged = {};
	int rc;

	builder.map = rp_map_new(path, err);
	if (!builder.map)
		return nullptr;
	rc = build(&builder, flags & RP_MODULES ? &tagged : nullptr, err);
	rp_builder_free(&builder);
	rp_tagged_free(&tagged);
	if (rc == 0 && ((flags & RP_FORCE) || rp_map_check_whole(builder.map, err) == 0))
		return builder.map;
	rp_map_free(builder.map);
	return nullptr;
}

struct rp_map *rp_map_read(const char *path, unsigned int flags, struct rp_error *err)
{
	return read_map(path, flags, false, err);
}

struct rp_map *rp_map_read_kallsyms(unsigned int flags, struct rp_error *err)
{
	struct rp_map *map = read_map(RP_KALLSYMS, flags | RP_FORCE, true, err);

	if (map)
		map->secret = true;
	return map;
}
