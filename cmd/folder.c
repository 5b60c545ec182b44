/* A recorder's folder: one capture for each interval, named by its start in UTC. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "folder.h"

#define UNFINISHED ".unfinished"

void capture_name(char *name, uint64_t start_ns)
{
	char date[RP_DATE_SIZE];

	/* FAT has no colons in names, so this is ISO 8601 without its separators. */
	for (const char *at = rp_format_date(date, start_ns); *at; at++)
		if (*at != '-' && *at != ':')
			*name++ = *at;
	memcpy(name, ".capture", sizeof(".capture"));
}

/* Returns a capture's start, or 0. A name is the recorder's if it comes out the same. */
static uint64_t start_of(const char *name)
{
	char proper[CAPTURE_NAME_SIZE];
	struct tm date = {};
	const char *ms = strptime(name, "%Y%m%dT%H%M%S.", &date);
	uint64_t start_ns;

	if (!ms)
		return 0;
	start_ns = (uint64_t)timegm(&date) * NS_PER_SECOND + strtoul(ms, nullptr, 10) * NS_PER_MS;
	capture_name(proper, start_ns);
	return strcmp(name, proper) == 0 ? start_ns : 0;
}

static bool is_regular(const char *folder, const struct dirent *entry)
{
	char path[PATH_MAX];
	struct stat st;

	if (entry->d_type != DT_UNKNOWN)
		return entry->d_type == DT_REG;
	snprintf(path, sizeof(path), "%s/%s", folder, entry->d_name);
	return lstat(path, &st) == 0 && S_ISREG(st.st_mode);
}

int list_captures(const char *folder, struct capture_list *list, struct rp_error *err)
{
	struct dirent **entries;
	const int count = scandir(folder, &entries, nullptr, alphasort);

	*list = (struct capture_list){};
	if (count < 0)
		return fail_system(err, folder, errno);
	list->starts = calloc((size_t)count + 1, sizeof(*list->starts));
	for (int i = 0; i < count; i++) {
		const uint64_t start = start_of(entries[i]->d_name);

		if (list->starts && start && is_regular(folder, entries[i]))
			list->starts[list->count++] = start;
		free(entries[i]);
	}
	free(entries);
	return list->starts ? 0 : fail_memory(err);
}

int lock_folder(const char *folder, struct rp_error *err)
{
	const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return fail(err, "%s: %s; with --watch, --save takes an existing folder", folder,
			    strerror(errno));
	if (access(folder, W_OK | X_OK) == 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
		return fd;
	if (errno == EWOULDBLOCK)
		rp_error_set(err, RP_ERROR_INPUT, "%s: another recorder is writing there", folder);
	else
		fail_system(err, folder, errno);
	close(fd);
	return -1;
}

/* Gives a finished file its name, and fails with EEXIST if that is taken. */
static int publish(int fd, const char *unfinished, const char *path)
{
	char self[32];
	struct stat st;

	if (!unfinished) {
		snprintf(self, sizeof(self), "/proc/self/fd/%d", fd);
		return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
	}
	if (lstat(path, &st))
		return rename(unfinished, path);
	errno = EEXIST;
	return -1;
}

int save_in_folder(struct session *session, const char *folder, const struct rp_profile *profile,
		   char *name)
{
	uint64_t start = rp_profile_origin(profile)->start_ns;
	char path[PATH_MAX], hidden[PATH_MAX];
	const char *unfinished = nullptr;
	struct text text = {};
	int rc = -1;

	/* A file without a name cannot be left half written. NFS and FAT need a hidden name. */
	int fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);

	if (fd < 0 && errno == EOPNOTSUPP) {
		snprintf(hidden, sizeof(hidden), "%s/" UNFINISHED, folder);
		unfinished = hidden;
		unlink(hidden);
		fd = open(hidden, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
	}
	if (fd < 0)
		return fail_system(session->err, folder, errno);
	if (render_capture(session, profile, &text) || write_text(session, fd, folder, &text))
		goto out;
	if (fsync(fd) == 0) {
		do {
			capture_name(name, start);
			snprintf(path, sizeof(path), "%s/%s", folder, name);
			rc = publish(fd, unfinished, path);
			start += NS_PER_MS;
		} while (rc && errno == EEXIST);
	}
	if (rc)
		fail_system(session->err, folder, errno);
out:
	if (rc && unfinished)
		unlink(unfinished);
	close(fd);
	free(text.bytes);
	return rc;
}

int remove_oldest(const char *folder, uint64_t keep, const char *spared, struct rp_error *err)
{
	char name[CAPTURE_NAME_SIZE], path[PATH_MAX];
	struct capture_list list;
	int rc = list_captures(folder, &list, err);

	if (!rc && list.count > larger(keep, 1)) {
		capture_name(name, list.starts[0]);
		if (strcmp(name, spared) == 0)
			capture_name(name, list.starts[1]);
		snprintf(path, sizeof(path), "%s/%s", folder, name);
		if (unlink(path))
			rc = fail_system(err, path, errno);
	}
	free(list.starts);
	return rc;
}
