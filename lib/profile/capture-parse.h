/* Parsing the lines of a capture between its first and its last into a profile. */
#ifndef RP_CAPTURE_PARSE_H
#define RP_CAPTURE_PARSE_H

#include "capture.h"
#include "lib/map/compose.h"

constexpr int RP_MOST_COLUMNS = 32;

/* The lines come in three parts: the origin, the symbols and the counts. */
struct rp_parser {
	struct rp_profile *profile;
	struct rp_error *err;
	unsigned long version;
	size_t line;
	const char *rest; /* of that line, which ends in a newline */

	struct rp_composer map;
	struct rp_segment segment; /* the last one */
	uint64_t symbol_end;	   /* of that segment's last symbol; 0 if it has none */
	bool sized, counting;

	enum rp_label columns[RP_MOST_COLUMNS]; /* RP_LABELS for one that this release lacks */
	size_t column_count;
	uint32_t frame;		       /* from which the next sample's is counted */
	struct rp_buffer index, ticks; /* of the buffer's bins */
	uint64_t sum;		       /* of all ticks */

	/* The labels of the last rows. Looking them up in batches saves most of the cache misses.
	 */
	struct rp_labels batch[RP_BATCH_SIZE];
	uint32_t batched;

	char name[RP_NAME_MAX + 1];  /* the last that was read, without its escapes */
	char alias[RP_NAME_MAX + 1]; /* the last of the last symbol */
};

constexpr int RP_NOT_VALID = 1;

/* Takes in a line. Returns RP_NOT_VALID, and changes nothing, if it is not valid here. */
int rp_parse_line(struct rp_parser *parser, const char *line);

/* Completes the profile after the last line. */
int rp_parser_finish(struct rp_parser *parser);
void rp_parser_free(struct rp_parser *parser);

/* Says what is wrong with the capture at the current line. Returns -1. */
int rp_parser_fail(const struct rp_parser *parser, const char *cause);

#endif
