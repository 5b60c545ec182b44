/*
 * Finding a capture in a console's log, a mail or a CI job's output. There is one rule: drop the
 * colours, take each line from the first word at which it is valid, skip other lines, and let the
 * checksum decide.
 */
#include <ctype.h>
#include <stdlib.h>

#include "capture-parse.h"

/* So much may come before the first line. */
constexpr size_t PREAMBLE_LIMIT = 16 << 20;
constexpr char ESCAPE = '\033';

/* The text from one first line of a capture up to the next, or to the end of the file. */
struct attempt {
	char *start, *end;
};

/* Removes the terminal's control sequences, ESC [ ... letter. Returns the new end of the text. */
static char *drop_colours(char *text, char *end)
{
	char *to = memchr(text, ESCAPE, (size_t)(end - text));

	if (!to)
		return end;
	for (const char *from = to; from < end; from++) {
		const char *last = from[0] == ESCAPE && from[1] == '['
					   ? from + 2 + strspn(from + 2, "0123456789;:?")
					   : nullptr;

		if (last && isalpha((uint8_t)*last))
			from = last;
		else
			*to++ = *from;
	}
	*to = '\0';
	return to;
}

/* Anything may stand before the words of a first line, but only the version after them. */
static char *find_start(char *text, char *end)
{
	const size_t length = strlen(RP_CAPTURE_MAGIC);

	for (; (text = memmem(text, (size_t)(end - text), RP_CAPTURE_MAGIC, length)); text++) {
		const char *rest = text + length + strspn(text + length, "0123456789");

		if (rest > text + length && rest[strspn(rest, " \t\r")] == '\n')
			return text;
	}
	return end;
}

static size_t line_of(const char *text, const char *place)
{
	size_t line = 1;

	for (; (text = memchr(text, '\n', (size_t)(place - text))); text++)
		line++;
	return line;
}

static bool starts_word(const char *line, const char *place)
{
	return usually(place == line) || !(isalnum((uint8_t)place[-1]) || place[-1] == '_');
}

/* Whether the text starts with a last line: "end CHECKSUM LENGTH". */
static bool is_last_line(const char *text)
{
	size_t digits;

	if (*text != 'e' || !rp_starts_with(text, "end "))
		return false;
	digits = strspn(text + 4, "0123456789");
	return digits && text[4 + digits] == ' ' && rp_is_digit(text[5 + digits]);
}

static bool is_finished(struct attempt attempt)
{
	for (const char *place = attempt.end; place-- > attempt.start;)
		if (is_last_line(place) && starts_word(attempt.start, place))
			return true;
	return false;
}

/* The valid lines. The checksum is much quicker if it gets those that adjoin in one piece. */
struct valid_lines {
	struct rp_checksum checksum;
	const char *start, *end; /* of those that it does not have yet */
};

static void add_valid(struct valid_lines *valid, const char *start, const char *end)
{
	if (start != valid->end) {
		rp_checksum_add(&valid->checksum, valid->start,
				(size_t)(valid->end - valid->start));
		valid->start = start;
	}
	valid->end = end;
}

/* A prompt may follow the last line, if that has lost its newline. */
static bool is_right_last_line(const char *text, struct valid_lines *valid)
{
	char expected[RP_END_LINE_SIZE];

	add_valid(valid, text + 1, text + 1);
	rp_checksum_line(&valid->checksum, expected);
	return rp_starts_with(text, expected) && !rp_is_digit(text[strlen(expected)]);
}

