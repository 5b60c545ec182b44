/*
 * Names and paths as harmless text. They can hold any bytes; what comes out is valid UTF-8
 * without control characters, and every other byte is written as \xNN.
 */
#ifndef TEXT_H
#define TEXT_H

#include "sink.h"

/* The most bytes that a name becomes in the folded format. */
constexpr size_t ESCAPED_NAME_SIZE = (size_t)4 * RP_NAME_MAX;

enum quoting {
	QUOTE_PLAIN,
	QUOTE_CSV,
	QUOTE_JSON,
	QUOTE_XML,
	QUOTE_FOLDED,	   /* no semicolon */
	QUOTE_FOLDED_WORD, /* nor a blank, after which digits would be taken for a count */
};

/* Returns the number of bytes written. With a null sink it only counts them. */
size_t put_text(struct sink *sink, const char *text, enum quoting quoting);
size_t put_text_span(struct sink *sink, const char *text, size_t length, enum quoting quoting);

/* These count a terminal's columns. Without utf8, only ASCII is written. */
size_t text_width(const char *text, bool utf8);

/* Drops the middle of a text that is too wide, and returns the width written. */
size_t put_text_within(struct sink *sink, const char *text, size_t field, bool utf8,
		       enum quoting quoting);

/* Drops the end instead. It is for pictures, which are always in UTF-8. */
void put_text_start(struct sink *sink, const char *text, size_t field, enum quoting quoting);

#endif
