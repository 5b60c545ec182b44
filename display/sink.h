/*
 * Buffered output. Some reports have millions of lines, and stdio's cost per call would be
 * most of their time. The first error sticks, so callers check once, with sink_status().
 */
#ifndef SINK_H
#define SINK_H

#include <string.h>

#include "readprofile.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

static inline size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* a - b, or 0 if that would be negative. */
static inline size_t less_by(size_t a, size_t b)
{
	return a > b ? a - b : 0;
}

struct sink {
	FILE *stream;
	int errnum; /* of the first write that failed */
	size_t used;
	char buffer[32 << 10];
};

void sink_init(struct sink *sink, FILE *stream);
int sink_flush(struct sink *sink);

static inline int sink_status(const struct sink *sink)
{
	return sink->errnum ? -1 : 0;
}

/* Appends so many bytes, at most a buffer's worth, for the caller to fill. */
static inline char *sink_push(struct sink *sink, size_t length)
{
	if (length > sizeof(sink->buffer) - sink->used)
		sink_flush(sink);
	sink->used += length;
	return sink->buffer + sink->used - length;
}

void put_bytes(struct sink *sink, const char *bytes, size_t length);
void put_string(struct sink *sink, const char *string);

static inline void put_char(struct sink *sink, char c)
{
	*sink_push(sink, 1) = c;
}

/* For lines of our own, under 1 KiB. */
[[gnu::format(printf, 2, 3)]]
void put_format(struct sink *sink, const char *format, ...);

/* The spaces that make what is so wide fill a field, which is no wider than the buffer. */
void put_padding(struct sink *sink, size_t width, size_t field);

#endif
