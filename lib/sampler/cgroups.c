/* Naming cgroups: those that exist from their file system, and new ones from their records. */
#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>

#include "cgroups.h"
#include "procfs.h"

constexpr int ROOT_ID = 1;
constexpr int MOST_ADDED = 8192;
#define CONTROLLER "perf_event"

int rp_cgroups_add(struct rp_cgroups *cgroups, uint64_t id, const char *path, struct rp_error *err)
{
	const uint32_t name = rp_names_put(&cgroups->paths, path, strnlen(path, RP_NAME_MAX), err);

	return name == RP_NONE ? -1 : rp_table_set(&cgroups->ids, rp_low(id), name, err);
}

/* Adds a cgroup and those below it. The path begins with the mount point, of `mount` bytes. */
static int add_folders(struct rp_cgroups *cgroups, char *path, size_t mount, struct rp_error *err)
{
	struct rp_names pending = {};
	int rc = rp_names_put(&pending, "", 0, err) == RP_NONE ? -1 : 0;

	for (uint32_t i = 0; !rc && i < rp_names_count(&pending); i++) {
		const size_t length = mount + strlen(rp_names_at(&pending, i));
		struct stat st;
		DIR *folder;

		snprintf(path + mount, PATH_MAX - mount, "%s", rp_names_at(&pending, i));
		if (stat(path, &st))
			continue;
		rc = rp_cgroups_add(cgroups, st.st_ino, i ? path + mount : "/", err);

		/* A folder with only two links has no folders in it. */
		folder = st.st_nlink > 2 ? opendir(path) : nullptr;
		if (!folder)
			continue;
		for (const struct dirent *entry; !rc && (entry = readdir(folder));) {
			if (entry->d_type != DT_DIR || strcmp(entry->d_name, ".") == 0 ||
			    strcmp(entry->d_name, "..") == 0 ||
			    (size_t)snprintf(path + length, PATH_MAX - length, "/%s",
					     entry->d_name) >= PATH_MAX - length)
				continue;
			if (rp_names_put(&pending, path + mount, strlen(path + mount), err) ==
			    RP_NONE)
				rc = -1;
		}
		closedir(folder);
	}
	rp_names_free(&pending);
	return rc;
}

int rp_cgroups_scan(struct rp_cgroups *cgroups, struct rp_error *err)
{
	char path[PATH_MAX];
	int rc;

	rp_cgroups_free(cgroups);

	/* The controller belongs to version 2, unless a mount of version 1 has taken it. */
	cgroups->is_version_1 = rp_find_mount("cgroup", CONTROLLER, path);
	if (cgroups->is_version_1 || rp_find_mount("cgroup2", "", path))
		rc = add_folders(cgroups, path, strlen(path), err);
	else
		rc = rp_cgroups_add(cgroups, ROOT_ID, "/", err);
	cgroups->scanned = rp_table_count(&cgroups->ids);
	return rc;
}

bool rp_cgroups_are_stale(const struct rp_cgroups *cgroups)
{
	return rp_table_count(&cgroups->ids) > cgroups->scanned + MOST_ADDED;
}

const char *rp_cgroup_path(const struct rp_cgroups *cgroups, uint64_t id)
{
	const uint32_t index = rp_table_find(&cgroups->ids, rp_low(id));

	if (index == RP_NONE)
		return RP_UNKNOWN;
	return rp_names_at(&cgroups->paths, (uint32_t)rp_table_at(&cgroups->ids, index)->value);
}

uint64_t rp_cgroup_of(const struct rp_cgroups *cgroups, uint32_t tid)
{
	char text[2 * PATH_MAX] = "\n", *path;
	uint32_t name;

	/* The lines are "NUMBER:CONTROLLERS:PATH". */
	if (!rp_proc_read(tid, "cgroup", text + 1, sizeof(text) - 1))
		return 0;
	path = strstr(text, cgroups->is_version_1 ? CONTROLLER : "\n0::");
	path = path ? strchr(path, '/') : nullptr;
	if (!path)
		return 0;
	path[strcspn(path, "\n")] = '\0';
	name = rp_names_find(&cgroups->paths, path);
	for (uint32_t i = rp_table_count(&cgroups->ids); name != RP_NONE && i-- > 0;)
		if (rp_table_at(&cgroups->ids, i)->value == name)
			return rp_table_at(&cgroups->ids, i)->key;
	return 0;
}

void rp_cgroups_free(struct rp_cgroups *cgroups)
{
	rp_table_free(&cgroups->ids);
	rp_names_free(&cgroups->paths);
}
