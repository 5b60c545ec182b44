/* The command's displays. They use only readprofile.h, as anyone else's would. */
#ifndef DISPLAY_H
#define DISPLAY_H

#include "number.h"
#include "readprofile.h"
#include "text.h"

/* How the user wants a report to look, and what is known about it beyond its figures. */
struct style {
	bool verbose, histogram, counters; /* -v, -b and -s */
	bool ranked;			   /* the rows come busiest first */
	bool one_line;			   /* one JSON object of a series */
	bool continued;			   /* the CSV header is already out */

	bool color, utf8;
	bool steady;  /* the table is redrawn, so its names must not move the bars */
	size_t width; /* of the terminal, or 0 if nothing has to be cut to fit */

	const char *mode; /* the kernel's profiling mode, or NULL */
	double seconds;	  /* the length of the interval, or 0 */

	const struct rp_map *vmlinux; /* of the same build as the report's map, or NULL */
	struct rp_listing *const
		*listings; /* one for each row; the array or any entry may be NULL */
};

/* Each returns 0, or -1 with the cause in sink->errnum. */
int show_classic(const struct rp_report *report, const struct style *style, struct sink *sink);
int show_table(const struct rp_report *report, const struct style *style, struct sink *sink);
int show_json(const struct rp_report *report, const struct style *style, struct sink *sink);
int show_csv(const struct rp_report *report, const struct style *style, struct sink *sink);
int show_svg(const struct rp_report *report, const struct style *style, struct sink *sink);
int show_callgrind(const struct rp_report *report, const struct style *style, struct sink *sink);
int show_pprof(const struct rp_report *report, const struct style *style, struct sink *sink);
int show_annotation(const struct rp_report *report, const struct style *style, struct sink *sink);

static inline bool shows_bins(const struct style *style)
{
	return style->histogram || style->counters;
}

static inline uint64_t all_ticks(const struct rp_summary *summary)
{
	return summary->total + summary->unknown;
}

/* Where an address of the map's is in the vmlinux, which KASLR has not moved. */
static inline uint64_t link_address(const struct style *style, const struct rp_map *map,
				    uint64_t address)
{
	return style->vmlinux ? address - rp_map_start(map) + rp_map_start(style->vmlinux)
			      : address;
}

#endif
