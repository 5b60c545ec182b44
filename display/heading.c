/* The heading of a table or a picture. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

#include "heading.h"

constexpr int FEW_TICKS = 20;
constexpr int MOST_FILES = 6;
constexpr uint64_t SHORTEST_SHOWN_NS = 5 * NS_PER_MS; /* less would be written as 0.00 s */
constexpr uint64_t SHORTEST_HINTED_NS = 100 * NS_PER_MS;

void heading_add(struct heading *heading, const char *format, ...)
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
		heading_add(heading, "\n");
}

void heading_add_name(struct heading *heading, const char *before, const char *name)
{
	heading_add(heading, "%s", before);
	for (;;) {
		const size_t length = strcspn(name, "\n");

		heading_add(heading, "%.*s", (int)length, name);
		if (!name[length])
			return;
		heading_add(heading, "\\x0a");
		name += length + 1;
	}
}

/* Appends an item of a line, unless its text is empty. */
static void add_item(struct heading *heading, const char *before, const char *text)
{
	if (!*text)
		return;
	heading_add(heading, "%s", comma(heading));
	heading_add_name(heading, before, text);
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
	if (origin_of(summary)->shows_waits)
		return "nanoseconds";
	if (origin_of(summary)->mode == RP_MODE_SCHEDULE)
		return "calls";
	return origin_of(summary)->mode == RP_MODE_KVM ? "exits" : "ticks";
}

const char *unit_heading(const struct rp_summary *summary)
{
	if (origin_of(summary)->shows_waits)
		return "WAITED";
	if (origin_of(summary)->mode == RP_MODE_SCHEDULE)
		return "CALLS";
	return origin_of(summary)->mode == RP_MODE_KVM ? "EXITS" : "TICKS";
}

void put_amount(struct sink *sink, const struct rp_summary *summary, uint64_t ticks, size_t field)
{
	char text[NUMBER_SIZE];

	if (origin_of(summary)->shows_waits)
		put_format(sink, "%*s", (int)field, format_duration(text, ticks));
	else
		put_count(sink, ticks, field);
}

void put_amount_in_words(struct sink *sink, const struct rp_summary *summary, uint64_t ticks)
{
	put_amount(sink, summary, ticks, 0);
	if (origin_of(summary)->shows_waits)
		return;
	put_char(sink, ' ');
	put_bytes(sink, unit_of(summary), strlen(unit_of(summary)) - (ticks == 1));
}

const char *missing_reason(const struct rp_origin *origin)
{
	if (origin->source == RP_SOURCE_BUFFER)
		return "the kernel's buffer counts nothing on nohz_full CPUs, and since Linux 6.11 "
		       "nothing in modules or BPF; the sampler sees both";
	if ((is_any(origin->lost) && origin->lost > origin->missing / 2) ||
	    (is_any(origin->throttled) && origin->throttled > origin->missing / 2))
		return "samples were lost or throttled";
	if (origin->method == RP_METHOD_PER_TASK)
		return "per-task events miss short tasks, exits and setuid programs; root can sample "
		       "whole CPUs, and sees them";
	return "the timer came late, as it does with highres=off, a busy host or long interrupts";
}

static void add_source(struct heading *heading, const struct rp_summary *summary)
{
	const struct rp_origin *origin = origin_of(summary);
	const char *unit = unit_of(summary);
	const uint64_t all = all_ticks(summary);
	char time[NUMBER_SIZE];

	if (origin->shows_waits)
		heading_add(heading, "%s of waits", format_duration(time, all));
	else
		heading_add(heading, "%" PRIu64 " %.*s", all, (int)strlen(unit) - (all == 1), unit);
	if (origin->duration_ns != RP_NOT_KNOWN)
		heading_add(heading, " in %.2f s", seconds(origin->duration_ns));
	if (origin->shows_waits) {
		/* Only kernel time has labels, so a part of a run lacks the other times. */
		const bool is_part =
			origin->kernel_ns != RP_NOT_KNOWN && origin->user_ns == RP_NOT_KNOWN;

		if (is_any(origin->duration_ns) && origin->switches != RP_NOT_KNOWN)
			heading_add(heading, ", %.0f switches a second%s",
				    (double)origin->switches / seconds(origin->duration_ns),
				    is_part ? " overall" : "");
	} else if (!is_sampled(summary)) {
		heading_add(heading, ", step %" PRIu32,
			    rp_profile_histogram(summary->profile).step);
		if (origin->mode != RP_MODE_UNKNOWN)
			heading_add(heading, ", %s mode", rp_mode_name(origin->mode));
	} else if (is_any(origin->tick_ns)) {
		heading_add(heading, ", sampler at %.0f Hz", 1 / seconds(origin->tick_ns));
	} else if (is_any(origin->tick_cycles)) {
		heading_add(heading, ", sampler every %" PRIu64 " cycles", origin->tick_cycles);
	} else {
		heading_add(heading, ", sampler");
	}
	if (origin->scope == RP_SCOPE_COMMAND)
		heading_add(heading, ", the command only");
	if (origin->scope == RP_SCOPE_PROCESSES)
		heading_add(heading, ", some processes only");
	if (origin->method && !origin->shows_waits)
		heading_add(heading, " (%s)", rp_method_name(origin->method));
	add_item(heading, "", origin->choice);
}

