/* The slices of time that samples are labelled with: their names, and those of a sum. */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "profile.h"

constexpr uint64_t NS_PER_DAY = 86400 * RP_NS_PER_SECOND;
constexpr uint64_t NS_PER_HUNDREDTH = 10 * RP_NS_PER_MS;
constexpr double LONGEST_SECONDS = 1e9;
constexpr uint64_t LONGEST_BY_SECONDS =
	600 * RP_NS_PER_SECOND; /* a longer run has clock times for names */

static uint64_t end_of(const struct rp_origin *origin)
{
	return origin->slices_from_ns + origin->slices * origin->slice_ns;
}

/* Returns a profile's label sets, with each slice moved to the one of `to` that has its middle. */
static struct rp_labels *move_slices(const struct rp_profile *profile, const struct rp_origin *to,
				     struct rp_error *err)
{
	struct rp_labels *labels = rp_labels_copy(profile->samples, err);

	for (uint32_t i = 0; labels && i < rp_labels_count(profile->samples); i++) {
		uint32_t *slice = &labels[i].of[RP_LABEL_SLICE];
		const uint64_t middle = rp_slice_middle(&profile->origin, *slice);

		*slice = 0;
		if (to->slices != RP_NOT_KNOWN)
			*slice = (uint32_t)((middle - to->slices_from_ns) / to->slice_ns);
	}
	return labels;
}

struct rp_labels *rp_slices_unite(struct rp_profile *sum, const struct rp_profile *other,
				  struct rp_error *err)
{
	const struct rp_origin *ours = &sum->origin, *theirs = &other->origin;
	struct rp_origin both = *ours;

	both.slices = both.slice_ns = both.slices_from_ns = RP_NOT_KNOWN;
	if (ours->slices != RP_NOT_KNOWN && theirs->slices != RP_NOT_KNOWN) {
		const uint64_t end = rp_max(end_of(ours), end_of(theirs));

		both.slices_from_ns = rp_min(ours->slices_from_ns, theirs->slices_from_ns);
		both.slice_ns = rp_max(ours->slice_ns, theirs->slice_ns);
		while ((end - both.slices_from_ns - 1) / both.slice_ns >= RP_MOST_SLICES)
			both.slice_ns *= 2;
		both.slices = (end - both.slices_from_ns - 1) / both.slice_ns + 1;
	}
	if (both.slice_ns != ours->slice_ns || both.slices_from_ns != ours->slices_from_ns) {
		struct rp_labels *labels = move_slices(sum, &both, err);
		const int rc = labels ? rp_samples_relabel(sum->samples, labels, err) : -1;

		free(labels);
		if (rc)
			return nullptr;
	}
	sum->origin = both;
	return move_slices(other, &both, err);
}

/* Cuts a clock time out of a date. Hundredths are needed only to tell short slices apart. */
static const char *clock_of(char *date, uint64_t ns, bool with_day, bool hundredths)
{
	rp_format_date(date, ns + (hundredths ? NS_PER_HUNDREDTH : RP_NS_PER_SECOND) / 2);
	date[strlen("2000-01-01T00:00:00") + (hundredths ? strlen(".00") : 0)] = '\0';
	return with_day ? date : date + strlen("2000-01-01T");
}

void rp_slice_name(const struct rp_origin *origin, uint32_t slice, char *name, size_t size)
{
	const uint64_t from = slice * origin->slice_ns, to = from + origin->slice_ns;
	const uint64_t length = origin->slices * origin->slice_ns;
	const bool hundredths = origin->slice_ns < 100 * RP_NS_PER_SECOND;
	char first[RP_DATE_SIZE], last[RP_DATE_SIZE];

	/* A recording's start moves as its oldest intervals are removed, and a clock's does not. */
	if (length <= LONGEST_BY_SECONDS && origin->series == RP_NOT_KNOWN) {
		snprintf(name, size, "%.2f-%.2f", (double)from / 1e9, (double)to / 1e9);
		return;
	}
	snprintf(name, size, "%s-%s",
		 clock_of(first, origin->slices_from_ns + from, length >= NS_PER_DAY, hundredths),
		 clock_of(last, origin->slices_from_ns + to, origin->slice_ns >= NS_PER_DAY,
			  hundredths));
}

