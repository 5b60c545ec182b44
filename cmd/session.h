/* One run of the command: what it was asked, what it has loaded, and where it writes. */
#ifndef SESSION_H
#define SESSION_H

#include "message.h"
#include "options.h"
#include "workload.h"

/* The runs of a report, or of a diff's baseline. Only a diff keeps them apart. */
struct side {
	const struct rp_map *map; /* nullptr if they bring their own symbols */
	struct rp_map *own_map;	  /* the same, unless it is borrowed */
	struct rp_profile **runs;
	size_t count;
	size_t files_read;
};

/* A file to write. */
struct target {
	const char *path;	  /* nullptr if there is none */
	struct rp_output *output; /* nullptr while it is not open */
	bool private;
};

/* What a report shows. The options set it, and the live screen's keys change it. */
struct view {
	const struct format *format;
	enum rp_by by;
	const char *callers; /* the name given to --callers, or nullptr */
	bool waits;
	enum rp_by group_kind;
	const char *group; /* the only group of that kind to count, or nullptr */
};

struct session {
	const struct request *request;
	struct rp_error *err; /* filled by every function here that returns -1 */
	int status;	      /* to exit with, if not 0 */
	struct signals signals;

	struct workload workload;
	struct rp_source *source; /* nullptr without an interval */
	struct side now, base;
	const struct rp_map *vmlinux; /* of the same build, or nullptr */
	struct rp_map *own_vmlinux;   /* the same, unless it is the map */
	const char *module_file;      /* what --vmlinux names, if that is a module */
	struct listed *listings;
	size_t listing_count;

	struct target report, capture;
	struct sink *sink;
	struct view view;
	struct style style;
	bool cut_short; /* a signal has ended the measurement early */
	bool quiet;	/* the report is only a trial, and needs no notes */
	bool noted;	/* the notes that hold for every interval have been said */
};

struct size {
	size_t width, height;
};

/* A report or a capture in memory. The caller frees the bytes, also after an error. */
struct text {
	char *bytes;
	size_t length;
};

/* Whether the session's run is a sampled one. It has to have a run. */
static inline bool has_stacks(const struct session *session)
{
	return rp_profile_origin(session->now.runs[0])->source == RP_SOURCE_SAMPLER;
}

/* Every function that returns an int returns 0, or -1 after an error. */

/* inputs.c */
int load_runs(struct session *session, unsigned int flags);
int load_baseline(struct session *session);

/* Reads only a map, once: that of -m, or else the profile's, or without one the kernel's. */
int need_map(struct session *session, const char *profile, unsigned int flags);

/* Applies --task, --pid, --cgroup and --cpu. Takes the profile over, which may be nullptr. */
struct rp_profile *select_samples(struct session *session, struct rp_profile *profile);

/* Applies --time to the session's runs. */
int select_time(struct session *session);

/* Makes the profile the session's one run. Takes it over; it may be nullptr after an error. */
int set_run(struct session *session, struct rp_profile *profile);
void unload(struct session *session);

/* interval.c */
int open_source(struct session *session);

/* Ends the source's interval, and returns its selected samples. */
struct rp_profile *take_interval(struct session *session);

/* Makes an interval of next to no length the session's run, to try the report on. */
int take_trial_interval(struct session *session);

/* outputs.c */
int open_output(struct session *session, bool private);
int open_capture(struct session *session);

/* Closes the outputs that are files, so that nothing of ours is in a workload's way. */
void postpone_outputs(struct session *session);

/* Writes all of a target and closes it. A run that was cut short replaces no file. */
int deliver(struct session *session, struct target *target, const struct text *text);

/* Opens the report's file for --watch, and moves an older one away. Returns a descriptor or -1. */
int open_log(struct session *session);

/* Waits until a pipe can be written to. A signal that stops the command meanwhile gives EINTR. */
int wait_for_room(struct session *session, int fd);

/* Writes to a file in one call, and to a pipe as fast as it is read. */
int write_text(struct session *session, int fd, const char *path, const struct text *text);
int flush_output(struct session *session);
int close_output(struct session *session);
void discard_outputs(struct session *session);
int output_fd(const struct session *session);
bool output_is_screen(const struct session *session); /* a terminal that takes escapes */
struct size output_size(const struct session *session);

/* annotate.c */
int load_vmlinux(struct session *session);
int load_listings(struct session *session, const struct rp_report *report);

void free_listings(struct session *session);

/* notes.c */
bool side_has(const struct side *side, const char *pattern);
void note_gaps(const struct rp_profile *profile);
void note_patterns(const struct session *session);
void note_tasks(const struct session *session);
void note_report(struct session *session, const struct rp_summary *summary);

/* prepare.c */

/* Does all that can fail before the work begins, opens the outputs, and begins the interval. */
int prepare_report(struct session *session);

/* show.c */

/* Shows the session's view. A write that fails is left in the sink for the caller to find. */
int show_report(struct session *session, struct sink *sink);

/* Shows it into memory. */
int render_report(struct session *session, struct text *text);

/* Writes a profile's capture into memory. */
int render_capture(struct session *session, const struct rp_profile *profile, struct text *text);

/* The modes. */
int run_report(struct session *session);
int run_watch(struct session *session);
int run_info(struct session *session);
int run_lookup(struct session *session);
int run_enable(struct session *session);
int run_reset(struct session *session);
int run_about(struct session *session);

#endif
