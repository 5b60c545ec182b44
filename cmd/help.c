/* --help and --version. */
#include "display/heading.h"
#include "session.h"

constexpr int HELP_COLUMN = 28;
constexpr int HELP_WIDTH = 80;

static void put_option(struct sink *sink, enum option_id id)
{
	const struct option_spec *spec = &option_specs[id];
	const char letter[] = { '-', spec->letter, ',', '\0' };
	char usage[64], choices[CHOICES_SIZE], line[CHOICES_SIZE];
	const char *help = spec->help;

	if (!help) {
		list_choices(choices, id);
		help = choices;
	}
	snprintf(usage, sizeof(usage), " %3s --%s%s", spec->letter ? letter : "", spec->name,
		 spec->argument);
	for (; next_line(&help, HELP_WIDTH - HELP_COLUMN, false, line); usage[0] = '\0')
		put_format(sink, "%-*s%s\n", HELP_COLUMN, usage, line);
}

static void put_help(struct sink *sink)
{
	put_string(sink, "\nUsage:\n"
			 " readprofile [options] --run <command> [<argument>...]\n"
			 " readprofile [options] [<profile>...]\n"
			 "\nShow where the kernel spends its time. To begin, as root:\n"
			 " readprofile --top --duration 5\n");
	for (enum option_id id = 0; id < OPTION_COUNT; id++) {
		const char *section = option_specs[id].section;

		if (section)
			put_format(sink, "\n%s%s", section, *section ? ":\n" : "");
		put_option(sink, id);
	}
	put_string(sink, "\nFor more details see readprofile(8).\n");
}

int run_about(struct session *session)
{
	if (open_output(session, false))
		return -1;
	if (given(session->request, OPT(HELP)))
		put_help(session->sink);
	else
		put_string(session->sink, "readprofile " RP_VERSION "\n");
	return 0;
}
