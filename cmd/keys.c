/* The keys of the live screen, which move between the views of a report. */
#include <stdlib.h>

#include "folder.h"
#include "keys.h"
#include "screen.h"

const char browser_help[] =
	"Up, Down  choose a row\n"
	"Enter     show a function's callers and callees, or a group's functions\n"
	"Esc       go back\n"
	"b         group by the next kind: task, cpu, module, pid, cgroup, entry, time\n"
	"w         switch between CPU time and waits, if started with --waits\n"
	"Space     pause the screen, or go on\n"
	"s         save the interval on the screen in the current folder\n"
	"?         show this list\n"
	"q         quit, and leave the last frame\n";

/* Only a table of one sampled run has other views to go to. */
static bool can_browse(const struct session *session)
{
	const struct format *format = session->view.format;

	return (format == &table_format || format == &callers_format) && !session->base.count &&
	       session->now.count && has_stacks(session);
}

static void enter(struct browser *browser, struct view *view)
{
	char *name;

	/* The rows in stars are no function and no group. */
	if (!browser->cursor.rows || browser->cursor.name[0] == '*' || browser->depth == MOST_STEPS)
		return;
	name = strdup(browser->cursor.name);
	if (!name)
		return;
	browser->steps[browser->depth++] = (struct step){ *view, browser->cursor.row, name };
	browser->cursor.row = 0;
	if (view->by) {
		view->group_kind = view->by;
		view->group = name;
		view->by = RP_BY_FUNCTION;
	} else {
		view->callers = name;
	}
}

static void go_back(struct browser *browser, struct view *view)
{
	const struct step *step;

	if (!browser->depth)
		return;
	step = &browser->steps[--browser->depth];
	*view = step->view;
	browser->cursor.row = step->row;
	free(step->name);
}

/* Skips a kind that this run cannot be grouped by, such as cgroups on an old kernel. */
static void next_kind(struct session *session)
{
	struct view *view = &session->view;
	struct rp_report *trial = nullptr;

	while (!trial) {
		view->by++;
		if (!rp_by_name(view->by) || (view->by == RP_BY_STATE && !view->waits)) {
			view->by = RP_BY_FUNCTION;
			return;
		}
		trial = rp_report_new(nullptr, session->now.runs[0],
				      &(struct rp_options){ .by = view->by }, session->err);
	}
	rp_report_free(trial);
}

static void change_view(struct browser *browser, struct session *session, int key)
{
	struct view *view = &session->view;

	if (key == '\n' || key == '\r' || key == KEY_RIGHT) {
		enter(browser, view);
	} else if (key == KEY_ESCAPE || key == KEY_LEFT) {
		go_back(browser, view);
	} else if (key == 'b') {
		next_kind(session);
		browser->cursor.row = 0;
	} else if (key == 'w' && given(session->request, OPT(WAITS))) {
		view->waits = !view->waits;
		if (view->by == RP_BY_STATE)
			view->by = RP_BY_FUNCTION;
		browser->cursor.row = 0;
	} else if (key == 'w') {
		snprintf(browser->message, sizeof(browser->message),
			 "Waits are recorded only with --waits.");
	}
	view->format = view->callers && !view->by ? &callers_format : &table_format;
}

static void save(struct browser *browser, struct session *session)
{
	char name[CAPTURE_NAME_SIZE];

	if (save_in_folder(session, ".", session->now.runs[0], name))
		snprintf(browser->message, sizeof(browser->message), "Not saved: %.140s",
			 session->err->message);
	else
		snprintf(browser->message, sizeof(browser->message), "Saved as %s", name);
}

void browser_press(struct browser *browser, struct session *session, int key)
{
	struct cursor *cursor = &browser->cursor;

	browser->message[0] = '\0';
	if (browser->shows_help || key == '?')
		browser->shows_help = !browser->shows_help;
	else if (key == ' ')
		browser->paused = !browser->paused;
	else if (key == 's' && session->now.count)
		save(browser, session);
	else if (key == KEY_UP)
		cursor->row = less_by(cursor->row, 1);
	else if (key == KEY_DOWN)
		cursor->row = smaller(cursor->row + 1, less_by(cursor->rows, 1));
	else if (can_browse(session))
		change_view(browser, session, key);
}

const char *browser_hint(const struct browser *browser, const struct session *session)
{
	if (browser->shows_help)
		return "Any key goes back.";
	if (browser->message[0])
		return browser->message;
	if (browser->paused)
		return "Paused.  Space go on  s save  ? keys  q quit";
	if (!can_browse(session))
		return "Space pause  s save  ? keys  q quit";
	if (given(session->request, OPT(WAITS)))
		return "Enter open  Esc back  b group  w waits/CPU  Space pause  s save  ? keys  q quit";
	return "Enter open  Esc back  b group  Space pause  s save  ? keys  q quit";
}

void browser_free(struct browser *browser)
{
	while (browser->depth)
		free(browser->steps[--browser->depth].name);
}
