/* Names and paths as harmless text. */
#include <wchar.h>

#include "text.h"

constexpr int ESCAPE_WIDTH = 4; /* of \xNN */

/* Returns the length of the UTF-8 character that starts the text, or 0 if none does. */
static size_t decode(const char *text, uint32_t *code)
{
	static const uint32_t lowest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const uint8_t *bytes = (const uint8_t *)text;
	const size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);

	*code = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;
	*code &= 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3fU);
	}
	if (*code < lowest[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

/* Controls, what breaks or reorders a line, and what XML forbids. */
static bool is_harmful(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

static size_t put_counted(struct sink *sink, const char *bytes, size_t length)
{
	if (sink)
		put_bytes(sink, bytes, length);
	return length;
}

static size_t put_escape(struct sink *sink, char byte, enum quoting quoting)
{
	char text[8];

	snprintf(text, sizeof(text), "%sx%02x", quoting == QUOTE_JSON ? "\\\\" : "\\",
		 (uint8_t)byte);
	return put_counted(sink, text, strlen(text));
}

static const char *replacement(char c, enum quoting quoting)
{
	static const struct {
		enum quoting quoting;
		char c;
		const char *instead;
	} list[] = {
		{ QUOTE_CSV, '"', "\"\"" },	     { QUOTE_JSON, '"', "\\\"" },
		{ QUOTE_JSON, '\\', "\\\\" },	     { QUOTE_XML, '"', "&quot;" },
		{ QUOTE_XML, '<', "&lt;" },	     { QUOTE_XML, '>', "&gt;" },
		{ QUOTE_XML, '&', "&amp;" },	     { QUOTE_FOLDED, ';', "\\x3b" },
		{ QUOTE_FOLDED_WORD, ';', "\\x3b" }, { QUOTE_FOLDED_WORD, ' ', "\\x20" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(list); i++)
		if (list[i].c == c && list[i].quoting == quoting)
			return list[i].instead;
	return nullptr;
}

/* Writes the character at *text and moves past it. */
static size_t put_character(struct sink *sink, const char **text, enum quoting quoting)
{
	const char *const start = *text, *instead = replacement(*start, quoting);
	char escape[16];
	uint32_t code;
	const size_t length = decode(start, &code);

	if (!length || (is_harmful(code) && quoting != QUOTE_JSON))
		return put_escape(sink, *(*text)++, quoting);
	*text += length;
	if (is_harmful(code)) {
		snprintf(escape, sizeof(escape), "\\u%04x", (unsigned int)code);
		instead = escape;
	}
	if (instead)
		return put_counted(sink, instead, strlen(instead));
	return put_counted(sink, start, length);
}

/* Whether no format needs to look twice at the text, as with nearly every name. */
static bool is_ordinary(const char *text, size_t length)
{
	bool ordinary = true;

	for (size_t i = 0; i < length; i++)
		ordinary &= (text[i] >= '.') & (text[i] <= 'z') & (text[i] != ';') &
			    (text[i] != '<') & (text[i] != '>') & (text[i] != '\\');
	return ordinary;
}

size_t put_text_span(struct sink *sink, const char *text, size_t length, enum quoting quoting)
{
	const char *const end = text + length;
	size_t written = 0;

	if (is_ordinary(text, length))
		return put_counted(sink, text, length);
	while (text < end)
		written += put_character(sink, &text, quoting);
	return written;
}

size_t put_text(struct sink *sink, const char *text, enum quoting quoting)
{
	return put_text_span(sink, text, strlen(text), quoting);
}

/* One character as a terminal shows it, or one byte that has to be escaped. */
struct glyph {
	size_t length, width;
	bool escaped;
};

static struct glyph glyph_at(const char *text, bool utf8)
{
	uint32_t code;
	const size_t length = decode(text, &code);
	int width = length == 1 ? 1 : -1;

	if (length > 1 && utf8)
		width = wcwidth((wchar_t)code);
	if (width < 0 || is_harmful(code))
		return (struct glyph){ 1, ESCAPE_WIDTH, true };
	return (struct glyph){ length, (size_t)width, false };
}

size_t text_width(const char *text, bool utf8)
{
	size_t width = 0;

	if (is_ordinary(text, strlen(text)))
		return strlen(text);
	for (struct glyph glyph; *text; text += glyph.length) {
		glyph = glyph_at(text, utf8);
		width += glyph.width;
	}
	return width;
}

/* Writes the glyphs that lie wholly between two columns, and returns their width. */
static size_t put_columns(struct sink *sink, const char *text, size_t from, size_t to, bool utf8,
			  enum quoting quoting)
{
	size_t written = 0;

	for (size_t column = 0; *text;) {
		const struct glyph glyph = glyph_at(text, utf8);

		if (column >= from && column + glyph.width <= to) {
			if (glyph.escaped)
				put_escape(sink, *text, quoting);
			else
				put_text_span(sink, text, glyph.length, quoting);
			written += glyph.width;
		}
		column += glyph.width;
		text += glyph.length;
	}
	return written;
}

size_t put_text_within(struct sink *sink, const char *text, size_t field, bool utf8,
		       enum quoting quoting)
{
	const size_t width = text_width(text, utf8), dots = utf8 ? 1 : 3;
	const size_t room = field > dots ? field - dots : 0;
	size_t written;

	if (width <= field && is_ordinary(text, strlen(text)))
		return put_counted(sink, text, width);
	if (width <= field)
		return put_columns(sink, text, 0, width, utf8, quoting);

	/* Long names and paths tend to differ at both ends. */
	written = put_columns(sink, text, 0, room / 2, utf8, quoting);
	put_string(sink, utf8 ? "…" : "...");
	return written + dots +
	       put_columns(sink, text, width - (room - written), width, utf8, quoting);
}

void put_text_start(struct sink *sink, const char *text, size_t field, enum quoting quoting)
{
	const bool fits = text_width(text, true) <= field;

	put_columns(sink, text, 0, fits ? field : field - 1, true, quoting);
	if (!fits)
		put_string(sink, "…");
}
