/* What the table and the SVG have in common: a bar for each row, *unknown* among them. */
#ifndef CHART_H
#define CHART_H

#include "display.h"

struct bar {
	const char *name;
	const struct rp_row *row;	/* in a plain report */
	const struct rp_change *change; /* in a diff */
	bool unknown;
	double length;	 /* in percent */
	double unshared; /* the part of it that is certain */
};

/* Calls draw for each bar, until that returns a negative value. */
int chart_walk(const struct rp_report *report, const struct style *style,
	       int (*draw)(void *user, const struct bar *bar), void *user);

/* Writes "N ticks in S s, step N, MODE mode, map " and returns its width. */
size_t put_caption(struct sink *sink, const struct rp_summary *summary, const char *mode,
		   double seconds);

#endif
