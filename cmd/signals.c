/* Time and signals. */
#include <errno.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#include "message.h"
#include "signals.h"

constexpr int LONGEST_POLL = 3600; /* seconds */

static const int fatal_signals[] = { SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1,
				     SIGUSR2, SIGALRM, SIGXCPU, SIGPWR };

double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* A closed pipe and a file that gets too large are failed writes, to be cleaned up after. */
void set_up_signals(struct signals *signals)
{
	signal(SIGCHLD, SIG_DFL); /* or a child's status would be lost */
	signals->ignores_pipe = signal(SIGPIPE, SIG_IGN) == SIG_IGN;
	signals->ignores_file_size = signal(SIGXFSZ, SIG_IGN) == SIG_IGN;
}

void restore_signals(const struct signals *signals)
{
	sigset_t none;

	signal(SIGINT, SIG_DFL);
	signal(SIGPIPE, signals->ignores_pipe ? SIG_IGN : SIG_DFL);
	signal(SIGXFSZ, signals->ignores_file_size ? SIG_IGN : SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, nullptr);
}

void mask_signal(int how, int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(how, &set, nullptr);
}

void hold_signals(void)
{
	mask_signal(SIG_BLOCK, SIGINT);
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++) {
		struct sigaction action;

		/* Blocking a signal would undo nohup's ignoring it. */
		if (sigaction(fatal_signals[i], nullptr, &action) == 0 &&
		    action.sa_handler != SIG_IGN)
			mask_signal(SIG_BLOCK, fatal_signals[i]);
	}
}

void release_signals(const struct signals *signals)
{
	if (signals->fatal)
		raise(signals->fatal);
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		mask_signal(SIG_UNBLOCK, fatal_signals[i]);

	/* After one Ctrl-C has ended the measurement, another has nothing left to stop. */
	if (!signals->interrupted)
		mask_signal(SIG_UNBLOCK, SIGINT);
}

bool note_signal(struct signals *signals, int number)
{
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++) {
		if (number == fatal_signals[i]) {
			signals->fatal = number;
			return true;
		}
	}
	signals->interrupted |= number == SIGINT;
	return number == SIGINT;
}

static bool take_signal(const sigset_t *blocked, struct signal *signal)
{
	siginfo_t info;

	signal->number = sigtimedwait(blocked, &info, &(struct timespec){});
	signal->from_terminal = signal->number > 0 && info.si_code == SI_KERNEL;
	return signal->number > 0;
}

bool note_pending_signals(struct signals *signals)
{
	struct signal signal;
	bool stop = false;
	sigset_t blocked;

	sigprocmask(SIG_BLOCK, nullptr, &blocked);
	while (take_signal(&blocked, &signal))
		stop |= note_signal(signals, signal.number);
	return stop;
}

static struct timespec time_until(double deadline)
{
	const double left = deadline - now();
	struct timespec time = {};

	if (left >= LONGEST_POLL) {
		time.tv_sec = LONGEST_POLL;
	} else if (left > 0) {
		time.tv_sec = (time_t)left;
		time.tv_nsec = (long)((left - (double)time.tv_sec) * 1e9);
	}
	return time;
}

enum waking wait_for(struct wait wait, struct signal *signal, struct rp_error *err)
{
	enum {
		SIGNALS,
		CALLER,
		SOURCE
	};
	struct pollfd fds[] = {
		[SIGNALS] = { .events = POLLIN },
		[CALLER] = { .fd = wait.fd, .events = wait.events },
		[SOURCE] = { .fd = wait.source ? rp_source_fd(wait.source) : -1, .events = POLLIN },
	};
	enum waking woken = WOKEN_BY_TIME;
	sigset_t blocked;

	sigprocmask(SIG_BLOCK, nullptr, &blocked);
	fds[SIGNALS].fd = signalfd(-1, &blocked, SFD_CLOEXEC);
	if (fds[SIGNALS].fd < 0)
		return fail_system(err, "cannot wait for signals", errno);
	do {
		const struct timespec timeout = time_until(wait.deadline);

		if (ppoll(fds, ARRAY_SIZE(fds), &timeout, nullptr) <= 0)
			continue;
		if (fds[SOURCE].revents && rp_source_drain(wait.source, err))
			woken = WOKEN_BY_ERROR;
		else if (fds[SIGNALS].revents && take_signal(&blocked, signal))
			woken = WOKEN_BY_SIGNAL;
		else if (fds[CALLER].revents)
			woken = WOKEN_BY_FD;
	} while (woken == WOKEN_BY_TIME && now() < wait.deadline);
	close(fds[SIGNALS].fd);
	return woken;
}
