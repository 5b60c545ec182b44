/* readprofile: show where the kernel spends its time. */
#include <errno.h>
#include <stdlib.h>

#include "cmd/session.h"
#include "cmd/wait.h"

static int run_about(struct session *session)
{
	if (open_output(session))
		return -1;
	if (given(session->request, OPT(HELP)))
		put_help(session->sink);
	else
		put_string(session->sink, "readprofile " RP_VERSION "\n");
	return 0;
}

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
	{ OPT(SAVE), run_save },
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
	return session->output ? close_output(session) : 0;
}

int main(int argc, char **argv)
{
	char name[] = "readprofile";
	struct request request;
	struct rp_error err;
	struct sink sink;
	struct session session = { .request = &request, .err = &err, .sink = &sink };
	bool failed;

	argv[0] = name;		  /* for getopt's messages */
	signal(SIGCHLD, SIG_DFL); /* or a child's status would be lost */
	signal(SIGXFSZ, SIG_IGN); /* a file that gets too large is a failed write */

	failed = request_parse(&request, argc, argv, &err) || run(&session);
	rp_output_free(session.output);
	unload(&session);
	request_free(&request);
	release_signals();

	/* Whoever closed the pipe has read all they wanted. */
	failed = failed && err.errnum != EPIPE;
	if (failed)
		say(err.message);
	if (session.status)
		return session.status;
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
