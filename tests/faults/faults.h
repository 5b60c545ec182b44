/*
 * Included before every file of a special build, to send each call that can fail through
 * fault(). FAIL_AT=N makes the Nth such call fail.
 */
#ifndef FAULTS_H
#define FAULTS_H

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* Counts a call. If it is the one to fail, sets errno and returns true. */
bool fault(int errnum);

/* The same for a read. kallsyms takes a thousand in a row, of which only the first few count. */
bool read_fault(void);

#define malloc(...) (fault(ENOMEM) ? nullptr : malloc(__VA_ARGS__))
#define calloc(...) (fault(ENOMEM) ? nullptr : calloc(__VA_ARGS__))
#define realloc(...) (fault(ENOMEM) ? nullptr : realloc(__VA_ARGS__))
#define aligned_alloc(...) (fault(ENOMEM) ? nullptr : aligned_alloc(__VA_ARGS__))
#define strdup(...) (fault(ENOMEM) ? nullptr : strdup(__VA_ARGS__))
#define fdopen(...) (fault(ENOMEM) ? nullptr : fdopen(__VA_ARGS__))
#define open_memstream(...) (fault(ENOMEM) ? nullptr : open_memstream(__VA_ARGS__))
#define opendir(...) (fault(EMFILE) ? nullptr : opendir(__VA_ARGS__))
#define mmap(...) (fault(ENOMEM) ? MAP_FAILED : mmap(__VA_ARGS__))
#define mkostemp(...) (fault(EMFILE) ? -1 : mkostemp(__VA_ARGS__))
#define syscall(...) (fault(EMFILE) ? -1 : syscall(__VA_ARGS__))
#define socketpair(...) (fault(EMFILE) ? -1 : socketpair(__VA_ARGS__))
#define signalfd(...) (fault(EMFILE) ? -1 : signalfd(__VA_ARGS__))
#define timerfd_create(...) (fault(EMFILE) ? -1 : timerfd_create(__VA_ARGS__))
#define epoll_create1(...) (fault(EMFILE) ? -1 : epoll_create1(__VA_ARGS__))
#define fork() (fault(EAGAIN) ? -1 : fork())
#define open(...) (fault(EMFILE) ? -1 : open(__VA_ARGS__))
#define pipe2(...) (fault(EMFILE) ? -1 : pipe2(__VA_ARGS__))
#define posix_spawnp(...) (fault(EAGAIN) ? EAGAIN : posix_spawnp(__VA_ARGS__))
#define read(...) (read_fault() ? -1 : read(__VA_ARGS__))
#define pread(...) (fault(EIO) ? -1 : pread(__VA_ARGS__))
#define write(...) (fault(ENOSPC) ? -1 : write(__VA_ARGS__))
#define fsync(...) (fault(EIO) ? -1 : fsync(__VA_ARGS__))
#define rename(...) (fault(EIO) ? -1 : rename(__VA_ARGS__))

/* Standard error stays whole, or there would be no message to look at. */
#define WRITE_FAULT(stream) ((stream) != stderr && fault(ENOSPC))
#define fwrite(data, size, count, stream) \
	(WRITE_FAULT(stream) ? (size_t)-1 : fwrite(data, size, count, stream))
#define fflush(stream) (WRITE_FAULT(stream) ? EOF : fflush(stream))

#endif
