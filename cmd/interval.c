/* Choosing between the sampler and the kernel's buffer, and taking intervals from either. */
#include <stdlib.h>
#include <sys/resource.h>

#include "session.h"

/* A report of waits needs its ticks only for the heading, so they should disturb little. */
constexpr int HEADING_FREQUENCY = 97;

/* The first option that only the sampler can serve, or nullptr. */
static const char *needs_sampler(const struct request *request)
{
	uint64_t options =
		request->given & (SAMPLING | CHOICES | OPT(CALLERS) | OPT(BY) | OPT(WAITS));

	if (request->numbers[OPT_SORT] == RP_SORT_INCLUSIVE)
		options |= OPT(SORT);
	return options ? option_specs[__builtin_ctzll(options)].name : nullptr;
}

static int open_sampler(struct session *session, struct rp_source_options options)
{
	const struct request *request = session->request;
	const int32_t command = session->workload.pid;
	struct rlimit limit;

	options.kind = RP_SOURCE_SAMPLER;
	options.event = (enum rp_event)request->numbers[OPT_EVENT];
	options.frequency = (uint32_t)request->numbers[OPT_FREQUENCY];
	if (given(request, OPT(WAITS)))
		options.record = RP_RECORD_WAITS;
	if (given(request, OPT(WAITS)) &&
	    !given(request, OPT(FREQUENCY) | OPT(SAVE) | OPT(WATCH)) &&
	    request->format != &pprof_format)
		options.frequency = HEADING_FREQUENCY;
	if (given(request, OPT(PID))) {
		options.scope = RP_SCOPE_PROCESSES;
		options.pids = request->pids;
		options.pid_count = request->pid_count;
	} else if (given(request, OPT(ONLY_COMMAND))) {
		options.scope = RP_SCOPE_COMMAND;
		options.pids = &command;
		options.pid_count = 1;
	}

	/* Per-task events take a descriptor for each CPU and thread. */
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
	session->source = rp_source_open(&options, session->err);
	return session->source ? 0 : -1;
}

static int open_buffer(struct session *session, struct rp_source_options options)
{
	options.kind = RP_SOURCE_BUFFER;
	options.profile = argument(session->request, OPT_PROFILE);
	session->source = rp_source_open(&options, session->err);
	return session->source ? 0 : -1;
}

/* If the buffer fails too, the message has both obstacles. */
static int fall_back(struct session *session, struct rp_source_options options)
{
	struct rp_error *err = session->err;
	const struct rp_error obstacle = *err;
	struct rp_error second;

	if (open_buffer(session, options) == 0)
		return 0;
	second = *err;
	*err = obstacle;
	rp_error_append(err, "\nThe kernel's buffer cannot stand in: %s", second.message);
	if (second.remedy == RP_REMEDY_ENABLE)
		rp_error_append(err, "; as root, 'readprofile --enable' turns it on until reboot");
	else
		err->remedy = second.remedy;
	return -1;
}

static int choose_source(struct session *session, struct rp_source_options options)
{
	const char *needed_by = needs_sampler(session->request);

	if (given(session->request, OPT(PROFILE)) && needed_by)
		return fail(session->err,
			    "--%s needs the sampler, and naming %s asks for the buffer", needed_by,
			    argument(session->request, OPT_PROFILE));
	if (given(session->request, OPT(PROFILE)) || (!needed_by && rp_kernel_mode() > RP_MODE_CPU))
		return open_buffer(session, options);
	if (open_sampler(session, options) == 0)
		return 0;
	if (session->err->code != RP_ERROR_UNAVAILABLE)
		return -1;
	if (!needed_by)
		return fall_back(session, options);
	rp_error_append(session->err, "\nThe kernel's buffer cannot serve --%s.", needed_by);
	return -1;
}

int open_source(struct session *session)
{
	const struct request *request = session->request;
	const struct rp_source_options options = {
		.map = argument(request, OPT_MAPFILE),
		.flags = flags_of(request),
		.command = request->command ? request->command[0] : nullptr,
	};

	if (request->command && prepare_workload(&session->workload, request->command,
						 is_standard_stream(argument(request, OPT_SAVE)),
						 &session->signals, session->err))
		return -1;
	if (choose_source(session, options))
		return -1;
	session->now.map = rp_source_map(session->source);
	return 0;
}

struct rp_profile *take_interval(struct session *session)
{
	return select_samples(session, rp_source_take(session->source, session->err));
}

int take_trial_interval(struct session *session)
{
	/* A reset before the real interval does no harm. */
	while (set_run(session, take_interval(session)))
		if (session->err->code != RP_ERROR_RESET)
			return -1;
	return 0;
}
