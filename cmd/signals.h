/*
 * Time and signals. There are no handlers: a signal that matters is blocked and then waited for.
 * One that should end the process does so in release_signals(), after everything is saved.
 */
#ifndef SIGNALS_H
#define SIGNALS_H

#include <signal.h>

#include "readprofile.h"

constexpr double FOREVER = 1e12;
constexpr int KILLED_BY = 128; /* plus a signal's number, as an exit status */

struct signals {
	bool ignores_pipe, ignores_file_size; /* at the start; --run's command gets the same */
	bool interrupted;		      /* SIGINT has come */
	int fatal;			      /* the signal to die of in the end, or 0 */
};

/* What can end a wait, apart from a signal. */
struct wait {
	double deadline;
	int fd; /* or -1 */
	short events;
	struct rp_source *source; /* is drained meanwhile; may be nullptr */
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

void set_up_signals(struct signals *signals);

/* Undoes set_up_signals() in a child that is about to run a command. */
void restore_signals(const struct signals *signals);

/* sigprocmask() for one signal. */
void mask_signal(int how, int number);

/* Blocks SIGINT, and every other signal that would end the process. */
void hold_signals(void);

/* Unblocks them, and dies of one that has been noted or is pending. */
void release_signals(const struct signals *signals);

/* Notes a signal if it asks the command to stop, and tells whether it does. */
bool note_signal(struct signals *signals, int number);

/* Takes and notes the pending signals, and tells whether any asks the command to stop. */
bool note_pending_signals(struct signals *signals);

static inline bool was_stopped(const struct signals *signals)
{
	return signals->interrupted || signals->fatal;
}

/* The command's one way of waiting. It takes any signal that is blocked. */
enum waking wait_for(struct wait wait, struct signal *signal, struct rp_error *err);

#endif
