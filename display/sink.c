/* Buffered output. */
#include <errno.h>
#include <stdarg.h>

#include "sink.h"

void sink_init(struct sink *sink, FILE *stream)
{
	sink->stream = stream;
	sink->errnum = 0;
	sink->used = 0;
}

static void emit(struct sink *sink, const char *bytes, size_t length)
{
	if (!sink->errnum &&
	    (fwrite(bytes, 1, length, sink->stream) != length || fflush(sink->stream)))
		sink->errnum = errno ? errno : EIO;
}

int sink_flush(struct sink *sink)
{
	emit(sink, sink->buffer, sink->used);
	sink->used = 0;
	return sink_status(sink);
}

void sink_overflow(struct sink *sink, const char *bytes, size_t length)
{
	const size_t room = sizeof(sink->buffer) - sink->used;
	const size_t whole = (length - room) / sizeof(sink->buffer) * sizeof(sink->buffer);

	/* Only full buffers go out, which stdio passes on without copying or splitting them. */
	memcpy(sink->buffer + sink->used, bytes, room);
	emit(sink, sink->buffer, sizeof(sink->buffer));
	emit(sink, bytes + room, whole);
	sink->used = length - room - whole;
	memcpy(sink->buffer, bytes + room + whole, sink->used);
}

void put_format(struct sink *sink, const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	put_string(sink, text);
}

void put_padding(struct sink *sink, size_t width, size_t field)
{
	static const char spaces[] = "                                        ";

	while (width < field) {
		const size_t some = field - width < strlen(spaces) ? field - width : strlen(spaces);

		put_bytes(sink, spaces, some);
		width += some;
	}
}
