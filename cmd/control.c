/* Steering the running kernel: --enable, --reset and --multiplier. */
#include <inttypes.h>

#include "session.h"

int run_enable(struct session *session)
{
	const struct request *request = session->request;
	const bool was_on = rp_kernel_mode() > RP_MODE_OFF;

	if (rp_kernel_enable(request->mode, (unsigned int)request->shift, session->err) ||
	    open_output(session))
		return -1;
	put_format(session->sink,
		   "Profiling is %s on, in %s mode at shift %" PRIu64 " (step %" PRIu64
		   "). It stays on until reboot.\n",
		   was_on ? "already" : "now", rp_mode_name(request->mode), request->shift,
		   UINT64_C(1) << request->shift);
	return 0;
}

int run_reset(struct session *session)
{
	const struct request *request = session->request;
	const char *path = request->profiles.items[0];

	/* If any of several is a saved profile, it is the one to refuse. */
	for (size_t i = 1; i < request->profiles.count; i++)
		if (!rp_profile_is_live(request->profiles.items[i]) ||
		    strcmp(request->profiles.items[i], "-") == 0)
			path = request->profiles.items[i];
	if (given(request, OPT(MULTIPLIER)))
		return rp_kernel_set_multiplier(path, (uint32_t)request->multiplier, session->err);
	return rp_kernel_reset(path, session->err);
}
