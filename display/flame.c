/* The flame graph: each function stands on its caller, as wide as its ticks. */
#include <inttypes.h>

#include "graphs.h"
#include "paint.h"
#include "picture.h"

constexpr int WIDTH = 1200;
constexpr int INNER_WIDTH = WIDTH - 2 * MARGIN;
constexpr int FRAME_HEIGHT = 16;
constexpr double NARROWEST = 0.1; /* pixels; anything less is left out */
constexpr int LEGEND_HEIGHT = 30;
constexpr int CONTROLS_HEIGHT = 54;
constexpr int SEARCH_WIDTH = 240;
constexpr int LEGEND_CHARACTERS = 18;

static const char script[] = {
#embed "flame.js"
};

static const char rules[] =
	"#frames g{cursor:pointer}#frames rect{stroke:#fff;stroke-width:.5}"
	"#frames g:hover rect{stroke:#000}#frames text{pointer-events:none}"
	"#frames .gone rect{stroke:#222;stroke-dasharray:3}"
	".ancestor{opacity:.6}.dimmed{opacity:.3}.found rect{fill:#e599f7}"
	"input{width:100%;box-sizing:border-box}input[aria-invalid=true]{background:#ffc9c9;color:#222}"
	"@media(prefers-color-scheme:dark){:root{color-scheme:dark;background:#1b1d21}"
	".paper{fill:#1b1d21}text{fill:#e4e6ea}.note{fill:#a4a9b2}#frames text{fill:#111}"
	"#frames rect{stroke:#1b1d21}#frames g:hover rect{stroke:#fff}}";

struct rgb {
	unsigned int red, green, blue;
};

static const struct rgb core_color = { 255, 176, 102 }, no_color = { 214, 217, 222 };
static const struct rgb more_color = { 250, 82, 82 }, less_color = { 64, 160, 240 };
static const struct rgb module_colors[] = {
	{ 116, 192, 252 }, { 130, 220, 140 }, { 177, 160, 252 }, { 99, 220, 210 },
	{ 250, 162, 193 }, { 222, 222, 100 }, { 190, 165, 140 },
};

struct flame {
	struct sink *sink;
	const struct rp_summary *summary;
	uint64_t ticks;	  /* of the whole graph */
	bool has_dropped; /* frames that are too narrow, which a search then cannot count */
	size_t depth;
	double bottom;
	uint64_t starts[RP_DEPTH_MAX + 2]; /* where the next frame of each depth begins */

	/* The first modules get a colour each. Any others share the last. */
	const char *modules[ARRAY_SIZE(module_colors)];
	size_t module_count;
	bool more_modules;
};

static double pixels(const struct flame *flame, uint64_t ticks)
{
	return flame->ticks ? (double)ticks * INNER_WIDTH / (double)flame->ticks : 0;
}

static size_t module_number(struct flame *flame, const char *module)
{
	size_t i = 0;

	while (i < flame->module_count && strcmp(flame->modules[i], module) != 0)
		i++;
	if (i == ARRAY_SIZE(module_colors)) {
		flame->more_modules = true;
		return i - 1;
	}
	if (i == flame->module_count)
		flame->modules[flame->module_count++] = module;
	return i;
}

static int measure(void *user, const struct rp_node *node)
{
	struct flame *flame = user;

	if (pixels(flame, node->inclusive) < NARROWEST) {
		flame->has_dropped = true;
		return 0;
	}
	flame->depth = larger(flame->depth, node->depth + 1);
	if (module_of(node->function))
		module_number(flame, module_of(node->function));
	return 0;
}

/* The colour at so much of its strength, on white. */
static struct rgb thinned(struct rgb color, double strength)
{
	return (struct rgb){ 255 - (unsigned int)((255 - color.red) * strength),
			     255 - (unsigned int)((255 - color.green) * strength),
			     255 - (unsigned int)((255 - color.blue) * strength) };
}

/* The shade depends on the name, which tells neighbours apart. */
static struct rgb color_of(struct flame *flame, const struct rp_node *node)
{
	const struct rp_function *function = node->function;
	unsigned int hash = 0;
	double shade;

