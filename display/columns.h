/* The columns of the table, JSON and CSV: what each is called, and where its value is. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "display.h"

enum cell_type {
	CELL_NAME,     /* const char *, which may be nullptr */
	CELL_ALIASES,  /* of a struct rp_symbol */
	CELL_ADDRESS,  /* uint64_t */
	CELL_COUNT,    /* uint64_t */
	CELL_OFFSET,   /* int64_t */
	CELL_DECIMAL,  /* double, which may be NAN */
	CELL_AMOUNT,   /* of a struct rp_change */
	CELL_LOAD,     /* double */
	CELL_FLAG,     /* bool */
	CELL_PRESENCE, /* enum rp_presence */
	CELL_STATE,    /* enum rp_state */
	CELL_MS,       /* uint64_t nanoseconds, as milliseconds */
	CELL_DURATION, /* uint64_t nanoseconds, with a unit */
};

/* The table has a column if it has a heading, and all of its conditions hold. */
enum condition {
	ALWAYS = 0,
	IF_ANY = 1 << 0, /* it is not 0 in every row */
	IF_VERBOSE = 1 << 1,
	IF_STACKS = 1 << 2,
	IF_ROOM = 1 << 3, /* callers leave room for it */
	IF_TIME = 1 << 4,
	IF_SHARES = 1 << 5,
	IF_SLICES = 1 << 6,
	IF_NOT_SPECIAL = 1 << 7, /* its cell is empty in the rows that are no symbol */
	IF_NAMES_FIT = 1 << 8,	 /* it gives way to names and callers that would be cut */
};

struct column {
	const char *key; /* in JSON and CSV, which leave out a column without one */
	size_t offset;
	enum cell_type type;
	const char *heading;
	unsigned int place; /* in the table, from the left; the name follows the last */
	unsigned int conditions;
};

constexpr int TABLE_PLACES = 7;

struct columns {
	const struct column *list;
	size_t count;
};

extern const struct columns bin_columns; /* of struct rp_bin */

/* The columns of the records that this report is made of: its rows, or its changes. */
const struct columns *columns_of(const struct rp_summary *summary);

struct cell {
	char buffer[NUMBER_SIZE + 1];
};

const void *cell_value(const struct column *column, const void *record);

/* The value as a string, which lives in the cell or the record; nullptr if there is none. */
const char *cell_text(struct cell *cell, const struct column *column, const void *record);

#endif