static void add_files(struct heading *heading, const struct rp_summary *summary, struct files files)
{
	const bool has_address = rp_map_segment(summary->map, 0)->has_address;

	for (size_t i = 0; i < smaller(files.count, MOST_FILES); i++) {
		if (i == 0)
			heading_add(heading, "%s%s%s", comma(heading),
				    has_address ? "profile" : "capture", plural(files.count));
		heading_add_name(heading, " ", files.paths[i]);
	}
	if (files.count > MOST_FILES)
		heading_add(heading, " and %zu more", files.count - MOST_FILES);
	if (has_address || !files.count)
		add_item(heading, has_address ? "map " : "capture ", rp_map_path(summary->map));
}

/* Whether a time is worth showing beside a larger one: it is at least one part in so many. */
static bool matters(uint64_t ns, uint64_t beside_ns, unsigned int parts)
{
	return is_any(ns) && ns >= SHORTEST_SHOWN_NS &&
	       (beside_ns == RP_NOT_KNOWN || ns >= beside_ns / parts);
}

struct named_time {
	const char *name;
	uint64_t ns;
};

/* Appends a time, and those of its parts that matter. */
static void add_time(struct heading *heading, struct named_time time,
		     const struct named_time *parts, size_t count)
{
	const char *before = " (of which ";

	if (time.ns == RP_NOT_KNOWN)
		return;
	heading_add(heading, "%s%s %.2f s", comma(heading), time.name, seconds(time.ns));
	for (size_t i = 0; i < count; i++) {
		if (matters(parts[i].ns, time.ns, 20)) {
			heading_add(heading, "%s%s %.2f s", before, parts[i].name,
				    seconds(parts[i].ns));
			before = ", ";
		}
	}
	if (*before == ',')
		heading_add(heading, ")");
}

/* Appends the times that no tick can stand for. */
static void add_unseen(struct heading *heading, const struct rp_origin *origin)
{
	if (matters(origin->steal_ns, origin->kernel_ns, 100))
		add_time(heading, (struct named_time){ "steal", origin->steal_ns }, nullptr, 0);
	if (matters(origin->unaccounted_ns, origin->kernel_ns, 100))
		add_time(heading, (struct named_time){ "unaccounted", origin->unaccounted_ns },
			 nullptr, 0);
}

static void add_losses(struct heading *heading, const struct rp_origin *origin)
{
	char time[NUMBER_SIZE];

	if (origin->shows_waits) {
		if (is_any(origin->lost_switches))
			heading_add(heading, "%s%" PRIu64 " records of switches lost",
				    comma(heading), origin->lost_switches);
		if (is_any(origin->wait_gap_ns))
			heading_add(heading,
				    "%sthe waits of %s are left out, as switches went unseen",
				    comma(heading), format_duration(time, origin->wait_gap_ns));
		return;
	}
	if (is_any(origin->lost))
		heading_add(heading, "%s%" PRIu64 " sample%s lost", comma(heading), origin->lost,
			    plural(origin->lost));
	if (is_any(origin->throttled))
		heading_add(heading, "%s%" PRIu64 " sample%s throttled", comma(heading),
			    origin->throttled, plural(origin->throttled));
	if (is_any(origin->shortened))
		heading_add(heading, "%s%" PRIu64 " without callers (too many stacks)",
			    comma(heading), origin->shortened);
}