	if (node->change > 0)
		return thinned(more_color, 0.3 + 0.7 * node->change);
	if (node->change < 0)
		return thinned(less_color, 0.3 - 0.7 * node->change);
	if (flame->summary->base || !function->segment)
		return no_color;
	for (const char *c = function->name; *c; c++)
		hash = hash * 31 + (uint8_t)*c;
	shade = 0.65 + 0.05 * (hash % 8);
	if (!module_of(function))
		return thinned(core_color, shade);
	return thinned(module_colors[module_number(flame, module_of(function))], shade);
}

static void put_box(struct sink *sink, double x, double y, double width, struct rgb color)
{
	put_string(sink, "<rect");
	put_attribute(sink, "x", x);
	put_attribute(sink, "y", y);
	put_attribute(sink, "width", width);
	put_string(sink, " height=\"15\" fill=\"#");
	put_hex(sink, color.red << 16 | color.green << 8 | color.blue, 6);
	put_string(sink, "\"/>");
}

static void put_tooltip(const struct flame *flame, const struct rp_node *node, const char *label)
{
	const struct rp_comparison *comparison = flame->summary->comparison;
	struct sink *sink = flame->sink;

	put_string(sink, "<title>");
	put_text(sink, label, QUOTE_XML);
	put_string(sink, " (");
	if (!comparison) {
		put_amount_in_words(sink, flame->summary, node->inclusive);
		put_string(sink, ", ");
		put_fixed(sink, rp_share_percent(node->inclusive, all_ticks(flame->summary)), 2, 0);
		put_char(sink, '%');
	} else if (comparison->why_shares) {
		put_format(sink, "before %.2f%%, now %.2f%%, %+.2f points", node->base_value,
			   node->value, node->value - node->base_value);
	} else {
		put_format(sink, "before %.2f ms, now %.2f ms per %s, %+.2f ms", node->base_value,
			   node->value, comparison->per_run ? "run" : "second",
			   node->value - node->base_value);
		if (node->base_value > 0)
			put_format(sink, ", %+.1f%%", 100 * (node->value / node->base_value - 1));
	}
	put_string(sink, ")</title>");
}

static void put_frame(struct flame *flame, const struct rp_node *node, size_t level, uint64_t start)
{
	struct sink *sink = flame->sink;
	const double x = MARGIN + pixels(flame, start), width = pixels(flame, node->inclusive);
	const double y = flame->bottom - (double)(level + 1) * FRAME_HEIGHT;
	char buffer[LABEL_SIZE];
	const char *label = label_of(buffer, node->function->name, module_of(node->function));

	put_string(sink, "<g data-name=\"");
	put_text(sink, label, QUOTE_XML);
	put_string(sink, "\" data-start=\"");
	put_count(sink, start, 0);
	put_string(sink, "\" data-ticks=\"");
	put_count(sink, node->inclusive, 0);
	put_string(sink, "\" data-depth=\"");
	put_count(sink, level, 0);
	if (node->base_value > 0 && node->value == 0)
		put_string(sink, "\" class=\"gone");
	put_string(sink, "\">");
	put_tooltip(flame, node, label);
	put_box(sink, x, y, width, color_of(flame, node));
	put_string(sink, "<text");
	put_attribute(sink, "x", x + 3);
	put_attribute(sink, "y", y + 11.5);
	put_char(sink, '>');
	if (width - 4 >= 3 * CHARACTER_WIDTH)
		put_text_start(sink, label, (size_t)((width - 4) / CHARACTER_WIDTH), QUOTE_XML);
	put_string(sink, "</text></g>\n");
}

static int draw(void *user, const struct rp_node *node)
{
	struct flame *flame = user;
	const uint64_t start = flame->starts[node->depth];

	flame->starts[node->depth] += node->inclusive;
	flame->starts[node->depth + 1] = start;
	if (pixels(flame, node->inclusive) >= NARROWEST)
		put_frame(flame, node, node->depth + 1, start);
	return sink_status(flame->sink);
}

/* Returns where the next one goes. */
static double put_key(struct sink *sink, double x, double y, struct rgb color, const char *name)
{
	size_t width;

	put_box(sink, x, y, 15, color);
	open_text(sink, "key", x + 20, y + 11.5);
	width = put_text_within(sink, name, LEGEND_CHARACTERS, true, QUOTE_XML);
	put_string(sink, "</text>\n");
	return x + 34 + (double)width * CHARACTER_WIDTH;
}

