/* What stands below the table's rows: the busiest tasks and modules, and what the columns mean. */
#ifndef FOOTING_H
#define FOOTING_H

#include "display.h"

/* What the rows have that needs explaining. */
struct marks {
	bool margin, shared, one_sided;
};

static inline bool lists_sampled_functions(const struct rp_summary *summary)
{
	return is_sampled(summary) && summary->by == RP_BY_FUNCTION && !summary->base;
}

/* All zeroes to begin with. */
struct footing {
	struct marks marks;
	struct rp_report *tasks, *modules; /* either may be NULL */
};

/* Fails only for want of memory. The footing has to be freed even then. */
int footing_init(struct footing *footing, const struct rp_summary *summary);
void footing_free(struct footing *footing);

void put_footing(struct sink *sink, const struct rp_summary *summary, const struct style *style,
		 const struct footing *footing);
size_t footing_lines(const struct rp_summary *summary, const struct style *style,
		     struct marks marks);

#endif
