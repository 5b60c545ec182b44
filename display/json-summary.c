/* JSON's totals and origin, and the outcome of a diff. What is not known is null. */
#include <math.h>

#include "heading.h"
#include "json-summary.h"

struct members {
	struct sink *sink;
	const char *prefix; /* of each key */
};

void put_quoted(struct sink *sink, const char *text)
{
	if (!text) {
		put_string(sink, "null");
		return;
	}
	put_char(sink, '"');
	put_text(sink, text, QUOTE_JSON);
	put_char(sink, '"');
}

static void put_key(struct members to, const char *key)
{
	put_format(to.sink, "\"%s%s\": ", to.prefix, key);
}

static void put_word(struct members to, const char *key, const char *text)
{
	put_key(to, key);
	put_quoted(to.sink, text && *text ? text : nullptr);
	put_string(to.sink, ", ");
}

static void put_figure(struct members to, const char *key, uint64_t value)
{
	put_key(to, key);
	if (value == RP_NOT_KNOWN)
		put_string(to.sink, "null");
	else
		put_count(to.sink, value, 0);
	put_string(to.sink, ", ");
}

static void put_decimal(struct sink *sink, double value, unsigned int decimals)
{
	if (isnan(value))
		put_string(sink, "null");
	else
		put_fixed(sink, value, decimals, 0);
}

static void put_measure(struct members to, const char *key, double value, unsigned int decimals)
{
	put_key(to, key);
	put_decimal(to.sink, value, decimals);
	put_string(to.sink, ", ");
}

static double seconds(uint64_t ns)
{
	return ns == RP_NOT_KNOWN ? NAN : (double)ns / 1e9;
}

static void put_time(struct members to, const struct rp_origin *origin)
{
	const struct members inside = { to.sink, "" };

	if (origin->kernel_ns == RP_NOT_KNOWN) {
		put_word(to, "time", nullptr);
		return;
	}
	put_key(to, "time");
	put_char(to.sink, '{');
	put_measure(inside, "kernel", seconds(origin->kernel_ns), 4);
	put_measure(inside, "user", seconds(origin->user_ns), 4);
	put_measure(inside, "idle", seconds(origin->idle_ns), 4);
	put_measure(inside, "steal", seconds(origin->steal_ns), 4);
	put_measure(inside, "guest", seconds(origin->guest_ns), 4);
	put_measure(inside, "unaccounted", seconds(origin->unaccounted_ns), 4);
	put_measure(inside, "irq", seconds(origin->irq_ns), 4);
	put_measure(inside, "softirq", seconds(origin->softirq_ns), 4);
	put_key(inside, "iowait");
	put_decimal(to.sink, seconds(origin->iowait_ns), 4);
	put_string(to.sink, "}, ");
}

static void put_origin(struct members to, const struct rp_origin *origin)
{
	const bool sampled = origin->source == RP_SOURCE_SAMPLER;
	char start[RP_DATE_SIZE] = "";

	if (origin->start_ns != RP_NOT_KNOWN)
		rp_format_date(start, origin->start_ns);
	put_word(to, "source", rp_source_name(origin->source));
	put_word(to, "mode",
		 origin->mode == RP_MODE_UNKNOWN ? nullptr : rp_mode_name(origin->mode));
	put_word(to, "event", sampled ? rp_event_name(origin->event) : nullptr);
	put_word(to, "scope", rp_scope_name(origin->scope));
	put_word(to, "command", origin->command);
	put_word(to, "release", origin->release);
	put_word(to, "build_id", origin->build_id);
	put_word(to, "start", start);
	put_measure(to, "seconds", seconds(origin->duration_ns), 4);
	put_figure(to, "runs", origin->runs);
	put_figure(to, "cpus", origin->cpus);
	put_figure(to, "tick_ns", origin->tick_ns);
	put_figure(to, "lost", origin->lost);
	put_figure(to, "throttled", origin->throttled);
	put_measure(to, "unsampled", seconds(origin->unsampled_ns), 4);
	put_figure(to, "shortened", origin->shortened);
	put_figure(to, "missing", origin->missing);
	put_time(to, origin);
	put_word(to, "method", origin->method ? rp_method_name(origin->method) : nullptr);
	put_word(to, "choice", origin->choice);
	put_figure(to, "status", origin->status == RP_STATUS_MIXED ? RP_NOT_KNOWN : origin->status);
	put_key(to, "cut_short");
	if (origin->cut_short == RP_NOT_KNOWN)
		put_string(to.sink, "null, ");
	else
		put_string(to.sink, origin->cut_short ? "true, " : "false, ");
	put_word(to, "view", origin->shows_waits ? "waits" : "cpu");
	put_figure(to, "switches", origin->switches);
	put_figure(to, "lost_switches", origin->lost_switches);
	put_measure(to, "wait_gap", seconds(origin->wait_gap_ns), 4);
}

static void put_files(struct members to, struct files files)
{
	put_key(to, "files");
	put_char(to.sink, '[');
	for (size_t i = 0; i < files.count; i++) {
		put_string(to.sink, i ? ", " : "");
		put_quoted(to.sink, files.paths[i]);
	}
	put_string(to.sink, "], ");
}

static void put_side(struct members to, const struct rp_summary *summary)
{
	put_word(to, "map", rp_map_path(summary->map));
	put_figure(to, "step", summary->step);
	put_figure(to, "total", summary->total);
	put_figure(to, "unknown", summary->unknown);
	put_figure(to, "shared", summary->shared);
	put_origin(to, origin_of(summary));
	if (origin_of(summary)->shows_waits)
		put_measure(to, "total_wait_ms", (double)all_ticks(summary) / NS_PER_MS, 3);
}

static void put_comparison(struct members to, const struct rp_comparison *comparison)
{
	const char *per = comparison->per_run ? "run" : "second";

	put_word(to, "compared", comparison->why_shares ? "shares" : "time");
	put_word(to, "reason", comparison->why_no_verdict);
	put_word(to, "per", comparison->why_shares ? nullptr : per);
	put_word(to, "verdict", verdict_name(comparison->verdict));
	put_measure(to, "change_percent", comparison->change_percent, 2);
	put_measure(to, "change_low", comparison->low, 2);
	put_measure(to, "change_high", comparison->high, 2);
	put_measure(to, "base_ms", comparison->base_ms, 2);
	put_measure(to, "ms", comparison->ms, 2);
}

void put_json_summary(struct sink *sink, const struct rp_summary *summary,
		      const struct style *style)
{
	put_char(sink, '{');
	put_side((struct members){ sink, "" }, summary);
	if (!summary->base)
		return;
	put_side((struct members){ sink, "base_" }, summary->base);
	put_files((struct members){ sink, "" }, style->files);
	put_files((struct members){ sink, "base_" }, style->base_files);
	put_comparison((struct members){ sink, "" }, summary->comparison);
}
