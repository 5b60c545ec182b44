/* The lines below the table's rows. */
#include <inttypes.h>
#include <stdlib.h>

#include "footer.h"
#include "paint.h"

constexpr int MOST_NAMES = 6;
constexpr int MOST_SLICES = 256;
constexpr int LEAST_NOTED_PERCENT = 1;

/* A spike is so many times the usual ticks, in at most one slice of so many. */
constexpr int SPIKE_HEIGHT = 3;
constexpr int SPIKE_PART = 5;
constexpr int FEWEST_SPIKE_TICKS = 20;

struct ranking {
	struct heading *lines;
	const struct style *style;
	size_t used; /* of the line */
	size_t count;
};

/* Adds as many groups as fit one line, and the first in any case. */
static int add_rank(void *user, const struct rp_row *row)
{
	struct ranking *ranking = user;
	char share[NUMBER_SIZE];

	ranking->used += strlen(", ") + text_width(row->symbol.name, ranking->style->utf8) +
			 (size_t)snprintf(share, sizeof(share), " %.1f%%", row->percent);
	if (ranking->count && ranking->used > ranking->style->width)
		return -1;
	heading_add_name(ranking->lines, ranking->count++ ? ", " : " ", row->symbol.name);
	heading_add(ranking->lines, "%s", share);
	return 0;
}

/* Adds the line of one kind, if it has at least `fewest` groups. A profile may lack the kind. */
static int add_ranking(struct footer *footer, const struct rp_summary *summary,
		       const struct style *style, enum rp_by by, const char *title, size_t fewest,
		       struct rp_error *err)
{
	const struct rp_options options = { .by = by, .top = MOST_NAMES };
	struct rp_report *report = rp_report_new(nullptr, summary->profile, &options, err);
	struct ranking ranking = { &footer->rankings, style, strlen(title), 0 };

	if (!report)
		return err->code == RP_ERROR_INPUT ? 0 : -1;
	if (rp_report_summary(report)->rows >= fewest) {
		heading_add(ranking.lines, "%s", title);
		rp_report_show(report, &(struct rp_display){ .symbol = add_rank }, &ranking);
		heading_add(ranking.lines, "\n");
	}
	rp_report_free(report);
	return 0;
}

struct timeline {
	size_t count;
	const char *names[MOST_SLICES];
	uint64_t ticks[MOST_SLICES];
};

static int add_slice(void *user, const struct rp_row *row)
{
	struct timeline *timeline = user;

	timeline->names[timeline->count] = row->symbol.name;
	timeline->ticks[timeline->count++] = row->ticks;
	return timeline->count < MOST_SLICES ? 0 : -1;
}

