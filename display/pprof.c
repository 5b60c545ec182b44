/* pprof's protocol buffer. Repeated fields may interleave, so each is written as it comes. */
#include <inttypes.h>
#include <stdlib.h>

#include "graphs.h"
#include "heading.h"
#include "paint.h"

/* The field numbers of pprof's profile.proto. */
enum field {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_TIME = 9,
	PROFILE_DURATION = 10,
	PROFILE_PERIOD_TYPE = 11,
	PROFILE_PERIOD = 12,
	PROFILE_DEFAULT_TYPE = 14,
	TYPE_NAME = 1,
	TYPE_UNIT = 2,
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE = 2,
	SAMPLE_LABEL = 3,
	LABEL_KEY = 1,
	LABEL_TEXT = 2,
	ANY_ID = 1,
	MAPPING_START = 2,
	MAPPING_LIMIT = 3,
	MAPPING_FILE = 5,
	MAPPING_BUILD_ID = 6,
	MAPPING_HAS_FUNCTIONS = 7,
	LOCATION_MAPPING = 2,
	LOCATION_ADDRESS = 3,
	LOCATION_LINE = 4,
	LINE_FUNCTION = 1,
	FUNCTION_NAME = 2,
};

enum wire_type {
	WIRE_NUMBER = 0,
	WIRE_BYTES = 2,
};

/* A field that is a number takes up to 11 bytes. The largest message is a sample. */
struct message {
	size_t length;
	char bytes[11 * (RP_DEPTH_MAX + 40)];
};

constexpr int KINDS = RP_BY_STATE + 1;

/* The label of one kind of group: its key, and each group's string, or 0 before its first use. */
struct label {
	uint64_t key;
	uint64_t *values;
	size_t count;
};

struct pprof {
	struct sink *sink;
	const struct rp_map *map;
	uint64_t base;	  /* the address of position 0 */
	uint64_t tick_ns; /* 0 if there is no time */
	uint64_t strings;
	bool has_waits;
	struct label labels[KINDS];
	struct message message, inner; /* too large to clear for each use */
};

static struct message *emptied(struct message *message)
{
	message->length = 0;
	return message;
}

static void add_varint(struct message *message, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		message->bytes[message->length++] = (char)(value | 0x80);
	message->bytes[message->length++] = (char)value;
}

static void add_field(struct message *message, enum field field, enum wire_type type,
		      uint64_t value)
{
	add_varint(message, (uint64_t)field << 3 | type);
	add_varint(message, value);
}

static void add_number(struct message *message, enum field field, uint64_t value)
{
	add_field(message, field, WIRE_NUMBER, value);
}

static void add_message(struct message *message, enum field field, const struct message *inner)
{
	add_field(message, field, WIRE_BYTES, inner->length);
	memcpy(message->bytes + message->length, inner->bytes, inner->length);
	message->length += inner->length;
}

/* Starts a field of the profile: its number, or the length of the bytes that follow. */
static void put_field(struct sink *sink, enum field field, enum wire_type type, uint64_t value)
{
	struct message head;

	add_field(emptied(&head), field, type, value);
	put_bytes(sink, head.bytes, head.length);
}

static void put_message(struct sink *sink, enum field field, const struct message *message)
{
	put_field(sink, field, WIRE_BYTES, message->length);
	put_bytes(sink, message->bytes, message->length);
}

/* Adds to the string table, and returns the string's index. */
static uint64_t intern(struct pprof *pprof, const char *text)
{
	put_field(pprof->sink, PROFILE_STRING, WIRE_BYTES, put_text(nullptr, text, QUOTE_PLAIN));
	put_text(pprof->sink, text, QUOTE_PLAIN);
	return pprof->strings++;
}

static int put_function(void *user, const struct rp_function *function)
{
	struct pprof *pprof = user;
	struct message *message = emptied(&pprof->message);

	add_number(message, ANY_ID, function->id + 1);
	add_number(message, FUNCTION_NAME, intern(pprof, function->unique_name));
	put_message(pprof->sink, PROFILE_FUNCTION, message);
	return sink_status(pprof->sink);
}

