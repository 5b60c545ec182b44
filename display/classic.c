/* util-linux's layouts: the per-symbol report, with its bins under -s, and the per-bin one. */
#include "display.h"

constexpr int NAME_FIELD = 40;

struct classic {
	const struct style *style;
	struct sink *sink;
	bool named; /* the per-bin report has given this symbol's heading */
};

static int put_row(const struct classic *classic, uint64_t address, const char *name,
		   uint64_t ticks, double load)
{
	struct sink *sink = classic->sink;

	if (classic->style->verbose)
		put_hex(sink, address, 16);
	else
		put_count(sink, ticks, 6);
	put_char(sink, ' ');
	put_padding(sink, put_text(sink, name, QUOTE_PLAIN), NAME_FIELD);
	put_char(sink, ' ');
	if (classic->style->verbose) {
		put_count(sink, ticks, 6);
		put_char(sink, ' ');
	}
	put_fixed(sink, load, 4, 8);
	put_char(sink, '\n');
	return sink_status(sink);
}

static int put_ending(void *user, const struct rp_summary *summary)
{
	const struct classic *classic = user;

	put_count(classic->sink, summary->unknown, 6);
	put_string(classic->sink, " " RP_UNKNOWN "\n");
	return put_row(classic, 0, "total", summary->total,
		       (double)summary->total / (double)summary->text_size);
}

static int put_symbol(void *user, const struct rp_row *row)
{
	return put_row(user, row->symbol.address, row->symbol.name, row->ticks, row->load);
}

/* As %#llx, which gives no 0x to a zero. */
static void put_prefixed_hex(struct sink *sink, uint64_t value)
{
	if (value)
		put_string(sink, "0x");
	put_hex(sink, value, 0);
}

static int put_counter(void *user, const struct rp_row *row, const struct rp_bin *bin)
{
	const struct classic *classic = user;
	struct sink *sink = classic->sink;

	put_char(sink, '\t');
	put_prefixed_hex(sink, bin->address);
	put_char(sink, '\t');
	put_text(sink, row->symbol.name, QUOTE_PLAIN);
	put_char(sink, bin->offset < 0 ? '-' : '+');
	put_prefixed_hex(sink, magnitude(bin->offset));
	put_char(sink, '\t');
	put_count(sink, bin->ticks, 0);
	put_char(sink, '\n');
	return sink_status(sink);
}

static int put_histogram_bin(void *user, const struct rp_row *row, const struct rp_bin *bin)
{
	struct classic *classic = user;
	struct sink *sink = classic->sink;

	if (!classic->named) {
		put_text(sink, row->symbol.name, QUOTE_PLAIN);
		put_string(sink, ":\n");
		classic->named = true;
	}
	put_char(sink, '\t');
	put_hex(sink, bin->address, 0);
	put_char(sink, '\t');
	put_count(sink, bin->ticks, 0);
	put_char(sink, '\n');
	return sink_status(sink);
}

static int put_histogram_total(void *user, const struct rp_row *row)
{
	struct classic *classic = user;

	classic->named = false;
	if (row->ticks) {
		put_string(classic->sink, "  total\t\t\t\t");
		put_count(classic->sink, row->ticks, 0);
		put_char(classic->sink, '\n');
	}
	return sink_status(classic->sink);
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *)
{
	const struct rp_display per_symbol = {
		.symbol = put_symbol,
		.bin = style->counters ? put_counter : nullptr,
		.end = put_ending,
	};
	const struct rp_display per_bin = {
		.bin = put_histogram_bin,
		.symbol_end = put_histogram_total,
		.end = put_ending,
	};
	struct classic classic = { .style = style, .sink = sink };

	return rp_report_show(report, style->histogram ? &per_bin : &per_symbol, &classic);
}

const struct format classic_format = {
	.name = "classic",
	.show = show,
	.features = CAN_LIST | CAN_BE_VERBOSE | CAN_SHOW_BINS | CAN_REPEAT | IS_FOR_PEOPLE,
};
