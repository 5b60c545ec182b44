/* The command of --run. */
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "message.h"
#include "workload.h"

#define CANNOT_EXECUTE 126
#define NOT_FOUND 127

/* A script without #! is the shell's. glibc's execvp() sees to that, and musl's does not. */
static void exec_by_shell(char *const command[])
{
	char shell[] = "/bin/sh", option[] = "-c", script[] = "\"$0\" \"$@\"";
	size_t count = 0;
	char **argv;

	while (command[count])
		count++;
	argv = calloc(count + 4, sizeof(*argv));
	if (!argv)
		return;
	argv[0] = shell;
	argv[1] = option;
	argv[2] = script;
	memcpy(argv + 3, command, count * sizeof(*argv));
	execv(shell, argv);
	free(argv);
}

static _Noreturn void be_child(char *const command[], int gate, bool spare_stdout,
			       const struct signals *signals)
{
	char go;

	if (recv(gate, &go, 1, 0) == 1) {
		int errnum;

		restore_signals(signals);
		if (spare_stdout)
			dup2(STDERR_FILENO, STDOUT_FILENO);
		execvp(command[0], command);
		if (errno == ENOEXEC)
			exec_by_shell(command);
		errnum = errno;
		send(gate, &errnum, sizeof(errnum), MSG_NOSIGNAL);
	}
	_exit(NOT_FOUND);
}

int prepare_workload(struct workload *workload, char *const command[], bool spare_stdout,
		     const struct signals *signals, struct rp_error *err)
{
	int gate[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate))
		return fail_system(err, command[0], errno);
	pid = fork();
	if (pid == 0) {
		close(gate[0]);
		be_child(command, gate[1], spare_stdout, signals);
	}
	if (pid < 0) {
		fail_system(err, command[0], errno);
		close(gate[0]);
	} else {
		*workload = (struct workload){ .command = command, .pid = pid, .gate = gate[0] };
	}
	close(gate[1]);
	return pid < 0 ? -1 : 0;
}

void abandon_workload(struct workload *workload)
{
	if (!workload->pid)
		return;
	close(workload->gate);
	waitpid(workload->pid, NULL, 0);
	workload->pid = 0;
}

/* Signals are the child's to act on. Those from the terminal reach it by themselves. */
static int supervise(struct workload *workload, struct rp_source *source, struct rp_error *err)
{
	struct wait wait = { .deadline = FOREVER, .fd = -1, .source = source };
	int status = 0, rc = 0;

	/* After an error it is still not ours to stop, so the rest is plain waiting. */
	while (waitpid(workload->pid, &status, rc ? 0 : WNOHANG) == 0) {
		struct signal signal;

		if (wait_for(wait, &signal, err) != WOKEN_BY_SIGNAL) {
			rc = -1;
			continue;
		}
		workload->interrupted |= signal.number == SIGINT;
		if ((signal.number == SIGINT || is_fatal(signal.number)) && !signal.from_terminal)
			kill(workload->pid, signal.number);
	}
	workload->status = WIFSIGNALED(status) ? KILLED_BY + WTERMSIG(status) : WEXITSTATUS(status);

	/* The child may have been quicker to act on Ctrl-C. */
	wait = (struct wait){ .fd = -1 };
	for (struct signal signal;
	     !rc && pending_signal() == SIGINT && wait_for(wait, &signal, err) == WOKEN_BY_SIGNAL;)
		workload->interrupted = true;
	return rc;
}

int run_workload(struct workload *workload, struct rp_source *source, struct rp_error *err)
{
	int errnum = 0, rc;

	hold_signals();
	mask_signal(SIG_BLOCK, SIGCHLD);
	send(workload->gate, "", 1, MSG_NOSIGNAL);
	rc = supervise(workload, source, err);
	recv(workload->gate, &errnum, sizeof(errnum), MSG_DONTWAIT);
	close(workload->gate);
	workload->pid = 0;
	if (!errnum)
		return rc;
	workload->status = errnum == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
	return fail_system(err, workload->command[0], errnum);
}
