/* A terminal taken over for --watch, and given back as it was. */
#ifndef SCREEN_H
#define SCREEN_H

#include <stdbool.h>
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

/* Shows the first lines of the text over what was there, and leaves the cursor below them. */
void screen_paint(const struct screen *screen, const char *text, size_t most_lines);

/* Reads what was typed, and tells whether it was a wish to quit. */
bool screen_wants_to_quit(const struct screen *screen);

#endif
