/* The map that was saved beside a raw profile. */
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/io.h"

/* Looks for the first so many bytes of the name, with .map added. */
static bool try_stem(const char *name, size_t length, char *path, size_t size)
{
	static const char suffixes[][5] = { "", ".gz", ".xz", ".zst" };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if ((size_t)snprintf(path, size, "%.*s.map%s", (int)length, name, suffixes[i]) <
			    size &&
		    access(path, F_OK) == 0)
			return true;
	return false;
}

/* Either file may have been compressed since. */
static bool try_name(const char *name, char *path, size_t size)
{
	if (try_stem(name, strlen(name), path, size))
		return true;
	return rp_decompressor(name) &&
	       try_stem(name, (size_t)(strrchr(name, '.') - name), path, size);
}

bool rp_map_beside(const char *profile, char *path, size_t size)
{
	char target[PATH_MAX];
	struct stat st;

	/* The profile may be a link, with its map left beside the file that it leads to. */
	if (strcmp(profile, "-") != 0 &&
	    (try_name(profile, path, size) ||
	     (lstat(profile, &st) == 0 && S_ISLNK(st.st_mode) && realpath(profile, target) &&
	      try_name(target, path, size))))
		return true;
	snprintf(path, size, "%s.map", profile);
	return false;
}
