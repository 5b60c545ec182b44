/* A terminal taken over for --watch. */
#include <unistd.h>

#include "screen.h"

#define ENTER "\033[?1049h\033[?25l" /* the alternate screen, without a cursor */
#define LEAVE "\033[?25h\033[?1049l"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"
#define HOME "\033[H"
#define CLEAR_LINE "\033[K"
#define CLEAR_BELOW "\033[J"

int screen_keyboard(struct screen *screen)
{
	struct termios quiet;

	if (screen->keyboard >= 0 || tcgetpgrp(STDIN_FILENO) != getpgrp() ||
	    tcgetattr(STDIN_FILENO, &screen->saved))
		return screen->keyboard;
	screen->keyboard = STDIN_FILENO;
	quiet = screen->saved;
	quiet.c_lflag &= ~(tcflag_t)(ECHO | ICANON);
	quiet.c_cc[VMIN] = 1;
	quiet.c_cc[VTIME] = 0;
	tcsetattr(screen->keyboard, TCSANOW, &quiet);
	return screen->keyboard;
}

void screen_enter(struct screen *screen)
{
	screen->keyboard = -1;
	screen_keyboard(screen);
	put_string(screen->sink, ENTER);
}

void screen_leave(struct screen *screen)
{
	put_string(screen->sink, LEAVE);
	sink_flush(screen->sink);
	if (screen->keyboard >= 0)
		tcsetattr(screen->keyboard, TCSAFLUSH, &screen->saved);
}

/* Each line is overwritten and only then cleared to its end, so nothing flickers. */
void screen_paint(const struct screen *screen, const char *text, size_t most_lines)
{
	put_string(screen->sink, HOME WRAP_OFF);
	for (; *text && most_lines; most_lines--) {
		const size_t length = strcspn(text, "\n");

		put_bytes(screen->sink, text, length);
		put_string(screen->sink, CLEAR_LINE "\n");
		text += length + (text[length] != '\0');
	}
	put_string(screen->sink, WRAP_ON CLEAR_BELOW);
}

bool screen_wants_to_quit(const struct screen *screen)
{
	char key;

	return read(screen->keyboard, &key, 1) != 1 || key == 'q' || key == 'Q';
}
