/* The columns of the table, JSON and CSV. */
#include "columns.h"

#define ROW(member) offsetof(struct rp_row, member)
#define BIN(member) offsetof(struct rp_bin, member)
#define CHANGE(member) offsetof(struct rp_change, member)
#define NOT_IN_TABLE IN_NO_TABLE, NULL, 0

static const struct column row_list[] = {
	{ "name", ROW(symbol.name), CELL_NAME, IN_TABLE, "NAME", 7 },
	{ "aliases", ROW(symbol), CELL_ALIASES, NOT_IN_TABLE },
	{ "address", ROW(symbol.address), CELL_ADDRESS, IN_TABLE_IF_VERBOSE, "ADDRESS", 6 },
	{ "size", ROW(symbol.size), CELL_COUNT, NOT_IN_TABLE },
	{ "ticks", ROW(ticks), CELL_COUNT, IN_TABLE, "TICKS", 0 },
	{ "shared", ROW(shared), CELL_COUNT, IN_TABLE_IF_ANY, "SHARED", 3 },
	{ "percent", ROW(percent), CELL_PERCENT, IN_TABLE, "PERCENT", 1 },
	{ NULL, ROW(margin), CELL_PERCENT, IN_TABLE, "+/-", 2 },
	{ "load", ROW(load), CELL_LOAD, IN_TABLE_IF_VERBOSE, "LOAD", 4 },
};

static const struct column bin_list[] = {
	{ "address", BIN(address), CELL_ADDRESS, NOT_IN_TABLE },
	{ "offset", BIN(offset), CELL_OFFSET, NOT_IN_TABLE },
	{ "ticks", BIN(ticks), CELL_COUNT, NOT_IN_TABLE },
};

static const struct column change_list[] = {
	{ "name", CHANGE(name), CELL_NAME, IN_TABLE, "NAME", 7 },
	{ "base_ticks", CHANGE(base_ticks), CELL_COUNT, IN_TABLE, "BASE", 0 },
	{ "ticks", CHANGE(ticks), CELL_COUNT, IN_TABLE, "NOW", 1 },
	{ "base_percent", CHANGE(base_percent), CELL_PERCENT, IN_TABLE, "BASE%", 2 },
	{ "percent", CHANGE(percent), CELL_PERCENT, IN_TABLE, "NOW%", 3 },
	{ "delta", CHANGE(delta), CELL_DELTA, IN_TABLE, "DELTA", 4 },
	{ "significant", CHANGE(significant), CELL_FLAG, IN_TABLE, "", 5 },
};

const struct columns row_columns = { row_list, ARRAY_SIZE(row_list) };
const struct columns bin_columns = { bin_list, ARRAY_SIZE(bin_list) };
const struct columns change_columns = { change_list, ARRAY_SIZE(change_list) };

const struct columns *columns_of(const struct rp_summary *summary)
{
	return summary->base ? &change_columns : &row_columns;
}

const void *cell_value(const struct column *column, const void *record)
{
	return (const char *)record + column->offset;
}

static char *format_address(char *end, uint64_t address)
{
	char *start = format_hex(end, address, 0);

	*--start = 'x';
	*--start = '0';
	return start;
}

const char *cell_text(struct cell *cell, const struct column *column, const void *record)
{
	const void *value = cell_value(column, record);
	char *const end = cell->buffer + NUMBER_SIZE;

	*end = '\0';
	switch (column->type) {
	case CELL_NAME:
		return *(const char *const *)value;
	case CELL_ADDRESS:
		return format_address(end, *(const uint64_t *)value);
	case CELL_COUNT:
		return format_count(end, *(const uint64_t *)value);
	case CELL_OFFSET:
		return format_signed(end, *(const int64_t *)value);
	case CELL_PERCENT:
	case CELL_DELTA:
		return format_fixed(end, *(const double *)value, 2);
	case CELL_LOAD:
		return format_fixed(end, *(const double *)value, 4);
	case CELL_FLAG:
		return *(const bool *)value ? "true" : "false";
	case CELL_ALIASES:
		break;
	}
	return end;
}
