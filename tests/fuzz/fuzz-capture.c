/* Any bytes as the lines of a capture. They get the right checksum, or nothing would pass. */
#include <stdlib.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct rp_error err;
	struct rp_profile *profile = capture_from((const char *)data, size, &err), *twice;

	if (!profile || !rp_profile_map(profile)) {
		rp_profile_free(profile);
		return 0;
	}
	fuzz_reports(nullptr, profile);
	if (rp_profile_show_waits(profile, true, &err) == 0)
		fuzz_reports(nullptr, profile);
	fuzz_groups(profile);
	if (rp_profile_show_waits(profile, false, &err))
		abort();
	twice = rp_profile_sum(profile, profile, &err);
	if (twice)
		fuzz_saving(twice);
	rp_profile_free(twice);
	rp_profile_free(profile);
	return 0;
}
