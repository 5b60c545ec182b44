/* The ranked bars as one self-contained picture. */
#include "chart.h"
#include "graphs.h"
#include "picture.h"

constexpr int WIDTH = 960;
constexpr int NOTE_HEIGHT = 32;
constexpr int ROW_HEIGHT = 20;
constexpr int NAME_CHARACTERS = 38;
constexpr int BAR_LEFT = 310;
constexpr int BAR_WIDTH = 460;

static const char rules[] =
	".own{fill:#d9480f}.shared{fill:#ffc9a8}.unknown{fill:#868e96}.error{fill:#222}";

struct svg {
	struct sink *sink;
	const struct rp_summary *summary;
	bool inclusive;
	size_t top; /* of the first row */
	size_t rows;
	double longest; /* in percent, with its error */
};

static int measure(void *user, const struct bar *bar)
{
	struct svg *svg = user;

	svg->rows++;
	if (bar->length + bar->row->margin > svg->longest)
		svg->longest = bar->length + bar->row->margin;
	return 0;
}

static int draw(void *user, const struct bar *bar)
{
	struct svg *svg = user;
	struct sink *sink = svg->sink;
	const double y = (double)(svg->top + svg->rows++ * ROW_HEIGHT);
	const double scale = svg->longest > 0 ? BAR_WIDTH / svg->longest : 0;
	const double margin = bar->row->margin, high = (bar->length + margin) * scale;
	const double low = bar->length > margin ? (bar->length - margin) * scale : 0;
	char buffer[LABEL_SIZE];
	const char *label = label_of(buffer, bar->name, bar->row->symbol.module);

	put_string(sink, "<g><title>");
	put_text(sink, label, QUOTE_XML);
	put_string(sink, "</title>");
	open_text(sink, "end", BAR_LEFT - 10, y + 11);
	put_text_within(sink, label, NAME_CHARACTERS, true, QUOTE_XML);
	put_string(sink, "</text>");
	if (bar->row->shared)
		put_rectangle(sink, "shared", BAR_LEFT, y, bar->length * scale, 14);
	put_rectangle(sink, bar->special ? "unknown" : "own", BAR_LEFT, y, bar->unshared * scale,
		      14);
	put_rectangle(sink, "error", BAR_LEFT + low, y + 6.5, high - low, 1);
	open_text(sink, "figure", BAR_LEFT + high + 8, y + 11);
	put_fixed(sink, bar->length, 2, 0);
	put_string(sink, "% (");
	put_amount(sink, svg->summary, svg->inclusive ? bar->row->inclusive : bar->row->ticks, 0);
	put_string(sink, ")</text></g>\n");
	return sink_status(sink);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *)
{
	const struct rp_summary *summary = rp_report_summary(report);
	struct svg svg = { .sink = sink, .summary = summary, .inclusive = style->inclusive };
	struct heading heading;

	describe(&heading, summary, style);
	svg.top = heading_height(&heading, WIDTH) + NOTE_HEIGHT;
	chart_walk(report, style, measure, &svg);
	begin_picture(sink, &heading, WIDTH, svg.top + svg.rows * ROW_HEIGHT + MARGIN, false,
		      rules);
	open_text(sink, "note", MARGIN, (double)svg.top - 12);
	if (origin_of(summary)->shows_waits)
		put_string(sink, "Share of all waiting time.</text>\n");
	else
		put_format(sink,
			   "Share of all %s. A black line is the 95%% sampling error%s</text>\n",
			   unit_of(summary),
			   summary->shared ? "; a pale part may be a neighbour's." : ".");
	svg.rows = 0;
	chart_walk(report, style, draw, &svg);
	put_string(sink, "</svg>\n");
	return sink_status(sink);
}

const struct format svg_format = {
	.name = "svg",
	.show = show,
	.features = CAN_LIST | CAN_GROUP | CAN_SHOW_WAITS | HAS_HEADING,
	.sort = RP_SORT_TICKS,
	.top = 30,
};