static void put_legend(const struct flame *flame, double y)
{
	double x = MARGIN;

	if (flame->summary->base) {
		x = put_key(flame->sink, x, y, more_color, "more than before");
		x = put_key(flame->sink, x, y, less_color, "less than before");
		x = put_key(flame->sink, x, y, no_color, "within its error");
		open_text(flame->sink, "note", x, y + 11.5);
		put_string(flame->sink, "A dashed frame is gone, and as wide as it was</text>\n");
		return;
	}
	x = put_key(flame->sink, x, y, core_color, "kernel");
	for (size_t i = 0; i < flame->module_count; i++) {
		const bool shared = flame->more_modules && i + 1 == flame->module_count;

		x = put_key(flame->sink, x, y, module_colors[i],
			    shared ? "others" : flame->modules[i]);
	}
}

/* The script shows these, since they are of no use without it. */
static void put_controls(struct sink *sink, double y)
{
	put_string(sink, "<g id=\"controls\" display=\"none\">");
	open_element(sink, "rect", "paper", 0, y);
	put_format(sink, " width=\"100%%\" height=\"%d\" fill=\"#fff\"/>", CONTROLS_HEIGHT);
	open_element(sink, "text", "status", MARGIN, y + 16);
	put_string(
		sink,
		" id=\"status\">Click a frame to zoom. Ctrl-F searches, and Esc goes back.</text>");
	open_element(sink, "text", "matched", MARGIN + SEARCH_WIDTH + 10, y + 40);
	put_string(sink, " id=\"matched\"/>");
	open_element(sink, "foreignObject", "search", MARGIN, y + 24);
	put_format(sink,
		   " width=\"%d\" height=\"26\"><input xmlns=\"http://www.w3.org/1999/xhtml\" "
		   "id=\"search\" type=\"search\" placeholder=\"Search, by regular expression\"/>"
		   "</foreignObject></g>\n",
		   SEARCH_WIDTH);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	const struct rp_graph_options options = { .by_name = true,
						  .upwards = style->focus != nullptr,
						  .omit = ONLY_THE_TREE,
						  .extras = RP_GRAPH_VANISHED,
						  .least_percent = 100 * NARROWEST / INNER_WIDTH };
	struct rp_graph *graph = filtered_graph(report, style, options, err);
	struct flame flame = { .sink = sink, .summary = rp_report_summary(report) };
	struct heading heading;
	struct rp_node root;
	size_t top, bottom;

	if (!graph)
		return -1;
	rp_graph_root(graph, &root);
	root.function = &(struct rp_function){ .name = "all" };
	flame.ticks = root.inclusive;
	rp_graph_tree(graph, measure, &flame);
	describe(&heading, flame.summary, style);
	if (style->focus) {
		heading_add_name(&heading,
				 "Reversed: each function stands below its callers, from ",
				 style->focus);
		heading_add(&heading, " up\n");
	}
	top = heading_height(&heading, WIDTH);
	bottom = top + LEGEND_HEIGHT + (flame.depth + 1) * FRAME_HEIGHT;
	flame.bottom = (double)bottom;
	begin_picture(sink, &heading, WIDTH, bottom + 2 + CONTROLS_HEIGHT, true, rules);
	put_legend(&flame, (double)top + 4);
	put_format(
		sink,
		"<g id=\"frames\" data-margin=\"%d\" data-character=\"%.2f\" data-total=\"%" PRIu64
		"\"%s>\n",
		MARGIN, CHARACTER_WIDTH,
		flame.summary->base ? flame.ticks : all_ticks(flame.summary),
		flame.has_dropped ? " data-dropped=\"yes\"" : "");
	put_frame(&flame, &root, 0, 0);
	rp_graph_tree(graph, draw, &flame);
	put_string(sink, "</g>\n");
	put_controls(sink, flame.bottom + 2);
	put_string(sink, "<script><![CDATA[\n");
	put_bytes(sink, script, sizeof(script));
	put_string(sink, "]]></script>\n</svg>\n");
	rp_graph_free(graph);
	return sink_status(sink);
}

const struct format flame_format = {
	.name = "flame",
	.show = show,
	.features = CAN_COMPARE | CAN_GROUP | CAN_FOCUS | CAN_SHOW_WAITS | HAS_HEADING | HAS_STACKS,
};
