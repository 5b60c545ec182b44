/* The lines below the table's rows. */
#include "footer.h"
#include "heading.h"
#include "paint.h"

#define MOST_NAMES 6
#define LEGEND_SIZE 512

struct ranking {
	struct sink *sink;
	const struct style *style;
	size_t used; /* of the line */
	bool any;
};

static bool has_modules(const struct rp_summary *summary)
{
	return lists_sampled_functions(summary) && rp_map_segment(summary->map, 1);
}

static struct rp_report *rank(const struct rp_summary *summary, enum rp_by by, struct rp_error *err)
{
	return rp_report_new(NULL, summary->profile,
			     &(struct rp_options){ .by = by, .top = MOST_NAMES }, err);
}

int footer_init(struct footer *footer, const struct rp_summary *summary, struct rp_error *err)
{
	if (!lists_sampled_functions(summary))
		return 0;
	footer->tasks = rank(summary, RP_BY_TASK, err);
	if (!footer->tasks || !has_modules(summary))
		return footer->tasks ? 0 : -1;
	footer->modules = rank(summary, RP_BY_MODULE, err);
	return footer->modules ? 0 : -1;
}

void footer_free(struct footer *footer)
{
	rp_report_free(footer->tasks);
	rp_report_free(footer->modules);
}

/* As many as fit one line, and the first in any case. */
static int put_rank(void *user, const struct rp_row *row)
{
	struct ranking *ranking = user;
	const struct style *style = ranking->style;
	char share[NUMBER_SIZE];
	const size_t rest =
		strlen(", ") + (size_t)snprintf(share, sizeof(share), " %.1f%%", row->percent);
	const size_t room = less_by(style->width, ranking->used + rest);

	if (ranking->any && text_width(row->symbol.name, style->utf8) > room)
		return -1;
	put_string(ranking->sink, ranking->any ? ", " : " ");
	ranking->used += rest + put_text_within(ranking->sink, row->symbol.name, room, style->utf8,
						QUOTE_PLAIN);
	put_string(ranking->sink, share);
	ranking->any = true;
	return 0;
}

static void put_ranking(struct sink *sink, const struct style *style, const char *title,
			const struct rp_report *report)
{
	struct ranking ranking = { .sink = sink, .style = style, .used = strlen(title) };

	if (!report || !rp_report_summary(report)->rows)
		return;
	begin_color(sink, style, COLOR_BOLD);
	put_string(sink, title);
	end_color(sink, style, COLOR_BOLD);
	rp_report_show(report, &(struct rp_display){ .symbol = put_rank }, &ranking);
	put_char(sink, '\n');
}

static void add(char *legend, const char *text)
{
	snprintf(legend + strlen(legend), LEGEND_SIZE - strlen(legend), "%s", text);
}

static void explain_diff(char *legend, const struct rp_summary *summary, struct marks marks)
{
	add(legend, "* significant at 95% for the table as a whole\n");
	if (summary->comparison->inclusive)
		add(legend, "Each function is counted with its callees\n");
	if (marks.one_sided)
		add(legend,
		    "new, gone: in one build's ticks only, so perhaps renamed or inlined\n");
}

static void explain(char *legend, const struct rp_summary *summary, const struct style *style,
		    struct marks marks)
{
	*legend = '\0';
	if (summary->base) {
		explain_diff(legend, summary, marks);
		return;
	}
	if (lists_sampled_functions(summary)) {
		add(legend,
		    "TOTAL is the percent with callees; most own ticks came through CALLER");
		add(legend, marks.margin ? "; " : "\n");
	}
	if (marks.margin)
		add(legend, "+/- is the 95% sampling error");
	if (marks.margin && marks.shared && !is_sampled(summary)) {
		add(legend, "; SHARED ");
		add(legend, unit_of(summary));
		add(legend, style->utf8 ? " (░)" : " (-)");
		add(legend, " may be a neighbour's");
	}
	if (summary->missing)
		add(legend, "\n" RP_MISSING " is kernel time without ticks: " MISSING_REASON);
}

void put_footer(struct sink *sink, const struct rp_summary *summary, const struct style *style,
		const struct footer *footer)
{
	char legend[LEGEND_SIZE], line[LEGEND_SIZE];

	explain(legend, summary, style, footer->marks);
	put_char(sink, '\n');
	put_ranking(sink, style, "Tasks:", footer->tasks);
	put_ranking(sink, style, "Modules:", footer->modules);
	for (const char *text = legend; next_line(&text, style->width, style->utf8, line);) {
		begin_color(sink, style, COLOR_DIM);
		put_string(sink, line);
		end_color(sink, style, COLOR_DIM);
		put_char(sink, '\n');
	}
}

size_t footer_lines(const struct rp_summary *summary, const struct style *style, struct marks marks)
{
	char legend[LEGEND_SIZE];

	explain(legend, summary, style, marks);
	return (size_t)(1 + lists_sampled_functions(summary) + has_modules(summary)) +
	       put_lines(NULL, legend, style);
}
