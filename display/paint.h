/* Colours, bars and widths for a terminal. */
#ifndef PAINT_H
#define PAINT_H

#include "display.h"

constexpr int DEFAULT_WIDTH = 80;

enum color {
	COLOR_NONE = 0,
	COLOR_BOLD = 1,
	COLOR_DIM = 2,
	COLOR_CURSOR = 7, /* reverse video, which is used even without colour */
	COLOR_RED = 31,
	COLOR_GREEN = 32,
	COLOR_YELLOW = 33,
	COLOR_MAGENTA = 35,
};

/* The colour of a row with this share. */
enum color heat_color(double percent);
void begin_color(struct sink *sink, const struct style *style, enum color color);
void end_color(struct sink *sink, const struct style *style, enum color color);

/* Both lengths are in columns. What lies beyond the solid length is drawn lighter. */
void put_bar(struct sink *sink, const struct style *style, double solid, double length);

/* False if the bar is too short to leave a mark. */
bool bar_shows(const struct style *style, double length);

#endif
