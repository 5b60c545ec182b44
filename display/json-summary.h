/* The members of a JSON object that come before its lists. */
#ifndef JSON_SUMMARY_H
#define JSON_SUMMARY_H

#include "display.h"

/* A string, or null for nullptr. */
void put_quoted(struct sink *sink, const char *text);

/* Opens the object. A comma follows the last member. */
void put_json_summary(struct sink *sink, const struct rp_summary *summary,
		      const struct style *style);

#endif
