/*
 * Runs a command that can sample only single tasks, as on a machine where that is all that its user
 * may do. Events on whole CPUs get EACCES, so a test never samples what it did not start.
 *
 *	own-tasks COMMAND...
 */
#include <endian.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's interface, since musl comes without its headers. */
constexpr int LOAD = 0x20;
constexpr int JUMP_IF_EQUAL = 0x15;
constexpr int RETURN = 0x06;
constexpr int FAIL_WITH = 0x00050000;
constexpr int ALLOW = 0x7fff0000;
constexpr unsigned long FILTER_MODE = 2;

/* Where the filter's input has the system call's number, and the low half of its second argument.
 */
constexpr int CALL_NUMBER = 0;
constexpr int PID_ARGUMENT = BYTE_ORDER == LITTLE_ENDIAN ? 24 : 28;

struct instruction {
	uint16_t code;
	uint8_t if_true, if_false;
	uint32_t value;
};

struct program {
	uint16_t length;
	const struct instruction *code;
};

int main(int argc, char **argv)
{
	static const struct instruction code[] = {
		{ LOAD, 0, 0, CALL_NUMBER },	      { JUMP_IF_EQUAL, 0, 3, SYS_perf_event_open },
		{ LOAD, 0, 0, PID_ARGUMENT },	      { JUMP_IF_EQUAL, 0, 1, UINT32_MAX },
		{ RETURN, 0, 0, FAIL_WITH | EACCES }, { RETURN, 0, 0, ALLOW },
	};
	const struct program program = { sizeof(code) / sizeof(code[0]), code };

	if (argc < 2)
		return EXIT_FAILURE;

	/* Only root may filter without giving up setuid programs. */
	if (prctl(PR_SET_SECCOMP, FILTER_MODE, &program) &&
	    (prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) ||
	     prctl(PR_SET_SECCOMP, FILTER_MODE, &program))) {
		perror("own-tasks: seccomp");
		return EXIT_FAILURE;
	}
	execvp(argv[1], argv + 1);
	perror(argv[1]);
	return EXIT_FAILURE;
}
