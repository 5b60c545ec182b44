/*
 * Keeps one part of the kernel busy for so many seconds, as a task that is named after it:
 *
 *	busy hash|files|tcp|pipe|fork|bpf|seccomp|threads SECONDS
 *
 * "busy forbid COMMAND..." runs a command without perf_event_open, as a container would.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/filter.h>
#include <linux/if_alg.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

constexpr int BLOCK = 64 << 10;
constexpr int INSTRUCTIONS = 2000;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int must(long result, const char *what)
{
	if (result < 0) {
		perror(what);
		exit(EXIT_FAILURE);
	}
	return (int)result;
}

static void write_until(int fd, size_t size, double end)
{
	static const char zeroes[BLOCK];

	while (now() < end)
		must(write(fd, zeroes, size), "write");
}

static void hash(double end)
{
	const struct sockaddr_alg algorithm = {
		.salg_family = AF_ALG,
		.salg_type = "hash",
		.salg_name = "wp512",
	};
	const int listener = must(socket(AF_ALG, SOCK_SEQPACKET, 0), "AF_ALG");

	must(bind(listener, (const struct sockaddr *)&algorithm, sizeof(algorithm)), "wp512");
	write_until(must(accept(listener, nullptr, nullptr), "accept"), BLOCK, end);
}

static void files(double end)
{
	for (unsigned int i = 0; now() < end; i++) {
		char name[32];
		int fd;

		snprintf(name, sizeof(name), "file%u", i % 1000);
		unlink(name);
		fd = must(open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), name);
		must(write(fd, name, sizeof(name)), name);
		close(fd);
	}
}

/* A child reads what this process writes. */
static void pour(int from, int to, size_t size, double end)
{
	char block[BLOCK];

	if (must(fork(), "fork") == 0) {
		close(to);
		while (read(from, block, size) > 0)
			continue;
		_exit(EXIT_SUCCESS);
	}
	write_until(to, size, end);
	close(to);
	wait(nullptr);
}

static void tcp(double end)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	const int listener = must(socket(AF_INET, SOCK_STREAM, 0), "socket");
	const int client = must(socket(AF_INET, SOCK_STREAM, 0), "socket");
	socklen_t size = sizeof(address);

	must(bind(listener, (struct sockaddr *)&address, size), "bind");
	must(listen(listener, 1), "listen");
	must(getsockname(listener, (struct sockaddr *)&address, &size), "getsockname");
	must(connect(client, (struct sockaddr *)&address, size), "connect");
	pour(must(accept(listener, nullptr, nullptr), "accept"), client, 1024, end);
}

static void through_pipe(double end)
{
	int ends[2];

	must(pipe(ends), "pipe");
	pour(ends[0], ends[1], 512, end);
}

static void fork_storm(double end)
{
	while (now() < end) {
		if (must(fork(), "fork") == 0)
			_exit(EXIT_SUCCESS);
		wait(nullptr);
	}
}

static void bpf(double end)
{
	static struct bpf_insn code[INSTRUCTIONS] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K,
							.imm = 1 } };
	static const char packet[64];
	static union bpf_attr load, run;

	for (size_t i = 1; i < INSTRUCTIONS - 1; i++)
		code[i] =
			(struct bpf_insn){ .code = BPF_ALU64 | (i % 2 ? BPF_MUL : BPF_DIV) | BPF_K,
					   .imm = (int32_t)(i + 2) };
	code[INSTRUCTIONS - 1].code = BPF_JMP | BPF_EXIT;
	load.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	load.insns = (uintptr_t)code;
	load.insn_cnt = INSTRUCTIONS;
	load.license = (uintptr_t)"GPL";
	snprintf(load.prog_name, sizeof(load.prog_name), "spinner");
	run.test.prog_fd =
		(uint32_t)must(syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load)), "bpf");
	run.test.data_in = (uintptr_t)packet;
	run.test.data_size_in = sizeof(packet);
	run.test.repeat = 100;
	while (now() < end)
		must(syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)), "bpf");
}

static void add_filter(struct sock_filter *code, unsigned short length)
{
	const struct sock_fprog program = { length, code };

	must(prctl(PR_SET_SECCOMP, (unsigned long)SECCOMP_MODE_FILTER, &program), "seccomp");
}

static void forbid(char **command)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
	};

	add_filter(code, sizeof(code) / sizeof(code[0]));
	must(execvp(command[0], command), command[0]);
}

/* The kernel compiles this filter in among the BPF programs, and gives it no name. */
static void seccomp(double end)
{
	static struct sock_filter code[INSTRUCTIONS] = { BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 16) };

	for (uint32_t i = 1; i < INSTRUCTIONS - 1; i++)
		code[i] =
			(struct sock_filter)BPF_STMT(BPF_ALU | (i % 2 ? BPF_MUL : BPF_DIV), i + 2);
	code[INSTRUCTIONS - 1] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
	add_filter(code, INSTRUCTIONS);
	while (now() < end)
		getppid();
}

static void *draw_random_bytes(void *end)
{
	char block[BLOCK];

	prctl(PR_SET_NAME, "second thread");
	while (now() < *(const double *)end)
		must(syscall(SYS_getrandom, block, sizeof(block), 0), "getrandom");
	return nullptr;
}

static void threads(double end)
{
	pthread_t thread;

	if (pthread_create(&thread, nullptr, draw_random_bytes, &end) == 0)
		pthread_join(thread, nullptr);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(double end);
	} kinds[] = {
		{ "hash", hash },	  { "files", files },	  { "tcp", tcp },
		{ "pipe", through_pipe }, { "fork", fork_storm }, { "bpf", bpf },
		{ "seccomp", seccomp },	  { "threads", threads },
	};

	if (argc > 2 && strcmp(argv[1], "forbid") == 0)
		forbid(argv + 2);
	for (size_t i = 0; argc == 3 && i < sizeof(kinds) / sizeof(kinds[0]); i++) {
		if (strcmp(argv[1], kinds[i].name) == 0) {
			prctl(PR_SET_NAME, kinds[i].name);
			kinds[i].run(now() + strtod(argv[2], nullptr));
			return EXIT_SUCCESS;
		}
	}
	return EXIT_FAILURE;
}
