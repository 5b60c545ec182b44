/*
 * The decoder of the rings. A task's name is recorded on whichever CPU set it, so the rings are
 * merged by time, with a heap.
 */
#include "ring.h"

constexpr size_t WORD = sizeof(uint64_t);
constexpr int LARGEST_SAMPLE = 1280; /* with 127 frames, the usual limit */
constexpr int READ_AHEAD = 2048;

/* A record can run over the end of the ring, and go on at its start. */
static void copy_out(void *to, const struct rp_ring *ring, size_t offset, size_t size)
{
	const size_t start = (size_t)((ring->tail + offset) & (ring->size - 1));
	const size_t first = (size_t)rp_min(size, ring->size - start);

	memcpy(to, ring->data + start, first);
	if (first < size)
		memcpy((char *)to + first, ring->data, size - first);
}

static void skip(struct rp_ring *ring, uint32_t size)
{
	ring->tail += size;
	ring->left -= size;
}

/* The least size of a record of this type, or 0 if the type is of no use here. */
static size_t least_size(uint32_t type)
{
	switch (type) {
	case PERF_RECORD_SAMPLE:
		return sizeof(struct perf_sample);
	case PERF_RECORD_LOST:
		return sizeof(struct perf_lost) + sizeof(struct perf_trailer);
	case PERF_RECORD_COMM:
		return sizeof(struct perf_comm) + WORD + sizeof(struct perf_trailer);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return sizeof(struct perf_task) + sizeof(struct perf_trailer);
	case PERF_RECORD_KSYMBOL:
		return sizeof(struct perf_ksymbol) + WORD + sizeof(struct perf_trailer);
	case PERF_RECORD_CGROUP:
		return sizeof(struct perf_cgroup) + WORD + sizeof(struct perf_trailer);
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		return sizeof(struct perf_header) + sizeof(struct perf_trailer);
	default:
		return 0;
	}
}

/* Moves the tail to a record of use, and notes its time. False if there is none up to then. */
static bool find_record(struct rp_ring *ring, uint64_t until)
{
	struct perf_header header;

	while (ring->left >= sizeof(header)) {
		copy_out(&header, ring, 0, sizeof(header));

		/* After a size that cannot be, there is no telling where the next record starts. */
		if (header.size < sizeof(header) || header.size > ring->left)
			break;
		if (least_size(header.type) && header.size >= least_size(header.type)) {
			const bool is_sample = header.type == PERF_RECORD_SAMPLE;

			copy_out(&ring->time, ring,
				 is_sample ? offsetof(struct perf_sample, time)
					   : header.size - WORD,
				 WORD);
			return ring->time <= until;
		}
		skip(ring, header.size);
	}
	skip(ring, ring->left);
	return false;
}

/* Finds the parts of a sample that follow its callchain. */
static void decode_sample(struct rp_record *record)
{
	const size_t size = record->header.size;
	size_t at = sizeof(record->sample);
	uint32_t raw_size;

	record->pid = record->sample.pid;
	record->tid = record->sample.tid;
	record->sample.depth = rp_min(record->sample.depth, (size - at) / WORD);
	at += (size_t)record->sample.depth * WORD;
	if (record->ring->has_raw && at + sizeof(raw_size) <= size) {
		memcpy(&raw_size, record->bytes + at, sizeof(raw_size));
		at += sizeof(raw_size);
		record->raw = record->bytes + at;
		record->raw_size = (size_t)rp_min(raw_size, size - at);
		at += record->raw_size;
	}
	if (record->ring->has_cgroup && at + WORD <= size)
		memcpy(&record->cgroup, record->bytes + at, WORD);
}

static void take_record(struct rp_ring *ring, struct rp_record *record)
{
	struct perf_trailer trailer;
	size_t size;

	copy_out(&record->header, ring, 0, sizeof(record->header));
	size = record->header.size;
	copy_out(record->bytes, ring, 0, size);

	/* Another CPU wrote the records that follow, so fetch them while this one is handled. */
	for (size_t at = READ_AHEAD; at < READ_AHEAD + size; at += RP_CACHE_LINE)
		__builtin_prefetch(ring->data + ((ring->tail + at) & (ring->size - 1)));
	skip(ring, (uint32_t)size);
	record->ring = ring;
	record->time = ring->time;
	record->cgroup = record->raw_size = 0;
	if (record->header.type == PERF_RECORD_SAMPLE) {
		decode_sample(record);
		return;
	}
	memcpy(&trailer, record->bytes + size - sizeof(trailer), sizeof(trailer));
	record->pid = trailer.pid;
	record->tid = trailer.tid;
	record->bytes[size - sizeof(trailer)] = '\0';
}

static void sift_down(struct rp_ring **heap, size_t count, size_t parent)
{
	for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
		struct rp_ring *const later = heap[parent];

		if (child + 1 < count && heap[child + 1]->time < heap[child]->time)
			child++;
		if (later->time <= heap[child]->time)
			return;
		heap[parent] = heap[child];
		heap[child] = later;
	}
}

/* Returns the bytes in use, and notes if the ring is full. A 32-bit kernel's head wraps at 2^32. */
static uint32_t measure(struct rp_ring *ring)
{
	const uint32_t head = (uint32_t)ring->control->head;
	const uint32_t used = (uint32_t)rp_min(head - (uint32_t)ring->control->tail, ring->size);

	if (!ring->overflowed && ring->size - used < rp_min(LARGEST_SAMPLE, ring->size / 8)) {
		ring->overflowed = true;
		ring->full_at = head;
	}
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return used;
}

int rp_rings_read(struct rp_rings *rings, uint64_t until,
		  int (*visit)(void *user, const struct rp_record *record, struct rp_error *err),
		  void *user, struct rp_error *err)
{
	struct rp_ring **heap = rings->heap;
	size_t count = 0;
	int rc = 0;

	for (size_t i = 0; i < rings->count; i++) {
		if (!rings->items[i].control)
			continue;
		rings->items[i].tail = rings->items[i].control->tail;
		rings->items[i].left = measure(&rings->items[i]);
		if (find_record(&rings->items[i], until))
			heap[count++] = &rings->items[i];
	}
	for (size_t parent = count / 2; parent-- > 0;)
		sift_down(heap, count, parent);
	while (count && !rc) {
		take_record(heap[0], &rings->record);
		rc = visit(user, &rings->record, err);
		if (!rc && heap[0]->overflowed &&
		    (int32_t)((uint32_t)heap[0]->tail - heap[0]->full_at) >= 0) {
			heap[0]->overflowed = false;
			__atomic_thread_fence(__ATOMIC_RELEASE);
			heap[0]->control->tail = heap[0]->tail;
			rings->record.lost = (struct perf_lost){ .header.type = PERF_RECORD_LOST };
			rc = visit(user, &rings->record, err);
		}
		if (!find_record(heap[0], until))
			heap[0] = heap[--count];
		sift_down(heap, count, 0);
	}
	for (struct rp_ring *ring = rings->items; ring < rings->items + rings->count; ring++) {
		if (!ring->control)
			continue;
		measure(ring);
		__atomic_thread_fence(__ATOMIC_RELEASE);
		ring->control->tail = ring->tail;
	}
	return rc;
}
