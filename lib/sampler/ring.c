/*
 * The decoder of the rings. A task's name is recorded on whichever CPU set it, so the rings are
 * merged by time, with a heap.
 */
#include "ring.h"

#define WORD sizeof(uint64_t)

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
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		return sizeof(struct perf_header) + sizeof(struct perf_trailer);
	default:
		return 0;
	}
}

static size_t place_of_time(struct perf_header header)
{
	if (header.type == PERF_RECORD_SAMPLE)
		return offsetof(struct perf_sample, time);
	return header.size - WORD;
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
			copy_out(&ring->time, ring, place_of_time(header), WORD);
			return ring->time <= until;
		}
		skip(ring, header.size);
	}
	skip(ring, ring->left);
	return false;
}

static void take_record(struct rp_ring *ring, struct rp_record *record)
{
	size_t size;

	copy_out(&record->header, ring, 0, sizeof(record->header));
	size = record->header.size;
	copy_out(record->bytes, ring, 0, size);
	skip(ring, (uint32_t)size);
	record->cpu = ring->cpu;
	record->time = ring->time;
	if (record->header.type == PERF_RECORD_SAMPLE)
		record->sample.depth =
			rp_min(record->sample.depth, (size - sizeof(record->sample)) / WORD);
	else
		record->bytes[size - sizeof(struct perf_trailer)] = '\0';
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

/* A 32-bit kernel's head wraps at 2^32, so only the low half of the distance counts. */
static void begin_reading(struct rp_ring *ring)
{
	ring->tail = ring->control->tail;
	ring->left = (uint32_t)rp_min((uint32_t)(ring->control->head - ring->tail), ring->size);
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
}

static void end_reading(const struct rp_ring *ring)
{
	__atomic_thread_fence(__ATOMIC_RELEASE);
	ring->control->tail = ring->tail;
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
		begin_reading(&rings->items[i]);
		if (find_record(&rings->items[i], until))
			heap[count++] = &rings->items[i];
	}
	for (size_t parent = count / 2; parent-- > 0;)
		sift_down(heap, count, parent);
	while (count && !rc) {
		take_record(heap[0], &rings->record);
		rc = visit(user, &rings->record, err);
		if (!find_record(heap[0], until))
			heap[0] = heap[--count];
		sift_down(heap, count, 0);
	}
	for (size_t i = 0; i < rings->count; i++)
		if (rings->items[i].control)
			end_reading(&rings->items[i]);
	return rc;
}
