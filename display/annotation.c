/* A function's ticks by offset: beside its listing if there is one, and otherwise as bars. */
#include <inttypes.h>
#include <stdlib.h>

#include "graphs.h"
#include "heading.h"
#include "paint.h"

constexpr int OFFSET_FIELD = 8;
constexpr int BAR_WIDTH = 40;
constexpr int TAB_WIDTH = 4;
constexpr int CONTEXT = 2;	/* instructions before and after one with ticks */
constexpr int SOURCE_LINES = 2; /* before the first of those */

/* Where a line stands among the instructions that start in one bin. */
enum bracket {
	ALONE,
	OPENING,
	INSIDE,
	CLOSING,
};

/* The ticks of one source line, at one place that it was inlined into. */
struct source_line {
	const char *text;
	uint64_t ticks;
};

struct annotation {
	const struct rp_report *report;
	struct rp_error *err;
	const struct style *style;
	struct sink *sink;
	const struct rp_summary *summary;
	size_t rows;

	/* Of the function in hand. */
	uint64_t offset, ticks;
	const struct rp_listing *listing;
	size_t line;	    /* the first that is not written yet */
	size_t context_end; /* of the lines that follow the last ticks */
	bool bracketed;
};

/* The instructions that start in one bin: the lines of the first and the last. */
struct group {
	size_t first, last;
};

static double percent_of(const struct annotation *note, const struct rp_bin *bin)
{
	return bin ? rp_share_percent(bin->ticks, note->ticks) : 0;
}

static bool is_shared(const struct rp_bin *bin)
{
	return bin->ticks && bin->owners > 1;
}

static void put_offset(struct sink *sink, int64_t offset)
{
	char text[NUMBER_SIZE];

	snprintf(text, sizeof(text), "%c0x%" PRIx64, offset < 0 ? '-' : '+', magnitude(offset));
	put_format(sink, "%*s", OFFSET_FIELD, text);
}

/* The columns to the left of an instruction or a bar; blank without a bin. */
static void put_figures(const struct annotation *note, const struct rp_bin *bin)
{
	if (!bin) {
		put_padding(note->sink, 0, TICKS_FIELD + PERCENT_FIELD + 1 + OFFSET_FIELD);
		return;
	}
	put_count(note->sink, bin->ticks, TICKS_FIELD);
	put_fixed(note->sink, percent_of(note, bin), 2, PERCENT_FIELD);
	put_char(note->sink, is_shared(bin) ? '~' : ' ');
	put_offset(note->sink, bin->offset);
}

