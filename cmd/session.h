/* One run of the command: what it was asked, what it has loaded, and where it writes. */
#ifndef SESSION_H
#define SESSION_H

#include "message.h"
#include "options.h"

struct session {
	const struct request *request;
	struct rp_error *err; /* filled by every function here that returns -1 */
	int status;	      /* to exit with, if not 0: that of --run's command */

	struct rp_map *map;
	struct rp_profile *profile;
	struct rp_map *base_map; /* NULL if the baseline uses the main map */
	struct rp_profile *base;
	struct rp_map *vmlinux; /* NULL if there is none, or it is the main map */
	struct rp_listing **listings;
	size_t listing_count;

	struct rp_output *output;
	struct sink *sink;
	struct style style;
	bool overlap_noted;
};

struct size {
	size_t width, height;
};

/* load.c */
int load_map(struct session *session, const char *profile);
int load_inputs(struct session *session);
void unload(struct session *session);

/* output.c */
int open_output(struct session *session);
int flush_output(struct session *session);
int close_output(struct session *session);
bool output_is_screen(const struct session *session); /* a terminal that takes escapes */
struct size output_size(const struct session *session);

/* annotate.c */
int load_vmlinux(struct session *session);
int load_listings(struct session *session, const struct rp_report *report);

/* report.c */
int prepare_report(struct session *session);

/* A write that fails is left in the sink for the caller to find. */
int show_report(struct session *session, const struct rp_profile *profile, struct sink *sink,
		size_t top);

/* The modes, each of which returns 0 or -1. */
int run_report(struct session *session);
int run_save(struct session *session);
int run_watch(struct session *session);
int run_info(struct session *session);
int run_lookup(struct session *session);
int run_enable(struct session *session);
int run_reset(struct session *session);

#endif
