/* The facts of an origin as a list, by which they are added up, written and read. */
#ifndef RP_FIELDS_H
#define RP_FIELDS_H

#include "lib/base/base.h"

enum rp_field_type {
	RP_FIELD_SOURCE, /* the types before RP_FIELD_TEXT are enums, written as words */
	RP_FIELD_MODE,
	RP_FIELD_EVENT,
	RP_FIELD_SCOPE,
	RP_FIELD_METHOD,
	RP_FIELD_STATE, /* of a sample, not of an origin */
	RP_FIELD_TEXT,
	RP_FIELD_NUMBER, /* a sum has it if all its parts agree */
	RP_FIELD_AMOUNT, /* a sum has the sum */
	RP_FIELD_MOMENT, /* a sum has the earliest */
	RP_FIELD_SLICES, /* rp_slices_unite() sets it for a sum */
};

struct rp_field {
	char key[16];
	enum rp_field_type type;
	uint16_t offset, size;
	bool is_fact; /* format 1 lacks it, and its line begins with "fact" */
};

/* Returns nullptr past the last one. */
const struct rp_field *rp_origin_field(size_t index);

/* The word for an enum's value, or nullptr if it has none. */
const char *rp_field_word(enum rp_field_type type, int value);

#endif
