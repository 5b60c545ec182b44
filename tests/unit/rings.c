/* Writing records as the kernel does. */
#include <stdlib.h>

#include "rings.h"

constexpr int USER_MODE = 2;

struct rp_rings *make_rings(size_t count, uint32_t size, uint64_t position)
{
	struct rp_rings *rings = calloc(1, sizeof(*rings));

	if (!rings)
		abort();
	rings->count = count;
	rings->items = calloc(count, sizeof(*rings->items));
	rings->heap = calloc(count, sizeof(struct rp_ring *));
	for (size_t i = 0; i < count; i++) {
		struct perf_control *control = calloc(1, sizeof(*control) + size);

		if (!rings->items || !rings->heap || !control)
			abort();
		control->head = control->tail = position;
		rings->items[i] = (struct rp_ring){ .control = control,
						    .data = (uint8_t *)(control + 1),
						    .size = size,
						    .cpu = (uint32_t)i };
	}
	return rings;
}

void free_rings(struct rp_rings *rings)
{
	for (size_t i = 0; i < rings->count; i++)
		free(rings->items[i].control);
	free(rings->items);
	free(rings->heap);
	free(rings);
}

void write_bytes(const struct rp_ring *ring, const void *bytes, size_t size)
{
	uint8_t *data = (uint8_t *)(ring->control + 1);
	const size_t start = (size_t)(ring->control->head % ring->size);
	const size_t first = (size_t)rp_min(size, ring->size - start);

	memcpy(data + start, bytes, first);
	memcpy(data, (const uint8_t *)bytes + first, size - first);
	ring->control->head = (uint32_t)(ring->control->head + size);
}

void write_full_sample(const struct rp_ring *ring, struct full_sample full)
{
	const uint64_t marker = PERF_MARKER_KERNEL;
	const uint32_t raw_size = sizeof(full.raw);
	const size_t more = ring->has_raw * (sizeof(raw_size) + raw_size) +
			    ring->has_cgroup * sizeof(full.cgroup);
	struct perf_sample sample = {
		.ip = full.chain[0], .pid = full.pid, .tid = full.tid, .time = full.time
	};
	size_t depth = 0;

	while (full.chain[depth])
		depth++;
	if (!full.mode)
		full.mode = depth ? PERF_MODE_KERNEL : USER_MODE;
	sample.depth = depth + 1;
	sample.header = (struct perf_header){ PERF_RECORD_SAMPLE, full.mode,
					      (uint16_t)(sizeof(sample) +
							 sample.depth * sizeof(marker) + more) };
	write_bytes(ring, &sample, sizeof(sample));
	write_bytes(ring, &marker, sizeof(marker));
	write_bytes(ring, full.chain, depth * sizeof(marker));
	if (ring->has_raw) {
		write_bytes(ring, &raw_size, sizeof(raw_size));
		write_bytes(ring, full.raw, raw_size);
	}
	if (ring->has_cgroup)
		write_bytes(ring, &full.cgroup, sizeof(full.cgroup));
}

void write_sample(const struct rp_ring *ring, uint64_t time, uint32_t tid, const uint64_t *chain)
{
	write_full_sample(
		ring, (struct full_sample){ .time = time, .pid = tid, .tid = tid, .chain = chain });
}

/* The record begins with its header. A name, if there is one, and the trailer are added. */
static void write_record(const struct rp_ring *ring, struct perf_header *header, size_t size,
			 const char *name, uint64_t time)
{
	const struct perf_trailer trailer = { .time = time };
	char padded[32] = "";
	const size_t length =
		name ? (size_t)snprintf(padded, sizeof(padded), "%s", name) / 8 * 8 + 8 : 0;

	header->size = (uint16_t)(size + length + sizeof(trailer));
	write_bytes(ring, header, size);
	write_bytes(ring, padded, length);
	write_bytes(ring, &trailer, sizeof(trailer));
}

void write_comm(const struct rp_ring *ring, uint64_t time, uint32_t tid, const char *name)
{
	struct perf_comm comm = { .header.type = PERF_RECORD_COMM, .pid = tid, .tid = tid };

	write_record(ring, &comm.header, sizeof(comm), name, time);
}

void write_cgroup(const struct rp_ring *ring, uint64_t time, uint64_t id, const char *path)
{
	struct perf_cgroup cgroup = { .header.type = PERF_RECORD_CGROUP, .id = id };

	write_record(ring, &cgroup.header, sizeof(cgroup), path, time);
}

void write_task(const struct rp_ring *ring, uint32_t type, uint64_t time, uint32_t tid,
		uint32_t parent)
{
	struct perf_task task = { .header.type = type,
				  .pid = tid,
				  .tid = tid,
				  .parent_pid = parent,
				  .parent_tid = parent };

	write_record(ring, &task.header, sizeof(task), nullptr, time);
}

void write_new_thread(const struct rp_ring *ring, uint64_t time, uint32_t pid, uint32_t tid)
{
	struct perf_task task = { { .type = PERF_RECORD_FORK }, pid, pid, tid, pid };

	write_record(ring, &task.header, sizeof(task), nullptr, time);
}

void write_switch(const struct rp_ring *ring, uint64_t time, uint32_t tid, uint16_t misc)
{
	const struct perf_trailer trailer = { .pid = tid, .tid = tid, .time = time };
	const struct perf_header header = { PERF_RECORD_SWITCH, misc,
					    sizeof(header) + sizeof(trailer) };

	write_bytes(ring, &header, sizeof(header));
	write_bytes(ring, &trailer, sizeof(trailer));
}

void write_ksymbol(const struct rp_ring *ring, uint64_t time, uint64_t address, uint32_t length,
		   const char *name)
{
	struct perf_ksymbol ksymbol = { .header.type = PERF_RECORD_KSYMBOL,
					.address = address,
					.length = length,
					.type = PERF_KSYMBOL_BPF,
					.flags = length ? 0 : PERF_KSYMBOL_UNREGISTER };

	write_record(ring, &ksymbol.header, sizeof(ksymbol), name, time);
}

void write_other(const struct rp_ring *ring, uint32_t type, uint64_t time, uint64_t count)
{
	struct perf_lost lost = { .header.type = type, .count = count };

	write_record(ring, &lost.header, sizeof(lost), nullptr, time);
}
