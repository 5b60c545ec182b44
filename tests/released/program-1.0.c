/*
 * A program as it was written for the header of release 1.0, which has to build and work with every
 * later one. Do not bring it up to date.
 *
 *	program-1.0 PROFILE OTHER SAVED
 */
#include <inttypes.h>
#include <readprofile.h>

static int on_symbol(void *user, const struct rp_row *row)
{
	fprintf(user, "%s=%" PRIu64 " ", row->symbol.name, row->ticks);
	return 0;
}

static int on_change(void *user, const struct rp_change *change)
{
	fprintf(user, "%s:%" PRIu64 ">%" PRIu64 " ", change->name, change->base_ticks,
		change->ticks);
	return 0;
}

static int on_end(void *user, const struct rp_summary *summary)
{
	fprintf(user, "total=%" PRIu64 "\n", summary->total);
	return 0;
}

static bool show(struct rp_report *report)
{
	const struct rp_display display = { NULL, on_symbol, NULL, NULL, on_change, on_end };
	const bool shown = report && rp_report_show(report, &display, stdout) == 0;

	rp_report_free(report);
	return shown;
}

static bool use(const struct rp_map *map, const struct rp_profile *first,
		const struct rp_profile *second, char **argv, struct rp_error *err)
{
	const struct rp_options options = { .top = 2, .sort = RP_SORT_NAME, .bins = RP_BINS_BUSY };
	struct rp_profile *sum = rp_profile_sum(first, second, err);
	struct rp_symbol symbol;
	struct rp_shape shape;
	uint32_t step;
	const bool done = sum && show(rp_report_new(map, sum, &options, err)) &&
			  show(rp_report_diff(map, first, map, sum, &options, err)) &&
			  !rp_map_lookup(map, rp_map_start(map) + 0x14, &symbol, err) &&
			  !rp_shape_read(&shape, argv[1], err) &&
			  !rp_shape_step(&shape, map, RP_SAME_BUILD, &step, err) &&
			  !rp_profile_can_save(map, argv[3], err) &&
			  !rp_profile_save(sum, map, argv[3], err);

	if (done)
		printf("%s %" PRIu32 " %" PRIu64 " %s\n", symbol.name, step,
		       rp_profile_histogram(sum).sum, rp_mode_name(RP_MODE_CPU));
	rp_profile_free(sum);
	return done;
}

int main(int argc, char **argv)
{
	struct rp_error err = { .message = "usage" };
	struct rp_map *map = argc == 4 ? rp_map_find(argv[1], 0, &err) : NULL;
	struct rp_profile *first = map ? rp_profile_read(argv[1], map, 0, &err) : NULL;
	struct rp_profile *second = first ? rp_profile_read(argv[2], map, 0, &err) : NULL;
	const bool done = second && use(map, first, second, argv, &err);

	if (!done)
		fprintf(stderr, "%s\n", err.message);
	rp_profile_free(first);
	rp_profile_free(second);
	rp_map_free(map);
	return !done;
}
