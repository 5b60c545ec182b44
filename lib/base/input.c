/* Bytes from a file, a pipe or a decompressor. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "io.h"

#define PROCFS_MAGIC 0x9fa0
#define SPOOL_LIMIT ((uint64_t)2 << 30)

const char *rp_decompressor(const char *path)
{
	const size_t length = strlen(path);

	if (rp_ends_with(path, length, ".gz"))
		return "gzip";
	if (rp_ends_with(path, length, ".xz"))
		return "xz";
	return rp_ends_with(path, length, ".zst") ? "zstd" : NULL;
}

bool rp_profile_is_live(const char *path)
{
	struct statfs fs;

	return (strcmp(path, "-") ? statfs(path, &fs) : fstatfs(STDIN_FILENO, &fs)) == 0 &&
	       fs.f_type == PROCFS_MAGIC;
}

static int start_decompressor(struct rp_input *input, const char *program, struct rp_error *err)
{
	const int file = input->fd;

	input->fd = rp_child_start(&input->child, (const char *const[]){ program, "-dc", NULL },
				   file, input->path, err);
	close(file);
	return input->fd < 0 ? -1 : 0;
}

int rp_input_open(struct rp_input *input, const char *path, struct rp_error *err)
{
	const char *decompressor = rp_decompressor(path);
	struct stat st;

	*input = (struct rp_input){ .path = path, .procfs = rp_profile_is_live(path) };
	input->fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC)
				      : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	if (input->fd < 0)
		return rp_fail_errno(err, path);
	if (decompressor)
		return start_decompressor(input, decompressor, err);
	if (fstat(input->fd, &st) == 0 && S_ISREG(st.st_mode)) {
		input->start =
			rp_min((uint64_t)lseek(input->fd, 0, SEEK_CUR), (uint64_t)st.st_size);
		input->size = (uint64_t)st.st_size - input->start;
	}
	return 0;
}

/* Reads at the offset, or from the file's own position if that is negative. */
static ssize_t read_fully(int fd, char *buffer, size_t size, off_t offset)
{
	size_t done = 0;

	while (done < size) {
		const ssize_t got =
			offset < 0 ? read(fd, buffer + done, size - done)
				   : pread(fd, buffer + done, size - done, offset + (off_t)done);

		if (got == 0)
			break;
		if (got > 0)
			done += (size_t)got;
		else if (errno != EINTR)
			return -1;
	}
	return (ssize_t)done;
}

ssize_t rp_input_read(struct rp_input *input, void *buffer, size_t size, struct rp_error *err)
{
	const ssize_t got = read_fully(input->fd, buffer, size, -1);

	if (got < 0)
		return rp_fail_errno(err, input->path);
	if ((size_t)got < size && rp_child_wait(&input->child, input->path, err))
		return -1;
	return got;
}

int rp_input_read_at(const struct rp_input *input, void *buffer, size_t size, uint64_t offset,
		     struct rp_error *err)
{
	const ssize_t got = read_fully(input->fd, buffer, size, (off_t)(input->start + offset));

	if (got < 0)
		return rp_fail_errno(err, input->path);
	if ((size_t)got < size)
		return rp_fail(err, RP_ERROR_INPUT, "%s: cut short", input->path);
	return 0;
}

static int fail_spool(const struct rp_input *input, struct rp_error *err)
{
	return rp_fail(err, RP_ERROR_SYSTEM, "%s: cannot copy it to a temporary file: %s",
		       input->path, strerror(errno));
}

static int copy_to(FILE *copy, struct rp_input *input, const void *head, size_t length,
		   struct rp_error *err)
{
	char block[16 << 10];
	const void *data = head;
	ssize_t got = (ssize_t)length;

	for (; got > 0; data = block, got = rp_input_read(input, block, sizeof(block), err)) {
		input->size += (size_t)got;
		if (input->size > SPOOL_LIMIT)
			return rp_fail(err, RP_ERROR_INPUT,
				       "%s: over the limit of 2 GiB for a piped or packed ELF file",
				       input->path);
		if (fwrite(data, (size_t)got, 1, copy) != 1)
			return fail_spool(input, err);
	}
	if (got < 0)
		return -1;
	if (fflush(copy) || dup3(fileno(copy), input->fd, O_CLOEXEC) < 0)
		return fail_spool(input, err);
	return 0;
}

int rp_input_spool(struct rp_input *input, const void *head, size_t length, struct rp_error *err)
{
	FILE *copy = tmpfile();
	int rc;

	if (!copy)
		return fail_spool(input, err);
	rc = copy_to(copy, input, head, length, err);
	fclose(copy);
	return rc;
}

void rp_input_close(struct rp_input *input)
{
	rp_child_stop(&input->child);
	close(input->fd);
}
