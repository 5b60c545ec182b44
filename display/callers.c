/* --callers as a table: who calls a function, and whom it calls. */
#include <inttypes.h>

#include "graphs.h"
#include "heading.h"
#include "paint.h"

constexpr int NAME_FIELD = 40;
constexpr int BAR_WIDTH = 20;

struct list {
	const struct style *style;
	struct sink *sink;
	const struct rp_summary *summary;
	bool any;
};

static void put_neighbour(void *user, const struct neighbour *neighbour)
{
	struct list *list = user;
	const struct style *style = list->style;
	const struct rp_function *function = neighbour->function;
	const enum color color =
		is_at_cursor(style, function->name) ? COLOR_CURSOR : heat_color(neighbour->percent);
	const size_t used = TICKS_FIELD + PERCENT_FIELD + 2;
	const double length = BAR_WIDTH * neighbour->percent / 100;
	char label[LABEL_SIZE];
	size_t width;

	list->any = true;
	begin_color(list->sink, style, color);
	put_amount(list->sink, list->summary, neighbour->ticks, TICKS_FIELD);
	put_fixed(list->sink, neighbour->percent, 2, PERCENT_FIELD);
	put_string(list->sink, "  ");
	width = put_text_within(list->sink, label_of(label, function->name, module_of(function)),
				style->width ? less_by(style->width, used) : SIZE_MAX, style->utf8,
				QUOTE_PLAIN);
	if (color == COLOR_CURSOR)
		end_color(list->sink, style, color);
	if (width <= NAME_FIELD && bar_shows(style, length) &&
	    (!style->width || style->width >= used + NAME_FIELD + 1 + BAR_WIDTH)) {
		put_padding(list->sink, width, NAME_FIELD + 1);
		put_bar(list->sink, style, length, length);
	}
	end_color(list->sink, style, color);
	put_char(list->sink, '\n');
}

static void put_list(const struct rp_graph *graph, const struct rp_summary *summary,
		     enum direction direction, struct list list)
{
	put_char(list.sink, '\n');
	begin_color(list.sink, list.style, COLOR_BOLD);
	put_format(list.sink, "%*s%*s  %s", TICKS_FIELD, unit_heading(summary), PERCENT_FIELD,
		   "PERCENT", direction == CALLERS ? "CALLER" : "CALLEE");
	end_color(list.sink, list.style, COLOR_BOLD);
	put_char(list.sink, '\n');
	each_neighbour(graph, list.style, direction, put_neighbour, &list);
	if (!list.any)
		put_format(list.sink, "%*s  (none)\n", TICKS_FIELD + PERCENT_FIELD, "");
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	const struct rp_summary *summary = rp_report_summary(report);
	struct rp_graph *graph = neighbours_graph(report, style, err);
	const struct list list = { .style = style, .sink = sink, .summary = summary };
	struct rp_function focus;
	char label[LABEL_SIZE];

	if (!graph)
		return -1;
	focus = focus_of(graph);
	put_heading(sink, summary, style);
	begin_color(sink, style, COLOR_BOLD);
	put_text_within(sink, label_of(label, style->focus, module_of(&focus)), SIZE_MAX,
			style->utf8, QUOTE_PLAIN);
	end_color(sink, style, COLOR_BOLD);
	put_char(sink, '\n');
	put_amount_in_words(sink, summary, focus.inclusive);
	put_format(sink, " with its callees (%.2f%% of all)",
		   rp_share_percent(focus.inclusive, all_ticks(summary)));

	/* Every wait ends in the scheduler, so no other function has any of its own. */
	if (!origin_of(summary)->shows_waits)
		put_format(sink, ", %" PRIu64 " its own (%.2f%%)", focus.ticks,
			   rp_share_percent(focus.ticks, all_ticks(summary)));
	put_char(sink, '\n');
	put_list(graph, summary, CALLERS, list);
	put_list(graph, summary, CALLEES, list);
	rp_graph_free(graph);
	return sink_status(sink);
}

const struct format callers_format = {
	.name = "table",
	.show = show,
	.features = CAN_FOCUS | CAN_LIMIT | CAN_REPEAT | CAN_COLOR | CAN_SHOW_WAITS | HAS_HEADING |
		    HAS_STACKS | IS_FOR_PEOPLE,
};
