/*
 * A display of one's own, which writes to no stream: it remembers the hottest bin.
 *
 *	cc hottest.c $(pkg-config --cflags --libs readprofile) -o hottest
 *	./hottest System.map /proc/profile
 */
#include <inttypes.h>
#include <stdio.h>

#include <readprofile.h>

struct hottest {
	const char *name;
	int64_t offset;
	uint64_t ticks;
};

static int consider(void *user, const struct rp_row *row, const struct rp_bin *bin)
{
	struct hottest *hottest = user;

	if (bin->primary && bin->ticks > hottest->ticks)
		*hottest = (struct hottest){ row->symbol.name, bin->offset, bin->ticks };
	return 0;
}

int main(int argc, char **argv)
{
	const struct rp_display display = { .bin = consider };
	struct hottest hottest = { .name = "nothing" };
	struct rp_error err = { .message = "usage: hottest MAP PROFILE" };
	struct rp_map *map = argc == 3 ? rp_map_read(argv[1], 0, &err) : NULL;
	struct rp_profile *profile = map ? rp_profile_read(argv[2], map, 0, &err) : NULL;
	struct rp_report *report = profile ? rp_report_new(map, profile, NULL, &err) : NULL;
	const int status = report ? rp_report_show(report, &display, &hottest) : 1;

	if (report)
		printf("%s%+" PRId64 ": %" PRIu64 " ticks\n", hottest.name, hottest.offset,
		       hottest.ticks);
	else
		fprintf(stderr, "%s\n", err.message);
	rp_report_free(report);
	rp_profile_free(profile);
	rp_map_free(map);
	return status;
}
