/* The order of a capture's labels, frames and samples, which keeps the numbers in it short. */
#include <stdlib.h>

#include "capture.h"

/* The names that most rows have come first. */
static int order_names(struct rp_capture_order *order, const struct rp_samples *samples,
		       struct rp_error *err)
{
	const uint32_t count = rp_names_count(&samples->names);
	const uint32_t rows = rp_table_count(&samples->rows);
	struct rp_table ranks = {}; /* key: how many labels of rows are not the name */
	int rc = 0;

	for (uint32_t name = 0; !rc && name < count; name++)
		rc = rp_table_append(&ranks, (uint64_t)rows * RP_TEXT_LABELS, name, err);
	for (uint32_t row = 0; !rc && row < rows; row++) {
		const uint32_t *names =
			rp_labels_at(samples, rp_sample_at(samples, row).labels)->of;

		for (enum rp_label label = 0; label < RP_TEXT_LABELS; label++)
			if (names[label] != RP_NONE)
				rp_table_at(&ranks, names[label])->key--;
	}
	if (!rc)
		rc = rp_table_sort(&ranks, err);
	for (uint32_t i = 0; !rc && i < count; i++) {
		order->names[i] = (uint32_t)rp_table_at(&ranks, i)->value;
		order->name_numbers[order->names[i]] = i;
	}
	rp_table_free(&ranks);
	return rc;
}

/* Frames go depth first, and small subtrees before large ones, so a caller is a few frames back. */
static int order_frames(struct rp_capture_order *order, const struct rp_samples *samples,
			struct rp_error *err)
{
	const uint32_t count = rp_table_count(&samples->frames);
	uint32_t *numbers = order->frame_numbers;
	uint32_t *placed = order->frames, placed_roots = 0; /* the descendants that have a place */
	struct rp_table sizes = {}; /* key: the frames in a subtree; value: its root */
	int rc = 0;

	for (uint32_t frame = 0; !rc && frame < count; frame++)
		rc = rp_table_append(&sizes, 1, frame, err);
	for (uint32_t frame = count; !rc && frame-- > 0;)
		if (rp_frame_caller(samples, frame) != RP_NONE)
			rp_table_at(&sizes, rp_frame_caller(samples, frame))->key +=
				rp_table_at(&sizes, frame)->key;
	if (!rc)
		rc = rp_table_sort(&sizes, err);

	/* At first a frame's number counts from its caller's first callee. */
	for (uint32_t i = 0; !rc && i < count; i++) {
		const struct rp_pair *subtree = rp_table_at(&sizes, i);
		const uint32_t caller = rp_frame_caller(samples, (uint32_t)subtree->value);
		uint32_t *before = caller == RP_NONE ? &placed_roots : &placed[caller];

		numbers[subtree->value] = *before;
		*before += (uint32_t)subtree->key;
	}
	for (uint32_t frame = 0; !rc && frame < count; frame++) {
		if (rp_frame_caller(samples, frame) != RP_NONE)
			numbers[frame] += numbers[rp_frame_caller(samples, frame)] + 1;
		order->frames[numbers[frame]] = frame;
	}
	rp_table_free(&sizes);
	return rc;
}

/* Orders the rows so that those which differ only in their slice stand together, by slice. */
static int order_rows(struct rp_table *order, const struct rp_samples *samples,
		      const uint32_t *numbers, struct rp_error *err)
{
	uint32_t *timeless = rp_alloc_indexes(rp_labels_count(samples), err);
	struct rp_samples sets = {};
	int rc = -1;

	if (!timeless)
		goto out;
	for (uint32_t i = 0; i < rp_labels_count(samples); i++) {
		struct rp_labels labels = *rp_labels_at(samples, i);

		labels.of[RP_LABEL_SLICE] = 0;
		timeless[i] = rp_labels_put(&sets, &labels, err);
		if (timeless[i] == RP_NONE)
			goto out;
	}
	for (uint32_t row = 0; row < rp_table_count(&samples->rows); row++) {
		const uint32_t set = rp_sample_at(samples, row).labels;

		if (rp_table_append(order, rp_labels_at(samples, set)->of[RP_LABEL_SLICE], row,
				    err))
			goto out;
	}
	if (rp_table_sort(order, err))
		goto out;
	for (uint32_t i = 0; i < rp_table_count(order); i++) {
		struct rp_pair *entry = rp_table_at(order, i);
		const struct rp_sample sample = rp_sample_at(samples, (uint32_t)entry->value);

		entry->key = (uint64_t)numbers[sample.frame] * rp_labels_count(&sets) +
			     timeless[sample.labels];
	}
	rc = rp_table_sort(order, err);
out:
	rp_samples_clear(&sets);
	free(timeless);
	return rc;
}

int rp_capture_order_find(struct rp_capture_order *order, const struct rp_samples *samples,
			  struct rp_error *err)
{
	const size_t names = rp_names_count(&samples->names);
	const size_t frames = rp_table_count(&samples->frames);

	*order = (struct rp_capture_order){
		.names = rp_alloc(names, sizeof(uint32_t), err),
		.name_numbers = rp_alloc(names, sizeof(uint32_t), err),
		.frames = rp_alloc(frames, sizeof(uint32_t), err),
		.frame_numbers = rp_alloc(frames, sizeof(uint32_t), err),
	};
	if (order->names && order->name_numbers && order->frames && order->frame_numbers &&
	    order_names(order, samples, err) == 0 && order_frames(order, samples, err) == 0 &&
	    order_rows(&order->rows, samples, order->frame_numbers, err) == 0)
		return 0;
	rp_capture_order_free(order);
	return -1;
}

void rp_capture_order_free(struct rp_capture_order *order)
{
	free(order->names);
	free(order->name_numbers);
	free(order->frames);
	free(order->frame_numbers);
	rp_table_free(&order->rows);
}
