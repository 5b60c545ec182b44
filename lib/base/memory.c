/* Allocation. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base.h"

constexpr size_t FIRST_CAPACITY = 4 << 10;
constexpr size_t HUGE_PAGE = 2 << 20;

static void *checked(void *memory, struct rp_error *err)
{
	if (!memory)
		rp_error_set_memory(err);
	return memory;
}

char *rp_copy(const char *string, struct rp_error *err)
{
	return checked(strdup(string), err);
}

/* Faulting in a large block 4 KiB at a time would take as long as the work on it. */
static void *with_huge_pages(void *block, size_t size, struct rp_error *err)
{
	if (block && size >= HUGE_PAGE) {
		const size_t into_page = (uintptr_t)block % (size_t)getpagesize();

		madvise((char *)block - into_page, size + into_page, MADV_HUGEPAGE);
	}
	return checked(block, err);
}

void *rp_alloc(size_t count, size_t size, struct rp_error *err)
{
	return with_huge_pages(calloc(count ? count : 1, size), count * size, err);
}

void *rp_alloc_block(size_t size, struct rp_error *err)
{
	return with_huge_pages(malloc(size), size, err);
}

int rp_buffer_start_large(struct rp_buffer *buffer, bool huge_pages, struct rp_error *err)
{
	const size_t size = 4 * HUGE_PAGE;
	void *data = aligned_alloc(HUGE_PAGE, size);

	buffer->data = huge_pages ? with_huge_pages(data, size, err) : checked(data, err);
	buffer->capacity = buffer->data ? size : 0;
	return buffer->data ? 0 : -1;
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

	data = with_huge_pages(realloc(buffer->data, capacity), capacity, err);
	if (!data)
		return -1;
	buffer->data = data;
	buffer->capacity = capacity;
	return 0;
}
