/*
 * Runs a command, and writes to a file what it cost by itself, without its children:
 *
 *	cost FILE COMMAND...	gives	WALL-MS CPU-MS PEAK-MIB
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double milliseconds(clockid_t clock)
{
	struct timespec time = {};

	clock_gettime(clock, &time);
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
	const double start = milliseconds(CLOCK_MONOTONIC);
	const pid_t pid = argc > 2 ? fork() : -1;
	struct rusage usage;
	double wall, cpu;
	clockid_t clock;
	siginfo_t info;
	FILE *file;
	int status;

	if (pid == 0) {
		execvp(argv[2], argv + 2);
		_exit(EXIT_FAILURE);
	}

	/* Its own clock can be read only until it is reaped. */
	if (pid < 0 || clock_getcpuclockid(pid, &clock) ||
	    waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT))
		return EXIT_FAILURE;
	wall = milliseconds(CLOCK_MONOTONIC) - start;
	cpu = milliseconds(clock);
	file = wait4(pid, &status, 0, &usage) == pid ? fopen(argv[1], "we") : nullptr;
	if (!file)
		return EXIT_FAILURE;
	fprintf(file, "%.3f %.3f %.1f\n", wall, cpu, (double)usage.ru_maxrss / 1024);
	return fclose(file) || status ? EXIT_FAILURE : EXIT_SUCCESS;
}
