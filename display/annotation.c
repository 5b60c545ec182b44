/* A function's ticks by offset: beside its listing if there is one, and otherwise as bars. */
#include <inttypes.h>

#include "paint.h"

#define TICKS_FIELD 8
#define PERCENT_FIELD 9
#define OFFSET_FIELD 9
#define BAR_WIDTH 40
#define TAB_WIDTH 4

/* Where a line stands among the instructions that start in one bin. */
enum bracket {
	ALONE,
	OPENING,
	INSIDE,
	CLOSING,
};

/* What is known of one line's ticks. */
struct count {
	uint64_t ticks;
	bool shared;
};

struct annotation {
	const struct style *style;
	struct sink *sink;
	const struct rp_summary *summary;
	size_t rows;

	/* Of the function in hand. Its listing is written a group of instructions at a time. */
	const struct rp_row *row;
	const struct rp_listing *listing;
	size_t line;
	struct count group;
	bool bracketed;
};

static enum color color_of(const struct annotation *note, uint64_t ticks)
{
	return heat_color(rp_share_percent(ticks, note->row->ticks));
}

static void put_figures(const struct annotation *note, const struct count *count)
{
	if (!count) {
		put_padding(note->sink, 0, TICKS_FIELD + PERCENT_FIELD + 1);
		return;
	}
	put_count(note->sink, count->ticks, TICKS_FIELD);
	put_fixed(note->sink, rp_share_percent(count->ticks, note->row->ticks), 2, PERCENT_FIELD);
	put_char(note->sink, count->shared ? '~' : ' ');
}

static void put_offset(struct sink *sink, int64_t offset)
{
	char text[NUMBER_SIZE];

	snprintf(text, sizeof(text), "%c0x%" PRIx64, offset < 0 ? '-' : '+', magnitude(offset));
	put_format(sink, "%*s", OFFSET_FIELD, text);
}

static void put_bin(const struct annotation *note, const struct rp_bin *bin)
{
	const double length = BAR_WIDTH * rp_share_percent(bin->ticks, note->row->ticks) / 100;
	const struct count count = { bin->ticks, bin->owners > 1 && bin->ticks };

	begin_color(note->sink, note->style, color_of(note, bin->ticks));
	put_figures(note, &count);
	put_char(note->sink, ' ');
	put_offset(note->sink, bin->offset);
	if (bar_shows(note->style, length)) {
		put_string(note->sink, "  ");
		put_bar(note->sink, note->style, count.shared ? 0 : length, length);
	}
	end_color(note->sink, note->style, color_of(note, bin->ticks));
	put_char(note->sink, '\n');
}

static void put_untabbed(struct sink *sink, const char *text)
{
	size_t column = 0;

	for (;;) {
		const size_t length = strcspn(text, "\t");

		column += put_text_span(sink, text, length, QUOTE_PLAIN);
		if (!text[length])
			return;
		put_padding(sink, column % TAB_WIDTH, TAB_WIDTH);
		column += TAB_WIDTH - column % TAB_WIDTH;
		text += length + 1;
	}
}

static void put_line(const struct annotation *note, const struct rp_line *line,
		     const struct count *count, enum bracket bracket)
{
	static const char brackets[][2][4] = {
		{ " ", " " }, { "\\", "┐" }, { "|", "│" }, { "/", "┘" }
	};
	const enum color color = line->instruction ? color_of(note, note->group.ticks) : COLOR_DIM;

	begin_color(note->sink, note->style, color);
	put_figures(note, count);
	put_string(note->sink, brackets[bracket][note->style->utf8]);
	if (line->instruction)
		put_offset(note->sink, (int64_t)line->offset);
	else
		put_padding(note->sink, 0, OFFSET_FIELD);
	put_string(note->sink, line->instruction ? "    " : "  ");
	put_untabbed(note->sink, line->text);
	end_color(note->sink, note->style, color);
	put_char(note->sink, '\n');
}

/* The index of the first instruction from this line on, or the number of lines. */
static size_t next_instruction(const struct rp_listing *listing, size_t line)
{
	while (line < listing->count && !listing->lines[line].instruction)
		line++;
	return line;
}

static uint64_t bin_at(const struct annotation *note, uint64_t address)
{
	return (address - rp_map_start(note->summary->map)) / note->summary->step;
}

