/* The names in a symbol table that only an assembler or a disassembler has a use for. */
#include "builder.h"

/* $x and $d, numbered or not, also after the prefix that a part of the kernel gives its names. */
static bool is_mapping_symbol(const char *name, size_t length)
{
	size_t stem = length;

	while (stem > 0 && rp_is_digit(name[stem - 1]))
		stem--;
	if (stem < length && rp_ends_with(name, stem, "."))
		length = stem - 1;
	return rp_ends_with(name, length, "$x") || rp_ends_with(name, length, "$d");
}

/* gas calls "1:" L1, the byte 2 and a count; and the labels that it makes up L0 and the byte 1. */
static bool is_numbered_label(const char *name, size_t length)
{
	size_t i = 1;

	while (i < length && rp_is_digit(name[i]))
		i++;
	return name[0] == 'L' && i > 1 && i < length && (name[i] == 1 || name[i] == 2);
}

bool rp_is_label(const char *name, size_t length)
{
	/* parisc's millicode, such as $$divU, is real code. */
	if (name[0] == '$')
		return length < 2 || name[1] != '$';
	if (name[0] == '.' && length >= 2 && name[1] == 'L')
		return true;
	return is_numbered_label(name, length) || is_mapping_symbol(name, length);
}
