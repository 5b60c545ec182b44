/* Files, pipes and child processes. */
#ifndef RP_IO_H
#define RP_IO_H

#include <sys/types.h>

#include "base.h"

struct rp_child {
	const char *program;
	pid_t pid;   /* 0 when there is none */
	int log;     /* its standard error */
	int warning; /* an exit status that is no failure, or 0 */
};

struct rp_input {
	const char *path;
	int fd;
	uint64_t start; /* where in a regular file the input begins */
	uint64_t size;	/* its length from there, or 0 if only reading can tell */
	bool procfs;
	struct rp_child child;
	char ahead[4]; /* what rp_input_peek() has read */
	size_t ahead_count;
	bool ended; /* for rp_input_read_all() */
};

/* Runs argv with the given standard input, and returns the descriptor of its output. */
int rp_child_start(struct rp_child *child, const char *const argv[], int input, const char *subject,
		   struct rp_error *err);
int rp_child_wait(struct rp_child *child, const char *subject, struct rp_error *err);
void rp_child_stop(struct rp_child *child);

/* The program that unpacks a file of this name, or nullptr. */
const char *rp_decompressor(const char *path);

/* What a file that starts with these bytes is, if it is a well-known wrong one, or nullptr. */
const char *rp_wrong_file(const void *head, size_t length);

/* An input that failed to open needs no closing. */
int rp_input_open(struct rp_input *input, const char *path, struct rp_error *err);

/* Returns less than size only at the end, and only if the child, if any, succeeded. */
ssize_t rp_input_read(struct rp_input *input, void *buffer, size_t size, struct rp_error *err);

/* Fills `ahead` without consuming those bytes. The next read must ask for at least as many. */
int rp_input_peek(struct rp_input *input, struct rp_error *err);

/* Appends to the text until the input ends or the text reaches the limit. A NUL follows it. */
int rp_input_read_all(struct rp_input *input, struct rp_buffer *text, size_t limit,
		      struct rp_error *err);

/* Reads exactly size bytes of an input whose size is known. */
int rp_input_read_at(const struct rp_input *input, void *buffer, size_t size, uint64_t offset,
		     struct rp_error *err);

/* Gives a pipe a known size, by copying head and the rest of it to a temporary file. */
int rp_input_spool(struct rp_input *input, const void *head, size_t length, struct rp_error *err);
void rp_input_close(struct rp_input *input);

/* Reads as much of a file as fits, as a string without a final newline. Returns its length. */
ssize_t rp_read_small_file(const char *path, char *text, size_t size, struct rp_error *err);

bool rp_is_procfs(const char *path);
bool rp_is_pipe(const char *path);
bool rp_same_file(const char *path, const char *input);

#endif
