/* What every part of the library uses: errors, memory and a few small helpers. */
#ifndef RP_BASE_H
#define RP_BASE_H

#if defined(__clang__) ? __clang_major__ < 22 : __GNUC__ < 16
#error "readprofile needs GCC 16 or Clang 22"
#endif

#include <endian.h>
#include <string.h>

#include "readprofile.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

constexpr uint64_t RP_NS_PER_MS = 1'000'000;
constexpr uint64_t RP_NS_PER_SECOND = 1'000'000'000;

/* For the few functions that run once for each line of a map. */
#ifdef __OPTIMIZE_SIZE__
#define HOT_INLINE static inline
#else
#define HOT_INLINE [[gnu::always_inline]] static inline
#endif
#define usually(condition) __builtin_expect(!!(condition), 1)
#define rarely(condition) __builtin_expect(!!(condition), 0)

constexpr int RP_CACHE_LINE = 64;

/* Sets the message "subject: " and the text of errno. */
void rp_error_set_errno(struct rp_error *err, const char *subject);
void rp_error_set_memory(struct rp_error *err);

/* True if a file is absent, forbidden or malformed. False if another try might work. */
bool rp_error_is_final(const struct rp_error *err);

/* So that a function can end in "return rp_fail(...)". */
#define rp_fail(...) (rp_error_set(__VA_ARGS__), -1)
#define rp_fail_errno(err, subject) (rp_error_set_errno(err, subject), -1)
#define rp_fail_memory(err) (rp_error_set_memory(err), -1)
#define rp_fail_with(cure, err, ...) (rp_error_set(err, __VA_ARGS__), (err)->remedy = (cure), -1)

/* calloc() and strdup() that fill err. */
void *rp_alloc(size_t count, size_t size, struct rp_error *err);
char *rp_copy(const char *string, struct rp_error *err);

/* Memory to read into, which is not cleared. */
void *rp_alloc_block(size_t size, struct rp_error *err);

/* A growing array of bytes or of structures; free() its data. */
struct rp_buffer {
	void *data;
	size_t used, capacity; /* in bytes */
};

/* The slow path of rp_buffer_reserve(). */
int rp_buffer_grow(struct rp_buffer *buffer, size_t more, struct rp_error *err);

/*
 * Gives an empty buffer some megabytes, aligned for huge pages. It is for what is made only once,
 * since aligned blocks that come and go fragment the heap.
 */
int rp_buffer_start_large(struct rp_buffer *buffer, bool huge_pages, struct rp_error *err);

/* Appends zeroes until the buffer has at least `size` bytes. */
int rp_buffer_extend(struct rp_buffer *buffer, size_t size, struct rp_error *err);

/*
 * Sorts items of RP_SORTED_SIZE bytes by their first uint64_t. The sort is stable. Items whose key
 * is not between low and low + range go to the end.
 */
constexpr size_t RP_SORTED_SIZE = 16;
int rp_buffer_sort(struct rp_buffer *records, uint64_t low, uint64_t range, struct rp_error *err);

/* Makes room for so many more bytes. */
static inline int rp_buffer_reserve(struct rp_buffer *buffer, size_t more, struct rp_error *err)
{
	if (usually(buffer->capacity - buffer->used > more))
		return 0;
	return rp_buffer_grow(buffer, more, err);
}

/* Makes the buffer longer by size bytes, and returns them. */
static inline void *rp_buffer_push(struct rp_buffer *buffer, size_t size, struct rp_error *err)
{
	if (rp_buffer_reserve(buffer, size, err))
		return nullptr;
	buffer->used += size;
	return (char *)buffer->data + buffer->used - size;
}

static inline int rp_buffer_append(struct rp_buffer *buffer, const void *data, size_t size,
				   struct rp_error *err)
{
	void *room = rp_buffer_push(buffer, size, err);

	if (!room)
		return -1;
	memcpy(room, data, size);
	return 0;
}

static inline uint64_t rp_min(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t rp_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* a - b, or 0 if that would be negative. */
static inline uint64_t rp_less_by(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* A number of an origin, with 0 for one that is not known. */
static inline uint64_t rp_or_zero(uint64_t number)
{
	return number == RP_NOT_KNOWN ? 0 : number;
}

/* The sign of a - b, for comparison functions. */
#define rp_order(a, b) (((a) > (b)) - ((a) < (b)))

static inline bool rp_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool rp_is_blank(char c)
{
	return usually(c == ' ') || c == '\t' || c == '\r';
}

static inline bool rp_starts_with(const char *string, const char *prefix)
{
	return strncmp(string, prefix, strlen(prefix)) == 0;
}

static inline bool rp_ends_with(const char *string, size_t length, const char *suffix)
{
	const size_t tail = strlen(suffix);

	return length >= tail && memcmp(string + length - tail, suffix, tail) == 0;
}

#endif
