/* The columns of the table, JSON and CSV. */
#include <math.h>

#include "chart.h"
#include "columns.h"

#define ROW(member) offsetof(struct rp_row, member)
#define BIN(member) offsetof(struct rp_bin, member)
#define CHANGE(member) offsetof(struct rp_change, member)
#define NOT_IN_TABLE nullptr, 0, ALWAYS

static const struct column row_list[] = {
	{ "name", ROW(symbol.name), CELL_NAME, NOT_IN_TABLE },
	{ "aliases", ROW(symbol), CELL_ALIASES, NOT_IN_TABLE },
	{ "address", ROW(symbol.address), CELL_ADDRESS, "ADDRESS", 6, IF_VERBOSE | IF_NOT_SPECIAL },
	{ "size", ROW(symbol.size), CELL_COUNT, NOT_IN_TABLE },
	{ "ticks", ROW(ticks), CELL_COUNT, "TICKS", 0, ALWAYS },
	{ "shared", ROW(shared), CELL_COUNT, "SHARED", 3, IF_ANY },
	{ "percent", ROW(percent), CELL_DECIMAL, "PERCENT", 1, ALWAYS },
	{ nullptr, ROW(margin), CELL_DECIMAL, "+/-", 2, IF_ROOM },
	{ "load", ROW(load), CELL_LOAD, "LOAD", 5, IF_VERBOSE | IF_NOT_SPECIAL },
	{ "module", ROW(symbol.module), CELL_NAME, NOT_IN_TABLE },
	{ "inclusive", ROW(inclusive), CELL_COUNT, NOT_IN_TABLE },
	{ nullptr, ROW(inclusive_percent), CELL_DECIMAL, "TOTAL", 4, IF_STACKS },
};

/* The last two columns are only those of slices of time. */
static const struct column group_list[] = {
	{ "name", ROW(symbol.name), CELL_NAME, "TIME", 0, IF_SLICES },
	{ "ticks", ROW(ticks), CELL_COUNT, "TICKS", 1, ALWAYS },
	{ "percent", ROW(percent), CELL_DECIMAL, "PERCENT", 2, ALWAYS },
	{ nullptr, ROW(margin), CELL_DECIMAL, "+/-", 3, IF_ROOM },
	{ "function", ROW(function), CELL_NAME, NOT_IN_TABLE },
	{ "task", ROW(task), CELL_NAME, NOT_IN_TABLE },
};

/* clang-format off */
#define WAIT_COLUMNS \
	{ "name", ROW(symbol.name), CELL_NAME, "TIME", 0, IF_SLICES }, \
	{ "wait_ms", ROW(ticks), CELL_MS, NOT_IN_TABLE }, \
	{ nullptr, ROW(ticks), CELL_DURATION, "WAITED", 1, ALWAYS }, \
	{ "percent", ROW(percent), CELL_DECIMAL, "PERCENT", 2, IF_NAMES_FIT }, \
	{ "waits", ROW(waits), CELL_COUNT, "WAITS", 4, IF_NOT_SPECIAL }, \
	{ "longest_ms", ROW(longest_ns), CELL_MS, NOT_IN_TABLE }, \
	{ nullptr, ROW(longest_ns), CELL_DURATION, "LONGEST", 5, IF_NOT_SPECIAL }
/* clang-format on */

static const struct column wait_list[] = {
	WAIT_COLUMNS,
	{ "state", ROW(state), CELL_STATE, "STATE", 6, IF_NOT_SPECIAL },
	{ "module", ROW(symbol.module), CELL_NAME, NOT_IN_TABLE },
	{ "inclusive_ms", ROW(inclusive), CELL_MS, NOT_IN_TABLE },
	{ nullptr, ROW(inclusive_percent), CELL_DECIMAL, "TOTAL", 3, IF_STACKS },
};

static const struct column wait_group_list[] = {
	WAIT_COLUMNS,
	{ "function", ROW(function), CELL_NAME, NOT_IN_TABLE },
	{ "task", ROW(task), CELL_NAME, NOT_IN_TABLE },
};

static const struct column bin_list[] = {
	{ "address", BIN(address), CELL_ADDRESS, NOT_IN_TABLE },
	{ "offset", BIN(offset), CELL_OFFSET, NOT_IN_TABLE },
	{ "ticks", BIN(ticks), CELL_COUNT, NOT_IN_TABLE },
};

