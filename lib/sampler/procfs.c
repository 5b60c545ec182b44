/* Reading the files of processes and threads in /proc. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "procfs.h"

/* Visits each entry of the folder that is a number. */
static int each_number(const char *path, rp_visit_id *visit, void *user, struct rp_error *err)
{
	DIR *folder = opendir(path);
	int rc = 0;

	if (!folder)
		return errno == ENOMEM || errno == EMFILE ? rp_fail_errno(err, path) : 0;
	for (const struct dirent *entry; !rc && (entry = readdir(folder));)
		if (rp_is_digit(entry->d_name[0]))
			rc = visit(user, (uint32_t)strtoul(entry->d_name, nullptr, 10), err);
	closedir(folder);
	return rc;
}

int rp_each_process(rp_visit_id *visit, void *user, struct rp_error *err)
{
	return each_number("/proc", visit, user, err);
}

int rp_each_thread(uint32_t pid, rp_visit_id *visit, void *user, struct rp_error *err)
{
	char path[48];

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/task", pid);
	return each_number(path, visit, user, err);
}

bool rp_proc_is_ours(void)
{
	char self[24] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, nullptr, 10) == getpid();
}

bool rp_proc_read(uint32_t tid, const char *file, char *text, size_t size)
{
	struct rp_error ignored;
	char path[80];

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/%s", tid, file);
	return rp_read_small_file(path, text, size, &ignored) > 0;
}

bool rp_proc_stat(uint32_t id, bool one_thread, struct rp_proc_stat *stat)
{
	/* The numbers that proc(5) gives the fields. */
	enum {
		PPID = 4,
		UTIME = 14,
		STIME,
		CUTIME,
		CSTIME,
		START = 22,
		CPU = 39,
		GUEST = 43,
		CGUEST,
		FIELDS
	};
	const uint64_t unit = RP_NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK);
	char file[32] = "stat", text[1024], *name, *rest;
	uint64_t fields[FIELDS];

	if (one_thread)
		snprintf(file, sizeof(file), "task/%" PRIu32 "/stat", id);
	if (!rp_proc_read(id, file, text, sizeof(text)))
		return false;
	name = strchr(text, '(');
	rest = strrchr(text, ')');
	if (!name || rest < name || strlen(rest) < strlen(") S "))
		return false;
	snprintf(stat->name, sizeof(stat->name), "%.*s", (int)(rest - name - 1), name + 1);
	stat->state = rest[2];
	rest += strlen(") S");
	for (size_t i = PPID; i < FIELDS; i++)
		fields[i] = strtoull(rest, &rest, 10);
	stat->parent = (uint32_t)fields[PPID];
	stat->cpu = (uint32_t)(fields[CPU] % RP_MOST_CPUS);
	stat->age_ns = rp_less_by(rp_clock_ns(CLOCK_BOOTTIME), fields[START] * unit);
	stat->own = (struct rp_times){ .known = true,
				       .kernel_ns = fields[STIME] * unit,
				       .user_ns = rp_less_by(fields[UTIME], fields[GUEST]) * unit,
				       .guest_ns = fields[GUEST] * unit };
	stat->with_children = stat->own;
	stat->with_children.kernel_ns += fields[CSTIME] * unit;
	stat->with_children.user_ns += rp_less_by(fields[CUTIME], fields[CGUEST]) * unit;
	stat->with_children.guest_ns += fields[CGUEST] * unit;
	return true;
}

uint32_t rp_proc_pid_of(uint32_t tid)
{
	char text[512];
	const char *line =
		rp_proc_read(tid, "status", text, sizeof(text)) ? strstr(text, "\nTgid:") : nullptr;

	return line ? (uint32_t)strtoul(line + strlen("\nTgid:"), nullptr, 10) : 0;
}

/* getmntent() would bring all of scanf() into a static build. */
bool rp_find_mount(const char *type, const char *option, char *path)
{
	enum {
		DEVICE,
		FOLDER,
		TYPE,
		OPTIONS,
		FIELDS
	};
	FILE *mounts = fopen("/proc/self/mounts", "re");
	char *line = nullptr, *fields[FIELDS], *rest;
	size_t size = 0;
	bool found = false;

	if (!mounts)
		return false;
	while (!found && getline(&line, &size, mounts) > 0) {
		for (size_t i = 0; i < FIELDS; i++)
			fields[i] = strtok_r(i ? nullptr : line, " ", &rest);

		/* A folder with a blank in its name has an escape there, and is passed over. */
		found = fields[OPTIONS] && strcmp(fields[TYPE], type) == 0 &&
			strstr(fields[OPTIONS], option) && !strchr(fields[FOLDER], '\\');
	}
	if (found)
		snprintf(path, PATH_MAX, "%s", fields[FOLDER]);
	free(line);
	fclose(mounts);
	return found;
}

uint64_t rp_proc_clock_offset(void)
{
	struct stat own, childrens;
	struct rp_error ignored;
	char text[256], *rest = text + strlen("monotonic");
	uint64_t seconds;

	/* The file describes new children's namespace, which exec enters only since Linux 6.2. */
	if (stat("/proc/self/ns/time", &own) ||
	    stat("/proc/self/ns/time_for_children", &childrens) || own.st_ino != childrens.st_ino ||
	    rp_read_small_file("/proc/self/timens_offsets", text, sizeof(text), &ignored) < 0 ||
	    !rp_starts_with(text, "monotonic"))
		return 0;

	/* A negative offset wraps, and so does the subtraction that uses it. */
	seconds = (uint64_t)strtoll(rest, &rest, 10);
	return seconds * RP_NS_PER_SECOND + strtoull(rest, nullptr, 10);
}
