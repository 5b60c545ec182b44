/* Hash tables that number their keys from 0, in the order in which they came. */
#ifndef RP_HASH_TABLE_H
#define RP_HASH_TABLE_H

#include "base.h"

constexpr uint32_t RP_NONE = UINT32_MAX; /* no key has this number */

struct rp_pair {
	uint64_t key, value;
};

/*
 * A table with numbers as keys. The pairs lie in one array, in the order in which they were added,
 * so a pair's index serves as a small, dense ID for its key. The slots are only an index into that
 * array: they can be dropped to save memory, and are rebuilt when needed. All zeroes is empty.
 */
struct rp_table {
	struct rp_buffer pairs;
	uint32_t *slots; /* a pair's number plus 1, or 0 */
	size_t slot_count;
	size_t indexed; /* how many of the pairs are in the slots */
};

/* A table with strings as keys. */
struct rp_names {
	struct rp_table table; /* from a hash to a place in the text */
	struct rp_buffer text;
};

/* Returns an array of indexes that are all RP_NONE, for the caller to free. */
uint32_t *rp_alloc_indexes(size_t count, struct rp_error *err);

/* The slow path of rp_table_reserve(). */
int rp_table_grow(struct rp_table *table, size_t more, struct rp_error *err);

/* For a key that is known to be new. It is not hashed until the next reserve, if there is one. */
int rp_table_append(struct rp_table *table, uint64_t key, uint64_t value, struct rp_error *err);

constexpr int RP_BATCH_SIZE = 64;

/* Gets a batch of keys into the cache. Their misses overlap, as those of single lookups do not. */
void rp_table_prefetch(const struct rp_table *table, const uint64_t *keys, size_t count);

/* Adds a key, or replaces its value. */
int rp_table_set(struct rp_table *table, uint64_t key, uint64_t value, struct rp_error *err);

/* Keeps only the pairs. No key can be found until the next reserve. */
void rp_table_drop_slots(struct rp_table *table);

/* Drops the slots, and orders the pairs by key. */
int rp_table_sort(struct rp_table *table, struct rp_error *err);
void rp_table_free(struct rp_table *table);

/* Returns the name's number, or RP_NONE after an error. */
uint32_t rp_names_put(struct rp_names *names, const char *name, size_t length,
		      struct rp_error *err);

/* Returns RP_NONE if it is not there. */
uint32_t rp_names_find(const struct rp_names *names, const char *name);
void rp_names_free(struct rp_names *names);

static inline uint32_t rp_table_count(const struct rp_table *table)
{
	return (uint32_t)(table->pairs.used / sizeof(struct rp_pair));
}

static inline struct rp_pair *rp_table_at(const struct rp_table *table, uint32_t number)
{
	return (struct rp_pair *)table->pairs.data + number;
}

/* Makes room for so many calls of rp_table_put(), which then cannot fail. */
static inline int rp_table_reserve(struct rp_table *table, size_t more, struct rp_error *err)
{
	const size_t count = rp_table_count(table);

	if (usually(table->indexed == count && more < table->slot_count / 2 - count &&
		    table->pairs.capacity - table->pairs.used > more * sizeof(struct rp_pair)))
		return 0;
	return rp_table_grow(table, more, err);
}

static inline size_t rp_table_first_slot(const struct rp_table *table, uint64_t key)
{
	const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);

	return (size_t)((key ^ key >> 29) * golden_ratio >> 32) & (table->slot_count - 1);
}

/* The slot that has the key, or else the empty one where it belongs. */
static inline uint32_t *rp_table_slot(const struct rp_table *table, uint64_t key)
{
	size_t slot = rp_table_first_slot(table, key);

	while (table->slots[slot] && rp_table_at(table, table->slots[slot] - 1)->key != key)
		slot = (slot + 1) & (table->slot_count - 1);
	return &table->slots[slot];
}

/* Returns the key's number, or RP_NONE. */
static inline uint32_t rp_table_find(const struct rp_table *table, uint64_t key)
{
	return table->slots ? *rp_table_slot(table, key) - 1 : RP_NONE;
}

/* Returns the key's number. A new key has the value 0. */
static inline uint32_t rp_table_put(struct rp_table *table, uint64_t key)
{
	uint32_t *slot = rp_table_slot(table, key);

	if (!*slot) {
		*rp_table_at(table, rp_table_count(table)) = (struct rp_pair){ key, 0 };
		table->pairs.used += sizeof(struct rp_pair);
		*slot = (uint32_t)++table->indexed;
	}
	return *slot - 1;
}

/* Reserves and puts. Returns the key's pair, which moves when the table grows, or nullptr. */
static inline struct rp_pair *rp_table_get(struct rp_table *table, uint64_t key,
					   struct rp_error *err)
{
	if (rp_table_reserve(table, 1, err))
		return nullptr;
	return rp_table_at(table, rp_table_put(table, key));
}

/* Mixes a number into a hash. With 64 well-mixed bits, equal hashes are taken for equal keys. */
static inline uint64_t rp_hash_add(uint64_t hash, uint64_t number)
{
	const uint64_t odd = UINT64_C(0xd6e8feb86659fd93);

	/* The first round does not depend on the hash, so the processor can run ahead with it. */
	number = (number ^ number >> 32) * odd;
	hash = (hash + (number ^ number >> 32)) * odd;
	return hash ^ hash >> 32;
}

/* Most keys are two numbers of 32 bits. */
static inline uint64_t rp_key(uint32_t high, uint32_t low)
{
	return high * (UINT64_C(1) << 32) + low;
}

static inline uint32_t rp_high(uint64_t key)
{
	return (uint32_t)(key >> 32);
}

static inline uint32_t rp_low(uint64_t key)
{
	return (uint32_t)key;
}

static inline uint32_t rp_names_count(const struct rp_names *names)
{
	return rp_table_count(&names->table);
}

/* The string moves when a name is added. */
static inline const char *rp_names_at(const struct rp_names *names, uint32_t number)
{
	return (const char *)names->text.data + rp_table_at(&names->table, number)->value;
}

#endif
