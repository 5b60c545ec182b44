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

static int digits_at(const char *text, size_t start, size_t count)
{
	int value = 0;

	for (size_t i = start; i < start + count; i++)
		value = value * 10 + (text[i] & 0xf);
	return value;
}

/* Reads a capture's start from its name. A name is the recorder's if it comes out the same. */
static bool parse_name(const char *name, uint64_t *start_ns)
{
	char proper[CAPTURE_NAME_SIZE];
	struct tm date;

	if (strlen(name) != strlen("20270131T031000.000Z.capture"))
		return false;
	date = (struct tm){ .tm_year = digits_at(name, 0, 4) - 1900,
			    .tm_mon = digits_at(name, 4, 2) - 1,
			    .tm_mday = digits_at(name, 6, 2),
			    .tm_hour = digits_at(name, 9, 2),
			    .tm_min = digits_at(name, 11, 2),
			    .tm_sec = digits_at(name, 13, 2) };
	*start_ns = (uint64_t)timegm(&date) * NS_PER_SECOND +
		    (uint64_t)digits_at(name, 16, 3) * NS_PER_MS;
	capture_name(proper, *start_ns);
	return strcmp(name, proper) == 0;
}

static int compare_starts(const void *a, const void *b)
{
	const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;

	return (left > right) - (left < right);
}

static bool is_regular(DIR *folder, const struct dirent *entry)
{
	struct stat st;

	if (entry->d_type != DT_UNKNOWN)
		return entry->d_type == DT_REG;
	return fstatat(dirfd(folder), entry->d_name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	       S_ISREG(st.st_mode);
}

int list_captures(const char *folder, struct capture_list *list, struct rp_error *err)
{
	DIR *entries = opendir(folder);
	size_t room = 0;

	*list = (struct capture_list){ 0 };
	if (!entries)
		return fail_system(err, folder, errno);
	for (const struct dirent *entry; (entry = readdir(entries));) {
		uint64_t start, *starts = list->starts;

		if (!parse_name(entry->d_name, &start) || !is_regular(entries, entry))
			continue;
		if (list->count == room) {
			room = 2 * room + 64;
			starts = realloc(starts, room * sizeof(*starts));
		}
		if (!starts) {
			closedir(entries);
			return fail_memory(err);
		}
		list->starts = starts;
		list->starts[list->count++] = start;
	}
	closedir(entries);
	if (list->count)
		qsort(list->starts, list->count, sizeof(*list->starts), compare_starts);
	return 0;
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
	const char *unfinished = NULL;
	struct text text = { 0 };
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
