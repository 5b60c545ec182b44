/* The reader of a vmlinux or a module: sections, symbols and strings, in either width and order. */
#include <elf.h>
#include <stdlib.h>

#include "builder.h"
#include "elf-file.h"

constexpr int SYMBOLS_PER_READ = 2048;
constexpr uint64_t NO_SECTION = UINT64_MAX;

struct elf {
	const struct rp_input *input;
	bool wide, big_endian;
	bool arm;
	bool module; /* it has to be a module, and not a vmlinux */
	struct rp_buffer sections, strings;
	struct rp_buffer indexes; /* each symbol's section, for those that have too high a one */
	size_t section_count;
};

#define SIZE_OF(elf, type) ((elf)->wide ? sizeof(Elf64_##type) : sizeof(Elf32_##type))
#define FIELD_OF(elf, data, type, member) \
	load(elf, (const char *)(data) + offsetof(type, member), sizeof(((type *)0)->member))
#define FIELD(elf, data, type, member)                           \
	((elf)->wide ? FIELD_OF(elf, data, Elf64_##type, member) \
		     : FIELD_OF(elf, data, Elf32_##type, member))

static inline uint64_t load(const struct elf *elf, const char *data, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, data, size);
	return elf->big_endian ? be64toh(value) >> (64 - 8 * size) : le64toh(value);
}

static int damaged(const struct elf *elf, const char *what, struct rp_error *err)
{
	return rp_fail(err, RP_ERROR_INPUT, "%s: damaged ELF file: %s", elf->input->path, what);
}

static int stripped(const struct elf *elf, struct rp_error *err)
{
	return rp_fail(err, RP_ERROR_INPUT,
		       "%s: stripped of its symbol table: use the System.map, or the vmlinux "
		       "of the kernel's debug package",
		       elf->input->path);
}

static int check_range(const struct elf *elf, uint64_t offset, uint64_t size, struct rp_error *err)
{
	if (offset > elf->input->size || size > elf->input->size - offset)
		return damaged(elf, "cut short, or a table lies past its end", err);
	if (size > RP_MAP_LIMIT)
		return damaged(elf, "a table is over the limit of 512 MiB", err);
	return 0;
}

static int read_table(const struct elf *elf, uint64_t offset, uint64_t size,
		      struct rp_buffer *table, struct rp_error *err)
{
	if (check_range(elf, offset, size, err) ||
	    rp_buffer_reserve(table, (size_t)size + RP_NAME_SLACK, err))
		return -1;
	table->used = (size_t)size;
	return rp_input_read_at(elf->input, table->data, (size_t)size, offset, err);
}

static const char *section_at(const struct elf *elf, uint64_t index)
{
	return (const char *)elf->sections.data + index * SIZE_OF(elf, Shdr);
}

static int read_sections(struct elf *elf, const char *head, size_t length, struct rp_error *err)
{
	uint64_t offset, count;

	if (length < sizeof(Elf64_Ehdr))
		return damaged(elf, "its header is cut short", err);
	elf->wide = head[EI_CLASS] == ELFCLASS64;
	elf->big_endian = head[EI_DATA] == ELFDATA2MSB;
	if ((!elf->wide && head[EI_CLASS] != ELFCLASS32) ||
	    (!elf->big_endian && head[EI_DATA] != ELFDATA2LSB))
		return damaged(elf, "unknown word size or byte order", err);
	if ((FIELD(elf, head, Ehdr, e_type) == ET_REL) != elf->module)
		return rp_fail(err, RP_ERROR_INPUT, "%s: %s", elf->input->path,
			       elf->module ? "not a module"
					   : "a module or object file, not a vmlinux");
	elf->arm = FIELD(elf, head, Ehdr, e_machine) == EM_ARM;
	offset = FIELD(elf, head, Ehdr, e_shoff);
	count = FIELD(elf, head, Ehdr, e_shnum);
	if (!offset)
		return stripped(elf, err);
	if (FIELD(elf, head, Ehdr, e_shentsize) != SIZE_OF(elf, Shdr))
		return damaged(elf, "its section headers have the wrong size", err);

	/* A count that is too large for the header is kept in the first section. */
	if (!count) {
		if (read_table(elf, offset, SIZE_OF(elf, Shdr), &elf->sections, err))
			return -1;
		count = rp_min(FIELD(elf, section_at(elf, 0), Shdr, sh_size), UINT32_MAX);
	}
	elf->section_count = (size_t)count;
	return read_table(elf, offset, count * SIZE_OF(elf, Shdr), &elf->sections, err);
}

static int read_section(const struct elf *elf, const char *section, struct rp_buffer *table,
			struct rp_error *err)
{
	return read_table(elf, FIELD(elf, section, Shdr, sh_offset),
			  FIELD(elf, section, Shdr, sh_size), table, err);
}

static int read_strings(struct elf *elf, uint64_t index, struct rp_error *err)
{
	const char *section = index < elf->section_count ? section_at(elf, index) : nullptr;

	if (!section || FIELD(elf, section, Shdr, sh_type) != SHT_STRTAB)
		return damaged(elf, "its symbols have no string table", err);
	if (read_section(elf, section, &elf->strings, err))
		return -1;
	if (!elf->strings.used || ((const char *)elf->strings.data)[elf->strings.used - 1])
		return damaged(elf, "its string table has no end", err);
	return 0;
}

/* nm's letter for a global symbol. The section decides, as x86's entry code is not STT_FUNC. */
static char section_letter(const struct elf *elf, uint64_t index)
{
	uint64_t flags;

	if (index == NO_SECTION)
		return 'A';
	flags = FIELD(elf, section_at(elf, index), Shdr, sh_flags);
	if (flags & SHF_EXECINSTR)
		return 'T';
	if (!(flags & SHF_ALLOC))
		return 'N';
	if (FIELD(elf, section_at(elf, index), Shdr, sh_type) == SHT_NOBITS)
		return 'B';
	return flags & SHF_WRITE ? 'D' : 'R';
}

static char symbol_letter(const struct elf *elf, uint64_t section, uint64_t binding)
{
	const char letter = section_letter(elf, section);

	if (letter == 'A' || letter == 'N' || binding == STB_GLOBAL)
		return letter;
	if (binding == STB_WEAK)
		return letter == 'T' ? 'W' : 'V';
	return (char)(letter - 'A' + 'a');
}

static inline uint64_t section_of(const struct elf *elf, const char *symbol, uint64_t number)
{
	const uint64_t section = FIELD(elf, symbol, Sym, st_shndx);
	const size_t each = sizeof(Elf32_Word);

	if (usually(section < SHN_LORESERVE))
		return section;
	if (section != SHN_XINDEX)
		return NO_SECTION;
	if (number >= elf->indexes.used / each)
		return elf->section_count;
	return load(elf, (const char *)elf->indexes.data + number * each, each);
}

/* Leaves the length 0 for an entry that names no address. */
static inline int decode_symbol(const struct elf *elf, const char *symbol, uint64_t number,
				struct rp_found *found, struct rp_error *err)
{
	const uint64_t info = FIELD(elf, symbol, Sym, st_info), type = ELF64_ST_TYPE(info);
	const uint64_t section = section_of(elf, symbol, number);
	const uint64_t name = FIELD(elf, symbol, Sym, st_name);

	found->length = 0;
	if (section == SHN_UNDEF || type == STT_SECTION || type == STT_FILE || type == STT_TLS)
		return 0;
	if (section >= elf->section_count && section != NO_SECTION)
		return damaged(elf, "a symbol lies in a section that does not exist", err);
	if (name >= elf->strings.used)
		return damaged(elf, "a symbol's name lies outside the string table", err);
	found->name = (const char *)elf->strings.data + name;
	found->length = strnlen(found->name, RP_NAME_MAX + 1);
	if (found->length > RP_NAME_MAX)
		return damaged(elf, "a symbol's name is longer than 4096 bytes", err);
	found->address = FIELD(elf, symbol, Sym, st_value);
	found->size = FIELD(elf, symbol, Sym, st_size);
	found->type = symbol_letter(elf, section, ELF64_ST_BIND(info));
	if (elf->arm && type == STT_FUNC)
		found->address &= ~(uint64_t)1; /* the Thumb bit */
	return 0;
}

enum pass {
	FIND_BOUNDS,
	ADD_SYMBOLS,
};

static int walk_symbols(const struct elf *elf, struct rp_builder *builder, uint64_t offset,
			uint64_t size, enum pass pass, struct rp_error *err)
{
	const size_t each = SIZE_OF(elf, Sym);
	char block[SYMBOLS_PER_READ * sizeof(Elf64_Sym)];
	uint64_t number = 0;

	for (uint64_t done = 0; done < size; done += SYMBOLS_PER_READ * each) {
		const size_t length = (size_t)rp_min(size - done, SYMBOLS_PER_READ * each);

		if (rp_input_read_at(elf->input, block, length, offset + done, err))
			return -1;
		for (const char *symbol = block; symbol < block + length;
		     symbol += each, number++) {
			struct rp_found found;

			/* The linker's bounds have no size, unlike nearly all else. */
			if (pass == FIND_BOUNDS && FIELD(elf, symbol, Sym, st_size))
				continue;
			if (decode_symbol(elf, symbol, number, &found, err))
				return -1;
			if (!found.length)
				continue;
			if (pass == FIND_BOUNDS && rp_builder_note_bound(builder, found, err))
				return -1;
			if (pass == ADD_SYMBOLS && rp_builder_add(builder, &found, err))
				return -1;
		}
	}
	return 0;
}

/* With the bounds found first, the builder need not store the third of the symbols outside them. */
static int read_symbols(struct elf *elf, struct rp_builder *builder, const char *section,
			struct rp_error *err)
{
	const uint64_t offset = FIELD(elf, section, Shdr, sh_offset);
	const uint64_t size = FIELD(elf, section, Shdr, sh_size);

	if (FIELD(elf, section, Shdr, sh_entsize) != SIZE_OF(elf, Sym) || size % SIZE_OF(elf, Sym))
		return damaged(elf, "its symbols have the wrong size", err);
	if (check_range(elf, offset, size, err) ||
	    read_strings(elf, FIELD(elf, section, Shdr, sh_link), err) ||
	    walk_symbols(elf, builder, offset, size, FIND_BOUNDS, err))
		return -1;
	return walk_symbols(elf, builder, offset, size, ADD_SYMBOLS, err);
}

static const char *find_section(const struct elf *elf, uint64_t type)
{
	for (size_t i = 0; i < elf->section_count; i++)
		if (FIELD(elf, section_at(elf, i), Shdr, sh_type) == type)
			return section_at(elf, i);
	return nullptr;
}

/* Reads the section headers, and returns that of the symbol table, or nullptr after an error. */
static const char *open_elf(struct elf *elf, struct rp_input *input, const char *head,
			    size_t length, struct rp_error *err)
{
	const char *symbols, *indexes;

	elf->input = input;
	if ((!input->size && rp_input_spool(input, head, length, err)) ||
	    read_sections(elf, head, length, err))
		return nullptr;
	symbols = find_section(elf, SHT_SYMTAB);
	indexes = find_section(elf, SHT_SYMTAB_SHNDX);
	if (!symbols)
		stripped(elf, err);
	else if (indexes && read_section(elf, indexes, &elf->indexes, err))
		return nullptr;
	return symbols;
}

static void close_elf(const struct elf *elf)
{
	free(elf->sections.data);
	free(elf->strings.data);
	free(elf->indexes.data);
}

int rp_read_elf(struct rp_builder *builder, struct rp_input *input, const char *head, size_t length,
		struct rp_error *err)
{
	struct elf elf = {};
	const char *symbols = open_elf(&elf, input, head, length, err);
	const int rc = symbols ? read_symbols(&elf, builder, symbols, err) : -1;

	close_elf(&elf);
	return rc;
}

bool rp_elf_is_module(const char *head, size_t length)
{
	const struct elf elf = { .big_endian = length > EI_DATA && head[EI_DATA] == ELFDATA2MSB };

	return length >= sizeof(Elf64_Ehdr) && memcmp(head, ELFMAG, SELFMAG) == 0 &&
	       FIELD(&elf, head, Ehdr, e_type) == ET_REL;
}

static uint64_t padded(uint64_t size)
{
	return (size + 3) / 4 * 4;
}

void rp_find_build_id(const char *notes, size_t length, bool big_endian, char *text)
{
	const struct elf elf = { .big_endian = big_endian };

	for (uint64_t at = 0; at + sizeof(Elf32_Nhdr) <= length;) {
		const char *note = notes + at, *owner = note + sizeof(Elf32_Nhdr);
		const uint64_t owner_size = FIELD_OF(&elf, note, Elf32_Nhdr, n_namesz);
		const uint64_t size = FIELD_OF(&elf, note, Elf32_Nhdr, n_descsz);

		at += sizeof(Elf32_Nhdr) + padded(owner_size) + padded(size);
		if (at > length || FIELD_OF(&elf, note, Elf32_Nhdr, n_type) != NT_GNU_BUILD_ID ||
		    owner_size != sizeof("GNU") || memcmp(owner, "GNU", sizeof("GNU")) != 0 ||
		    size >= RP_BUILD_ID_SIZE / 2)
			continue;
		for (size_t i = 0; i < size; i++)
			snprintf(text + 2 * i, sizeof("ff"), "%02x",
				 (uint8_t)owner[sizeof("GNU") + i]);
		return;
	}
}

/* Finds the build ID among the sections that hold notes. */
static int read_build_id(const struct elf *elf, char *build_id, struct rp_error *err)
{
	struct rp_buffer notes = {};
	int rc = 0;

	for (size_t i = 0; !rc && !*build_id && i < elf->section_count; i++) {
		if (FIELD(elf, section_at(elf, i), Shdr, sh_type) != SHT_NOTE)
			continue;
		rc = read_section(elf, section_at(elf, i), &notes, err);
		if (!rc)
			rp_find_build_id(notes.data, notes.used, elf->big_endian, build_id);
	}
	free(notes.data);
	return rc;
}

/* Among static namesakes, the one that is meant lies at the same offset as in the kernel. */
static int find_function(const struct elf *elf, const struct rp_buffer *table,
			 const struct rp_symbol *wanted, struct rp_elf_function *function,
			 uint64_t *section, struct rp_error *err)
{
	const size_t each = SIZE_OF(elf, Sym);
	size_t matches = 0;

	for (size_t i = 0; i < table->used / each; i++) {
		const char *symbol = (const char *)table->data + i * each;
		struct rp_found found;

		if (decode_symbol(elf, symbol, i, &found, err))
			return -1;
		if (!found.length || !rp_is_text_type(found.type) ||
		    strcmp(found.name, wanted->name) != 0)
			continue;
		*section = section_of(elf, symbol, i);
		function->address = found.address;
		function->size = found.size ? found.size : wanted->size;
		if (found.address == wanted->offset)
			return 0;
		matches++;
	}
	if (matches == 1)
		return 0;
	return rp_fail(err, RP_ERROR_MISMATCH, "%s: it has %s function named %s", elf->input->path,
		       matches ? "more than one" : "no", wanted->name);
}

int rp_read_elf_function(struct rp_input *input, const char *head, size_t length,
			 const struct rp_symbol *symbol, struct rp_elf_function *function,
			 struct rp_error *err)
{
	struct elf elf = { .module = true };
	const char *symbols = open_elf(&elf, input, head, length, err);
	struct rp_buffer table = {};
	uint64_t section = 0, name;
	int rc = -1;

	if (!symbols || read_build_id(&elf, function->build_id, err) ||
	    read_section(&elf, symbols, &table, err) ||
	    read_strings(&elf, FIELD(&elf, symbols, Shdr, sh_link), err) ||
	    find_function(&elf, &table, symbol, function, &section, err) ||
	    read_strings(&elf, FIELD(&elf, head, Ehdr, e_shstrndx), err))
		goto out;
	name = rp_min(FIELD(&elf, section_at(&elf, section), Shdr, sh_name), elf.strings.used - 1);
	snprintf(function->section, sizeof(function->section), "%s",
		 (const char *)elf.strings.data + name);
	rc = 0;
out:
	free(table.data);
	close_elf(&elf);
	return rc;
}
