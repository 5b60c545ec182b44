/* Allocation. */
#include <stdlib.h>
#include <sys/mman.h>

#include "base.h"

#define FIRST_CAPACITY ((size_t)4 << 10)
#define HUGE_PAGE ((size_t)2 << 20)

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

/* Faulting in a large block 4 KiB at a time would take as long as the work on it. */
static void *alloc_huge(size_t size, struct rp_error *err)
{
	void *data = aligned_alloc(HUGE_PAGE, size + -size % HUGE_PAGE);

	if (data)
		madvise(data, size, MADV_HUGEPAGE);
	return checked(data, err);
}

void *rp_alloc_block(size_t size, struct rp_error *err)
{
	return size < HUGE_PAGE ? checked(malloc(size), err) : alloc_huge(size, err);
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

	if (capacity < HUGE_PAGE) {
		data = checked(realloc(buffer->data, capacity), err);
	} else {
		data = alloc_huge(capacity, err);
		if (data && buffer->used)
			memcpy(data, buffer->data, buffer->used);
		if (data)
			free(buffer->data);
	}
	if (!data)
		return -1;
	buffer->data = data;
	buffer->capacity = capacity;
	return 0;
}
