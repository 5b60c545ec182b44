/* What the command says on standard error. */
#include <stdarg.h>

#include "display/text.h"
#include "message.h"

void set_error(struct rp_error *err, const char *format, ...)
{
	va_list args;

	err->code = RP_ERROR_INPUT;
	err->errnum = 0;
	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
}

void set_system_error(struct rp_error *err, const char *subject, int errnum)
{
	set_error(err, "%s: %s", subject, strerror(errnum));
	err->code = RP_ERROR_SYSTEM;
	err->errnum = errnum;
}

void say(const char *message)
{
	struct sink sink;

	sink_init(&sink, stderr);
	put_string(&sink, "readprofile: ");
	do {
		const size_t length = strcspn(message, "\n");

		put_text_span(&sink, message, length, QUOTE_PLAIN);
		put_char(&sink, '\n');
		message += length;
	} while (*message++);
	sink_flush(&sink);
}

void show_progress(const char *text)
{
	fprintf(stderr, "\r%s\033[K", text ? text : "");
}
