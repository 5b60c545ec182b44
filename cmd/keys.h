/* The keys of the live screen, which move between the views of a report. */
#ifndef KEYS_H
#define KEYS_H

#include "session.h"

constexpr int MOST_STEPS = 64;

/* A view, with the row that is chosen in it. */
struct step {
	struct view view;
	size_t row;
	char *name; /* the storage of the view's function or group, or nullptr */
};

struct browser {
	struct step steps[MOST_STEPS]; /* the way to the view on the screen, for Esc */
	size_t depth;
	struct cursor cursor;
	bool paused, shows_help;
	char message[160]; /* stands in for the hint until the next key */
};

/* Acts on a key other than q, and changes the session's view. */
void browser_press(struct browser *browser, struct session *session, int key);

/* The line below the report. */
const char *browser_hint(const struct browser *browser, const struct session *session);

/* The screen of the ? key. */
extern const char browser_help[];

void browser_free(struct browser *browser);

#endif
