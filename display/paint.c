/* Colours and bars for a terminal. */
#include "paint.h"

constexpr int HOT_PERCENT = 5;
constexpr int WARM_PERCENT = 1;

enum color heat_color(double percent)
{
	if (percent >= HOT_PERCENT)
		return COLOR_RED;
	return percent >= WARM_PERCENT ? COLOR_YELLOW : COLOR_NONE;
}

static bool shows(const struct style *style, enum color color)
{
	return color == COLOR_CURSOR || (style->color && color != COLOR_NONE);
}

void begin_color(struct sink *sink, const struct style *style, enum color color)
{
	if (shows(style, color)) {
		put_string(sink, "\033[");
		put_count(sink, color, 0);
		put_char(sink, 'm');
	}
}

void end_color(struct sink *sink, const struct style *style, enum color color)
{
	if (shows(style, color))
		put_string(sink, "\033[0m");
}

void put_bar(struct sink *sink, const struct style *style, double solid, double length)
{
	static const char eighths[][4] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	const size_t cells = (size_t)(length + 0.5), solid_cells = (size_t)(solid + 0.5);
	const size_t fine = (size_t)(length * 8 + 0.5);

	if (style->utf8 && solid_cells == cells) {
		for (size_t i = 0; i < fine / 8; i++)
			put_string(sink, "█");
		put_string(sink, eighths[fine % 8]);
		return;
	}
	for (size_t i = 0; i < cells; i++) {
		if (style->utf8)
			put_string(sink, i < solid_cells ? "█" : "░");
		else
			put_char(sink, i < solid_cells ? '#' : '-');
	}
}

bool bar_shows(const struct style *style, double length)
{
	return length * (style->utf8 ? 8 : 1) >= 0.5;
}
