/* What the table and the SVG have in common: a bar for each row, *unknown* and *missing* too. */
#ifndef CHART_H
#define CHART_H

#include "display.h"

struct bar {
	const char *name;
	const struct rp_row *row;	/* in a plain report */
	const struct rp_change *change; /* in a diff */
	bool special;			/* it is no symbol */
	double length;			/* in percent, or in the milliseconds of a diff */
	double unshared;		/* the part of it that is certain */
};

/* Calls draw for each bar, until that returns a negative value. */
int chart_walk(const struct rp_report *report, const struct style *style,
	       int (*draw)(void *user, const struct bar *bar), void *user);

/* By how much a function has changed: in milliseconds, or else in percentage points. */
double amount_of(const struct rp_change *change);

#endif
