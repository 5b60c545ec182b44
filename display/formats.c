/* The one list of formats. */
#include "display.h"

extern const struct format tree_format, callgrind_format;

const struct format *const formats[] = {
	&classic_format, &table_format,	 &tree_format,	    &json_format,  &csv_format, &svg_format,
	&flame_format,	 &folded_format, &callgrind_format, &pprof_format, nullptr,
};
