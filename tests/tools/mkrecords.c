/* Writes one record of each type, as a seed for the fuzzer of the decoder. */
#include <stdlib.h>

#include "tests/unit/rings.h"

int main(void)
{
	struct rp_rings *rings = make_rings(1, 4096, 0);
	const struct rp_ring *ring = rings->items;
	size_t written;

	write_comm(ring, 1, 7, "task");
	write_task(ring, PERF_RECORD_FORK, 2, 8, 7);
	write_ksymbol(ring, 3, 0x9000, 64, "bpf_prog_x");
	write_sample(ring, 4, 8, (const uint64_t[]){ 0x9010, 0x1020, 0x1001, 0 });
	write_other(ring, PERF_RECORD_THROTTLE, 5, 0);
	write_other(ring, PERF_RECORD_UNTHROTTLE, 6, 0);
	write_ksymbol(ring, 7, 0x9000, 0, "bpf_prog_x");
	write_switch(ring, 7, 8, PERF_MISC_SWITCH_OUT | PERF_MISC_PREEMPTED);
	write_switch(ring, 8, 8, 0);
	write_sample(ring, 8, 7, (const uint64_t[]){ 0x1010, 0x5010, 0 });
	write_switch(ring, 8, 7, PERF_MISC_SWITCH_OUT);
	write_switch(ring, 30000000, 7, 0);
	write_cgroup(ring, 8, 2, "/group");
	write_task(ring, PERF_RECORD_EXIT, 8, 8, 7);
	write_other(ring, PERF_RECORD_LOST, 9, 3);
	write_sample(ring, 10, 0, (const uint64_t[]){ 0x5010, 0x1040, 0 });
	written = fwrite(ring->data, (size_t)ring->control->head, 1, stdout);
	free_rings(rings);
	return written == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
