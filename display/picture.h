/* What the two SVG formats share. */
#ifndef PICTURE_H
#define PICTURE_H

#include "heading.h"

constexpr int MARGIN = 20;
constexpr int LINE_HEIGHT = 16;
constexpr double CHARACTER_WIDTH = 7.25; /* of the 12px monospace font */

/* The height that begin_picture() fills. */
size_t heading_height(const struct heading *heading, size_t width);

/* Opens the document, with more rules for its style sheet, and writes the heading. */
void begin_picture(struct sink *sink, const struct heading *heading, size_t width, size_t height,
		   bool fills_window, const char *rules);

/* Writes ' name="value"'. */
void put_attribute(struct sink *sink, const char *name, double value);

/* Begins a tag, and leaves it open for more attributes. */
void open_element(struct sink *sink, const char *element, const char *class, double x, double y);

/* Writes a whole <text> tag. */
void open_text(struct sink *sink, const char *class, double x, double y);
void put_rectangle(struct sink *sink, const char *class, double x, double y, double width,
		   double height);

#endif
