/* The reader of System.map, kallsyms and nm's output: "address [size] type name [[module]]". */
#include <stdlib.h>

#include "builder.h"
#include "scan.h"

constexpr size_t BLOCK_SIZE = 64 << 10;
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NULL_ADDRESS "(null)" /* how some kernels print a zero */
#define DEBIAN_STUB "The real System.map is in"

enum line_kind {
	LINE_SYMBOL,
	LINE_MODULE, /* a symbol, but not one of the kernel's own text */
	LINE_EMPTY,  /* blank, a comment, or a line that lacks its address or its name */
	LINE_OTHER,
};

struct reader {
	struct rp_builder *builder;
	const char *path;
	size_t line;
	bool numbered;	   /* the addresses are hidden, and line numbers keep the order instead */
	bool started;	   /* there has been a symbol line */
	size_t stray_line; /* the first other text since then: wrong only if symbols follow */
};

static inline bool is_type(char c)
{
	const int lower = c | 0x20;

	return (lower >= 'a' && lower <= 'z') || c == '?';
}

static inline bool is_type_field(const char *text)
{
	return rp_is_blank(text[1]) && is_type(text[0]);
}

/* Reads "type name" and returns what follows its blanks, or nullptr. */
HOT_INLINE const char *scan_type_and_name(const char *text, struct rp_found *found)
{
	if (!is_type_field(text))
		return nullptr;
	found->type = text[0];
	found->name = skip_blanks(text + 2);
	text = scan_name(found->name);
	found->length = (size_t)(text - found->name);
	if (rarely(!found->length))
		return nullptr;
	return usually(*text == '\n') ? text : skip_blanks(text);
}

static bool is_module_tag(const char *text)
{
	const char *end = scan_name(text);

	return text[0] == '[' && end[-1] == ']' && *skip_blanks(end) == '\n';
}

/* A blank line, a comment, "type name", or "address [size] type". */
static bool is_empty_line(const char *start)
{
	struct rp_found found;
	const char *text = scan_type_and_name(start, &found);

	if (*start == '\n' || *start == '#' || (text && *text == '\n'))
		return true;
	text = start;
	for (int field = 0; field < 2; field++) {
		text = scan_hex(text, &found.address);
		if (!text)
			return false;
		if (is_type(*text) && *skip_blanks(text + 1) == '\n')
			return true;
	}
	return false;
}

/* Tells what the line at *cursor is. For a symbol it also moves *cursor past its name. */
static enum line_kind scan_line(const char **cursor, struct rp_found *found)
{
	const char *const start = skip_blanks(*cursor);
	const char *text = scan_hex(start, &found->address);

	found->size = 0;
	if (rarely(!text) && rp_starts_with(start, NULL_ADDRESS)) {
		found->address = 0;
		text = skip_blanks(start + strlen(NULL_ADDRESS));
	}
	if (text && rarely(!is_type_field(text)))
		text = scan_hex(text, &found->size);
	if (text)
		text = scan_type_and_name(text, found);
	if (rarely(!text))
		return is_empty_line(start) ? LINE_EMPTY : LINE_OTHER;
	*cursor = text;
	if (usually(*text == '\n'))
		return LINE_SYMBOL;
	return is_module_tag(text) ? LINE_MODULE : LINE_OTHER;
}

/* Says what is wrong with a line that is too long, or that stands where symbols should. */
static int reject_line(const struct reader *reader, const char *line, size_t length,
		       struct rp_error *err)
{
	const char *cause = "the line is longer than 4096 bytes";

	if (memchr(line, '\0', length))
		cause = "binary data, not a line of a symbol map";
	else if (memchr(line, '\r', length - 1))
		cause = "lines end in CR alone: convert them with tr '\\r' '\\n'";
	return rp_fail(err, RP_ERROR_INPUT, "%s:%zu: %s", reader->path, reader->line, cause);
}

static bool is_too_long(const char *line, size_t length)
{
	return length > RP_LINE_LIMIT && length - (line[length - 1] == '\r') > RP_LINE_LIMIT;
}

static int note_other_text(struct reader *reader, const char *line, size_t length,
			   struct rp_error *err)
{
	if (!reader->started && memmem(line, length, DEBIAN_STUB, strlen(DEBIAN_STUB)))
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s: only a stub: the real map is in the kernel's "
			       "linux-image-*-dbg package, under /usr/lib/debug/boot",
			       reader->path);
	if (reader->started && !reader->stray_line)
		reader->stray_line = reader->line;
	return 0;
}

static int add_tagged(const struct reader *reader, struct rp_found found, struct rp_error *err)
{
	const char *tag = skip_blanks(found.name + found.length);
	const struct rp_span module = { tag + 1, (size_t)(scan_name(tag) - tag) - 2 };

	if (!reader->builder->tagged || !module.length)
		return 0;
	return rp_tagged_add(reader->builder->tagged, &found, module, err);
}

