/* The callgrind format, for KCachegrind and callgrind_annotate. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "samples.h"

static void function(void *sink, uint64_t id, const char *name)
{
	put_string(sink, "\nfn=(");
	put_count(sink, id, 0);
	put_string(sink, ") ");
	put_text(sink, name, QUOTE_PLAIN);
	put_char(sink, '\n');
}

static void sample(void *sink, uint64_t id, uint64_t address, uint64_t ticks)
{
	(void)id;
	put_string(sink, "0x");
	put_hex(sink, address, 0);
	put_char(sink, ' ');
	put_count(sink, ticks, 0);
	put_char(sink, '\n');
}

int show_callgrind(const struct rp_report *report, const struct style *style, struct sink *sink)
{
	const struct sample_writer writer = { function, sample, sink };
	const uint64_t ticks = all_ticks(rp_report_summary(report));
	char path[PATH_MAX];

	/* KCachegrind runs objdump on the object, from wherever it was started. */
	const char *object = style->vmlinux ? realpath(rp_map_path(style->vmlinux), path) : NULL;

	put_format(sink,
		   "# callgrind format\nversion: 1\ncreator: readprofile " RP_VERSION "\n"
		   "positions: instr\nevents: Ticks\nsummary: %" PRIu64 "\n\nob=(1) ",
		   ticks);
	put_text(sink, object ? object : "[kernel]", QUOTE_PLAIN);
	put_string(sink, "\nfl=(1) ???\n");
	if (write_samples(report, style, sink, &writer))
		return -1;
	put_format(sink, "\ntotals: %" PRIu64 "\n", ticks);
	return sink_status(sink);
}
