/* readprofile: show where the kernel spends its time. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "cmd/session.h"

/* The first that is asked for wins. Only util-linux's own flags can ask for two. */
static const struct mode {
	uint64_t options;
	int (*run)(struct session *session);
} modes[] = {
	{ OPT(HELP) | OPT(VERSION), run_about },
	{ OPT(RESET) | OPT(MULTIPLIER), run_reset },
	{ OPT(INFO), run_info },
	{ OPT(ENABLE), run_enable },
	{ OPT(LOOKUP), run_lookup },
	{ OPT(WATCH), run_watch },
	{ 0, run_report },
};

static int run(struct session *session)
{
	const struct mode *mode = modes;

	while (mode->options && !given(session->request, mode->options))
		mode++;
	if (mode->run(session))
		return -1;
	return close_output(session);
}

/* A file would take the place of a closed stream. These fail as a closed one does. */
static void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

int main(int argc, char **argv)
{
	char name[] = "readprofile";
	struct request request;
	struct rp_error err;
	struct sink sink;
	struct session session = { .request = &request, .err = &err, .sink = &sink };
	bool failed;

	argv[0] = name; /* for getopt's messages */
	fill_closed_streams();
	set_up_signals(&session.signals);
	failed = request_parse(&request, argc, argv, &err) || run(&session);
	discard_outputs(&session);
	abandon_workload(&session.workload);
	free_listings(&session);
	unload(&session);

	/* Whoever closed the pipe has read all they wanted, and a signal speaks for itself. */
	failed = failed && err.errnum != EPIPE && err.errnum != EINTR;
	if (failed)
		say_error(&err, argv);
	request_free(&request);
	release_signals(&session.signals);
	if (session.status)
		return session.status;
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