/* strtod() would take the locale's decimal point, signs and exponents. */
static const char *parse_decimal(const char *text, double *value)
{
	const char *start = text;
	double scale = 1;

	for (*value = 0; rp_is_digit(*text); text++)
		*value = *value * 10 + (*text - '0');
	if (*text == '.' && (text > start || rp_is_digit(text[1]))) {
		for (text++; rp_is_digit(*text); text++) {
			*value = *value * 10 + (*text - '0');
			scale *= 10;
		}
	}
	*value /= scale;
	return text > start ? text : nullptr;
}

const char *rp_parse_seconds(const char *text, double *seconds)
{
	static const struct {
		char name[3];
		double seconds;
	} units[] = { { "ms", 0.001 }, { "s", 1 }, { "m", 60 }, { "h", 3600 }, { "", 1 } };
	size_t unit = 0;

	text = parse_decimal(text, seconds);
	if (!text)
		return nullptr;
	while (!rp_starts_with(text, units[unit].name))
		unit++;
	*seconds *= units[unit].seconds;
	return *seconds <= LONGEST_SECONDS ? text + strlen(units[unit].name) : nullptr;
}

/*
 * Reads one end of a range. A clock time without a date is the first that is not before `earliest`.
 * Returns what follows it, or nullptr.
 */
static const char *parse_end(const char *text, uint64_t start_ns, uint64_t earliest, uint64_t *ns)
{
	struct tm date = { .tm_year = 70, .tm_mday = 1 }, dated = date;
	const char *rest = strptime(text, "%Y-%m-%d", &dated);
	const bool has_date =
		rest && rest == text + strlen("2000-01-01") && (*rest == 'T' || *rest == ' ');
	double seconds = 0;

	if (has_date)
		date = dated;
	rest = strptime(has_date ? rest + 1 : text, "%H:%M", &date);
	if (!rest) {
		rest = has_date ? nullptr : rp_parse_seconds(text, &seconds);
		*ns = start_ns + (uint64_t)(rest ? seconds * 1e9 : 0);
		return rest;
	}
	if (*rest == ':')
		rest = parse_decimal(rest + 1, &seconds);
	if (!rest || seconds > 60 || date.tm_year < 70 || date.tm_year > 500)
		return nullptr;
	*ns = (uint64_t)timegm(&date) * RP_NS_PER_SECOND + (uint64_t)(seconds * 1e9);
	if (!has_date && *ns < earliest)
		*ns += ((earliest - *ns - 1) / NS_PER_DAY + 1) * NS_PER_DAY;
	return rest + (*rest == 'Z');
}

int rp_selection_set_time(struct rp_selection *selection, const char *range, uint64_t start_ns,
			  struct rp_error *err)
{
	uint64_t earliest = rp_less_by(start_ns, NS_PER_DAY), from = 0, to = 0;

	/* Without a date, the range is that of the first day on which it ends after the start. */
	for (int day = 0; day < 2 && to <= start_ns; day++, earliest += NS_PER_DAY) {
		const char *rest = parse_end(range, start_ns, earliest, &from);

		rest = rest && *rest == '-' ? parse_end(rest + 1, start_ns, from, &to) : nullptr;
		if (!rest || *rest)
			return rp_fail(err, RP_ERROR_INPUT,
				       "'%s' is not a range of time, such as 1.5-2, 03:10-03:15 or "
				       "2027-01-31T03:10-03:15",
				       range);
	}
	if (to <= from)
		return rp_fail(err, RP_ERROR_INPUT, "the range %s ends before it begins", range);
	selection->from_ns = from;
	selection->to_ns = to;
	return 0;
}