static int put_location(void *user, const struct rp_frame *frame)
{
	struct pprof *pprof = user;
	const struct rp_segment *segment = frame->function->segment;
	struct message *location = emptied(&pprof->message);

	add_number(location, ANY_ID, frame->id + 1);
	if (segment) {
		add_number(location, LOCATION_MAPPING,
			   (uint64_t)(segment - rp_map_segment(pprof->map, 0)) + 1);
		add_number(location, LOCATION_ADDRESS,
			   pprof->base + segment->position + frame->offset);
	}
	add_number(emptied(&pprof->inner), LINE_FUNCTION, frame->function->id + 1);
	add_message(location, LOCATION_LINE, &pprof->inner);
	put_message(pprof->sink, PROFILE_LOCATION, location);
	return sink_status(pprof->sink);
}

/* A sample has its module in its mappings, and a state only matters beside waits. */
static bool is_label(const struct pprof *pprof, enum rp_by by)
{
	return by != RP_BY_FUNCTION && by != RP_BY_MODULE &&
	       (by != RP_BY_STATE || pprof->has_waits);
}

/* Every label is text, since pprof takes the number 0 for no label. */
static void add_labels(struct pprof *pprof, const struct rp_stack *stack)
{
	for (enum rp_by by = 0; by < KINDS; by++) {
		const struct rp_group *group = &stack->groups[by];
		struct label *label = &pprof->labels[by];

		if (!group->name || !is_label(pprof, by))
			continue;
		if (!label->key)
			label->key = intern(pprof, rp_by_name(by));
		if (!label->values[group->id])
			label->values[group->id] = intern(pprof, group->name);
		add_number(emptied(&pprof->inner), LABEL_KEY, label->key);
		add_number(&pprof->inner, LABEL_TEXT, label->values[group->id]);
		add_message(&pprof->message, SAMPLE_LABEL, &pprof->inner);
	}
}

static int put_sample(void *user, const struct rp_stack *stack)
{
	struct pprof *pprof = user;
	struct message *sample = emptied(&pprof->message);
	const uint64_t ticks = stack->wait_ns ? 0 : stack->count;

	for (size_t i = 0; i < stack->depth; i++)
		add_number(sample, SAMPLE_LOCATION, stack->frames[i]->id + 1);
	add_number(sample, SAMPLE_VALUE, ticks);
	if (pprof->tick_ns)
		add_number(sample, SAMPLE_VALUE, ticks * pprof->tick_ns);
	if (pprof->has_waits) {
		add_number(sample, SAMPLE_VALUE, stack->count - ticks);
		add_number(sample, SAMPLE_VALUE, stack->wait_ns);
	}
	add_labels(pprof, stack);
	put_message(pprof->sink, PROFILE_SAMPLE, sample);
	return sink_status(pprof->sink);
}

/* Writes the type of the samples' values or of the period, and returns the index of its name. */
static uint64_t put_type(struct pprof *pprof, enum field field, const char *name, const char *unit)
{
	const uint64_t index = intern(pprof, name);
	struct message *type = emptied(&pprof->message);

	add_number(type, TYPE_NAME, index);
	add_number(type, TYPE_UNIT, intern(pprof, unit));
	put_message(pprof->sink, field, type);
	return index;
}

/* By the core's name pprof knows a kernel, and how to relocate its vmlinux. */
static void put_mappings(struct pprof *pprof, const struct rp_summary *summary)
{
	const struct rp_segment *segment;

	for (size_t i = 0; (segment = rp_map_segment(pprof->map, i)); i++) {
		struct message *mapping = emptied(&pprof->message);
		const uint64_t start = pprof->base + segment->position;

		add_number(mapping, ANY_ID, i + 1);
		add_number(mapping, MAPPING_START, start);
		add_number(mapping, MAPPING_LIMIT,
			   start + (i ? segment->size : summary->text_size));
		add_number(mapping, MAPPING_FILE,
			   intern(pprof, i ? segment->module : "[kernel.kallsyms]_stext"));
		if (segment->build_id[0])
			add_number(mapping, MAPPING_BUILD_ID, intern(pprof, segment->build_id));
		add_number(mapping, MAPPING_HAS_FUNCTIONS, true);
		put_message(pprof->sink, PROFILE_MAPPING, mapping);
	}
}

