/* One function in the file that holds its code. */
#ifndef RP_CODE_H
#define RP_CODE_H

#include <limits.h>

#include "lib/map/elf-file.h"

struct rp_code {
	char path[PATH_MAX];
	int image; /* a file that cannot be opened by its path, or -1 */
	bool owns_image;
	struct rp_elf_function function; /* a vmlinux needs no section */
};

/* Describes a range of a vmlinux. */
void rp_code_init(struct rp_code *code, const char *path, int image, uint64_t address,
		  uint64_t size);

#endif
