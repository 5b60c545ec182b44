/* The callgrind format, for KCachegrind and callgrind_annotate. */
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "graphs.h"
#include "heading.h"

/* Viewers add up a function's calls, so the stacks that it begins need a caller too. */
#define ROOT "*root*"

struct callgrind {
	const struct style *style;
	struct sink *sink;
	const char *core;
	size_t functions, frames;
	uint64_t *ticks; /* that end in each frame */
	bool *named;	 /* for each function, and then the root */
	const struct rp_function *current;
	const char *object; /* that of the current function */
	struct rp_function root;
};

static int count_function(void *user, const struct rp_function *function)
{
	((struct callgrind *)user)->functions = function->id + 1;
	return 0;
}

static int count_frame(void *user, const struct rp_frame *frame)
{
	((struct callgrind *)user)->frames = frame->id + 1;
	return 0;
}

static int count_stack(void *user, const struct rp_stack *stack)
{
	((struct callgrind *)user)->ticks[stack->frames[0]->id] += stack->ticks;
	return 0;
}

static const char *object_of(const struct callgrind *out, const struct rp_function *function)
{
	return module_of(function) ? module_of(function) : out->core;
}

/* A name must not begin with a parenthesis, unless it has a number before it. */
static void put_object(const struct callgrind *out, const char *key, const char *object)
{
	put_format(out->sink, "%s=%s", key, object == out->core ? "(1) " : "[");
	put_text(out->sink, object, QUOTE_PLAIN);
	put_string(out->sink, object == out->core ? "\n" : "]\n");
}

static void put_function(const struct callgrind *out, const char *key,
			 const struct rp_function *function)
{
	put_string(out->sink, key);
	put_string(out->sink, "=(");
	put_count(out->sink, function->id + 1, 0);
	put_char(out->sink, ')');
	if (!out->named[function->id]) {
		put_char(out->sink, ' ');
		put_text(out->sink, function->unique_name, QUOTE_PLAIN);
		out->named[function->id] = true;
	}
	put_char(out->sink, '\n');
}

static void enter(struct callgrind *out, const struct rp_function *function)
{
	if (function == out->current)
		return;
	out->current = function;
	put_char(out->sink, '\n');
	if (object_of(out, function) != out->object)
		put_object(out, "ob", object_of(out, function));
	out->object = object_of(out, function);
	put_function(out, "fn", function);
}

static void put_address(const struct callgrind *out, const struct rp_function *function,
			uint64_t offset)
{
	const bool in_core = function->segment && !module_of(function);

	put_string(out->sink, "0x");
	put_hex(out->sink, offset + (in_core ? out->style->export_base : 0), 0);
}

static int put_cost(const struct callgrind *out, uint64_t offset, uint64_t ticks)
{
	put_address(out, out->current, offset);
	put_char(out->sink, ' ');
	put_count(out->sink, ticks, 0);
	put_char(out->sink, '\n');
	return sink_status(out->sink);
}

static int put_frame(void *user, const struct rp_frame *frame)
{
	struct callgrind *out = user;

	if (!out->ticks[frame->id])
		return 0;
	enter(out, frame->function);
	return put_cost(out, frame->offset, out->ticks[frame->id]);
}

/* Samples cannot tell how often a call was made, so its count is its ticks. */
static int put_call(void *user, const struct rp_call *call)
{
	struct callgrind *out = user;

	if (!call->caller && call->entering == call->callee->inclusive)
		return 0;
	enter(out, call->caller ? call->caller : &out->root);
	if (object_of(out, call->callee) != out->object)
		put_object(out, "cob", object_of(out, call->callee));
	put_function(out, "cfn", call->callee);
	put_string(out->sink, "calls=");
	put_count(out->sink, call->ticks, 0);
	put_char(out->sink, ' ');
	put_address(out, call->callee, call->callee->offset);
	put_char(out->sink, '\n');
	return put_cost(out, out->current->offset, call->entering);
}

static void put_graph(struct callgrind *out, const struct rp_graph *graph,
		      const struct rp_summary *summary)
{
	put_format(out->sink,
		   "# callgrind format\nversion: 1\ncreator: readprofile " RP_VERSION "\n"
		   "positions: instr\nevents: %c%s\nsummary: %" PRIu64 "\n\n",
		   toupper(unit_of(summary)[0]), unit_of(summary) + 1, all_ticks(summary));
	out->object = out->core;
	put_object(out, "ob", out->core);
	put_string(out->sink, "fl=(1) ???\n");
	out->root = (struct rp_function){ .id = out->functions, .unique_name = ROOT };
	rp_graph_stacks(graph, count_stack, out);
	rp_graph_frames(graph, put_frame, out);
	rp_graph_calls(graph, put_call, out);
	put_format(out->sink, "\ntotals: %" PRIu64 "\n", all_ticks(summary));
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	struct callgrind out = { .style = style, .sink = sink, .core = "[kernel]" };
	const struct rp_graph_options options = { .rows_only = true, .omit = RP_GRAPH_TREE };
	struct rp_graph *graph = rp_graph_new(report, &options, err);
	char path[PATH_MAX];
	int rc = 0;

	if (!graph)
		return -1;

	/* KCachegrind runs objdump on the object, from wherever it was started. */
	if (style->vmlinux && realpath(style->vmlinux, path))
		out.core = path;
	rp_graph_functions(graph, count_function, &out);
	rp_graph_frames(graph, count_frame, &out);
	out.ticks = calloc(out.frames + 1, sizeof(*out.ticks));
	out.named = calloc(out.functions + 1, sizeof(*out.named));
	if (out.ticks && out.named)
		put_graph(&out, graph, rp_report_summary(report));
	else
		rc = fail_memory(err);
	free(out.ticks);
	free(out.named);
	rp_graph_free(graph);
	return rc | sink_status(sink);
}

const struct format callgrind_format = {
	.name = "callgrind",
	.show = show,
	.features = CAN_LIMIT | CAN_LINK | CAN_SHOW_WAITS,
};
