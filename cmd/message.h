/* What the command says on standard error. */
#ifndef MESSAGE_H
#define MESSAGE_H

#include "display/sink.h"
#include "readprofile.h"

/* These fill the error that main() prints. errnum is 0 unless the cause is a system error. */
void set_error(struct rp_error *err, const char *format, ...) PRINTF_LIKE(2);
void set_system_error(struct rp_error *err, const char *subject, int errnum);
void extend_error(struct rp_error *err, const char *format, ...) PRINTF_LIKE(2);

#define fail(...) (set_error(__VA_ARGS__), -1)
#define fail_memory(err) fail(err, "out of memory")
#define fail_system(err, subject, errnum) (set_system_error(err, subject, errnum), -1)

/* Prints "readprofile: " and the message, with whatever it quotes made harmless. */
void say(const char *format, ...) PRINTF_LIKE(1);

/* The same, and what to type about it. The arguments are main()'s, or NULL. */
void say_error(const struct rp_error *err, char *const argv[]);

/* Replaces the line of progress, for a caller that knows stderr is a terminal; NULL clears it. */
void show_progress(const char *text);

#endif
