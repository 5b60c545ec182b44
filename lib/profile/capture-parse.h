/* The lines of a capture between its first and its last, and the profile that they add up to. */
#ifndef RP_RECORDS_H
#define RP_RECORDS_H

#include "lib/map/compose.h"
#include "profile.h"

/* All zeroes to begin with, but for the first two. */
struct rp_records {
	struct rp_profile *profile;
	struct rp_error *err;
	size_t line;
	char *rest;		   /* of that line */
	struct rp_composer map;	   /* until the counts begin */
	struct rp_segment segment; /* the last one */
	uint64_t symbol_end;	   /* of that segment's last symbol; 0 if it has none */
	const char *alias;	   /* the last one of that symbol */
	bool sized, counting;
	struct rp_buffer index, ticks;
	uint64_t sum;
};

/* The line is changed, and has to last until the records are finished. */
int rp_records_add(struct rp_records *records, char *line);
int rp_records_finish(struct rp_records *records);
void rp_records_free(struct rp_records *records);

/* Says what is wrong with the current line. Returns -1. */
int rp_records_fail(const struct rp_records *records, const char *cause);

#endif
