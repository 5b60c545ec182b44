/* Decompressors and objdump, run without a shell. Their complaints become our error. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io.h"

/* Our environment with another LC_ALL. The caller frees the array. */
static char **environment_with(char *locale)
{
	size_t count = 0;
	char **copy;

	while (environ && environ[count])
		count++;
	copy = calloc(count + 2, sizeof(*copy));
	if (!copy)
		return nullptr;
	copy[0] = locale;
	for (size_t from = 0, to = 1; from < count; from++)
		if (!rp_starts_with(environ[from], "LC_ALL="))
			copy[to++] = environ[from];
	return copy;
}

/* Returns 0 or an errno value. What the child prints is parsed, so it must not be translated. */
static int spawn(pid_t *pid, const char *const argv[], const int streams[3])
{
	char locale[] = "LC_ALL=C";
	char *const *args;
	char **environment;
	posix_spawn_file_actions_t actions;
	int errnum = posix_spawn_file_actions_init(&actions);

	if (errnum)
		return errnum;
	environment = environment_with(locale);
	if (!environment)
		errnum = ENOMEM;

	/* posix_spawnp() changes no argument; its prototype predates const. */
	memcpy(&args, &argv, sizeof(args));
	for (int fd = 0; fd < 3 && !errnum; fd++)
		errnum = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
	if (!errnum)
		errnum = posix_spawnp(pid, argv[0], &actions, nullptr, args, environment);
	posix_spawn_file_actions_destroy(&actions);
	free(environment);
	return errnum;
}

int rp_child_start(struct rp_child *child, const char *const argv[], int input, const char *subject,
		   struct rp_error *err)
{
	int out[2] = { -1, -1 }, log[2] = { -1, -1 };
	pid_t pid = 0;

	/* Nobody reads the log until the child is done, so it must not block when full. */
	if (pipe2(out, O_CLOEXEC) == 0 && pipe2(log, O_CLOEXEC | O_NONBLOCK) == 0)
		errno = spawn(&pid, argv, (const int[]){ input, out[1], log[1] });
	if (errno) {
		rp_error_set(err, RP_ERROR_SYSTEM, "%s: cannot run %s: %s", subject, argv[0],
			     strerror(errno));
		close(out[0]);
		close(log[0]);
		out[0] = -1;
	} else {
		*child = (struct rp_child){ .program = argv[0], .pid = pid, .log = log[0] };
	}
	close(out[1]);
	close(log[1]);
	return out[0];
}

/* Fails with the first line of the child's complaint, if it has made one. */
static int check_log(const struct rp_child *child, const char *subject, struct rp_error *err)
{
	char log[512] = "";
	const char *line = log;

	if (read(child->log, log, sizeof(log) - 1) <= 0)
		return 0;
	line += strspn(line, "\n");
	return rp_fail(err, RP_ERROR_INPUT, "%s: %s failed: %.*s", subject, child->program,
		       (int)strcspn(line, "\n"), line);
}

static int check_status(const struct rp_child *child, int status, const char *subject,
			struct rp_error *err)
{
	if (WIFSIGNALED(status))
		return rp_fail(err, RP_ERROR_INPUT, "%s: %s was killed by signal %d", subject,
			       child->program, WTERMSIG(status));
	if (WEXITSTATUS(status) == 0 || WEXITSTATUS(status) == child->warning)
		return 0;
	if (check_log(child, subject, err))
		return -1;
	return rp_fail(err, RP_ERROR_INPUT, "%s: %s failed with status %d", subject, child->program,
		       WEXITSTATUS(status));
}

static int reap(struct rp_child *child, int *status)
{
	pid_t pid;

	do
		pid = waitpid(child->pid, status, 0);
	while (pid < 0 && errno == EINTR);
	child->pid = 0;
	return pid < 0 ? -1 : 0;
}

int rp_child_wait(struct rp_child *child, const char *subject, struct rp_error *err)
{
	int status, rc;

	if (!child->pid)
		return 0;

	/* A program that ignores SIGCHLD gets no status, and only the log can tell. */
	if (reap(child, &status) == 0)
		rc = check_status(child, status, subject, err);
	else
		rc = check_log(child, subject, err);
	close(child->log);
	return rc;
}

void rp_child_stop(struct rp_child *child)
{
	if (!child->pid)
		return;
	kill(child->pid, SIGKILL);
	reap(child, nullptr);
	close(child->log);
}
