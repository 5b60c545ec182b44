/* Finding a capture in what may be a console's log, and checking that all of it is there. */
#include <stdlib.h>

#include "capture-parse.h"
#include "capture.h"

/* So much may come before the first line. */
#define PREAMBLE_LIMIT ((size_t)16 << 20)

struct reader {
	char *next, *end; /* of the text that is left */
	struct rp_checksum checksum;
	struct rp_records records;
};

/* A prompt or an escape sequence may precede the first line, but only its number follows it. */
static char *find_start(char *text, const char *end)
{
	const size_t length = strlen(RP_CAPTURE_MAGIC);

	for (; (text = memmem(text, (size_t)(end - text), RP_CAPTURE_MAGIC, length)); text++) {
		const char *rest = text + length + strspn(text + length, "0123456789");

		if (rest > text + length && rest[strspn(rest, " \t\r")] == '\n')
			return text;
	}
	return NULL;
}

static size_t count_lines(const char *text, const char *end)
{
	size_t count = 0;

	for (; (text = memchr(text, '\n', (size_t)(end - text))); text++)
		count++;
	return count;
}

/* Takes the next line that is not blank, trimmed and with its newline. Returns its length, or 0. */
static size_t take_line(struct reader *reader, char **line)
{
	char *start, *end;

	do {
		start = reader->next;
		end = memchr(start, '\n', (size_t)(reader->end - start));
		reader->records.line++;
		if (!end)
			return 0;
		reader->next = end + 1;
		while (end > start && rp_is_blank(end[-1]))
			end--;
	} while (end == start);
	while (rp_is_blank(*start))
		start++;
	*end = '\n';
	*line = start;
	return (size_t)(end + 1 - start);
}

static int check_version(const struct reader *reader, const char *line)
{
	const struct rp_records *records = &reader->records;
	const unsigned long version = strtoul(line + strlen(RP_CAPTURE_MAGIC), NULL, 10);

	if (version <= RP_CAPTURE_VERSION)
		return 0;
	return rp_fail(records->err, RP_ERROR_INPUT,
		       "%s:%zu: a capture of format version %lu, which needs a newer readprofile "
		       "than " RP_VERSION,
		       records->profile->path, records->line, version);
}

static int check_end(struct reader *reader, const char *line, size_t length)
{
	char expected[RP_END_LINE_SIZE];
	const char *second = find_start(reader->next, reader->end);

	rp_checksum_line(&reader->checksum, expected);
	if (length != strlen(expected) + 1 || memcmp(line, expected, length - 1) != 0)
		return rp_records_fail(&reader->records,
				       "the lines above do not add up to this one's checksum");
	if (!second)
		return 0;
	return rp_fail(reader->records.err, RP_ERROR_INPUT,
		       "%s:%zu: a second capture begins: each needs a file of its own",
		       reader->records.profile->path,
		       reader->records.line + 1 + count_lines(reader->next, second));
}

static int read_lines(struct reader *reader)
{
	size_t length;
	char *line;

	for (bool first = true; (length = take_line(reader, &line)); first = false) {
		if (rarely(line[0] == 'e') && rp_starts_with(line, "end ")) {
			if (check_end(reader, line, length))
				return -1;
			return rp_records_finish(&reader->records);
		}
		rp_checksum_add(&reader->checksum, line, length);
		line[length - 1] = '\0';
		if (first && check_version(reader, line))
			return -1;
		if (!first && rp_records_add(&reader->records, line))
			return -1;
	}
	return rp_records_fail(&reader->records, "it is cut short: its last line is not all there");
}

static int read_text(struct rp_profile *profile, char *text, char *end, struct rp_error *err)
{
	char *start = find_start(text, end);
	struct reader reader = {
		.next = start,
		.end = end,
		.records = { .profile = profile, .err = err, .line = count_lines(text, start) },
	};
	int rc;

	rp_checksum_init(&reader.checksum);
	rc = read_lines(&reader);
	rp_records_free(&reader.records);
	return rc;
}

/* Returns 1 if the text never was a capture. */
static int explain_absence(const struct rp_buffer *text, const char *path, struct rp_error *err)
{
	const char *magic =
		memmem(text->data, text->used, RP_CAPTURE_MAGIC, strlen(RP_CAPTURE_MAGIC));
	const char *cause = "damaged capture: its first line is malformed";

	if (!magic)
		return 1;
	if (strchr(magic, '\r') && !strchr(magic, '\n'))
		cause = "lines end in CR alone: convert them with tr '\\r' '\\n'";
	return rp_fail(err, RP_ERROR_INPUT, "%s:%zu: %s", path, count_lines(text->data, magic) + 1,
		       cause);
}

static int load(struct rp_profile *profile, struct rp_input *input, struct rp_buffer *buffer,
		struct rp_error *err)
{
	const size_t limit = PREAMBLE_LIMIT + RP_CAPTURE_LIMIT;
	char *text;

	if (rp_input_read_all(input, buffer, PREAMBLE_LIMIT, err))
		return -1;
	text = buffer->data;
	if (!find_start(text, text + buffer->used))
		return explain_absence(buffer, input->path, err);
	if (rp_input_read_all(input, buffer, limit, err))
		return -1;
	if (buffer->used >= limit)
		return rp_fail(err, RP_ERROR_INPUT, "%s: over a capture's limit of 1 GiB",
			       input->path);
	return read_text(profile, buffer->data, (char *)buffer->data + buffer->used, err);
}

int rp_capture_read(struct rp_profile *profile, struct rp_input *input, struct rp_error *err)
{
	struct rp_buffer buffer = { 0 };
	const int rc = load(profile, input, &buffer, err);

	free(buffer.data);
	return rc;
}