static void put_head(struct pprof *pprof, const struct rp_summary *summary)
{
	const struct rp_origin *origin = origin_of(summary);
	const char *unit = origin->shows_waits ? "ticks" : unit_of(summary);
	uint64_t first, shown;

	intern(pprof, "");
	first = shown = put_type(pprof, PROFILE_SAMPLE_TYPE, unit, "count");
	if (pprof->tick_ns)
		put_type(pprof, PROFILE_SAMPLE_TYPE, "time", "nanoseconds");
	if (pprof->has_waits) {
		put_type(pprof, PROFILE_SAMPLE_TYPE, "waits", "count");
		shown = put_type(pprof, PROFILE_SAMPLE_TYPE, "wait_time", "nanoseconds");
	}
	put_field(pprof->sink, PROFILE_DEFAULT_TYPE, WIRE_NUMBER,
		  origin->shows_waits ? shown : first);
	if (pprof->tick_ns) {
		put_type(pprof, PROFILE_PERIOD_TYPE, "time", "nanoseconds");
		put_field(pprof->sink, PROFILE_PERIOD, WIRE_NUMBER, pprof->tick_ns);
	} else if (origin->tick_cycles != RP_NOT_KNOWN) {
		put_type(pprof, PROFILE_PERIOD_TYPE, "cycles", "count");
		put_field(pprof->sink, PROFILE_PERIOD, WIRE_NUMBER, origin->tick_cycles);
	} else {
		put_type(pprof, PROFILE_PERIOD_TYPE, unit, "count");
		put_field(pprof->sink, PROFILE_PERIOD, WIRE_NUMBER, 1);
	}
	put_mappings(pprof, summary);
	if (origin->start_ns != RP_NOT_KNOWN)
		put_field(pprof->sink, PROFILE_TIME, WIRE_NUMBER, origin->start_ns);
	if (origin->duration_ns != RP_NOT_KNOWN)
		put_field(pprof->sink, PROFILE_DURATION, WIRE_NUMBER, origin->duration_ns);
}

static int count_labels(void *user, const struct rp_stack *stack)
{
	struct pprof *pprof = user;

	for (enum rp_by by = 0; by < KINDS; by++)
		if (stack->groups[by].name)
			pprof->labels[by].count =
				larger(pprof->labels[by].count, stack->groups[by].id + 1);
	return 0;
}

static int show(const struct rp_report *report, const struct style *style, struct sink *sink,
		struct rp_error *err)
{
	const struct rp_graph_options options = { .rows_only = true,
						  .omit = RP_GRAPH_CALLS | RP_GRAPH_TREE,
						  .extras = RP_GRAPH_GROUPS | RP_GRAPH_BOTH_VIEWS };
	const struct rp_summary *summary = rp_report_summary(report);
	const struct rp_origin *origin = origin_of(summary);
	struct pprof pprof = { .sink = sink, .map = summary->map, .base = style->export_base };
	struct rp_graph *graph = rp_graph_new(report, &options, err);
	int rc = 0;

	if (!graph)
		return -1;
	pprof.tick_ns = origin->tick_ns == RP_NOT_KNOWN ? 0 : origin->tick_ns;
	pprof.has_waits = origin->switches != RP_NOT_KNOWN;
	rp_graph_stacks(graph, count_labels, &pprof);
	for (size_t by = 0; !rc && by < KINDS; by++) {
		pprof.labels[by].values = calloc(pprof.labels[by].count + 1, sizeof(uint64_t));
		if (!pprof.labels[by].values)
			rc = fail_memory(err);
	}
	if (!rc) {
		put_head(&pprof, summary);
		rp_graph_functions(graph, put_function, &pprof);
		rp_graph_frames(graph, put_location, &pprof);
		rc = rp_graph_stacks(graph, put_sample, &pprof);
	}
	for (size_t by = 0; by < KINDS; by++)
		free(pprof.labels[by].values);
	rp_graph_free(graph);
	return rc | sink_status(sink);
}

const struct format pprof_format = {
	.name = "pprof",
	.show = show,
	.features = CAN_LIMIT | CAN_LINK | CAN_SHOW_WAITS | IS_BINARY,
};
