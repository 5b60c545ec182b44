/* Files that appear whole or not at all: written under another name, then renamed. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io.h"

struct rp_output {
	FILE *stream;
	char name[PATH_MAX];	  /* as the user gave it */
	char target[PATH_MAX];	  /* with symbolic links followed */
	char temporary[PATH_MAX]; /* empty when there is nothing to rename or remove */
};

static bool same_inode(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool rp_same_file(const char *path, const char *input)
{
	struct stat a, b;

	return stat(path, &a) == 0 && S_ISREG(a.st_mode) &&
	       (strcmp(input, "-") ? stat(input, &b) : fstat(STDIN_FILENO, &b)) == 0 &&
	       same_inode(&a, &b);
}

int rp_output_spare(const char *path, const char *input, struct rp_error *err)
{
	if (strcmp(path, "-") != 0 && rp_same_file(path, input))
		return rp_fail(err, RP_ERROR_INPUT, "%s: will not write over the input %s", path,
			       input);
	return 0;
}

static int create_temporary(struct rp_output *output, mode_t mode)
{
	const char *slash = strrchr(output->target, '/');
	const int directory = slash ? (int)(slash + 1 - output->target) : 0;
	unsigned int attempt = 0;
	int fd = -1;

	/* Not mkstemp(), which would ignore the umask. */
	do {
		errno = ENAMETOOLONG;
		if (snprintf(output->temporary, PATH_MAX, "%.*s.readprofile-%d-%u", directory,
			     output->target, (int)getpid(), attempt++) < PATH_MAX)
			fd = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	} while (fd < 0 && errno == EEXIST);
	if (fd < 0)
		output->temporary[0] = '\0';
	return fd;
}

/* The file that /dev/stdout names may be a log that the shell is appending to. */
static int standard_stream_of(const struct stat *file)
{
	struct stat st;

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (fstat(fd, &st) == 0 && same_inode(file, &st))
			return fd;
	return -1;
}

static int open_descriptor(struct rp_output *output, const char *path, bool private)
{
	struct stat st;
	int fd;

	if (strcmp(path, "-") == 0)
		return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	if (stat(path, &st)) {
		memcpy(output->target, output->name, PATH_MAX);
		return errno == ENOENT && *path ? create_temporary(output, private ? 0600 : 0666)
						: -1;
	}
	fd = private ? -1 : standard_stream_of(&st);
	if (fd >= 0)
		return fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (!S_ISREG(st.st_mode))
		return open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	if (access(path, W_OK) || !realpath(path, output->target))
		return -1;
	fd = create_temporary(output, 0600);
	if (fd >= 0 && !private)
		fchmod(fd, st.st_mode & 0777);
	return fd;
}

static struct rp_output *open_output(const char *path, bool private, struct rp_error *err)
{
	struct rp_output *output = rp_alloc(1, sizeof(*output), err);
	int fd;

	if (!output)
		return NULL;
	snprintf(output->name, PATH_MAX, "%s", strcmp(path, "-") ? path : "standard output");
	fd = open_descriptor(output, path, private);
	if (fd >= 0)
		output->stream = fdopen(fd, "w");
	if (output->stream)
		return output;
	rp_error_set_errno(err, output->name);
	if (fd >= 0)
		close(fd);
	rp_output_free(output);
	return NULL;
}

struct rp_output *rp_output_open(const char *path, struct rp_error *err)
{
	return open_output(path, false, err);
}

struct rp_output *rp_output_open_private(const char *path, struct rp_error *err)
{
	return open_output(path, true, err);
}

FILE *rp_output_stream(const struct rp_output *output)
{
	return output->stream;
}

int rp_output_sync(struct rp_output *output, struct rp_error *err)
{
	if (ferror(output->stream) || fflush(output->stream) || fsync(fileno(output->stream)))
		return rp_fail_errno(err, output->name);
	return 0;
}

int rp_output_commit(struct rp_output *output, struct rp_error *err)
{
	FILE *stream = output->stream;

	if (ferror(stream))
		return rp_fail(err, RP_ERROR_SYSTEM, "%s: a write failed", output->name);
	output->stream = NULL;
	if (fclose(stream) || (output->temporary[0] && rename(output->temporary, output->target)))
		return rp_fail_errno(err, output->name);
	output->temporary[0] = '\0';
	return 0;
}

void rp_output_free(struct rp_output *output)
{
	if (!output)
		return;
	if (output->stream)
		fclose(output->stream);
	if (output->temporary[0])
		unlink(output->temporary);
	free(output);
}
