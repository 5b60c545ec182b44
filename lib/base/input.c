/* Bytes from a file, a pipe or a decompressor. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "io.h"

constexpr int PROCFS_MAGIC = 0x9fa0;
constexpr size_t BLOCK_SIZE = 16 << 10;
constexpr int WARNING_STATUS = 2; /* of gzip and xz: the output is whole, but junk followed it */
constexpr uint64_t SPOOL_LIMIT = (uint64_t)2 << 30;

const char *rp_decompressor(const char *path)
{
	const size_t length = strlen(path);

	if (rp_ends_with(path, length, ".gz"))
		return "gzip";
	if (rp_ends_with(path, length, ".xz"))
		return "xz";
	if (rp_ends_with(path, length, ".zst"))
		return "zstd";
	return nullptr;
}

bool rp_is_procfs(const char *path)
{
	struct statfs fs;
	const int rc = strcmp(path, "-") ? statfs(path, &fs) : fstatfs(STDIN_FILENO, &fs);

	return rc == 0 && fs.f_type == PROCFS_MAGIC;
}

static int start_decompressor(struct rp_input *input, const char *program, struct rp_error *err)
{
	const int file = input->fd;

	input->fd = rp_child_start(&input->child, (const char *const[]){ program, "-dcq", nullptr },
				   file, input->path, err);
	close(file);
	if (strcmp(program, "zstd") != 0)
		input->child.warning = WARNING_STATUS;
	return input->fd < 0 ? -1 : 0;
}

int rp_input_open(struct rp_input *input, const char *path, struct rp_error *err)
{
	const char *decompressor = rp_decompressor(path);
	struct stat st;

	*input = (struct rp_input){ .path = path, .procfs = rp_is_procfs(path) };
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
	const size_t ahead = input->ahead_count;
	const ssize_t got = read_fully(input->fd, (char *)buffer + ahead, size - ahead, -1);

	if (got < 0)
		return rp_fail_errno(err, input->path);
	memmove(buffer, input->ahead, ahead);
	input->ahead_count = 0;
	if (ahead + (size_t)got < size && rp_child_wait(&input->child, input->path, err))
		return -1;
	return (ssize_t)ahead + got;
}

int rp_input_peek(struct rp_input *input, struct rp_error *err)
{
	const ssize_t got = rp_input_read(input, input->ahead, sizeof(input->ahead), err);

	if (got < 0)
		return -1;
	input->ahead_count = (size_t)got;
	return 0;
}

int rp_input_read_all(struct rp_input *input, struct rp_buffer *text, size_t limit,
		      struct rp_error *err)
{
	while (!input->ended && text->used < limit) {
		/* A file that says how long it is needs one buffer and one read. */
		const uint64_t left = rp_min(input->size, limit) - rp_min(input->size, text->used);
		const size_t block = (size_t)left + BLOCK_SIZE;
		ssize_t got;

		if (rp_buffer_reserve(text, block, err))
			return -1;
		got = rp_input_read(input, (char *)text->data + text->used, block, err);
		if (got < 0)
			return -1;
		text->used += (size_t)got;
		((char *)text->data)[text->used] = '\0';
		input->ended = (size_t)got < block;
	}
	return 0;
}

ssize_t rp_read_small_file(const char *path, char *text, size_t size, struct rp_error *err)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got;

	if (fd < 0)
		return rp_fail_errno(err, path);
	got = read_fully(fd, text, size - 1, -1);
	if (got < 0)
		rp_error_set_errno(err, path);
	else
		text[got - (got > 0 && text[got - 1] == '\n')] = '\0';
	close(fd);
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

/* Returns 1 if the copy cannot be written. */
static int copy_to(FILE *copy, struct rp_input *input, const void *head, size_t length,
		   struct rp_error *err)
{
	char block[BLOCK_SIZE];
	const void *data = head;
	ssize_t got = (ssize_t)length;

	for (; got > 0; data = block, got = rp_input_read(input, block, sizeof(block), err)) {
		input->size += (size_t)got;
		if (input->size > SPOOL_LIMIT)
			return rp_fail(err, RP_ERROR_INPUT,
				       "%s: over the limit of 2 GiB for a piped or packed ELF file",
				       input->path);
		/* NOLINTNEXTLINE(*StdCLibraryFunctions): a read gives no more than its size */
		if (fwrite(data, (size_t)got, 1, copy) != 1)
			return 1;
	}
	if (got < 0)
		return -1;
	return fflush(copy) || dup3(fileno(copy), input->fd, O_CLOEXEC) < 0;
}

int rp_input_spool(struct rp_input *input, const void *head, size_t length, struct rp_error *err)
{
	const char *folder = secure_getenv("TMPDIR");
	char path[PATH_MAX];
	FILE *copy = nullptr;
	int fd, rc;

	/* Not tmpfile(), which ignores TMPDIR. */
	if (!folder || !*folder)
		folder = "/tmp";
	snprintf(path, sizeof(path), "%s/readprofile-XXXXXX", folder);
	fd = mkostemp(path, O_CLOEXEC);
	if (fd >= 0) {
		unlink(path);
		copy = fdopen(fd, "w");
	}
	rc = copy ? copy_to(copy, input, head, length, err) : 1;
	if (rc > 0)
		rc = rp_fail(err, RP_ERROR_SYSTEM,
			     "%s: cannot copy it to a temporary file in %s: %s", input->path,
			     folder, strerror(errno));
	if (copy)
		fclose(copy);
	else
		close(fd);
	return rc;
}

void rp_input_close(struct rp_input *input)
{
	rp_child_stop(&input->child);
	close(input->fd);
}
