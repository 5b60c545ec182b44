/* Hash tables, with open addressing and at most half of the slots in use. */
#include <stdlib.h>

#include "hash-table.h"

constexpr int FIRST_SLOTS = 64;
constexpr size_t MOST_KEYS = 1 << 27;

uint32_t *rp_alloc_indexes(size_t count, struct rp_error *err)
{
	uint32_t *indexes = rp_alloc_block((count + 1) * sizeof(*indexes), err);

	if (indexes)
		memset(indexes, 0xff, count * sizeof(*indexes));
	return indexes;
}

static int make_room(struct rp_table *table, size_t more, struct rp_error *err)
{
	if (more > MOST_KEYS - rp_table_count(table))
		return rp_fail_memory(err);
	return rp_buffer_reserve(&table->pairs, more * sizeof(struct rp_pair), err);
}

static int grow_slots(struct rp_table *table, size_t keys, struct rp_error *err)
{
	size_t count = FIRST_SLOTS;
	uint32_t *slots;

	while (count < 2 * keys)
		count *= 2;
	slots = rp_alloc_block(count * sizeof(*slots), err);
	if (!slots)
		return -1;

	/* A slot is read before it is written, so calloc()'s pages would each fault twice. */
	memset(slots, 0, count * sizeof(*slots));
	free(table->slots);
	table->slots = slots;
	table->slot_count = count;
	table->indexed = 0;
	return 0;
}

int rp_table_grow(struct rp_table *table, size_t more, struct rp_error *err)
{
	const uint32_t count = rp_table_count(table);

	if (make_room(table, more, err))
		return -1;
	if (2 * (count + more) > table->slot_count && grow_slots(table, count + more, err))
		return -1;
	for (; table->indexed < count; table->indexed++) {
		const uint32_t number = (uint32_t)table->indexed;

		*rp_table_slot(table, rp_table_at(table, number)->key) = number + 1;
	}
	return 0;
}

int rp_table_append(struct rp_table *table, uint64_t key, uint64_t value, struct rp_error *err)
{
	if (make_room(table, 1, err))
		return -1;
	*rp_table_at(table, rp_table_count(table)) = (struct rp_pair){ key, value };
	table->pairs.used += sizeof(struct rp_pair);
	return 0;
}

int rp_table_set(struct rp_table *table, uint64_t key, uint64_t value, struct rp_error *err)
{
	struct rp_pair *pair = rp_table_get(table, key, err);

	if (pair)
		pair->value = value;
	return pair ? 0 : -1;
}

void rp_table_prefetch(const struct rp_table *table, const uint64_t *keys, size_t count)
{
	for (size_t i = 0; table->slots && i < count; i++) {
		const uint32_t slot = table->slots[rp_table_first_slot(table, keys[i])];

		__builtin_prefetch(rp_table_at(table, slot - (slot != 0)));
	}
}

void rp_table_drop_slots(struct rp_table *table)
{
	free(table->slots);
	*table = (struct rp_table){ .pairs = table->pairs };
}

int rp_table_sort(struct rp_table *table, struct rp_error *err)
{
	uint64_t highest = 0;

	rp_table_drop_slots(table);
	for (uint32_t i = 0; i < rp_table_count(table); i++)
		highest = rp_max(highest, rp_table_at(table, i)->key);
	return rp_buffer_sort(&table->pairs, 0, highest, err);
}

void rp_table_free(struct rp_table *table)
{
	free(table->pairs.data);
	free(table->slots);
	*table = (struct rp_table){};
}

/* FNV-1a. */
static uint64_t hash_of(const char *name, size_t length)
{
	uint64_t hash = UINT64_C(0xcbf29ce484222325);

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (uint8_t)name[i]) * UINT64_C(0x100000001b3);
	return hash;
}

/* A name whose hash is taken has the next free key. */
static uint32_t find_name(const struct rp_names *names, const char *name, size_t length,
			  uint64_t *key)
{
	uint32_t number;

	for (*key = hash_of(name, length); (number = rp_table_find(&names->table, *key)) != RP_NONE;
	     ++*key) {
		const char *known = rp_names_at(names, number);

		if (strncmp(known, name, length) == 0 && !known[length])
			break;
	}
	return number;
}

uint32_t rp_names_find(const struct rp_names *names, const char *name)
{
	uint64_t key;

	return find_name(names, name, strlen(name), &key);
}

uint32_t rp_names_put(struct rp_names *names, const char *name, size_t length, struct rp_error *err)
{
	uint64_t key;
	uint32_t number = find_name(names, name, length, &key);
	char *copy;

	if (number != RP_NONE)
		return number;
	if (rp_table_reserve(&names->table, 1, err))
		return RP_NONE;
	copy = rp_buffer_push(&names->text, length + 1, err);
	if (!copy)
		return RP_NONE;
	memcpy(copy, name, length);
	copy[length] = '\0';
	number = rp_table_put(&names->table, key);
	rp_table_at(&names->table, number)->value = names->text.used - length - 1;
	return number;
}

void rp_names_free(struct rp_names *names)
{
	rp_table_free(&names->table);
	free(names->text.data);
	names->text = (struct rp_buffer){};
}
