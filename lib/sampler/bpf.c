/* The sizes of the BPF programs that were loaded before sampling began. kallsyms has none. */
#include <sys/syscall.h>
#include <unistd.h>

#include "module-tracker.h"

constexpr int MOST_FUNCTIONS = 256; /* in one program, by the kernel's rule */

/* The commands of bpf(2), and the beginnings of their arguments. */
enum {
	BPF_PROG_GET_NEXT_ID = 11,
	BPF_PROG_GET_FD_BY_ID = 13,
	BPF_OBJ_GET_INFO_BY_FD = 15,
};

struct by_id {
	uint32_t id, next_id;
};

struct by_fd {
	uint32_t fd, info_size;
	uint64_t info;
};

struct program_info {
	uint8_t unused[104];
	uint32_t address_count, size_count;
	uint64_t addresses, sizes;
};

static int add_program(struct rp_table *table, uint32_t id, struct rp_error *err)
{
	uint64_t addresses[MOST_FUNCTIONS] = {};
	uint32_t sizes[MOST_FUNCTIONS] = {};
	struct program_info info = { .address_count = MOST_FUNCTIONS,
				     .size_count = MOST_FUNCTIONS,
				     .addresses = (uintptr_t)addresses,
				     .sizes = (uintptr_t)sizes };
	struct by_id which = { .id = id };
	const long fd = syscall(SYS_bpf, BPF_PROG_GET_FD_BY_ID, &which, sizeof(which));
	struct by_fd request = { (uint32_t)fd, sizeof(info), (uintptr_t)&info };

	if (fd < 0)
		return 0;
	syscall(SYS_bpf, BPF_OBJ_GET_INFO_BY_FD, &request, sizeof(request));
	close((int)fd);
	for (size_t i = 0; i < MOST_FUNCTIONS && addresses[i] && sizes[i]; i++)
		if (rp_table_set(table, addresses[i], sizes[i], err))
			return -1;
	return 0;
}

int rp_bpf_sizes(struct rp_table *sizes, struct rp_error *err)
{
	struct by_id walk = {};

	for (; syscall(SYS_bpf, BPF_PROG_GET_NEXT_ID, &walk, sizeof(walk)) == 0;
	     walk.id = walk.next_id)
		if (add_program(sizes, walk.next_id, err))
			return -1;
	return 0;
}
