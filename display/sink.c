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

int sink_flush(struct sink *sink)
{
	if (!sink->errnum && (fwrite(sink->buffer, 1, sink->used, sink->stream) != sink->used ||
			      fflush(sink->stream)))
		sink->errnum = errno ? errno : EIO;
	sink->used = 0;
	return sink_status(sink);
}

void put_bytes(struct sink *sink, const char *bytes, size_t length)
{
	const size_t most = sizeof(sink->buffer);

	for (; length > most; bytes += most, length -= most)
		memcpy(sink_push(sink, most), bytes, most);
	memcpy(sink_push(sink, length), bytes, length);
}

void put_string(struct sink *sink, const char *string)
{
	put_bytes(sink, string, strlen(string));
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
	if (width < field)
		memset(sink_push(sink, field - width), ' ', field - width);
}