static int compare_ticks(const void *left, const void *right)
{
	const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

/* Names the slices around the busiest, if they are few and far above nearly all the others. */
static void describe_spike(struct heading *notes, const struct timeline *timeline, uint64_t tick)
{
	const uint64_t *ticks = timeline->ticks;
	uint64_t sorted[MOST_SLICES], usual, floor, sum = 0, all = 0;
	size_t first = 0, last;

	if (timeline->count < 2 * (size_t)SPIKE_PART)
		return;
	memcpy(sorted, ticks, sizeof(sorted));
	qsort(sorted, timeline->count, sizeof(*sorted), compare_ticks);
	usual = sorted[timeline->count - timeline->count / SPIKE_PART - 1] + tick;
	while (ticks[first] != sorted[timeline->count - 1])
		first++;
	if (ticks[first] / SPIKE_HEIGHT < usual)
		return;
	floor = usual + (ticks[first] - usual) / 4;
	for (last = first; last + 1 < timeline->count && ticks[last + 1] > floor;)
		last++;
	while (first && ticks[first - 1] > floor)
		first--;
	for (size_t i = 0; i < timeline->count; i++) {
		all += ticks[i];
		sum += i >= first && i <= last ? ticks[i] : 0;
	}
	if ((sum - (last + 1 - first) * usual) / tick < FEWEST_SPIKE_TICKS)
		return;

	/* The name of a slice is FROM-TO, and only a FROM can have a date. */
	heading_add(notes, "A short stretch has %.0f%% of this: --time %.*s%s\n",
		    rp_share_percent(sum, all),
		    (int)(strrchr(timeline->names[first], '-') - timeline->names[first]),
		    timeline->names[first], strrchr(timeline->names[last], '-'));
}

static int add_spike(struct footer *footer, const struct rp_summary *summary, struct rp_error *err)
{
	const struct rp_options options = { .by = RP_BY_TIME, .flags = RP_NO_CALLERS };
	const struct rp_origin *origin = origin_of(summary);
	struct timeline timeline = {};
	struct rp_report *report;

	/* Between the runs of a sum nothing was measured, so each would look like a spike. */
	if (origin->slices == RP_NOT_KNOWN || origin->runs != 1)
		return 0;
	report = rp_report_new(nullptr, summary->profile, &options, err);
	if (!report)
		return -1;
	rp_report_show(report, &(struct rp_display){ .symbol = add_slice }, &timeline);
	describe_spike(&footer->notes, &timeline, origin->shows_waits ? NS_PER_MS : 1);
	rp_report_free(report);
	return 0;
}

static void explain(struct heading *legend, const struct rp_summary *summary,
		    const struct style *style, struct marks marks)
{
	if (summary->base) {
		heading_add(legend, "* significant at 95%% for the table as a whole\n");
		if (summary->comparison->inclusive)
			heading_add(legend, "Each function is counted with its callees\n");
		if (marks.one_sided)
			heading_add(
				legend,
				"new, gone: in one build's ticks only, so perhaps renamed or inlined\n");
		return;
	}
	if (summary->idling && style->ranked)
		heading_add(legend,
			    "Plain idling in poll, epoll or nanosleep, %.1f%%, is ranked last\n",
			    rp_share_percent(summary->idling, all_ticks(summary)));
	if (marks.inclusive)
		heading_add(legend, "TOTAL is the percent with callees; ");
	if (lists_sampled_functions(summary))
		heading_add(legend, "CALLER is the main one outside lock code%s",
			    marks.margin ? "; " : "\n");
	if (summary->by == RP_BY_TIME)
		heading_add(
			legend,
			"FUNCTION and TASK are those furthest above their usual share of a slice\n");
	if (marks.margin)
		heading_add(legend, "+/- is the 95%% sampling error");
	if (marks.margin && marks.shared && !is_sampled(summary))
		heading_add(legend, "; SHARED %s (%s) may be a neighbour's", unit_of(summary),
			    style->utf8 ? "░" : "-");
	if (summary->missing)
		heading_add(legend, "%s" RP_MISSING " is kernel time without ticks: %s",
			    marks.margin ? "\n" : "", missing_reason(origin_of(summary)));
}

/* A timer's interrupt has to wait for these functions, which turn interrupts back on. */
static int note_interrupts(void *notes, const struct rp_row *row)
{
	static const char parts[][24] = { "unlock_irq", "finish_task_switch", "vcpu_enter_guest",
					  "kvm_arch_vcpu_ioctl_run" };

	for (size_t i = 0;
	     row->percent - row->margin >= LEAST_NOTED_PERCENT && i < ARRAY_SIZE(parts); i++) {
		if (strstr(row->symbol.name, parts[i])) {
			heading_add_name(notes, "", row->symbol.name);
			heading_add(notes, " includes what ran before it with interrupts off\n");
			return -1;
		}
	}
	return 0;
}

int footer_make(struct footer *footer, const struct rp_report *report, const struct style *style,
		struct marks marks, struct rp_error *err)
{
	const struct rp_summary *summary = rp_report_summary(report);
	const struct rp_origin *origin = origin_of(summary);

	heading_clear(&footer->rankings);
	heading_clear(&footer->notes);
	heading_clear(&footer->legend);
	explain(&footer->legend, summary, style, marks);
	if (!summary->by && !origin->shows_waits && origin->event == RP_EVENT_CLOCK &&
	    origin->mode <= RP_MODE_CPU)
		rp_report_show(report, &(struct rp_display){ .symbol = note_interrupts },
			       &footer->notes);
	if (!lists_sampled_functions(summary))
		return 0;
	if (add_ranking(footer, summary, style, RP_BY_TASK, "Tasks:", 1, err) ||
	    add_ranking(footer, summary, style, RP_BY_ENTRY, "Entries:", 1, err))
		return -1;
	if (!origin->shows_waits &&
	    add_ranking(footer, summary, style, RP_BY_MODULE, "Modules:", 2, err))
		return -1;
	if (add_ranking(footer, summary, style, RP_BY_CGROUP, "Cgroups:", 2, err))
		return -1;
	return add_spike(footer, summary, err);
}

size_t put_footer(struct sink *sink, const struct footer *footer, const struct style *style)
{
	char line[sizeof(footer->legend.text)];
	const char *text = footer->rankings.text;
	size_t count = 1;

	if (sink && (*text || footer->legend.length))
		put_char(sink, '\n');
	for (; next_line(&text, 0, style->utf8, line); count++) {
		const size_t title = strcspn(line, " ");

		if (!sink)
			continue;
		begin_color(sink, style, COLOR_BOLD);
		put_bytes(sink, line, title);
		end_color(sink, style, COLOR_BOLD);
		put_text_within(sink, line + title, less_by(style->width, title), style->utf8,
				QUOTE_PLAIN);
		put_char(sink, '\n');
	}
	count += put_lines(sink, footer->notes.text, style);
	for (text = footer->legend.text; next_line(&text, style->width, style->utf8, line);
	     count++) {
		if (!sink)
			continue;
		begin_color(sink, style, COLOR_DIM);
		put_string(sink, line);
		end_color(sink, style, COLOR_DIM);
		put_char(sink, '\n');
	}
	return count;
}
