/* A terminal taken over for --watch. */
#include <poll.h>
#include <unistd.h>

#include "screen.h"

#define ENTER "\033[?1049h\033[?25l" /* the alternate screen, without a cursor */
#define LEAVE "\033[?25h\033[?1049l"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"
#define HOME "\033[H"
#define CLEAR_LINE "\033[K"
#define CLEAR_BELOW "\033[J"
constexpr int ESCAPE_DELAY = 30; /* ms within which the rest of a key's sequence follows */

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
void screen_paint(const struct screen *screen, const char *text, size_t most_lines,
		  const char *hint)
{
	put_string(screen->sink, HOME WRAP_OFF);
	for (; most_lines; most_lines--) {
		const size_t length = strcspn(text, "\n");

		put_bytes(screen->sink, text, length);
		put_string(screen->sink, CLEAR_LINE "\n");
		text += length + (text[length] != '\0');
	}
	put_string(screen->sink, hint);
	put_string(screen->sink, WRAP_ON CLEAR_BELOW);
}

/* Returns the next byte that comes within so many milliseconds, or -1. */
static int read_byte(const struct screen *screen, int delay)
{
	struct pollfd keyboard = { .fd = screen->keyboard, .events = POLLIN };
	unsigned char byte;

	return poll(&keyboard, 1, delay) == 1 && read(keyboard.fd, &byte, 1) == 1 ? byte : -1;
}

int screen_read_key(const struct screen *screen)
{
	int key = read_byte(screen, 0);

	if (key != KEY_ESCAPE)
		return key < 0 ? 'q' : key;
	key = read_byte(screen, ESCAPE_DELAY);
	if (key != '[' && key != 'O')
		return key < 0 ? KEY_ESCAPE : key;

	/* Skip the sequence's parameters. Its last byte is A to D for an arrow. */
	do
		key = read_byte(screen, ESCAPE_DELAY);
	while (key >= ' ' && key < '@');
	return key >= 'A' && key <= 'D' ? KEY_UP + key - 'A' : KEY_OTHER;
}
