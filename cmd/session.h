/* One run of the command: what it was asked, what it has loaded, and where it writes. */
#ifndef SESSION_H
#define SESSION_H

#include "message.h"
#include "options.h"
#include "workload.h"

/* The runs of a report, or of a diff's baseline. Only a diff keeps them apart. */
struct side {
	const struct rp_map *map; /* NULL if they bring their own symbols */
	struct rp_map *own_map;	  /* the same, unless it is borrowed */
	struct rp_profile **runs;
	size_t count;
};

/* A file that is being written. */
struct target {
	struct rp_output *output; /* NULL if there is none */
	const char *path;
	bool private;
};

struct session {
	const struct request *request;
	struct rp_error *err; /* filled by every function here that returns -1 */
	int status;	      /* to exit with, if not 0 */
	struct signals signals;

	struct workload workload;
	struct rp_source *source; /* NULL without an interval */
	struct side now, base;
	const struct rp_map *vmlinux; /* of the same build, or NULL */
	struct rp_map *own_vmlinux;   /* the same, unless it is the map */
	struct listed *listings;
	size_t listing_count;

	struct target report, capture;
	struct sink *sink;
	struct style style;
	size_t height; /* that a table has to fit, or 0 */
	bool noted;    /* the notes that hold for every interval have been said */
};

struct size {
	size_t width, height;
};

/* Every function that returns an int returns 0, or -1 after an error. */

/* load.c */
int load_runs(struct session *session, unsigned int flags);
int load_baseline(struct session *session);

/* Reads only a map, once: that of -m, or else the profile's, or for NULL the running kernel's. */
int need_map(struct session *session, const char *profile, unsigned int flags);

/* Makes the profile, which it takes over, the session's one run. */
int set_run(struct session *session, struct rp_profile *profile);
void unload(struct session *session);

/* source.c */
int open_source(struct session *session);

/* Begins the interval anew. The session's run is then one of next to no length. */
int restart_interval(struct session *session);
int end_interval(struct session *session);

/* output.c */
int open_output(struct session *session, bool private);
int open_capture(struct session *session);
int flush_output(struct session *session);
int commit(struct session *session, struct target *target);
int close_output(struct session *session);

/* After Ctrl-C, what would replace a file goes beside it instead. */
int divert_outputs(struct session *session);
void discard_outputs(struct session *session);
int output_fd(const struct session *session);
bool output_is_screen(const struct session *session); /* a terminal that takes escapes */
struct size output_size(const struct session *session);

/* annotate.c */
int load_vmlinux(struct session *session);
int load_listings(struct session *session, const struct rp_report *report);

/* notes.c */
void note_losses(const struct rp_profile *profile);
void note_patterns(const struct session *session);
void note_report(struct session *session, const struct rp_summary *summary);

/* prepare.c. Does all that can fail before the work begins, and opens the outputs. */
int prepare_report(struct session *session);

/* show.c */

/* Makes all that a report needs, so that nothing but a write can fail once it has begun. */
struct rp_report *make_report(struct session *session, size_t top);

/* A write that fails is left in the sink for the caller to find. */
int show_report(struct session *session, struct sink *sink);

/* The modes. */
int run_report(struct session *session);
int run_watch(struct session *session);
int run_info(struct session *session);
int run_lookup(struct session *session);
int run_enable(struct session *session);
int run_reset(struct session *session);
int run_about(struct session *session);

#endif
