/* What is read from ELF files apart from a map: build IDs, and a module's functions. */
#ifndef RP_ELF_FILE_H
#define RP_ELF_FILE_H

#include "map.h"

constexpr size_t RP_BUILD_ID_SIZE = sizeof(((struct rp_segment *)0)->build_id);

/* Where a function is in a module's file. */
struct rp_elf_function {
	char build_id[RP_BUILD_ID_SIZE]; /* of the file; empty if it has none */
	char section[128];
	uint64_t address, size; /* in that section */
};

/* Writes the build ID among some ELF notes as text, if they have one. */
void rp_find_build_id(const char *notes, size_t length, bool big_endian, char *text);

/* Whether a file that starts with these bytes is a module. */
bool rp_elf_is_module(const char *head, size_t length);

/* Finds a symbol in a module's file, whose head has been read. The function starts as zeroes. */
int rp_read_elf_function(struct rp_input *input, const char *head, size_t length,
			 const struct rp_symbol *symbol, struct rp_elf_function *function,
			 struct rp_error *err);

#endif
