/*
 * Time and signals. A signal that matters is blocked and then waited for, so there are no
 * handlers. One that should end the process does so in release_signals(), after the cleaning up.
 */
#ifndef WAIT_H
#define WAIT_H

#include <signal.h>
#include <stdbool.h>

#define WOKEN_BY_TIME 0
#define WOKEN_BY_INPUT (-1)

/* Seconds on a clock that only moves forward. */
double now(void);

/* sigprocmask() for one signal. */
void mask_signal(int how, int number);

/* Blocks Ctrl-C, and those of SIGTERM, SIGHUP and SIGQUIT that would end the process. */
void hold_signals(void);
void release_signals(void);

/*
 * Returns the number of a blocked signal, or one of WOKEN_BY_*. The input may be -1. A signal
 * that should end the process stays pending.
 */
int wait_until(double deadline, int input);

/* Whether a signal is one of those that should end the process. */
bool is_fatal(int number);

#endif
