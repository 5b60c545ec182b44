/* Time and signals. */
#include <poll.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#include "display/sink.h"
#include "wait.h"

static const int fatal_signals[] = { SIGTERM, SIGHUP, SIGQUIT };

double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void mask_signal(int how, int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(how, &set, NULL);
}

void hold_signals(void)
{
	mask_signal(SIG_BLOCK, SIGINT);
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++) {
		struct sigaction action;

		/* Blocking a signal would undo nohup's ignoring it. */
		if (sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			mask_signal(SIG_BLOCK, fatal_signals[i]);
	}
}

void release_signals(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		mask_signal(SIG_UNBLOCK, fatal_signals[i]);
}

bool is_fatal(int number)
{
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		if (number == fatal_signals[i])
			return true;
	return false;
}

static int take_signal(const sigset_t *blocked)
{
	const int number = sigtimedwait(blocked, NULL, &(struct timespec){ 0 });

	if (is_fatal(number))
		raise(number);
	return number > 0 ? number : WOKEN_BY_TIME;
}

static struct timespec time_until(double deadline)
{
	const double left = deadline - now();
	const time_t seconds = (time_t)left;

	if (left <= 0)
		return (struct timespec){ 0 };
	return (struct timespec){ .tv_sec = seconds,
				  .tv_nsec = (long)((left - (double)seconds) * 1e9) };
}

int wait_until(double deadline, int input)
{
	struct pollfd sources[] = { { .fd = input, .events = POLLIN }, { .events = POLLIN } };
	int woken = WOKEN_BY_TIME;
	sigset_t blocked;

	sigprocmask(SIG_BLOCK, NULL, &blocked);
	sources[1].fd = signalfd(-1, &blocked, SFD_CLOEXEC);
	do {
		const struct timespec timeout = time_until(deadline);

		if (ppoll(sources, ARRAY_SIZE(sources), &timeout, NULL) > 0)
			woken = sources[1].revents ? take_signal(&blocked) : WOKEN_BY_INPUT;
	} while (woken == WOKEN_BY_TIME && now() < deadline);
	close(sources[1].fd);
	return woken;
}
