/* The heading of a table or a picture. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <time.h>

#include "heading.h"

#define NS_PER_SECOND 1000000000
#define NS_PER_MS 1000000
#define FEW_TICKS 20
#define SMALL_PART 5 /* one in so many */

PRINTF_LIKE(2) static void add(struct heading *heading, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(heading->text + heading->length, sizeof(heading->text) - heading->length, format,
		  args);
	va_end(args);
	heading->length += strlen(heading->text + heading->length);
}

static bool starts_line(const struct heading *heading)
{
	return !heading->length || heading->text[heading->length - 1] == '\n';
}

static const char *comma(const struct heading *heading)
{
	return starts_line(heading) ? "" : ", ";
}

static void end_line(struct heading *heading)
{
	if (!starts_line(heading))
		add(heading, "\n");
}

/* A newline of the user's must not pass for one of ours. */
static void add_foreign(struct heading *heading, const char *before, const char *text)
{
	if (!*text)
		return;
	add(heading, "%s%s", comma(heading), before);
	for (;;) {
		const size_t length = strcspn(text, "\n");

		add(heading, "%.*s", (int)length, text);
		if (!text[length])
			return;
		add(heading, "\\x0a");
		text += length + 1;
	}
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static bool is_any(uint64_t count)
{
	return count && count != RP_NOT_KNOWN;
}

static double seconds(uint64_t ns)
{
	return (double)ns / NS_PER_SECOND;
}

const char *unit_of(const struct rp_summary *summary)
{
	if (origin_of(summary)->mode == RP_MODE_SCHEDULE)
		return "calls";
	return origin_of(summary)->mode == RP_MODE_KVM ? "exits" : "ticks";
}

const char *unit_heading(const struct rp_summary *summary)
{
	if (origin_of(summary)->mode == RP_MODE_SCHEDULE)
		return "CALLS";
	return origin_of(summary)->mode == RP_MODE_KVM ? "EXITS" : "TICKS";
}

void format_date(char *text, uint64_t ns)
{
	const time_t whole = (time_t)(ns / NS_PER_SECOND);
	struct tm date = { 0 };
	size_t length;

	gmtime_r(&whole, &date);
	length = strftime(text, DATE_SIZE, "%Y-%m-%dT%H:%M:%S", &date);
	snprintf(text + length, DATE_SIZE - length, ".%03uZ",
		 (unsigned int)(ns % NS_PER_SECOND / NS_PER_MS));
}

static void add_source(struct heading *heading, const struct rp_summary *summary)
{
	const struct rp_origin *origin = origin_of(summary);
	const char *unit = unit_of(summary);
	const uint64_t all = all_ticks(summary);

	add(heading, "%" PRIu64 " %.*s", all, (int)strlen(unit) - (all == 1), unit);
	if (origin->duration_ns != RP_NOT_KNOWN)
		add(heading, " in %.2f s", seconds(origin->duration_ns));
	if (!is_sampled(summary)) {
		add(heading, ", step %" PRIu32, rp_profile_histogram(summary->profile).step);
		if (origin->mode != RP_MODE_UNKNOWN)
			add(heading, ", %s mode", rp_mode_name(origin->mode));
	} else if (is_any(origin->tick_ns)) {
		add(heading, ", sampler at %.0f Hz", 1 / seconds(origin->tick_ns));
	} else if (is_any(origin->tick_cycles)) {
		add(heading, ", sampler every %" PRIu64 " cycles", origin->tick_cycles);
	} else {
		add(heading, ", sampler");
	}
	if (origin->scope == RP_SCOPE_COMMAND)
		add(heading, ", the command only");
	if (origin->scope == RP_SCOPE_PROCESSES)
		add(heading, ", some processes only");
	add_foreign(heading, "", origin->choice);
	add_foreign(heading, rp_map_segment(summary->map, 0)->has_address ? "map " : "capture ",
		    rp_map_path(summary->map));
}

static void add_time(struct heading *heading, const char *kind, uint64_t ns)
{
	if (ns != RP_NOT_KNOWN)
		add(heading, "%s%s %.2f s", comma(heading), kind, seconds(ns));
}

/* Every task leaves part of a tick over. */
static bool is_much_unsampled(const struct rp_origin *origin)
{
	return is_any(origin->unsampled_ns) && origin->unsampled_ns / FEW_TICKS > origin->tick_ns &&
	       origin->unsampled_ns > (origin->kernel_ns + origin->user_ns) / SMALL_PART;
}

static void add_losses(struct heading *heading, const struct rp_origin *origin)
{
	if (is_any(origin->lost))
		add(heading, "%s%" PRIu64 " sample%s lost", comma(heading), origin->lost,
		    plural(origin->lost));
	if (is_any(origin->throttled))
		add(heading, "%s%" PRIu64 " sample%s throttled", comma(heading), origin->throttled,
		    plural(origin->throttled));
	if (is_much_unsampled(origin))
		add(heading, "%s%.2f s unsampled (short tasks, or a late timer)", comma(heading),
		    seconds(origin->unsampled_ns));
	if (is_any(origin->shortened))
		add(heading, "%s%" PRIu64 " without callers (too many stacks)", comma(heading),
		    origin->shortened);
}

void describe_losses(struct heading *heading, const struct rp_origin *origin)
{
	heading->length = 0;
	heading->text[0] = '\0';
	add_losses(heading, origin);
}

static void add_times(struct heading *heading, const struct rp_origin *origin)
{
	add_time(heading, "kernel", origin->kernel_ns);
	add_time(heading, "user", origin->user_ns);
	add_time(heading, "idle", origin->idle_ns);
	if (!starts_line(heading) && origin->cpus != RP_NOT_KNOWN)
		add(heading, " %s %" PRIu64 " CPU%s", origin->idle_ns == RP_NOT_KNOWN ? "on" : "of",
		    origin->cpus, plural(origin->cpus));
	add_losses(heading, origin);
}

static void add_identity(struct heading *heading, const struct rp_origin *origin)
{
	char date[DATE_SIZE];

	add_foreign(heading, "Linux ", origin->release);
	if (origin->start_ns != RP_NOT_KNOWN) {
		format_date(date, origin->start_ns);
		add(heading, "%s%.10s %.8s UTC", comma(heading), date,
		    date + strlen("2000-01-01T"));
	}
	add_foreign(heading, "command ", origin->command);
	if (origin->runs > 1 && origin->runs != RP_NOT_KNOWN)
		add(heading, "%s%" PRIu64 " runs", comma(heading), origin->runs);
}

static void describe_run(struct heading *heading, const struct rp_summary *summary)
{
	add_source(heading, summary);
	end_line(heading);
	add_times(heading, origin_of(summary));
	end_line(heading);
	add_identity(heading, origin_of(summary));
	end_line(heading);
	if (!is_sampled(summary))
		add(heading, "From the kernel's buffer, which covers the core kernel only\n");
}

static void add_change(struct heading *heading, const struct rp_comparison *comparison)
{
	static const char *const verdicts[] = {
		[RP_VERDICT_NONE] = "Kernel",
		[RP_VERDICT_UNCLEAR] = "Verdict: unclear. Kernel",
		[RP_VERDICT_SLOWER] = "Verdict: slower. Kernel",
		[RP_VERDICT_FASTER] = "Verdict: faster. Kernel",
	};

	add(heading, "%s time", verdicts[comparison->verdict]);
	if (!isnan(comparison->change_percent))
		add(heading, " %+.1f%% (95%% interval %+.1f%% to ", comparison->change_percent,
		    comparison->low);
	if (!isnan(comparison->high))
		add(heading, "%+.1f%%)", comparison->high);
	else if (!isnan(comparison->change_percent))
		add(heading, "any increase)");
	add(heading, "\nFrom %.1f to %.1f ms per %s\n", comparison->base_ms, comparison->ms,
	    comparison->per_run ? "run" : "second");
	if (comparison->verdict == RP_VERDICT_NONE)
		add(heading,
		    "Only sampling error is allowed for: a verdict takes three runs a side\n");
}

static void add_side(struct heading *heading, const char *label, const struct rp_summary *summary)
{
	add(heading, "%s", label);
	add_source(heading, summary);
	add_losses(heading, origin_of(summary));
	add_identity(heading, origin_of(summary));
	end_line(heading);
}

void describe(struct heading *heading, const struct rp_summary *summary)
{
	const struct rp_comparison *comparison = summary->comparison;

	heading->length = 0;
	if (!comparison) {
		describe_run(heading, summary);
		return;
	}
	if (!comparison->why_shares)
		add_change(heading, comparison);
	add_side(heading, "Base: ", summary->base);
	add_side(heading, "Now:  ", summary);
	if (comparison->why_shares)
		add(heading, "Shares are compared, not time: %s\n", comparison->why_shares);
}

/* The length of the line's start that ends at a comma if it can, and otherwise at a blank. */
static size_t fitting_length(char *line, size_t width, bool utf8)
{
	size_t best = 0;
	bool at_comma = false;

	for (char *blank = strchr(line, ' '); blank; blank = strchr(blank + 1, ' ')) {
		const bool after_comma = blank > line && blank[-1] == ',';
		bool fits;

		*blank = '\0';
		fits = text_width(line, utf8) <= width;
		*blank = ' ';
		if (!fits && best)
			break;
		if (after_comma || !at_comma || (size_t)(blank - line) > best + width / 2) {
			best = (size_t)(blank - line);
			at_comma = after_comma;
		}
	}
	return best ? best : strlen(line);
}

bool next_line(const char **text, size_t width, bool utf8, char *line)
{
	size_t length = strcspn(*text, "\n");

	if (!**text)
		return false;
	memcpy(line, *text, length);
	line[length] = '\0';
	if (width && text_width(line, utf8) > width)
		length = fitting_length(line, width, utf8);
	line[length] = '\0';
	*text += length + ((*text)[length] != '\0');
	return true;
}

size_t put_lines(struct sink *sink, const char *text, const struct style *style)
{
	char line[sizeof(((struct heading *)0)->text)];
	size_t count = 0;

	for (; next_line(&text, style->width, style->utf8, line); count++) {
		if (!sink)
			continue;
		put_text_within(sink, line, style->width ? style->width : SIZE_MAX, style->utf8,
				QUOTE_PLAIN);
		put_char(sink, '\n');
	}
	return count;
}

void put_heading(struct sink *sink, const struct rp_summary *summary, const struct style *style)
{
	struct heading heading;

	describe(&heading, summary);
	put_lines(sink, heading.text, style);
	put_char(sink, '\n');
}
