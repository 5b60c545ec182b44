/* Any bytes as a profile, for a map with a gap, padding and data. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char text[] = "1000 T _stext\n1000 13 T a\n1020 t __pfx_b\n1027 t b\n"
				   "1050 d table\n1061 t b\n1080 T _etext\n";
	struct rp_error err;
	struct rp_map *map = must(map_from(text, strlen(text), 0, &err), &err);

	for (unsigned int flags = 0; flags <= (RP_NATIVE | RP_FORCE); flags++) {
		struct rp_profile *profile = profile_from(data, size, map, flags, &err);
		struct rp_profile *twice =
			profile ? rp_profile_sum(profile, profile, &err) : nullptr;

		if (twice)
			fuzz_reports(map, twice);
		rp_profile_free(twice);
		rp_profile_free(profile);
	}
	rp_map_free(map);
	return 0;
}
