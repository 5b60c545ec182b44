/* The command of --run. */
#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interval.h"
#include "wait.h"

#define CANNOT_EXECUTE 126
#define NOT_FOUND 127
#define KILLED_BY 128

/* Returns 0 or an errno value. The child starts without this process's signal settings. */
static int spawn(pid_t *pid, char *const command[])
{
	posix_spawnattr_t attributes;
	sigset_t set;
	int errnum = posix_spawnattr_init(&attributes);

	if (errnum)
		return errnum;
	sigemptyset(&set);
	posix_spawnattr_setsigmask(&attributes, &set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGXFSZ);
	posix_spawnattr_setsigdefault(&attributes, &set);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	errnum = posix_spawnp(pid, command[0], NULL, &attributes, command, environ);
	posix_spawnattr_destroy(&attributes);
	return errnum;
}

/* Signals are the child's to act on. Those from the terminal reach it by themselves. */
static int supervise(pid_t pid)
{
	sigset_t blocked;
	int status = 0;

	sigprocmask(SIG_BLOCK, NULL, &blocked);
	while (waitpid(pid, &status, WNOHANG) == 0) {
		siginfo_t info;
		const int number = sigwaitinfo(&blocked, &info);

		if ((number == SIGINT || is_fatal(number)) && info.si_code != SI_KERNEL)
			kill(pid, number);
	}
	return WIFSIGNALED(status) ? KILLED_BY + WTERMSIG(status) : WEXITSTATUS(status);
}

int run_workload(struct session *session)
{
	char *const *command = session->request->command;
	sigset_t before;
	pid_t pid = 0;
	int errnum;

	sigprocmask(SIG_BLOCK, NULL, &before);
	hold_signals();
	mask_signal(SIG_BLOCK, SIGCHLD);
	errnum = spawn(&pid, command);
	if (errnum)
		session->status = errnum == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
	else
		session->status = supervise(pid);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return errnum ? fail_system(session->err, command[0], errnum) : 0;
}