static void add_times(struct heading *heading, const struct rp_origin *origin)
{
	const struct named_time iowait = { "iowait", origin->iowait_ns };
	const struct named_time of_kernel[] = {
		{ "missing", is_any(origin->missing) && is_any(origin->tick_ns)
				     ? origin->missing * origin->tick_ns
				     : 0 },
		{ "irq", origin->irq_ns },
		{ "softirq", origin->softirq_ns },
	};

	add_time(heading, (struct named_time){ "kernel", origin->kernel_ns }, of_kernel,
		 ARRAY_SIZE(of_kernel));
	add_time(heading, (struct named_time){ "user", origin->user_ns }, nullptr, 0);
	if (matters(origin->guest_ns, origin->kernel_ns, 100))
		add_time(heading, (struct named_time){ "guest", origin->guest_ns }, nullptr, 0);
	add_time(heading, (struct named_time){ "idle", origin->idle_ns }, &iowait, 1);
	add_unseen(heading, origin);
	if (!starts_line(heading) && origin->cpus != RP_NOT_KNOWN)
		heading_add(heading, " %s %" PRIu64 " CPU%s",
			    origin->idle_ns == RP_NOT_KNOWN ? "on" : "of", origin->cpus,
			    plural(origin->cpus));
	add_losses(heading, origin);
}

static void add_identity(struct heading *heading, const struct rp_origin *origin)
{
	char date[RP_DATE_SIZE];

	add_item(heading, "Linux ", origin->release);
	if (origin->start_ns != RP_NOT_KNOWN) {
		rp_format_date(date, origin->start_ns);
		heading_add(heading, "%s%.10s %.8s UTC", comma(heading), date,
			    date + strlen("2000-01-01T"));
	}
	add_item(heading, "command ", origin->command);
	if (origin->status == RP_STATUS_MIXED)
		heading_add(heading, "%sdifferent exit statuses", comma(heading));
	else if (is_any(origin->status))
		heading_add(heading, "%sexit status %" PRIu64, comma(heading), origin->status);
	if (is_any(origin->cut_short))
		heading_add(heading, "%scut short", comma(heading));
	if (origin->runs > 1 && origin->runs != RP_NOT_KNOWN)
		heading_add(heading, "%s%" PRIu64 " runs", comma(heading), origin->runs);
}

/* Why a sampled run has next to no ticks, or nullptr if nothing is known about that. */
static const char *why_few_ticks(const struct rp_origin *origin)
{
	const uint64_t few_ns = FEW_TICKS * origin->tick_ns;

	if (origin->choice[0])
		return nullptr;
	if (is_any(origin->unaccounted_ns) && origin->unaccounted_ns > origin->kernel_ns)
		return origin->method == RP_METHOD_PER_TASK ? missing_reason(origin)
							    : "much of the time is unaccounted";
	if (is_any(origin->status) && origin->status != RP_STATUS_MIXED &&
	    origin->duration_ns < few_ns)
		return "the command failed at once";
	if (origin->duration_ns < few_ns)
		return "the interval was too short for this frequency";
	if (is_any(origin->guest_ns) && origin->guest_ns > few_ns)
		return "the time went to virtual machines";
	if (origin->user_ns == RP_NOT_KNOWN)
		return nullptr;
	if (origin->user_ns > few_ns)
		return "the work was in user space";
	return origin->scope == RP_SCOPE_MACHINE ? "the CPUs were idle"
						 : "the processes hardly ran";
}

/* Appends a line for an empty result, and one for time that went to waiting. */
static void add_hints(struct heading *heading, const struct rp_profile *profile)
{
	const struct rp_origin *origin = rp_profile_origin(profile);
	const uint64_t ticks = rp_profile_histogram(profile).sum;
	const char *advice = origin->switches == RP_NOT_KNOWN ? "measure with --waits to see where"
							      : "--waits shows where";
	uint64_t cpu_ns = origin->command_cpu_ns;

	if (origin->shows_waits && !ticks && origin->scope == RP_SCOPE_MACHINE)
		heading_add(
			heading,
			"No task was blocked or preempted; --pid and --only-command record sleeps too\n");
	if (origin->shows_waits || origin->source != RP_SOURCE_SAMPLER ||
	    origin->duration_ns == RP_NOT_KNOWN)
		return;
	if (ticks < FEW_TICKS && is_any(origin->tick_ns) && !is_any(origin->missing) &&
	    why_few_ticks(origin))
		heading_add(heading, "%s ticks: %s\n", ticks ? "Few" : "No", why_few_ticks(origin));
	if (origin->duration_ns < SHORTEST_HINTED_NS)
		return;
	if (origin->scope == RP_SCOPE_PROCESSES && origin->user_ns != RP_NOT_KNOWN)
		cpu_ns = origin->kernel_ns + origin->user_ns;
	if (cpu_ns < origin->duration_ns / 2)
		heading_add(heading, "%s waited for %.0f%% of the time: %s\n",
			    origin->scope == RP_SCOPE_PROCESSES ? "The processes" : "The command",
			    100 - rp_share_percent(cpu_ns, origin->duration_ns), advice);
	else if (matters(origin->iowait_ns, origin->duration_ns, 4))
		heading_add(heading, "Tasks waited for I/O while CPUs were idle: %s\n", advice);
}

