/* The part of the kernel's interface for perf_event_open(2) that is used here. No libc has it. */
#ifndef RP_PERF_H
#define RP_PERF_H

#include <stdint.h>

enum {
	PERF_TYPE_HARDWARE = 0,
	PERF_TYPE_SOFTWARE = 1,
	PERF_TYPE_TRACEPOINT = 2,
	PERF_FIRST_EVENT = 0, /* cycles in hardware, and cpu-clock in software */
	PERF_CONTEXT_SWITCHES = 3,

	PERF_SAMPLE_IP = 1 << 0,
	PERF_SAMPLE_TID = 1 << 1,
	PERF_SAMPLE_TIME = 1 << 2,
	PERF_SAMPLE_CALLCHAIN = 1 << 5,
	PERF_SAMPLE_RAW = 1 << 10,
	PERF_SAMPLE_CGROUP = 1 << 21,

	PERF_FORMAT_TIME_ENABLED = 1 << 0,
	PERF_FORMAT_LOST = 1 << 4,

	PERF_FLAG_FD_CLOEXEC = 1 << 3,

	PERF_RECORD_LOST = 2,
	PERF_RECORD_COMM = 3,
	PERF_RECORD_EXIT = 4,
	PERF_RECORD_THROTTLE = 5,
	PERF_RECORD_UNTHROTTLE = 6,
	PERF_RECORD_FORK = 7,
	PERF_RECORD_SAMPLE = 9,
	PERF_RECORD_SWITCH = 14,
	PERF_RECORD_SWITCH_CPU_WIDE = 15,
	PERF_RECORD_KSYMBOL = 17,
	PERF_RECORD_CGROUP = 19,

	PERF_MODE_MASK = 7,
	PERF_MODE_KERNEL = 1,
	PERF_MODE_GUEST_KERNEL = 4,
	PERF_MODE_GUEST_USER = 5,
	PERF_MISC_COMM_EXEC = 1 << 13,
	PERF_MISC_SWITCH_OUT = 1 << 13,
	PERF_MISC_PREEMPTED = 1 << 14,

	PERF_KSYMBOL_BPF = 1,
	PERF_KSYMBOL_UNREGISTER = 1 << 0,
};

/* In a callchain, the highest values are markers: they say whose the next addresses are. */
constexpr uint64_t PERF_FIRST_MARKER = (uint64_t)-4095;
constexpr uint64_t PERF_MARKER_KERNEL = (uint64_t)-128;

struct perf_attributes {
	uint32_t type, size;
	uint64_t config, period, sample_type, read_format;
	uint64_t disabled : 1, inherit : 1, : 2, exclude_user : 1, : 1, exclude_hv : 1,
		exclude_idle : 1, : 1, comm : 1, : 2, enable_on_exec : 1, task : 1, watermark : 1,
		: 3, sample_id_all : 1, : 1, exclude_guest : 1, : 1, exclude_callchain_user : 1,
		: 2, use_clockid : 1, context_switch : 1, : 2, ksymbol : 1, : 2, cgroup : 1, : 31;
	uint32_t wakeup_watermark;
	uint32_t unused[10];
	int32_t clockid;
};

/* The first page of a ring. */
struct perf_control {
	uint8_t unused[1024];
	volatile uint64_t head, tail;
};

struct perf_header {
	uint32_t type;
	uint16_t misc, size;
};

/* A sample. Its callchain follows, and then any raw data and the cgroup's ID. */
struct perf_sample {
	struct perf_header header;
	uint64_t ip;
	uint32_t pid, tid;
	uint64_t time, depth;
};

/* The end of every record but a sample. */
struct perf_trailer {
	uint32_t pid, tid;
	uint64_t time;
};

struct perf_lost {
	struct perf_header header;
	uint64_t id, count;
};

/* A name follows it. */
struct perf_comm {
	struct perf_header header;
	uint32_t pid, tid;
};

/* A fork or an exit. */
struct perf_task {
	struct perf_header header;
	uint32_t pid, parent_pid, tid, parent_tid;
};

/* A path follows it. */
struct perf_cgroup {
	struct perf_header header;
	uint64_t id;
};

/* A name follows it. */
struct perf_ksymbol {
	struct perf_header header;
	uint64_t address;
	uint32_t length;
	uint16_t type, flags;
};

#endif
