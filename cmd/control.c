/* Steering the running kernel: --enable, --reset and --multiplier. */
#include <inttypes.h>

#include "session.h"

int run_enable(struct session *session)
{
	const struct request *request = session->request;
	const uint64_t shift = request->numbers[OPT_ENABLE];
	const bool was_on = rp_kernel_mode() > RP_MODE_OFF;

	if (rp_kernel_enable(request->mode, (unsigned int)shift, session->err) ||
	    open_output(session, false))
		return -1;
	put_format(session->sink,
		   "Profiling is %s on, in %s mode at shift %" PRIu64 " (step %" PRIu64
		   "). It stays on until reboot.\n",
		   was_on ? "already" : "now", rp_mode_name(request->mode), shift,
		   UINT64_C(1) << shift);
	return 0;
}

int run_reset(struct session *session)
{
	const struct request *request = session->request;
	const struct strings *profiles = &request->lists[OPT_PROFILE];
	const char *path = profiles->items[0];

	/* If any of several is a saved profile, it is the one to refuse. */
	for (size_t i = 1; i < profiles->count; i++)
		if (!rp_profile_is_live(profiles->items[i]) ||
		    is_standard_stream(profiles->items[i]))
			path = profiles->items[i];
	if (given(request, OPT(MULTIPLIER)))
		return rp_kernel_set_multiplier(path, (uint32_t)request->numbers[OPT_MULTIPLIER],
						session->err);
	return rp_kernel_reset(path, session->err);
}
