/* Where a report's figures came from, in words. */
#ifndef HEADING_H
#define HEADING_H

#include <limits.h>

#include "display.h"

#define MISSING_REASON                                                                           \
	"the kernel's buffer counts nothing on nohz_full CPUs, and since Linux 6.11 nothing in " \
	"modules or BPF; the sampler sees both"

#define DATE_SIZE 40

/* The first two columns of the displays whose widths are fixed. */
#define TICKS_FIELD 7
#define PERCENT_FIELD 9

/* Lines of any length and any bytes, each ended by a newline. */
struct heading {
	size_t length;
	char text[2 * PATH_MAX + 4096];
};

void describe(struct heading *heading, const struct rp_summary *summary);

/* Only what the samples lack, if anything, without a newline. */
void describe_losses(struct heading *heading, const struct rp_origin *origin);

/*
 * Takes the next line off a heading's text, or as many of its words as fit a width that is not 0.
 * False after the last. The line has room for a whole heading.
 */
bool next_line(const char **text, size_t width, bool utf8, char *line);

/* Writes such text within the style's width, and returns the lines. A NULL sink only counts. */
size_t put_lines(struct sink *sink, const char *text, const struct style *style);

/* The report's heading, and a blank line. */
void put_heading(struct sink *sink, const struct rp_summary *summary, const struct style *style);

/* "ticks", or what the counts are in another mode. */
const char *unit_of(const struct rp_summary *summary);
const char *unit_heading(const struct rp_summary *summary); /* the same in capitals */

/* ISO 8601, in UTC and to the millisecond. */
void format_date(char *text, uint64_t ns);

#endif
