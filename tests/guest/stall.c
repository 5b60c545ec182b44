/*
 * Workloads that wait, or that are hard to sample. Each is a task that is named after it:
 *
 *	stall fsync|mmap|directory|futex|nap|pingpong SECONDS
 *	stall inline|jobs|processes COUNT	the same jobs, or each in a thread or a process
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

constexpr int THREADS = 4;
constexpr int PAGE = 4096;
constexpr int MAPPING = 1 << 20;

struct work {
	double amount, end;
	pthread_mutex_t mutex;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void check(long result)
{
	if (result < 0) {
		perror("stall");
		exit(EXIT_FAILURE);
	}
}

static void *commit(void *user)
{
	static const char page[PAGE];
	const int fd = open("journal", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	check(fd);
	while (now() < ((const struct work *)user)->end) {
		check(write(fd, page, sizeof(page)));
		check(fsync(fd));
	}
	close(fd);
	return nullptr;
}

static void *map_and_touch(void *user)
{
	while (now() < ((const struct work *)user)->end)
		check(munmap(mmap(nullptr, MAPPING, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
			     MAPPING));
	return nullptr;
}

static void *make_files(void *user)
{
	char name[32];

	snprintf(name, sizeof(name), "file%ld", syscall(SYS_gettid));
	while (now() < ((const struct work *)user)->end) {
		check(close(creat(name, 0600)));
		check(unlink(name));
	}
	return nullptr;
}

static void *hold_mutex(void *user)
{
	struct work *work = user;

	while (now() < work->end) {
		pthread_mutex_lock(&work->mutex);
		for (const double until = now() + 0.002; now() < until;)
			continue;
		pthread_mutex_unlock(&work->mutex);
	}
	return nullptr;
}

/* Sleeps for so long in all, with some work between the sleeps. */
static void *nap(void *user)
{
	const double each = ((const struct work *)user)->amount / 4;

	for (int i = 0; i < 4; i++) {
		nanosleep(&(struct timespec){ .tv_nsec = (long)(each * 1e9) }, nullptr);
		for (const double until = now() + 0.1; now() < until;)
			continue;
	}
	return nullptr;
}

/* Prints how many times a byte went to a child and back. */
static void *pingpong(void *user)
{
	int there[2], back[2];
	long rounds = 0;
	char byte = 0;

	check(pipe(there));
	check(pipe(back));
	if (fork() == 0) {
		close(there[1]);
		while (read(there[0], &byte, 1) == 1)
			check(write(back[1], &byte, 1));
		_exit(EXIT_SUCCESS);
	}
	for (; rounds % 256 || now() < ((const struct work *)user)->end; rounds++) {
		check(write(there[1], &byte, 1));
		check(read(back[0], &byte, 1));
	}
	close(there[1]);
	wait(nullptr);
	printf("%ld\n", rounds);
	return nullptr;
}

/* Less than a millisecond in the kernel, even in an emulator. */
static void *job(void *unused)
{
	char bytes[PAGE];

	check(syscall(SYS_getrandom, bytes, sizeof(bytes), 0));
	return unused;
}

static void in_threads(void *(*run)(void *), void *user, size_t count)
{
	pthread_t threads[THREADS];

	for (size_t i = 0; i < count; i++)
		check(-pthread_create(&threads[i], nullptr, run, user));
	for (size_t i = 0; i < count; i++)
		pthread_join(threads[i], nullptr);
}

static void *jobs_inline(void *user)
{
	for (int i = 0; i < (int)((const struct work *)user)->amount; i++)
		job(nullptr);
	return nullptr;
}

static void *jobs_in_threads(void *user)
{
	for (int i = 0; i < (int)((const struct work *)user)->amount; i++)
		in_threads(job, nullptr, 1);
	return nullptr;
}

static void *jobs_in_processes(void *user)
{
	for (int i = 0; i < (int)((const struct work *)user)->amount; i++) {
		if (fork() == 0)
			_exit(job(nullptr) != nullptr);
		wait(nullptr);
	}
	return nullptr;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void *(*run)(void *work);
		size_t threads; /* 0 for the main thread alone */
	} kinds[] = {
		{ "fsync", commit, 0 },
		{ "mmap", map_and_touch, THREADS },
		{ "directory", make_files, THREADS },
		{ "futex", hold_mutex, THREADS },
		{ "nap", nap, 0 },
		{ "pingpong", pingpong, 0 },
		{ "inline", jobs_inline, 0 },
		{ "jobs", jobs_in_threads, 0 },
		{ "processes", jobs_in_processes, 0 },
	};
	struct work work = { .mutex = PTHREAD_MUTEX_INITIALIZER };

	for (size_t i = 0; argc == 3 && i < sizeof(kinds) / sizeof(kinds[0]); i++) {
		if (strcmp(argv[1], kinds[i].name) != 0)
			continue;
		prctl(PR_SET_NAME, kinds[i].name);
		work.amount = strtod(argv[2], nullptr);
		work.end = now() + work.amount;
		if (kinds[i].threads)
			in_threads(kinds[i].run, &work, kinds[i].threads);
		else
			kinds[i].run(&work);
		return EXIT_SUCCESS;
	}
	return EXIT_FAILURE;
}
