/*
 * Writes a large sampled capture, for the benchmark: so many distinct stacks, on so many CPUs.
 *
 *	mkcapture STACKS CPUS		of format 1, with only tasks and CPUs
 *	mkcapture STACKS CPUS all	of format 2, with all labels, and a wait in every fourth
 *stack
 */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "lib/profile/capture.h"

constexpr int FUNCTIONS = 20000;
constexpr int FUNCTION_SIZE = 256;
constexpr int TASKS = 500;
constexpr int CGROUPS = 100;
constexpr int SLICES = 100;
constexpr int FAN_OUT = 4;

[[gnu::format(printf, 2, 3)]]
static void put_line(struct rp_checksum *checksum, const char *format, ...)
{
	char line[128];
	va_list args;

	va_start(args, format);
	rp_checksum_add(checksum, line, (size_t)vsnprintf(line, sizeof(line), format, args));
	va_end(args);
	fputs(line, stdout);
}

static uint32_t scattered(uint32_t number, uint32_t bound)
{
	return (uint32_t)(number * UINT64_C(2654435761) >> 8) % bound;
}

static void put_labels(struct rp_checksum *sum)
{
	put_line(sum, "columns task process cgroup cpu\n");
	for (uint32_t i = 0; i < TASKS; i++)
		put_line(sum, "label task_%" PRIu32 "\nlabel %" PRIu32 "\\x20task\n", i, 100 + i);
	for (uint32_t i = 0; i < CGROUPS; i++)
		put_line(sum, "label /pods/pod_%" PRIu32 "\n", i);
}

static void put_labelled(struct rp_checksum *sum, uint32_t stack, uint32_t cpu)
{
	const uint32_t task = scattered(stack, TASKS);
	const bool is_wait = stack % 4 == 3;

	put_line(sum, "%s %d %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 "%s\n",
		 is_wait ? "w blocked" : "s", stack > 0, 2 * task, 2 * task + 1,
		 2 * TASKS + task % CGROUPS, cpu, scattered(stack + 1, SLICES),
		 is_wait ? ",52000,52000" : ":2");
}

/* Each frame is the leaf of one stack, and has a few callees. */
int main(int argc, char **argv)
{
	const uint32_t stacks = argc >= 3 ? (uint32_t)strtoul(argv[1], nullptr, 10) : 0;
	const uint32_t cpus = argc >= 3 ? (uint32_t)strtoul(argv[2], nullptr, 10) : 0;
	const bool labelled = argc > 3;
	struct rp_checksum sum;
	char end[RP_END_LINE_SIZE];

	if (!stacks || !cpus)
		return EXIT_FAILURE;
	rp_checksum_init(&sum);
	put_line(&sum, RP_CAPTURE_MAGIC "%d\nsource sampler\nmode cpu\ntick_ns 1000000\n",
		 1 + labelled);
	if (labelled) {
		put_line(&sum, "start_ns 1000000000\nfact switches 1000000\nfact slices %d\n",
			 SLICES);
		put_line(&sum, "fact slice_ns 10000000\nfact slices_from_ns 1000000000\n");
	}
	put_line(&sum, "duration_ns 1000000000\ntext %x unsized\n", FUNCTIONS * FUNCTION_SIZE);
	for (uint32_t i = 0; i < FUNCTIONS; i++)
		put_line(&sum, "symbol %" PRIx32 " %x t function_%" PRIu32 "\n", i * FUNCTION_SIZE,
			 FUNCTION_SIZE, i);
	if (labelled)
		put_labels(&sum);
	for (uint32_t i = 0; !labelled && i < TASKS; i++)
		put_line(&sum, "task task_%" PRIu32 "\n", i);
	for (uint32_t i = 0; i < stacks; i++)
		put_line(&sum, "f %" PRIu32 " %" PRIx32 "\n", i ? i - (i - 1) / FAN_OUT : 0,
			 scattered(i, FUNCTIONS) * FUNCTION_SIZE + i % FAN_OUT);
	for (uint32_t i = 0; labelled && i < stacks; i++)
		put_labelled(&sum, i, i % cpus);
	for (uint32_t i = 0; !labelled && i < stacks; i++)
		put_line(&sum, "s %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 "\n", i,
			 scattered(i, TASKS), i % cpus, 1 + i % 3);
	rp_checksum_line(&sum, end);
	return puts(end) < 0 || fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
