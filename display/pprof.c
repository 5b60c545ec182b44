/* pprof's protocol buffer. Repeated fields may interleave, so it is written in one walk. */
#include "samples.h"

/* The field numbers of pprof's profile.proto. */
enum field {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_DURATION = 10,
	TYPE_NAME = 1,
	TYPE_UNIT = 2,
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE = 2,
	ANY_ID = 1,
	MAPPING_START = 2,
	MAPPING_LIMIT = 3,
	MAPPING_FILE = 5,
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

#define MAPPING_ID 1

/* Room for the largest message here, which has five numbers. */
struct message {
	size_t length;
	char bytes[64];
};

struct pprof {
	struct sink *sink;
	uint64_t strings, locations;
};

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

/* Starts a field of the profile: its number, or the length of the bytes that follow. */
static void put_field(struct sink *sink, enum field field, enum wire_type type, uint64_t value)
{
	struct message head = { 0 };

	add_field(&head, field, type, value);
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
	put_field(pprof->sink, PROFILE_STRING, WIRE_BYTES, put_text(NULL, text, QUOTE_PLAIN));
	put_text(pprof->sink, text, QUOTE_PLAIN);
	return pprof->strings++;
}

static void function(void *user, uint64_t id, const char *name)
{
	struct pprof *pprof = user;
	struct message message = { 0 };

	add_number(&message, ANY_ID, id);
	add_number(&message, FUNCTION_NAME, intern(pprof, name));
	put_message(pprof->sink, PROFILE_FUNCTION, &message);
}

static void sample(void *user, uint64_t id, uint64_t address, uint64_t ticks)
{
	struct pprof *pprof = user;
	struct message location = { 0 }, line = { 0 }, value = { 0 };

	add_number(&location, ANY_ID, ++pprof->locations);
	add_number(&location, LOCATION_MAPPING, MAPPING_ID);
	add_number(&location, LOCATION_ADDRESS, address);
	add_number(&line, LINE_FUNCTION, id);
	add_field(&location, LOCATION_LINE, WIRE_BYTES, line.length);
	memcpy(location.bytes + location.length, line.bytes, line.length);
	location.length += line.length;
	put_message(pprof->sink, PROFILE_LOCATION, &location);

	add_number(&value, SAMPLE_LOCATION, pprof->locations);
	add_number(&value, SAMPLE_VALUE, ticks);
	put_message(pprof->sink, PROFILE_SAMPLE, &value);
}

static void put_head(struct pprof *pprof, const struct rp_summary *summary,
		     const struct style *style)
{
	const uint64_t start = link_address(style, summary->map, rp_map_start(summary->map));
	struct message type = { 0 }, mapping = { 0 };

	intern(pprof, "");
	add_number(&type, TYPE_NAME, intern(pprof, "ticks"));
	add_number(&type, TYPE_UNIT, intern(pprof, "count"));
	put_message(pprof->sink, PROFILE_SAMPLE_TYPE, &type);

	/* By this name pprof knows a kernel, and how to relocate its vmlinux. */
	add_number(&mapping, ANY_ID, MAPPING_ID);
	add_number(&mapping, MAPPING_START, start);
	add_number(&mapping, MAPPING_LIMIT, start + summary->text_size);
	add_number(&mapping, MAPPING_FILE, intern(pprof, "[kernel.kallsyms]_stext"));
	add_number(&mapping, MAPPING_HAS_FUNCTIONS, true);
	put_message(pprof->sink, PROFILE_MAPPING, &mapping);
	if (style->seconds > 0)
		put_field(pprof->sink, PROFILE_DURATION, WIRE_NUMBER,
			  (uint64_t)(style->seconds * 1e9));
}

int show_pprof(const struct rp_report *report, const struct style *style, struct sink *sink)
{
	struct pprof pprof = { .sink = sink };
	const struct sample_writer writer = { function, sample, &pprof };

	put_head(&pprof, rp_report_summary(report), style);
	return write_samples(report, style, sink, &writer);
}