static int parse_attempt(struct rp_parser *parser, struct attempt attempt)
{
	const size_t first = parser->line;
	size_t skipped = 0, wrong_end = 0; /* the first line of each sort */
	struct valid_lines valid = { .start = attempt.start, .end = attempt.start };

	rp_checksum_init(&valid.checksum);
	for (char *line = attempt.start, *next; line < attempt.end; line = next, parser->line++) {
		char *end = memchr(line, '\n', (size_t)(attempt.end - line)), *word = line;
		int rc = parser->line == first ? 0 : RP_NOT_VALID;

		end = end ? end : attempt.end;
		next = end + 1;
		while (end > line && rarely((uint8_t)end[-1] <= ' ') && rp_is_blank(end[-1]))
			end--;
		if (rarely(*end != '\n'))
			*end = '\n';
		for (; rc == RP_NOT_VALID && word < end; word += rc == RP_NOT_VALID) {
			if (!starts_word(line, word))
				continue;
			if (!is_last_line(word))
				rc = rp_parse_line(parser, word);
			else if (is_right_last_line(word, &valid))
				return rp_parser_finish(parser);
			else if (!wrong_end)
				wrong_end = parser->line;
		}
		if (rc < 0)
			return -1;
		if (rc == 0)
			add_valid(&valid, word, end + 1);
		else if (end > line && !skipped)
			skipped = parser->line;
	}
	parser->line = wrong_end ? wrong_end : parser->line;
	if (!wrong_end)
		return rp_parser_fail(parser, "it is cut short: its last line is not all there");
	rp_parser_fail(parser, "the lines above do not add up to this one's checksum");
	if (skipped < wrong_end)
		rp_error_append(parser->err,
				"; line %zu is the first that is malformed or out of place",
				skipped);
	return -1;
}

/* Reads the one attempt that was finished. If none was, the last one's error says so. */
static int read_text(struct rp_profile *profile, char *text, char *end, struct rp_error *err)
{
	struct rp_parser parser = { .profile = profile, .err = err };
	struct attempt attempt = { .end = find_start(text, end) }, chosen = {};
	uint32_t attempts = 0;
	bool finished = false;
	int rc;

	for (; attempt.end < end; attempts++) {
		attempt.start = attempt.end;
		attempt.end = find_start(attempt.start + 1, end);
		if (!finished)
			chosen = attempt;
		if (!is_finished(attempt))
			continue;
		if (finished)
			return rp_fail(
				err, RP_ERROR_INPUT,
				"%s:%zu: a second capture begins: each needs a file of its own",
				profile->path, line_of(text, attempt.start));
		finished = true;
	}
	if (!attempts)
		return 1;
	parser.line = line_of(text, chosen.start);
	parser.version = strtoul(chosen.start + strlen(RP_CAPTURE_MAGIC), nullptr, 10);
	if (parser.version > RP_CAPTURE_VERSION)
		return rp_fail(err, RP_ERROR_INPUT,
			       "%s:%zu: a capture of format version %lu, which needs a newer "
			       "readprofile than " RP_VERSION,
			       profile->path, parser.line, parser.version);
	parser.version = (unsigned long)rp_max(parser.version, 1);
	profile->origin.skipped_attempts = attempts - 1;
	rc = parse_attempt(&parser, chosen);
	rp_parser_free(&parser);
	return rc;
}

int rp_capture_read(struct rp_profile *profile, struct rp_input *input, struct rp_error *err)
{
	const size_t limit = PREAMBLE_LIMIT + RP_CAPTURE_LIMIT;
	const char *cause = "damaged capture: its first line is malformed", *magic;
	struct rp_buffer text = {};
	char *end;
	int rc = -1;

	if (rp_input_read_all(input, &text, PREAMBLE_LIMIT, err))
		goto out;
	if (!memmem(text.data, text.used, RP_CAPTURE_MAGIC, strlen(RP_CAPTURE_MAGIC))) {
		rc = 1;
		goto out;
	}
	if (rp_input_read_all(input, &text, limit, err))
		goto out;
	if (text.used >= limit) {
		rp_error_set(err, RP_ERROR_INPUT, "%s: over a capture's limit of 1 GiB",
			     input->path);
		goto out;
	}
	end = drop_colours(text.data, (char *)text.data + text.used);
	rc = read_text(profile, text.data, end, err);
	if (rc <= 0)
		goto out;
	magic = memmem(text.data, text.used, RP_CAPTURE_MAGIC, strlen(RP_CAPTURE_MAGIC));
	if (!magic)
		goto out;
	if (strchr(magic, '\r') && !strchr(magic, '\n'))
		cause = "lines end in CR alone: convert them with tr '\\r' '\\n'";
	rc = rp_fail(err, RP_ERROR_INPUT, "%s:%zu: %s", input->path, line_of(text.data, magic),
		     cause);
out:
	free(text.data);
	return rc;
}