void describe_gaps(struct heading *heading, const struct rp_profile *profile)
{
	const struct rp_origin *origin = rp_profile_origin(profile);

	heading_clear(heading);
	if (!origin->shows_waits)
		add_unseen(heading, origin);
	if (heading->length)
		heading_add(heading, " (CPU time that no sample saw, and that is in no row)");
	add_losses(heading, origin);
	end_line(heading);
	if (is_any(origin->missing) && !origin->shows_waits)
		heading_add(heading,
			    "about %" PRIu64 " ticks of kernel time (%.0f%%) are missing: %s\n",
			    origin->missing,
			    rp_share_percent(origin->missing,
					     origin->missing + rp_profile_histogram(profile).sum),
			    missing_reason(origin));
	add_hints(heading, profile);
}

static void add_change(struct heading *heading, const struct rp_summary *summary)
{
	const struct rp_comparison *comparison = summary->comparison;

	if (comparison->verdict)
		heading_add(heading, "Verdict: %s. ", verdict_name(comparison->verdict));
	heading_add(heading, "%s time", origin_of(summary)->shows_waits ? "Waiting" : "Kernel");
	if (!isnan(comparison->change_percent))
		heading_add(heading, " %+.1f%%", comparison->change_percent);
	if (!isnan(comparison->low) && isnan(comparison->high))
		heading_add(heading, " (95%% interval %+.1f%% to any increase)", comparison->low);
	else if (!isnan(comparison->low))
		heading_add(heading, " (95%% interval %+.1f%% to %+.1f%%)", comparison->low,
			    comparison->high);
	heading_add(heading, "\nFrom %.1f to %.1f ms per %s\n", comparison->base_ms, comparison->ms,
		    comparison->per_run ? "run" : "second");
	if (comparison->why_no_verdict)
		heading_add(heading, "No verdict: %s\n", comparison->why_no_verdict);
	if (!origin_of(summary)->shows_waits &&
	    smaller(comparison->base_runs, comparison->runs) < 3)
		heading_add(heading, "Only sampling error is allowed for\n");
}

static void add_side(struct heading *heading, const char *label, const struct rp_summary *summary,
		     struct files files)
{
	const struct rp_origin *origin = origin_of(summary);

	heading_add(heading, "%s", label);
	add_source(heading, summary);
	add_files(heading, summary, files);
	if (summary->missing)
		heading_add(heading, ", %" PRIu64 " ticks missing", summary->missing);
	if (!origin->shows_waits)
		add_unseen(heading, origin);
	add_losses(heading, origin);
	add_identity(heading, origin);
	end_line(heading);
}

static void add_globs(struct heading *heading, const char *title, struct rp_globs globs)
{
	for (size_t i = 0; i < globs.count; i++) {
		if (i == 0)
			heading_add(heading, "%s", title);
		heading_add_name(heading, i ? " or " : " ", globs.patterns[i]);
	}
	end_line(heading);
}

void describe(struct heading *heading, const struct rp_summary *summary, const struct style *style)
{
	const struct rp_comparison *comparison = summary->comparison;

	heading_clear(heading);
	if (comparison) {
		if (!comparison->why_shares)
			add_change(heading, summary);
		add_side(heading, "Base: ", summary->base, style->base_files);
		add_side(heading, "Now:  ", summary, style->files);
		if (comparison->why_shares)
			heading_add(heading, "Shares are compared, not time: %s\n",
				    comparison->why_shares);
	} else {
		add_source(heading, summary);
		add_files(heading, summary, style->files);
		end_line(heading);
		add_times(heading, origin_of(summary));
		end_line(heading);
		add_identity(heading, origin_of(summary));
		end_line(heading);
		if (!is_sampled(summary))
			heading_add(
				heading,
				"From the kernel's buffer, which covers the core kernel only\n");
		if (!summary->by)
			add_hints(heading, summary->profile);
	}
	if (!style->filters_stacks)
		return;
	if (style->focus && summary->by)
		add_globs(heading, "Only the stacks through",
			  (struct rp_globs){ &style->focus, 1 });
	add_globs(heading, "Only the stacks through", style->include);
	add_globs(heading, "Without the stacks through", style->exclude);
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

	describe(&heading, summary, style);
	put_lines(sink, heading.text, style);
	put_char(sink, '\n');
}
