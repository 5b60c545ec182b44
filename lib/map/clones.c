/* The names that compilers give to the clones and pieces of a function. */
#include "map.h"

/* The length of a name without one suffix that compilers give to clones, if it has any. */
static size_t strip_suffix(const char *name, size_t length)
{
	static const char numbered[][12] = { ".isra.", ".constprop.", ".part.", ".llvm.",
					     ".cold." };
	size_t stem = length;

	if (rp_ends_with(name + 1, length - 1, ".cold"))
		return length - strlen(".cold");
	while (stem > 1 && name[stem - 1] >= '0' && name[stem - 1] <= '9')
		stem--;
	for (size_t i = 0; stem < length && i < ARRAY_SIZE(numbered); i++)
		if (rp_ends_with(name + 1, stem - 1, numbered[i]))
			return stem - strlen(numbered[i]);
	return length;
}

size_t rp_function_name_length(const char *name, size_t length)
{
	size_t shorter;

	while ((shorter = strip_suffix(name, length)) < length)
		length = shorter;
	return length;
}
