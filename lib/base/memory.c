/* Allocation. */
#include <stdlib.h>
#include <sys/mman.h>

#include "base.h"

#define FIRST_CAPACITY ((size_t)4 << 10)
#define HUGE_PAGE ((size_t)2 << 20)
#define ALWAYS_HUGE (8 * HUGE_PAGE)

static void *checked(void *memory, struct rp_error *err)
{
	if (!memory)
		rp_error_set_memory(err);
	return memory;
}

void *rp_alloc(size_t count, size_t size, struct rp_error *err)
{
	return checked(calloc(count ? count : 1, size), err);
}

char *rp_copy(const char *string, struct rp_error *err)
{
	return checked(strdup(string), err);
}

void *rp_alloc_block(size_t size, struct rp_error *err)
{
	return checked(malloc(size), err);
}

/* Faulting in a map's memory 4 KiB at a time would take as long as parsing it. */
static void *move_to_huge_pages(const struct rp_buffer *buffer, size_t capacity)
{
	void *data = aligned_alloc(HUGE_PAGE, capacity);

	if (!data)
		return NULL;
	madvise(data, capacity, MADV_HUGEPAGE);
	if (buffer->used)
		memcpy(data, buffer->data, buffer->used);
	free(buffer->data);
	return data;
}

int rp_buffer_extend(struct rp_buffer *buffer, size_t size, struct rp_error *err)
{
	const size_t more = size - (size_t)rp_min(size, buffer->used);
	void *room = rp_buffer_push(buffer, more, err);

	if (!room)
		return -1;
	memset(room, 0, more);
	return 0;
}

int rp_buffer_grow(struct rp_buffer *buffer, size_t more, struct rp_error *err)
{
	size_t capacity = buffer->capacity ? buffer->capacity : FIRST_CAPACITY;
	void *data;

	while (capacity - buffer->used <= more && capacity <= SIZE_MAX / 2)
		capacity *= 2;
	if (capacity - buffer->used <= more)
		return rp_fail_memory(err);

	/* What grows bit by bit may stop anywhere, and leave most of a huge page unused. */
	if (more < HUGE_PAGE / 2 && capacity < ALWAYS_HUGE)
		data = realloc(buffer->data, capacity);
	else
		data = move_to_huge_pages(buffer, capacity);
	if (!checked(data, err))
		return -1;
	buffer->data = data;
	buffer->capacity = capacity;
	return 0;
}
