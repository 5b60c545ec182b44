/* Reading a list of CPUs. */
#include <stdlib.h>

#include "cpus.h"

/* Returns what follows the number, or nullptr. */
static const char *scan_cpu(const char *text, unsigned long *cpu)
{
	char *rest;

	if (!rp_is_digit(*text))
		return nullptr;
	*cpu = strtoul(text, &rest, 10);
	return *cpu < RP_MOST_CPUS ? rest : nullptr;
}

static const char *scan_range(const char *text, struct rp_cpus *cpus)
{
	unsigned long first = 0, last;

	text = scan_cpu(text, &first);
	last = first;
	if (text && *text == '-')
		text = scan_cpu(text + 1, &last);
	if (!text || last < first)
		return nullptr;
	for (; first <= last; first++) {
		cpus->count += !cpus->has[first];
		cpus->has[first] = true;
	}
	return text;
}

int rp_cpus_parse(struct rp_cpus *cpus, const char *list, struct rp_error *err)
{
	const char *text;

	memset(cpus, 0, sizeof(*cpus));
	text = scan_range(list, cpus);
	while (text && *text == ',')
		text = scan_range(text + 1, cpus);
	if (!text || *text)
		return rp_fail(err, RP_ERROR_INPUT, "'%s' is not a list of CPUs, such as 0,2-3",
			       list);
	return 0;
}
