/* Naming the files that people give in place of a map or a profile. */
#include "io.h"

#define IMAGE "a boot image (vmlinuz), which has no symbol table: use the System.map or the vmlinux"
#define PACKED(format, suffix)                                \
	"compressed with " format ": end its name in " suffix \
	" (but a compressed vmlinuz has no symbol table)"
#define WIDE "UTF-16 text: convert it with 'iconv -f UTF-16 -t UTF-8'"

static const struct signature {
	uint16_t offset;
	char magic[5];
	char description[100];
} signatures[] = {
	{ 0x202, "HdrS", IMAGE },	     /* x86 */
	{ 0x24, "\x18\x28\x6f\x01", IMAGE }, /* arm */
	{ 0x38, "ARM\x64", IMAGE },	     /* arm64 */
	{ 0x38, "RSC\x05", IMAGE },	     /* riscv */
	{ 0x4, "zimg", IMAGE },		     /* EFI zboot */
	{ 0, "\x27\x05\x19\x56", IMAGE },    /* U-Boot */
	{ 0, "\x1f\x8b", PACKED("gzip", ".gz") },
	{ 0, "\3757zX", PACKED("xz", ".xz") },
	{ 0, "\x28\xb5\x2f\xfd", PACKED("zstd", ".zst") },
	{ 0, "BZh9", "compressed with bzip2: unpack it first" },
	{ 0, "PK\3\4", "a zip archive: unpack it first" },
	{ 0, "\xff\xfe", WIDE },
	{ 0, "\xfe\xff", WIDE },
};

const char *rp_wrong_file(const void *head, size_t length)
{
	for (size_t i = 0; i < ARRAY_SIZE(signatures); i++) {
		const struct signature *known = &signatures[i];
		const size_t size = strlen(known->magic);

		/* Past the start, a signature of letters could be part of a symbol's name. */
		if (known->offset + size > length || (known->offset && !memchr(head, 0, length)))
			continue;
		if (memcmp((const char *)head + known->offset, known->magic, size) == 0)
			return known->description;
	}
	return nullptr;
}
