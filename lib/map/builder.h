/*
 * The builder that every reader of maps feeds. It takes symbols in any order and keeps those of
 * the text. Adding one is inline, since a call would cost as much as the work.
 */
#ifndef RP_MAP_BUILDER_H
#define RP_MAP_BUILDER_H

#include "map.h"

/* So many bytes from the start of a name must be readable, however short it is. */
constexpr int RP_NAME_SLACK = 48;

/* How much of a file is read to tell what it is. The readers take it over from there. */
constexpr int RP_HEAD_SIZE = 1024;

/* A symbol as a reader found it. The name need not be terminated, and a size of 0 is none. */
struct rp_found {
	uint64_t address, size;
	const char *name;
	size_t length;
	char type;
};

struct rp_bound {
	uint64_t address;
	bool seen;
};

/* The lines of a kallsyms that have a module's name after them. */
struct rp_tagged {
	struct rp_buffer lines, text;
	uint32_t module; /* the last one's name, in the text */
	size_t module_length;
};

struct rp_builder {
	struct rp_map *map;
	struct rp_tagged *tagged; /* nullptr if those lines are not wanted */
	bool may_be_hidden;
	struct rp_buffer entries, pool;
	bool unsorted;
	uint64_t last_address;
	size_t last_length; /* of the name at the end of the pool */
	struct rp_bound stext, etext;
	struct rp_bound old_stext, old_etext; /* __stext and __etext */
	uint64_t address_bits;		      /* of all addresses, or'ed together */
};

int rp_read_text(struct rp_builder *builder, struct rp_input *input, const char *head,
		 size_t length, struct rp_error *err);
int rp_read_elf(struct rp_builder *builder, struct rp_input *input, const char *head, size_t length,
		struct rp_error *err);

/* Remembers the address if the name is that of the text's start or end. */
int rp_builder_note_bound(struct rp_builder *builder, struct rp_found found, struct rp_error *err);

/* Whether this is the last symbol again, of which an endless pipe would send millions. */
bool rp_builder_is_repeat(const struct rp_builder *builder, struct rp_found found);
bool rp_builder_has_only_zeroes(const struct rp_builder *builder);

/* Makes the map of the text between the bounds. */
int rp_builder_finish(struct rp_builder *builder, struct rp_error *err);

/* Makes the map of any segment. */
int rp_builder_make_map(struct rp_builder *builder, const struct rp_segment *segment,
			struct rp_error *err);
void rp_builder_free(struct rp_builder *builder);

/* Turns map->symbols from names sorted by address, one at the start, into rows and others. */
int rp_map_make_rows(struct rp_map *map, struct rp_error *err);

int rp_tagged_add(struct rp_tagged *tagged, const struct rp_found *found, struct rp_span module,
		  struct rp_error *err);

/* Fills core->modules. */
int rp_tagged_finish(struct rp_tagged *tagged, struct rp_map *core, struct rp_error *err);
void rp_tagged_free(struct rp_tagged *tagged);

/* Whether a name is an assembler's local label, or ARM's or RISC-V's marker of code or data. */
bool rp_is_label(const char *name, size_t length);

/* Constants, debug entries and labels name no code. Few names need more than a glance for that. */
HOT_INLINE bool rp_is_symbol(const struct rp_found *found)
{
	const char *name = found->name;
	const size_t length = found->length;

	if (found->type == 'A' || found->type == 'a' || found->type == 'U' || found->type == 'N')
		return false;
	if (rarely(name[0] <= 'L' || name[length - 1] <= '9' ||
		   name[length - 1 - (length > 1)] == '$'))
		return !rp_is_label(name, length);
	return true;
}

/* On x86 every other name is the one before it less "__pfx_", and can share its bytes. */
HOT_INLINE bool rp_builder_has_name(const struct rp_builder *builder, const struct rp_found *found)
{
	return builder->last_length == strlen(RP_PREFIX) + found->length && !found->size &&
	       builder->pool.data &&
	       memcmp((const char *)builder->pool.data + builder->pool.used - 1 - found->length,
		      found->name, found->length) == 0;
}

/* Appends the symbol's size, if it has one, and its name. */
HOT_INLINE int rp_builder_add_name(struct rp_builder *builder, const struct rp_found *found,
				   struct rp_error *err)
{
	char *text;

	if (rarely(builder->pool.used > RP_MAP_LIMIT))
		return rp_fail(err, RP_ERROR_INPUT, "%s: its names are over the limit of 512 MiB",
			       builder->map->path);
	if (rp_buffer_reserve(&builder->pool, sizeof(found->size) + RP_NAME_MAX + 1, err))
		return -1;
	text = (char *)builder->pool.data + builder->pool.used;
	if (found->size) {
		memcpy(text, &found->size, sizeof(found->size));
		text += sizeof(found->size);
	}

	/* A copy of fixed length has no branches to mispredict. */
	if (usually(found->length <= RP_NAME_SLACK))
		memcpy(text, found->name, RP_NAME_SLACK);
	else
		memcpy(text, found->name, found->length);
	text[found->length] = '\0';
	builder->pool.used = (size_t)(text - (char *)builder->pool.data) + found->length + 1;
	builder->last_length = found->length;
	return 0;
}

HOT_INLINE int rp_builder_store(struct rp_builder *builder, const struct rp_found *found,
				struct rp_error *err)
{
	struct rp_entry *entry;

	if (!rp_builder_has_name(builder, found) && rp_builder_add_name(builder, found, err))
		return -1;
	entry = rp_buffer_push(&builder->entries, sizeof(*entry), err);
	if (!entry)
		return -1;
	if (rarely(found->address < builder->last_address))
		builder->unsorted = true;
	builder->last_address = found->address;
	*entry = (struct rp_entry){
		.at = found->address,
		.name = (uint32_t)(builder->pool.used - 1 - found->length),
		.length = (uint16_t)found->length,
		.type = found->type,
		.sized = found->size != 0,
	};
	return 0;
}

/* The name has from 1 to RP_NAME_MAX bytes. */
HOT_INLINE int rp_builder_add(struct rp_builder *builder, const struct rp_found *found,
			      struct rp_error *err)
{
	if (rarely(rp_ends_with(found->name, found->length, "text")) &&
	    rp_builder_note_bound(builder, *found, err))
		return -1;
	builder->address_bits |= found->address;

	/* What is already known to lie outside the text need not be stored. */
	if (builder->etext.seen && found->address >= builder->etext.address)
		return 0;
	if (rarely(found->address < builder->stext.address || !rp_is_symbol(found)))
		return 0;
	if (rarely(found->address == builder->last_address) &&
	    rp_builder_is_repeat(builder, *found))
		return 0;
	return rp_builder_store(builder, found, err);
}

#endif
