/* One self-contained picture: a strip of where in the text the ticks lie, and the ranked bars. */
#include <inttypes.h>

#include "chart.h"

enum geometry {
	WIDTH = 960,
	MARGIN = 20,
	STRIP_SLOTS = 460,
	SLOT_WIDTH = (WIDTH - 2 * MARGIN) / STRIP_SLOTS,
	STRIP_HEIGHT = 60,
	STRIP_BASE = 130,
	FIRST_ROW = 190,
	ROW_HEIGHT = 20,
	NAME_CHARACTERS = 38,
	PATH_CHARACTERS = 60,
	BAR_LEFT = 310,
	BAR_WIDTH = 460,
};

static const char stylesheet[] =
	"<style>text{font:12px monospace;fill:#222}.title{font-size:14px;font-weight:bold}"
	".note{fill:#666}.end{text-anchor:end}.own{fill:#d9480f}.shared{fill:#ffc9a8}"
	".unknown{fill:#868e96}.error{fill:#222}</style>\n"
	"<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n";

struct svg {
	struct sink *sink;
	size_t rows;
	double longest; /* in percent, with its error */
};

/* Writes ' name="value"'. */
static void put_attribute(struct sink *sink, const char *name, double value)
{
	put_char(sink, ' ');
	put_string(sink, name);
	put_string(sink, "=\"");
	put_fixed(sink, value, 1, 0);
	put_char(sink, '"');
}

static void open_element(struct sink *sink, const char *element, const char *class, double x,
			 double y)
{
	put_char(sink, '<');
	put_string(sink, element);
	put_string(sink, " class=\"");
	put_string(sink, class);
	put_char(sink, '"');
	put_attribute(sink, "x", x);
	put_attribute(sink, "y", y);
}

static void open_text(struct sink *sink, const char *class, double x, double y)
{
	open_element(sink, "text", class, x, y);
	put_char(sink, '>');
}

static void put_rectangle(struct sink *sink, const char *class, double x, double y, double width,
			  double height)
{
	open_element(sink, "rect", class, x, y);
	put_attribute(sink, "width", width);
	put_attribute(sink, "height", height);
	put_string(sink, "/>");
}

static void put_address(struct sink *sink, const char *class, double x, uint64_t address)
{
	open_text(sink, class, x, STRIP_BASE + 16);
	put_format(sink, "0x%" PRIx64 "</text>\n", address);
}

static void put_strip(struct sink *sink, const struct rp_summary *summary)
{
	const struct rp_histogram histogram = rp_profile_histogram(summary->profile);
	const uint64_t start = rp_map_start(summary->map);
	uint64_t slots[STRIP_SLOTS] = { 0 }, tallest = 0;

	/* The last bin is not a place in the text. */
	for (size_t i = 0; i < histogram.busy && histogram.index[i] + 1 < histogram.bins; i++) {
		uint64_t *slot =
			&slots[(uint64_t)histogram.index[i] * STRIP_SLOTS / histogram.bins];

		*slot += histogram.ticks[i];
		tallest = *slot > tallest ? *slot : tallest;
	}
	open_text(sink, "note", MARGIN, STRIP_BASE - STRIP_HEIGHT - 10);
	put_string(sink, "Where in the text the ticks lie</text>\n");
	for (int i = 0; i < STRIP_SLOTS; i++) {
		const double height =
			2 + (STRIP_HEIGHT - 2) * rp_share_percent(slots[i], tallest) / 100;

		if (slots[i])
			put_rectangle(sink, "own", MARGIN + i * SLOT_WIDTH, STRIP_BASE - height,
				      SLOT_WIDTH, height);
	}
	put_rectangle(sink, "unknown", MARGIN, STRIP_BASE, WIDTH - 2 * MARGIN, 1);
	put_address(sink, "note", MARGIN, start);
	put_address(sink, "note end", WIDTH - MARGIN,
		    start + (uint64_t)histogram.bins * histogram.step);
}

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
	const double y = FIRST_ROW + (double)svg->rows++ * ROW_HEIGHT;
	const double scale = svg->longest > 0 ? BAR_WIDTH / svg->longest : 0;
	const double margin = bar->row->margin, high = (bar->length + margin) * scale;
	const double low = bar->length > margin ? (bar->length - margin) * scale : 0;

	put_string(sink, "<g><title>");
	put_text(sink, bar->name, QUOTE_XML);
	put_string(sink, "</title>");
	open_text(sink, "end", BAR_LEFT - 10, y + 11);
	put_text_within(sink, bar->name, NAME_CHARACTERS, true, QUOTE_XML);
	put_string(sink, "</text>");
	if (bar->row->shared)
		put_rectangle(sink, "shared", BAR_LEFT, y, bar->length * scale, 14);
	put_rectangle(sink, bar->unknown ? "unknown" : "own", BAR_LEFT, y, bar->unshared * scale,
		      14);
	put_rectangle(sink, "error", BAR_LEFT + low, y + 6.5, high - low, 1);
	open_text(sink, "figure", BAR_LEFT + high + 8, y + 11);
	put_fixed(sink, bar->length, 2, 0);
	put_string(sink, "% (");
	put_count(sink, bar->row->ticks, 0);
	put_string(sink, ")</text></g>\n");
	return sink_status(sink);
}

int show_svg(const struct rp_report *report, const struct style *style, struct sink *sink)
{
	const struct rp_summary *summary = rp_report_summary(report);
	struct svg svg = { .sink = sink };
	size_t height;

	chart_walk(report, style, measure, &svg);
	height = FIRST_ROW + svg.rows * ROW_HEIGHT + MARGIN;
	put_format(sink,
		   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
		   "viewBox=\"0 0 %d %zu\">\n%s",
		   WIDTH, height, WIDTH, height, stylesheet);
	open_text(sink, "title", MARGIN, 30);
	put_caption(sink, summary, style->mode, style->seconds);
	put_text_within(sink, rp_map_path(summary->map), PATH_CHARACTERS, true, QUOTE_XML);
	put_string(sink, "</text>\n");
	put_strip(sink, summary);
	open_text(sink, "note", MARGIN, FIRST_ROW - 12);
	put_format(sink, "Share of all ticks. A black line is the 95%% sampling error%s</text>\n",
		   summary->shared ? "; pale ticks may be a neighbour's." : ".");
	svg.rows = 0;
	chart_walk(report, style, draw, &svg);
	put_string(sink, "</svg>\n");
	return sink_status(sink);
}
