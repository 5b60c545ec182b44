/* Where a report's figures came from, in words. */
#ifndef HEADING_H
#define HEADING_H

#include <limits.h>

#include "display.h"

/* The first two columns of the displays whose widths are fixed. */
constexpr int TICKS_FIELD = 7;
constexpr int PERCENT_FIELD = 9;

/* Lines of any length and any bytes, each ended by a newline. */
struct heading {
	size_t length;
	char text[2 * PATH_MAX + 4096];
};

/* Appends to a heading. What does not fit is dropped. */
[[gnu::format(printf, 2, 3)]]
void heading_add(struct heading *heading, const char *format, ...);

/* Appends a separator and a name, in which a newline is written as \x0a. */
void heading_add_name(struct heading *heading, const char *before, const char *name);

static inline void heading_clear(struct heading *heading)
{
	heading->length = 0;
	heading->text[0] = '\0';
}

/* Makes the heading of a report. */
void describe(struct heading *heading, const struct rp_summary *summary, const struct style *style);

/* Makes only the lines that tell what a profile lacks, for a format that has no heading. */
void describe_gaps(struct heading *heading, const struct rp_profile *profile);

/* Why a profile can have missing ticks. */
const char *missing_reason(const struct rp_origin *origin);

/*
 * Takes the next line off a heading's text, or as many of its words as fit a width that is not 0.
 * False after the last. The line has room for a whole heading.
 */
bool next_line(const char **text, size_t width, bool utf8, char *line);

/* Writes such text within the style's width, and returns the lines. A null sink only counts. */
size_t put_lines(struct sink *sink, const char *text, const struct style *style);

/* Writes the report's heading, and a blank line. */
void put_heading(struct sink *sink, const struct rp_summary *summary, const struct style *style);

/* "ticks", or what the counts are in another mode. */
const char *unit_of(const struct rp_summary *summary);

/* The heading of a column of those. */
const char *unit_heading(const struct rp_summary *summary);

/* Writes a count of those, right-aligned in a field. Waits are written as a time. */
void put_amount(struct sink *sink, const struct rp_summary *summary, uint64_t ticks, size_t field);

/* Writes a count with its unit: "12 ticks", or "48 ms". */
void put_amount_in_words(struct sink *sink, const struct rp_summary *summary, uint64_t ticks);

#endif
