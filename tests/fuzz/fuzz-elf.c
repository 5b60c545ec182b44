/* Any bytes as a vmlinux. */
#include <elf.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size >= SELFMAG && memcmp(data, ELFMAG, SELFMAG) == 0)
		fuzz_map(data, size);
	return 0;
}
