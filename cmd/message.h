/* What the command says on standard error. */
#ifndef MESSAGE_H
#define MESSAGE_H

#include "display/display.h"

/* Fills the error that main() prints, and gives -1. */
#define fail(err, ...) (rp_error_set(err, RP_ERROR_INPUT, __VA_ARGS__), -1)

/* Fills the error from a system call's errno, and returns -1. */
int fail_system(struct rp_error *err, const char *subject, int errnum);

/* Prints "readprofile: " and the message, with whatever it quotes made harmless. */
[[gnu::format(printf, 1, 2)]]
void say(const char *format, ...);

/* Appends a space and a word to an error's message, quoted as the shell needs it. */
void append_word(struct rp_error *err, const char *word);

/* Prints an error, and what to type about it. The arguments are main()'s, or nullptr. */
void say_error(const struct rp_error *err, char *const argv[]);

/* Replaces the line of progress, or with nullptr clears it. Stderr has to be a terminal. */
void show_progress(const char *text);

#endif
