/* The command of --run. */
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "message.h"
#include "workload.h"

constexpr int CANNOT_EXECUTE = 126;
constexpr int NOT_FOUND = 127;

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

[[noreturn]] static void be_child(char *const command[], int gate, bool spare_stdout,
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
	if (!workload->pid || workload->started)
		return;
	close(workload->gate);
	waitpid(workload->pid, nullptr, 0);
	workload->pid = 0;
}

/* The child is left as a zombie, so that the sampler can still read its CPU time. */
static bool has_ended(const struct workload *workload)
{
	siginfo_t info = {};

	return waitid(P_PID, (id_t)workload->pid, &info, WEXITED | WNOHANG | WNOWAIT) ||
	       info.si_pid;
}

int run_workload(struct workload *workload, struct rp_source *source, struct signals *signals,
		 struct rp_error *err)
{
	struct wait wait = { .deadline = FOREVER, .fd = -1, .source = source };
	int errnum = 0, rc = 0;

	mask_signal(SIG_BLOCK, SIGCHLD);
	workload->started = true;
	send(workload->gate, "", 1, MSG_NOSIGNAL);
	while (!signals->fatal && !has_ended(workload)) {
		struct signal signal;

		if (wait_for(wait, &signal, err) != WOKEN_BY_SIGNAL) {
			/* The command is still not ours to stop, so the rest is plain waiting. */
			rc = -1;
			if (!wait.source)
				break;
			wait.source = nullptr;
			continue;
		}

		/* Ctrl-C and Ctrl-\ reach the child by themselves, and are its to act on. */
		if (signal.number == SIGQUIT)
			signals->interrupted = true;
		else if (!note_signal(signals, signal.number))
			continue;
		if (signals->fatal || !signal.from_terminal)
			kill(workload->pid, signal.number);
	}

	/* The child may have been quicker to act on a signal to the whole group. */
	note_pending_signals(signals);
	recv(workload->gate, &errnum, sizeof(errnum), MSG_DONTWAIT);
	close(workload->gate);
	if (!errnum)
		return rc;
	workload->failure = errnum == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
	return fail_system(err, workload->command[0], errnum);
}

static uint64_t ns_of(struct timeval time)
{
	return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

void reap_workload(struct workload *workload, struct rp_ending *ending)
{
	struct rusage usage;
	int status;

	if (!workload->pid || wait4(workload->pid, &status, WNOHANG, &usage) <= 0)
		return;
	workload->pid = 0;
	ending->status = (uint64_t)(WIFSIGNALED(status) ? KILLED_BY + WTERMSIG(status)
							: WEXITSTATUS(status));
	ending->command_cpu_ns = ns_of(usage.ru_utime) + ns_of(usage.ru_stime);
}
