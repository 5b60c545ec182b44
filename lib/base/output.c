/* Files that appear whole or not at all: written under another name, then renamed. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io.h"

constexpr int PRIVATE = 0600;
constexpr int PUBLIC = 0666; /* less the umask */
constexpr int MOST_LINKS = 40;

struct rp_output {
	FILE *stream; /* nullptr after a commit */
	bool replaces;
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

bool rp_is_pipe(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 && S_ISFIFO(st.st_mode);
}

int rp_output_spare(const char *path, const char *input, struct rp_error *err)
{
	if (strcmp(path, "-") != 0 && rp_same_file(path, input))
		return rp_fail(err, RP_ERROR_INPUT, "%s: will not write over the input %s", path,
			       input);
	return 0;
}

static size_t folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? (size_t)(slash + 1 - path) : 0;
}

static int create_temporary(struct rp_output *output, mode_t mode)
{
	const int directory = (int)folder_length(output->target);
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

/* A link may lead to a file that does not exist yet, which is then the one to make. */
static int follow_links(char *path)
{
	for (int links = 0; links < MOST_LINKS; links++) {
		char link[PATH_MAX];
		const ssize_t length = readlink(path, link, sizeof(link));
		size_t kept;

		if (length < 0)
			return 0;
		kept = link[0] == '/' ? 0 : folder_length(path);
		errno = ENAMETOOLONG;
		if (kept + (size_t)length >= PATH_MAX)
			return -1;
		memcpy(path + kept, link, (size_t)length);
		path[kept + (size_t)length] = '\0';
	}
	errno = ELOOP;
	return -1;
}

static int open_descriptor(struct rp_output *output, const char *path, mode_t mode,
			   struct stat *old)
{
	if (strcmp(path, "-") == 0)
		return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	if (stat(path, old) == 0) {
		const int stream = standard_stream_of(old);

		if (stream >= 0)
			return fcntl(stream, F_DUPFD_CLOEXEC, 0);
		if (!S_ISREG(old->st_mode))
			return open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
		if (access(path, W_OK))
			return -1;
		output->replaces = true;
		mode = PRIVATE;
	} else if (errno != ENOENT || !*path) {
		return -1;
	}
	memcpy(output->target, output->name, PATH_MAX);
	if (follow_links(output->target))
		return -1;
	return create_temporary(output, mode);
}

static int inherit(const struct rp_output *output, const struct stat *old, mode_t mode,
		   struct rp_error *err)
{
	const int fd = fileno(output->stream);
	struct stat new;

	if (fstat(fd, &new))
		return rp_fail_errno(err, output->name);
	if ((new.st_uid != old->st_uid || new.st_gid != old->st_gid) &&
	    fchown(fd, old->st_uid, old->st_gid))
		return rp_fail(err, RP_ERROR_SYSTEM, "%s: cannot replace it and keep its owner: %s",
			       output->name, strerror(errno));
	if (mode != PRIVATE)
		fchmod(fd, old->st_mode & 0777);
	return 0;
}

static struct rp_output *open_output(const char *path, mode_t mode, struct rp_error *err)
{
	struct rp_output *output = rp_alloc(1, sizeof(*output), err);
	struct stat old = {};
	int fd;

	if (!output)
		return nullptr;
	snprintf(output->name, PATH_MAX, "%s", strcmp(path, "-") ? path : "standard output");
	fd = open_descriptor(output, path, mode, &old);
	if (fd >= 0)
		output->stream = fdopen(fd, "w");
	if (!output->stream) {
		if (fd >= 0 && errno == EINVAL) /* it is not open for writing */
			errno = EBADF;
		rp_error_set_errno(err, output->name);
		close(fd);
	} else if (!output->replaces || inherit(output, &old, mode, err) == 0) {
		return output;
	}
	rp_output_free(output);
	return nullptr;
}

struct rp_output *rp_output_open(const char *path, struct rp_error *err)
{
	return open_output(path, PUBLIC, err);
}

struct rp_output *rp_output_open_private(const char *path, struct rp_error *err)
{
	return open_output(path, PRIVATE, err);
}

FILE *rp_output_stream(const struct rp_output *output)
{
	return output->stream;
}

bool rp_output_replaces(const struct rp_output *output)
{
	return output->replaces;
}

/* Of the file that is written in place, or of the folder that gets the new one. */
static int stat_place(const struct rp_output *output, struct stat *st)
{
	char folder[PATH_MAX + 1];

	if (!output->temporary[0])
		return output->stream ? fstat(fileno(output->stream), st) : -1;
	snprintf(folder, sizeof(folder), "%.*s.", (int)folder_length(output->target),
		 output->target);
	return stat(folder, st);
}

bool rp_output_same(const struct rp_output *output, const struct rp_output *other)
{
	struct stat a, b;

	return stat_place(output, &a) == 0 && stat_place(other, &b) == 0 && same_inode(&a, &b) &&
	       !S_ISCHR(a.st_mode) &&
	       strcmp(output->target + folder_length(output->target),
		      other->target + folder_length(other->target)) == 0;
}

static int check_stream(const struct rp_output *output, struct rp_error *err)
{
	if (!output->stream)
		return rp_fail(err, RP_ERROR_INPUT, "%s: it has been committed already",
			       output->name);
	if (ferror(output->stream))
		return rp_fail(err, RP_ERROR_SYSTEM, "%s: a write failed", output->name);
	return 0;
}

int rp_output_sync(struct rp_output *output, struct rp_error *err)
{
	if (check_stream(output, err))
		return -1;
	if (fflush(output->stream) || (output->temporary[0] && fsync(fileno(output->stream))))
		return rp_fail_errno(err, output->name);
	return 0;
}

int rp_output_commit(struct rp_output *output, struct rp_error *err)
{
	FILE *stream = output->stream;

	if (check_stream(output, err))
		return -1;
	output->stream = nullptr;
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
