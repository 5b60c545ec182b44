/* A recorder's folder: one capture for each interval, named by its start in UTC. */
#ifndef FOLDER_H
#define FOLDER_H

#include "session.h"

constexpr int CAPTURE_NAME_SIZE = 64;

/* The start times of a folder's captures, the oldest first. The caller frees the array. */
struct capture_list {
	uint64_t *starts;
	size_t count;
};

/* Writes the name of the capture that starts then, such as 20270131T031000.000Z.capture. */
void capture_name(char *name, uint64_t start_ns);

/* Lists the regular files that have exactly such a name. */
int list_captures(const char *folder, struct capture_list *list, struct rp_error *err);

/* Makes sure that the folder can be written to and has no other recorder. Returns the lock. */
int lock_folder(const char *folder, struct rp_error *err);

/* Saves a profile in the folder, never over another file, and gives its name. */
int save_in_folder(struct session *session, const char *folder, const struct rp_profile *profile,
		   char *name);

/* If the folder has more than `keep` captures, removes the oldest one that is not `spared`. */
int remove_oldest(const char *folder, uint64_t keep, const char *spared, struct rp_error *err);

#endif
