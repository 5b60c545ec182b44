/* What stands below the table's rows: the busiest groups, any spike, and what the columns mean. */
#ifndef FOOTER_H
#define FOOTER_H

#include "heading.h"

/* What the rows have that needs explaining. */
struct marks {
	bool margin, shared, one_sided, inclusive;
};

static inline bool lists_sampled_functions(const struct rp_summary *summary)
{
	return is_sampled(summary) && summary->by == RP_BY_FUNCTION && !summary->base;
}

struct footer {
	struct heading rankings; /* a line for each kind of group, which fits the width */
	struct heading notes;
	struct heading legend;
};

int footer_make(struct footer *footer, const struct rp_report *report, const struct style *style,
		struct marks marks, struct rp_error *err);

/* Writes a blank line and the footer, and returns the number of lines. A null sink only counts. */
size_t put_footer(struct sink *sink, const struct footer *footer, const struct style *style);

#endif
