/* The columns of the table, JSON and CSV: what each is called, and where its value is. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "display.h"

enum cell_type {
	CELL_NAME,    /* const char * */
	CELL_ALIASES, /* of a struct rp_symbol */
	CELL_ADDRESS, /* uint64_t */
	CELL_COUNT,   /* uint64_t */
	CELL_OFFSET,  /* int64_t */
	CELL_PERCENT, /* double */
	CELL_DELTA,   /* double */
	CELL_LOAD,    /* double */
	CELL_FLAG,    /* bool */
};

enum table_use {
	IN_NO_TABLE,
	IN_TABLE,
	IN_TABLE_IF_ANY, /* unless it is 0 in every row */
	IN_TABLE_IF_VERBOSE,
};

struct column {
	const char *key; /* in JSON and CSV, which leave out a column without one */
	size_t offset;
	enum cell_type type;
	enum table_use use;
	const char *heading;
	unsigned int place; /* in the table, from the left */
};

#define TABLE_PLACES 8

struct columns {
	const struct column *list;
	size_t count;
};

extern const struct columns row_columns;    /* of struct rp_row */
extern const struct columns bin_columns;    /* of struct rp_bin */
extern const struct columns change_columns; /* of struct rp_change */

/* The columns of the records that this report is made of. */
const struct columns *columns_of(const struct rp_summary *summary);

struct cell {
	char buffer[NUMBER_SIZE + 1];
};

const void *cell_value(const struct column *column, const void *record);

/* The value as a string, which lives in the cell or the record. Aliases have none. */
const char *cell_text(struct cell *cell, const struct column *column, const void *record);

#endif
