/*
 * Time and signals. A signal that matters is blocked and then waited for, so there are no
 * handlers. One that should end the process does so in release_signals(), after the cleaning up.
 */
#ifndef SIGNALS_H
#define SIGNALS_H

#include <signal.h>

#include "readprofile.h"

#define FOREVER 1e12
#define KILLED_BY 128 /* plus a signal's number, as an exit status */

/* How the signals were when the command began, which is how --run's command gets them. */
struct signals {
	bool ignores_pipe, ignores_file_size;
};

/* What can end a wait, apart from a signal. */
struct wait {
	double deadline;
	int fd; /* or -1 */
	short events;
	struct rp_source *source; /* is drained meanwhile; may be NULL */
};

enum waking {
	WOKEN_BY_ERROR = -1,
	WOKEN_BY_TIME,
	WOKEN_BY_FD,
	WOKEN_BY_SIGNAL,
};

struct signal {
	int number;
	bool from_terminal;
};

/* Seconds on a clock that only moves forward. */
double now(void);

/* The first is for main(), and the second for a child that is about to run a command. */
void set_up_signals(struct signals *signals);
void restore_signals(const struct signals *signals);

/* sigprocmask() for one signal. */
void mask_signal(int how, int number);

/* Blocks Ctrl-C, and those of SIGTERM, SIGHUP and SIGQUIT that would end the process. */
void hold_signals(void);
void release_signals(void);

/* One of those four that is waiting for release_signals(), or 0. */
int pending_signal(void);

/* The command's one way of waiting. It takes any signal that is blocked. */
enum waking wait_for(struct wait wait, struct signal *signal, struct rp_error *err);

/* Whether a signal is one of those that should end the process, apart from Ctrl-C. */
bool is_fatal(int number);

#endif
