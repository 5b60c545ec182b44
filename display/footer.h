/* What stands below the table's rows: the busiest tasks and modules, and what the columns mean. */
#ifndef FOOTER_H
#define FOOTER_H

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
struct footer {
	struct marks marks;
	struct rp_report *tasks, *modules; /* either may be NULL */
};

/* Fails only for want of memory. The footer has to be freed even then. */
int footer_init(struct footer *footer, const struct rp_summary *summary, struct rp_error *err);
void footer_free(struct footer *footer);

void put_footer(struct sink *sink, const struct rp_summary *summary, const struct style *style,
		const struct footer *footer);
size_t footer_lines(const struct rp_summary *summary, const struct style *style,
		    struct marks marks);

#endif
