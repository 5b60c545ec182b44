/* What the command says on standard error. */
#include <stdarg.h>

#include "display/text.h"
#include "message.h"

#define PLAIN_IN_SHELL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%"

int fail_system(struct rp_error *err, const char *subject, int errnum)
{
	errno = errnum;
	rp_error_set(err, RP_ERROR_SYSTEM, "%s: %s", subject, strerror(errnum));
	return -1;
}

void say(const char *format, ...)
{
	char message[sizeof(((struct rp_error *)0)->message)];
	const char *rest = message;
	struct sink sink;
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	sink_init(&sink, stderr);
	put_string(&sink, "readprofile: ");
	do {
		const size_t length = strcspn(rest, "\n");

		put_text_span(&sink, rest, length, QUOTE_PLAIN);
		put_char(&sink, '\n');
		rest += length;
	} while (*rest++);
	sink_flush(&sink);
}

void append_word(struct rp_error *err, const char *word)
{
	if (*word && !word[strspn(word, PLAIN_IN_SHELL)]) {
		rp_error_append(err, " %s", word);
		return;
	}
	rp_error_append(err, " '");
	for (; *word; word++) {
		if (*word == '\'')
			rp_error_append(err, "'\\''");
		else
			rp_error_append(err, "%c", *word);
	}
	rp_error_append(err, "'");
}

void say_error(const struct rp_error *err, char *const argv[])
{
	static const char *const advice[] = {
		[RP_REMEDY_MAP] = "Give the kernel's map with -m.",
		[RP_REMEDY_OWN_MAP] =
			"Give its map with -m: the System.map of the kernel that it "
			"was copied from. If that kernel is running here, type as root:",
		[RP_REMEDY_FORCE] = "--force reports anyway.",
		[RP_REMEDY_ENABLE] =
			"'readprofile --top --duration 5' samples without it; "
			"'readprofile --enable' turns it on until reboot. Both take root.",
		[RP_REMEDY_RESET] = "-r resets.",
		[RP_REMEDY_SAMPLE] =
			"The sampler has them: measure with --run or --duration, as root "
			"and without naming " RP_LIVE_PROFILE ".",
		[RP_REMEDY_OBJDUMP] =
			"Set OBJDUMP to an objdump that knows this architecture, such as "
			"aarch64-linux-gnu-objdump.",
		[RP_REMEDY_WAITS] = "Give --waits when you measure, too.",
	};
	struct rp_error whole = *err;

	if (err->remedy)
		rp_error_append(&whole, "\n%s", advice[err->remedy]);
	if (err->remedy == RP_REMEDY_OWN_MAP && argv) {
		rp_error_append(&whole, "\n  readprofile -m /proc/kallsyms");
		while (*++argv)
			append_word(&whole, *argv);
	}
	say("%s", whole.message);
}

void show_progress(const char *text)
{
	fprintf(stderr, "\r%s\033[K", text ? text : "");
}