static uint64_t bin_of_line(const struct annotation *note, size_t line)
{
	return bin_at(note, note->row->symbol.address + note->listing->lines[line].offset);
}

/* The instructions that start in one bin, and the first one after them. */
struct group {
	size_t first, last, next;
};

static struct group next_group(const struct annotation *note)
{
	struct group group = { .first = next_instruction(note->listing, note->line) };

	for (group.next = group.last = group.first;
	     group.next < note->listing->count &&
	     bin_of_line(note, group.next) == bin_of_line(note, group.first);
	     group.next = next_instruction(note->listing, group.next + 1))
		group.last = group.next;
	return group;
}

static enum bracket bracket_at(struct group group, size_t line)
{
	if (group.first == group.last || line < group.first)
		return ALONE;
	return line == group.first ? OPENING : line == group.last ? CLOSING : INSIDE;
}

static void put_group(struct annotation *note, struct group group)
{
	const bool busy = note->group.ticks != 0;

	for (; note->line <= group.last && note->line < note->listing->count; note->line++)
		put_line(note, &note->listing->lines[note->line],
			 busy && note->line == group.first ? &note->group : NULL,
			 busy ? bracket_at(group, note->line) : ALONE);
	note->bracketed |= busy && group.first != group.last;
	note->group = (struct count){ 0 };
}

/* A bin in which no instruction starts counts towards the one that runs into it. */
static void add_to_listing(struct annotation *note, const struct rp_bin *bin)
{
	for (;;) {
		const struct group group = next_group(note);

		if (group.next == note->listing->count ||
		    bin_of_line(note, group.next) > bin_at(note, bin->address))
			break;
		put_group(note, group);
	}
	note->group.ticks += bin->ticks;
	note->group.shared |= bin->owners > 1 && bin->ticks;
}

static int symbol(void *user, const struct rp_row *row)
{
	struct annotation *note = user;
	struct sink *sink = note->sink;

	note->row = row;
	note->listing = note->style->listings ? note->style->listings[note->rows] : NULL;
	note->line = 0;
	note->bracketed = false;
	put_string(sink, note->rows++ ? "\n" : "");
	begin_color(sink, note->style, COLOR_BOLD);
	put_text_within(sink, row->symbol.name, SIZE_MAX, note->style->utf8, QUOTE_PLAIN);
	end_color(sink, note->style, COLOR_BOLD);
	put_format(sink,
		   " at 0x%" PRIx64 ", %" PRIu64 " bytes\n%" PRIu64 " of %" PRIu64
		   " ticks (%.2f%%), step %" PRIu32 "\n",
		   row->symbol.address, row->symbol.size, row->ticks, all_ticks(note->summary),
		   row->percent, note->summary->step);
	if (row->ticks || note->listing)
		put_format(sink, "\n%*s%*s  %*s\n", TICKS_FIELD, "TICKS", PERCENT_FIELD, "PERCENT",
			   OFFSET_FIELD, "OFFSET");
	return sink_status(sink);
}

static int bin(void *user, const struct rp_row *row, const struct rp_bin *record)
{
	struct annotation *note = user;

	note->row = row;
	if (note->listing)
		add_to_listing(note, record);
	else
		put_bin(note, record);
	return sink_status(note->sink);
}

static int symbol_end(void *user, const struct rp_row *row)
{
	struct annotation *note = user;

	note->row = row;
	while (note->listing && note->line < note->listing->count)
		put_group(note, next_group(note));
	put_string(note->sink, note->bracketed || row->shared ? "\n" : "");
	if (note->bracketed)
		put_string(
			note->sink,
			"One bin spans the instructions in a bracket: its ticks may be any one's.\n");
	if (row->shared)
		put_string(note->sink, "~ marks a bin shared with another function.\n");
	return sink_status(note->sink);
}

int show_annotation(const struct rp_report *report, const struct style *style, struct sink *sink)
{
	const struct rp_display display = { .symbol = symbol,
					    .bin = bin,
					    .symbol_end = symbol_end };
	struct annotation note = { .style = style,
				   .sink = sink,
				   .summary = rp_report_summary(report) };

	return rp_report_show(report, &display, &note);
}