static void put_bin(const struct annotation *note, const struct rp_bin *bin)
{
	const double length = BAR_WIDTH * percent_of(note, bin) / 100;
	const enum color color = heat_color(percent_of(note, bin));

	begin_color(note->sink, note->style, color);
	put_figures(note, bin);
	if (note->listing) {
		put_string(note->sink, "  (no instruction starts in this bin)");
	} else if (bar_shows(note->style, length)) {
		put_string(note->sink, "  ");
		put_bar(note->sink, note->style, is_shared(bin) ? 0 : length, length);
	}
	end_color(note->sink, note->style, color);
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

static enum bracket bracket_at(struct group group, size_t line)
{
	if (group.first == group.last || line < group.first)
		return ALONE;
	if (line == group.first)
		return OPENING;
	return line == group.last ? CLOSING : INSIDE;
}

static void put_line(const struct annotation *note, struct group group, const struct rp_bin *bin)
{
	static const char *const brackets[][2] = {
		[ALONE] = { "  ", "  " },
		[OPENING] = { " \\", " ┐" },
		[INSIDE] = { " |", " │" },
		[CLOSING] = { " /", " ┘" },
	};
	const struct rp_line *line = &note->listing->lines[note->line];
	const enum color color = line->instruction ? heat_color(percent_of(note, bin)) : COLOR_DIM;

	begin_color(note->sink, note->style, color);
	put_figures(note, note->line == group.first ? bin : nullptr);
	put_string(note->sink,
		   brackets[bin ? bracket_at(group, note->line) : ALONE][note->style->utf8]);
	if (line->instruction)
		put_offset(note->sink, (int64_t)line->offset);
	put_string(note->sink, "  ");
	put_untabbed(note->sink, line->text);
	end_color(note->sink, note->style, color);
	put_char(note->sink, '\n');
}

/* Writes a group that has ticks, and the source lines before it. */
static void put_group(struct annotation *note, struct group group, const struct rp_bin *bin)
{
	for (; note->line <= group.last && note->line < note->listing->count; note->line++)
		put_line(note, group, bin);
	note->bracketed |= group.first != group.last;
}

/* Where the bin in which a line's instruction starts does, counted from the function. */
static int64_t bin_of(const struct annotation *note, size_t line)
{
	const uint64_t offset = note->listing->lines[line].offset;

	return (int64_t)(offset - (note->offset + offset) % note->summary->step);
}

/* The first group from a line on. Past the last one, it starts at the listing's end. */
static struct group group_from(const struct annotation *note, size_t first)
{
	const struct rp_listing *listing = note->listing;
	struct group group = { listing->count, listing->count };

	for (size_t line = first; line < listing->count; line++) {
		if (!listing->lines[line].instruction)
			continue;
		if (group.first == listing->count)
			group.first = line;
		if (bin_of(note, line) != bin_of(note, group.first))
			break;
		group.last = line;
	}
	return group;
}

static size_t context_before(const struct rp_listing *listing, size_t line)
{
	for (size_t left = CONTEXT; left && line > 0;)
		left -= listing->lines[--line].instruction;
	for (size_t left = SOURCE_LINES; left && line > 0 && !listing->lines[line - 1].instruction;
	     left--)
		line--;
	return line;
}

static size_t context_after(const struct rp_listing *listing, size_t line)
{
	for (size_t left = CONTEXT; left && line < listing->count;)
		left -= listing->lines[line++].instruction;
	return line;
}

/* Writes the lines without ticks up to this one. Without -a, only those near to ticks. */
static void put_idle_lines(struct annotation *note, size_t end, size_t context_start)
{
	const struct group none = { SIZE_MAX, SIZE_MAX };

	while (note->line < end) {
		if (note->style->all || note->line < note->context_end ||
		    note->line >= context_start) {
			put_line(note, none, nullptr);
			note->line++;
		} else {
			put_figures(note, nullptr);
			put_format(note->sink, "  %*s\n", OFFSET_FIELD, "...");
			note->line = context_start;
		}
	}
}

/* A tick is counted where its instruction starts, so a bin belongs to those that start in it. */
static void put_listing_to(struct annotation *note, const struct rp_bin *bin)
{
	const struct rp_listing *listing = note->listing;
	struct group group = group_from(note, note->line);
	size_t start = note->line; /* of the source lines before the group */

	while (group.first < listing->count && bin_of(note, group.first) < bin->offset) {
		start = group.last + 1;
		group = group_from(note, start);
	}
	put_idle_lines(note, start, context_before(listing, group.first));
	if (group.first < listing->count && bin_of(note, group.first) == bin->offset)
		put_group(note, group, bin);
	else
		put_bin(note, bin);
	note->context_end = context_after(listing, note->line);
}

static const struct listed *listed_for(const struct style *style, const struct rp_row *row)
{
	for (size_t i = 0; i < style->listing_count; i++)
		if (is_listing_of(&style->listings[i], &row->symbol))
			return &style->listings[i];
	return nullptr;
}

/* Adds up one function's bins by source line. */
struct line_sums {
	const struct listed *listed;
	size_t next; /* of the places, which come in the order of the bins */
	struct source_line *lines;
	size_t count;
};

static int add_to_line(void *user, const struct rp_row *row, const struct rp_bin *bin)
{
	struct line_sums *sums = user;
	const struct rp_listing *places = sums->listed->places;
	const char *text;
	size_t i = 0;

	if (!bin->ticks || !is_listing_of(sums->listed, &row->symbol) ||
	    sums->next == places->count ||
	    places->lines[sums->next].offset != (bin->offset < 0 ? 0 : (uint64_t)bin->offset))
		return 0;
	text = places->lines[sums->next++].text;
	while (i < sums->count && strcmp(sums->lines[i].text, text) != 0)
		i++;
	sums->count += i == sums->count;
	sums->lines[i].text = text;
	sums->lines[i].ticks += bin->ticks;
	return 0;
}

static int compare_lines(const void *left, const void *right)
{
	const struct source_line *a = left, *b = right;

	if (a->ticks != b->ticks)
		return a->ticks < b->ticks ? 1 : -1;
	return strcmp(a->text, b->text);
}

static int put_source_lines(const struct annotation *note, const struct listed *listed)
{
	struct line_sums sums = { listed,
				  .lines = calloc(listed->places->count, sizeof(*sums.lines)) };
	struct sink *sink = note->sink;

	if (!sums.lines)
		return fail_memory(note->err);
	rp_report_show(note->report, &(struct rp_display){ .bin = add_to_line }, &sums);
	qsort(sums.lines, sums.count, sizeof(*sums.lines), compare_lines);
	put_format(sink, "\n%*s%*s  SOURCE\n", TICKS_FIELD, unit_heading(note->summary),
		   PERCENT_FIELD, "PERCENT");
	for (size_t i = 0; i < sums.count; i++) {
		const char *text = sums.lines[i].text;

		put_count(sink, sums.lines[i].ticks, TICKS_FIELD);
		put_fixed(sink, rp_share_percent(sums.lines[i].ticks, note->ticks), 2,
			  PERCENT_FIELD);
		put_string(sink, "  ");
		for (size_t length = strcspn(text, "\t");; length = strcspn(text, "\t")) {
			put_text_span(sink, text, length, QUOTE_PLAIN);
			put_char(sink, '\n');
			if (!text[length])
				break;
			text += length + 1;
			put_format(sink, "%*s    inlined at ", TICKS_FIELD + PERCENT_FIELD, "");
		}
	}
	free(sums.lines);
	return 0;
}

static int symbol(void *user, const struct rp_row *row)
{
	struct annotation *note = user;
	struct sink *sink = note->sink;
	const struct listed *listed = listed_for(note->style, row);
	char label[LABEL_SIZE];

	note->offset = row->symbol.offset;
	note->ticks = row->ticks;
	note->listing = listed && (row->ticks || note->style->all) ? listed->listing : nullptr;
	note->line = note->context_end = 0;
	note->bracketed = false;
	put_string(sink, note->rows++ ? "\n" : "");
	begin_color(sink, note->style, COLOR_BOLD);
	put_text_within(sink, label_of(label, row->symbol.name, row->symbol.module), SIZE_MAX,
			note->style->utf8, QUOTE_PLAIN);
	end_color(sink, note->style, COLOR_BOLD);
	put_format(sink, " at 0x%" PRIx64 ", %" PRIu64 " bytes\n", row->symbol.address,
		   row->symbol.size);
	put_format(sink, "%" PRIu64 " of %" PRIu64 " %s (%.2f%%), step %" PRIu32 "\n", row->ticks,
		   all_ticks(note->summary), unit_of(note->summary), row->percent,
		   note->summary->step);
	if (row->ticks && listed && listed->places && listed->places->count &&
	    put_source_lines(note, listed))
		return -1;
	if (row->ticks || note->listing)
		put_format(sink, "\n%*s%*s %*s%s\n", TICKS_FIELD, unit_heading(note->summary),
			   PERCENT_FIELD, "PERCENT", OFFSET_FIELD, "BIN",
			   note->listing ? "    OFFSET  INSTRUCTION" : "");
	return sink_status(sink);
}

static int bin(void *user, const struct rp_row *, const struct rp_bin *record)
{
	struct annotation *note = user;

	if (!note->listing)
		put_bin(note, record);
	else if (record->ticks)
		put_listing_to(note, record);
	return sink_status(note->sink);
}

static int symbol_end(void *user, const struct rp_row *row)
{
	struct annotation *note = user;

	if (note->listing)
		put_idle_lines(note, note->listing->count, note->listing->count);
	put_string(note->sink, note->bracketed || row->shared ? "\n" : "");
	if (note->bracketed)
		put_string(
			note->sink,
			"One bin spans the instructions in a bracket: its count may be any one's.\n");
	if (row->shared)
		put_string(note->sink, "~ marks a bin shared with another function.\n");
	return sink_status(note->sink);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	const struct rp_display display = { .symbol = symbol,
					    .bin = bin,
					    .symbol_end = symbol_end };
	struct annotation note = { .report = report,
				   .err = err,
				   .style = style,
				   .sink = sink,
				   .summary = rp_report_summary(report) };

	return rp_report_show(report, &display, &note);
}

const struct format annotation_format = {
	.name = "annotation",
	.show = show,
	.features =
		CAN_SHOW_ALL | CAN_REPEAT | CAN_LINK | CAN_COLOR | HAS_ADDRESSES | IS_FOR_PEOPLE,
};
