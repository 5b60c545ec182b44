/* The frame, the heading and the elements of an SVG. */
#include "picture.h"

static size_t columns_in(size_t width)
{
	return (size_t)((double)(width - 2 * (size_t)MARGIN) / CHARACTER_WIDTH);
}

size_t heading_height(const struct heading *heading, size_t width)
{
	const struct style style = { .width = columns_in(width), .utf8 = true };

	return MARGIN + LINE_HEIGHT * put_lines(nullptr, heading->text, &style);
}

void begin_picture(struct sink *sink, const struct heading *heading, size_t width, size_t height,
		   bool fills_window, const char *rules)
{
	char line[sizeof(heading->text)];
	const char *text = heading->text;

	put_string(sink, "<svg xmlns=\"http://www.w3.org/2000/svg\" ");
	if (fills_window)
		put_string(sink, "width=\"100%\" preserveAspectRatio=\"xMinYMin\"");
	else
		put_format(sink, "width=\"%zu\" height=\"%zu\"", width, height);
	put_format(sink,
		   " viewBox=\"0 0 %zu %zu\">\n<style>text{font:12px monospace;fill:#222}"
		   ".title{font-weight:bold}.note{fill:#666}.end{text-anchor:end}",
		   width, height);
	put_string(sink, rules);
	put_string(
		sink,
		"</style>\n<rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
	for (int i = 0; next_line(&text, columns_in(width), true, line); i++) {
		if (i == 0 && fills_window) {
			put_string(sink, "<title>Flame graph: ");
			put_text(sink, line, QUOTE_XML);
			put_string(sink, "</title>\n");
		}
		open_text(sink, i ? "note" : "title", MARGIN, MARGIN + 8 + i * LINE_HEIGHT);
		put_text_within(sink, line, columns_in(width), true, QUOTE_XML);
		put_string(sink, "</text>\n");
	}
}

void put_attribute(struct sink *sink, const char *name, double value)
{
	put_char(sink, ' ');
	put_string(sink, name);
	put_string(sink, "=\"");
	put_fixed(sink, value, 1, 0);
	put_char(sink, '"');
}

void open_element(struct sink *sink, const char *element, const char *class, double x, double y)
{
	put_char(sink, '<');
	put_string(sink, element);
	put_string(sink, " class=\"");
	put_string(sink, class);
	put_char(sink, '"');
	put_attribute(sink, "x", x);
	put_attribute(sink, "y", y);
}

void open_text(struct sink *sink, const char *class, double x, double y)
{
	open_element(sink, "text", class, x, y);
	put_char(sink, '>');
}

void put_rectangle(struct sink *sink, const char *class, double x, double y, double width,
		   double height)
{
	open_element(sink, "rect", class, x, y);
	put_attribute(sink, "width", width);
	put_attribute(sink, "height", height);
	put_string(sink, "/>");
}