/* Takes whole lines: the byte before end is a newline. Inlined, it would run short of registers. */
[[gnu::noinline]] static int read_lines(struct reader *reader, const char *text, const char *end,
					struct rp_error *err)
{
	for (; text < end; text++, reader->line++) {
		const char *const line = text;
		struct rp_found found;
		const enum line_kind kind = scan_line(&text, &found);

		if (kind != LINE_SYMBOL)
			text = memchr(line, '\n', (size_t)(end - line));
		if (is_too_long(line, (size_t)(text - line)))
			return reject_line(reader, line, (size_t)(text - line), err);
		if (kind == LINE_OTHER && note_other_text(reader, line, (size_t)(text - line), err))
			return -1;
		if (kind == LINE_OTHER || kind == LINE_EMPTY)
			continue;
		if (reader->stray_line)
			return rp_fail(err, RP_ERROR_INPUT,
				       "%s:%zu: malformed line: expected 'address type name'",
				       reader->path, reader->stray_line);
		reader->started = true;
		if (rarely(reader->numbered))
			found.address = reader->line;
		if (kind == LINE_SYMBOL && rp_builder_add(reader->builder, &found, err))
			return -1;
		if (kind == LINE_MODULE && add_tagged(reader, found, err))
			return -1;
	}
	return 0;
}

/* The kernel lists its own symbols in order, and is slow at it: a third are past the text. */
static bool has_whole_text(const struct reader *reader, const struct rp_input *input)
{
	const struct rp_builder *builder = reader->builder;

	return input->procfs && builder->stext.seen && builder->etext.seen &&
	       (!builder->tagged || reader->numbered);
}

/* The block already holds so many bytes. An unfinished line moves to its front for the next. */
static int read_blocks(struct reader *reader, struct rp_input *input, char *block, size_t held,
		       struct rp_error *err)
{
	uint64_t size = held;
	ssize_t got;

	do {
		const char *newline, *rest;

		got = rp_input_read(input, block + held, BLOCK_SIZE - held, err);
		if (got < 0)
			return -1;
		size += (size_t)got;
		held += (size_t)got;
		if (rp_max(size, input->size) > RP_MAP_LIMIT)
			return rp_fail(err, RP_ERROR_INPUT, "%s: over a map's limit of 512 MiB",
				       reader->path);
		if (got == 0)
			block[held++] = '\n';
		newline = memrchr(block, '\n', held);
		rest = newline ? newline + 1 : block;
		if (read_lines(reader, block, rest, err))
			return -1;
		held -= (size_t)(rest - block);
		if (is_too_long(rest, held))
			return reject_line(reader, rest, held, err);
		memmove(block, rest, held);
	} while (got > 0 && !has_whole_text(reader, input));
	return 0;
}

static int reject_file(struct reader *reader, const char *head, size_t length, struct rp_error *err)
{
	if (length == 0)
		return rp_fail(err, RP_ERROR_INPUT, "%s: the map is empty", reader->path);
	reader->line = 1;
	if (memchr(head, '\0', length) ||
	    (memchr(head, '\r', length - 1) && !memchr(head, '\n', length - 1)))
		return reject_line(reader, head, length, err);
	return rp_fail(err, RP_ERROR_INPUT,
		       "%s: not a symbol map: no line has the form 'address type name'",
		       reader->path);
}

/* A few symbols are at zero in any kallsyms, but not all of the first thirty. */
static bool has_no_address(const char *text, size_t length)
{
	const char *const end = text + length;

	for (const char *newline; (newline = memchr(text, '\n', (size_t)(end - text)));
	     text = newline + 1) {
		uint64_t address;

		if (scan_hex(text, &address) && address)
			return false;
	}
	return true;
}

int rp_read_text(struct rp_builder *builder, struct rp_input *input, const char *head,
		 size_t length, struct rp_error *err)
{
	struct reader reader = { .builder = builder, .path = input->path, .line = 1 };
	const size_t mark = strlen(BYTE_ORDER_MARK);
	const size_t skip = length >= mark && memcmp(head, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
	char *block = rp_alloc(BLOCK_SIZE + RP_SCAN_SLACK + RP_NAME_SLACK, 1, err);
	int rc;

	if (!block)
		return -1;
	memcpy(block, head + skip, length - skip);
	reader.numbered = builder->may_be_hidden && has_no_address(block, length - skip);
	builder->map->hidden = reader.numbered;
	rc = read_blocks(&reader, input, block, length - skip, err);
	free(block);
	if (rc == 0 && !reader.started)
		return reject_file(&reader, head, length, err);
	return rc;
}