static const struct column change_list[] = {
	{ "name", CHANGE(name), CELL_NAME, NOT_IN_TABLE },
	{ "base_ticks", CHANGE(base_ticks), CELL_COUNT, "BASE", 0, IF_SHARES },
	{ "ticks", CHANGE(ticks), CELL_COUNT, "NOW", 1, IF_SHARES },
	{ "base_percent", CHANGE(base_percent), CELL_DECIMAL, "BASE%", 2, IF_SHARES },
	{ "percent", CHANGE(percent), CELL_DECIMAL, "NOW%", 3, IF_SHARES },
	{ "delta", CHANGE(delta), CELL_DECIMAL, NOT_IN_TABLE },
	{ nullptr, 0, CELL_AMOUNT, "DELTA", 4, ALWAYS },
	{ "significant", CHANGE(significant), CELL_FLAG, "", 5, ALWAYS },
	{ "base_ms", CHANGE(base_ms), CELL_DECIMAL, "BASE ms", 2, IF_TIME },
	{ "ms", CHANGE(ms), CELL_DECIMAL, "NOW ms", 3, IF_TIME },
	{ "only", CHANGE(presence), CELL_PRESENCE, NOT_IN_TABLE },
};

const struct columns bin_columns = { bin_list, ARRAY_SIZE(bin_list) };

const struct columns *columns_of(const struct rp_summary *summary)
{
	static const struct columns changes = { change_list, ARRAY_SIZE(change_list) };

	/* Of functions, of groups and of slices. */
	static const struct columns of_ticks[] = { { row_list, ARRAY_SIZE(row_list) },
						   { group_list, ARRAY_SIZE(group_list) - 2 },
						   { group_list, ARRAY_SIZE(group_list) } };
	static const struct columns of_waits[] = {
		{ wait_list, ARRAY_SIZE(wait_list) },
		{ wait_group_list, ARRAY_SIZE(wait_group_list) - 2 },
		{ wait_group_list, ARRAY_SIZE(wait_group_list) }
	};
	const int rows = (summary->by != RP_BY_FUNCTION) + (summary->by == RP_BY_TIME);

	if (summary->base)
		return &changes;
	return origin_of(summary)->shows_waits ? &of_waits[rows] : &of_ticks[rows];
}

const void *cell_value(const struct column *column, const void *record)
{
	return (const char *)record + column->offset;
}

static char *format_address(char *end, uint64_t address)
{
	char *start = rp_format_number(end, address, 16);

	*--start = 'x';
	*--start = '0';
	return start;
}

static char *format_amount(char *end, double amount)
{
	char *start = format_fixed(end, amount, 2);

	if (*start != '-' && strcmp(start, "0.00") != 0)
		*--start = '+';
	return start;
}

const char *cell_text(struct cell *cell, const struct column *column, const void *record)
{
	static const char *const sides[] = { [RP_ONLY_IN_BASE] = "base", [RP_ONLY_NOW] = "now" };
	const void *value = cell_value(column, record);
	char *const end = cell->buffer + NUMBER_SIZE;

	*end = '\0';
	switch (column->type) {
	case CELL_NAME:
		return *(const char *const *)value;
	case CELL_ADDRESS:
		return format_address(end, *(const uint64_t *)value);
	case CELL_COUNT:
		return rp_format_number(end, *(const uint64_t *)value, 10);
	case CELL_OFFSET:
		return format_signed(end, *(const int64_t *)value);
	case CELL_DECIMAL:
		if (isnan(*(const double *)value))
			return nullptr;
		return format_fixed(end, *(const double *)value, 2);
	case CELL_AMOUNT:
		return format_amount(end, amount_of(value));
	case CELL_LOAD:
		return format_fixed(end, *(const double *)value, 4);
	case CELL_FLAG:
		return *(const bool *)value ? "true" : "false";
	case CELL_PRESENCE:
		return sides[*(const enum rp_presence *)value];
	case CELL_STATE:
		/* A function that is only a caller has no waits of its own, and so no state. */
		if (*(const enum rp_state *)value == RP_STATE_RUNNING)
			return nullptr;
		return rp_state_name(*(const enum rp_state *)value);
	case CELL_MS:
		return format_fixed(end, (double)*(const uint64_t *)value / NS_PER_MS, 3);
	case CELL_DURATION:
		return format_duration(cell->buffer, *(const uint64_t *)value);
	case CELL_ALIASES:
		break;
	}
	return nullptr;
}
