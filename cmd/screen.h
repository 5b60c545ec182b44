/* A terminal taken over for --watch, and given back as it was. */
#ifndef SCREEN_H
#define SCREEN_H

#include <termios.h>

#include "display/sink.h"

struct screen {
	struct sink *sink;
	int keyboard; /* -1 if there is none */
	struct termios saved;
};

void screen_enter(struct screen *screen);
void screen_leave(struct screen *screen);

/* Returns the descriptor to read keys from, or -1 while this is not the foreground job. */
int screen_keyboard(struct screen *screen);

/* Shows the first lines of the text over what was there, and the hint on the line after them. */
void screen_paint(const struct screen *screen, const char *text, size_t most_lines,
		  const char *hint);

/* The keys that are no character. */
enum key {
	KEY_UP = 256,
	KEY_DOWN,
	KEY_RIGHT,
	KEY_LEFT,
	KEY_OTHER,
};

constexpr char KEY_ESCAPE = '\033';

/* Reads one key: a character or an enum key. The end of the input is a 'q'. */
int screen_read_key(const struct screen *screen);

#endif
