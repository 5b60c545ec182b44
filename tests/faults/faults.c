/* The count of calls. It has to be global, since the calls have nowhere to pass it. */
#include "faults.h"

constexpr int NO_FAULT_LEFT = 77;
constexpr int LEAKED_DESCRIPTOR = 78;
constexpr int DESCRIPTORS = 64;
constexpr int READS_THAT_COUNT = 8;

static long calls_left, reads_in_a_row;
static int open_at_start;

static int count_descriptors(void)
{
	int count = 0;

	for (int fd = 0; fd < DESCRIPTORS; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

[[gnu::constructor]] static void start(void)
{
	const char *position = getenv("FAIL_AT");

	calls_left = position ? strtol(position, nullptr, 10) : 0;
	open_at_start = count_descriptors();
}

[[gnu::destructor]] static void finish(void)
{
	if (count_descriptors() != open_at_start)
		_exit(LEAKED_DESCRIPTOR);
	if (calls_left > 0)
		_exit(NO_FAULT_LEFT);
}

bool fault(int errnum)
{
	reads_in_a_row = 0;
	if (--calls_left != 0)
		return false;
	errno = errnum;
	return true;
}

bool read_fault(void)
{
	const long before = reads_in_a_row;
	const bool fails = before < READS_THAT_COUNT && fault(EIO);

	reads_in_a_row = before + 1;
	return fails;
}
