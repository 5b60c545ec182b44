/*
 * A program that samples itself, and prints the calls in which the kernel worked most for it.
 *
 *	cc own-calls.c $(pkg-config --cflags --libs readprofile) -o own-calls
 *	sudo ./own-calls
 */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/random.h>

#include <readprofile.h>

static struct rp_profile *measure(struct rp_source *source, struct rp_error *err)
{
	struct pollfd due = { .fd = rp_source_fd(source), .events = POLLIN };
	char block[64 << 10];

	for (int i = 0; i < 2000 && getrandom(block, sizeof(block), 0) > 0; i++)
		if (poll(&due, 1, 0) > 0 && rp_source_drain(source, err))
			return NULL;
	return rp_source_take(source, err);
}

static int print_call(void *user, const struct rp_call *call)
{
	int *left = user;

	if (!call->caller)
		return 0;
	printf("%6" PRIu64 " %s > %s\n", call->ticks, call->caller->name, call->callee->name);
	return --*left ? 0 : -1;
}

int main(void)
{
	const int32_t self = 0; /* the caller */
	const struct rp_source_options options = {
		.kind = RP_SOURCE_SAMPLER,
		.scope = RP_SCOPE_PROCESSES,
		.pids = &self,
		.pid_count = 1,
	};
	struct rp_error err;
	struct rp_source *source = rp_source_open(&options, &err);
	struct rp_profile *profile = source ? measure(source, &err) : NULL;
	struct rp_report *report = profile ? rp_report_new(NULL, profile, NULL, &err) : NULL;
	struct rp_graph *graph = report ? rp_graph_new(report, NULL, &err) : NULL;
	const int status = graph ? 0 : 1;

	if (graph)
		rp_graph_calls(graph, print_call, &(int){ 10 });
	else
		fprintf(stderr, "%s\n", err.message);
	rp_graph_free(graph);
	rp_report_free(report);
	rp_profile_free(profile);
	rp_source_free(source);
	return status;
}
