/* What the reader and the writer of the capture file share. readprofile(5) has the format. */
#ifndef RP_CAPTURE_H
#define RP_CAPTURE_H

#include "profile.h"

#define RP_CAPTURE_MAGIC "readprofile capture format "
constexpr int RP_CAPTURE_VERSION = 2;
constexpr size_t RP_CAPTURE_LIMIT = 1 << 30;

/* The labels that a sample line can have as columns. Its state and slices are written otherwise. */
constexpr enum rp_label RP_COLUMNS = RP_LABEL_STATE;

static inline const char *rp_column_name(enum rp_label label)
{
	static const char names[RP_COLUMNS][8] = { "task", "process", "cgroup", "cpu" };

	return names[label];
}

/* Where the parts of a sample table stand in the file. */
struct rp_capture_order {
	uint32_t *names, *frames;		/* for each number in the file, the table's index */
	uint32_t *name_numbers, *frame_numbers; /* and the reverse */
	struct rp_table rows; /* value: a row; those of one key differ only in their slice */
};

int rp_capture_order_find(struct rp_capture_order *order, const struct rp_samples *samples,
			  struct rp_error *err);
void rp_capture_order_free(struct rp_capture_order *order);

/* The checksum of cksum(1), so that a board without readprofile can check a file too. */
struct rp_checksum {
	uint32_t table[16][256];
	uint32_t crc;
	uint64_t length;
};

void rp_checksum_init(struct rp_checksum *sum);
void rp_checksum_add(struct rp_checksum *sum, const char *text, size_t length);

/* Writes the last line of the file, without its newline. */
constexpr int RP_END_LINE_SIZE = 40;
void rp_checksum_line(const struct rp_checksum *sum, char *line);

#endif
