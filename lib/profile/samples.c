/* Adding up sample tables, and keeping their labels few. */
#include <stdlib.h>

#include "samples.h"

uint32_t rp_labels_put(struct rp_samples *samples, const struct rp_labels *labels,
		       struct rp_error *err)
{
	const uint64_t key = rp_labels_hash(labels);
	const uint32_t set = rp_table_find(&samples->label_index, key);

	if (set != RP_NONE)
		return set;
	if (rp_table_reserve(&samples->label_index, 1, err) ||
	    rp_buffer_append(&samples->label_sets, labels, sizeof(*labels), err))
		return RP_NONE;
	return rp_table_put(&samples->label_index, key);
}

struct rp_labels *rp_labels_copy(const struct rp_samples *samples, struct rp_error *err)
{
	struct rp_labels *copy = rp_alloc(rp_labels_count(samples), sizeof(*copy), err);

	if (copy && samples->label_sets.used)
		memcpy(copy, samples->label_sets.data, samples->label_sets.used);
	return copy;
}

static bool is_kept(struct rp_addition how, uint32_t row)
{
	return !how.kept || how.kept[row];
}

/* Returns the index in `to` of each label set of `from`. Only those of kept rows are added. */
static uint32_t *add_labels(struct rp_samples *to, const struct rp_samples *from,
			    struct rp_addition how, struct rp_error *err)
{
	uint32_t *sets = rp_alloc_indexes(rp_labels_count(from), err);

	for (uint32_t row = 0; sets && row < rp_table_count(&from->rows); row++) {
		const uint32_t set = rp_sample_at(from, row).labels;
		struct rp_labels labels;

		if (sets[set] != RP_NONE || !is_kept(how, row))
			continue;
		labels = how.relabel ? how.relabel[set] : *rp_labels_at(from, set);
		for (size_t label = 0; label < RP_TEXT_LABELS; label++) {
			const char *name = rp_label_text(from, labels.of[label]);

			if (labels.of[label] == RP_NONE)
				continue;
			labels.of[label] = rp_names_put(&to->names, name, strlen(name), err);
			if (labels.of[label] == RP_NONE)
				goto fail;
		}
		sets[set] = rp_labels_put(to, &labels, err);
		if (sets[set] == RP_NONE)
			goto fail;
	}
	return sets;
fail:
	free(sets);
	return nullptr;
}

/* Returns the index in `to` of each frame of `from`. Only those of kept rows are added. */
static uint32_t *add_frames(struct rp_samples *to, const struct rp_samples *from,
			    struct rp_addition how, struct rp_error *err)
{
	const uint32_t count = rp_table_count(&from->frames), needed = 0;
	uint32_t *frames;

	if (rp_table_reserve(&to->frames, count, err))
		return nullptr;
	frames = rp_alloc_indexes(count, err);
	if (!frames)
		return nullptr;
	for (uint32_t row = 0; row < rp_table_count(&from->rows); row++)
		if (is_kept(how, row))
			frames[rp_sample_at(from, row).frame] = needed;
	for (uint32_t i = count; i-- > 0;)
		if (frames[i] == needed && rp_frame_caller(from, i) != RP_NONE)
			frames[rp_frame_caller(from, i)] = needed;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t caller = rp_frame_caller(from, i);

		if (frames[i] != needed)
			continue;
		if (caller != RP_NONE)
			caller = frames[caller];
		frames[i] = rp_table_put(
			&to->frames,
			rp_key(caller, rp_moved(how.moves, rp_frame_position(from, i))));
	}
	return frames;
}

int rp_samples_add_wait(struct rp_samples *samples, uint32_t row, struct rp_wait_time time,
			struct rp_error *err)
{
	struct rp_wait_time *sum;

	if (rp_buffer_extend(&samples->waits, (row + 1) * sizeof(*sum), err))
		return -1;
	sum = (struct rp_wait_time *)samples->waits.data + row;
	sum->ns += time.ns;
	sum->longest_ns = rp_max(sum->longest_ns, time.longest_ns);
	samples->wait_ns += time.ns;
	return 0;
}

/* Adds the rows under their new label sets, and under their new frames unless that is nullptr. */
static int add_rows(struct rp_samples *to, const struct rp_samples *from, struct rp_addition how,
		    const uint32_t *sets, const uint32_t *frames, struct rp_error *err)
{
	const uint32_t count = rp_table_count(&from->rows);
	const size_t most_waits = (rp_table_count(&to->rows) + count) * sizeof(struct rp_wait_time);

	/* With room for all, no row can fail. */
	if (rp_table_reserve(&to->rows, count, err) ||
	    (from->wait_ns && rp_buffer_reserve(&to->waits, most_waits - to->waits.used, err)))
		return -1;
	for (uint32_t i = 0; i < count; i++) {
		const struct rp_sample sample = rp_sample_at(from, i);
		const uint32_t frame = frames ? frames[sample.frame] : sample.frame;
		uint32_t row;

		if (!is_kept(how, i))
			continue;
		row = rp_table_put(&to->rows, rp_key(frame, sets[sample.labels]));
		rp_table_at(&to->rows, row)->value += sample.count;
		if (rp_wait_at(from, i).ns)
			rp_samples_add_wait(to, row, rp_wait_at(from, i), err);
	}
	return 0;
}

int rp_samples_add(struct rp_samples *to, const struct rp_samples *from, struct rp_addition how,
		   struct rp_error *err)
{
	uint32_t *sets = add_labels(to, from, how, err);
	uint32_t *frames = sets ? add_frames(to, from, how, err) : nullptr;
	const int rc = frames ? add_rows(to, from, how, sets, frames, err) : -1;

	free(sets);
	free(frames);
	return rc;
}

int rp_samples_relabel(struct rp_samples *samples, const struct rp_labels *relabel,
		       struct rp_error *err)
{
	const struct rp_addition how = { .relabel = relabel };
	struct rp_samples fresh = {};
	uint32_t *sets = add_labels(&fresh, samples, how, err);

	if (!sets || add_rows(&fresh, samples, how, sets, nullptr, err)) {
		rp_samples_clear(&fresh);
		free(sets);
		return -1;
	}
	fresh.frames = samples->frames;
	samples->frames = (struct rp_table){};
	rp_samples_clear(samples);
	*samples = fresh;
	free(sets);
	return 0;
}

/* Keeps the `most` largest values of a text label. A CPU sample counts as a millisecond. */
static int merge_smallest(struct rp_samples *samples, enum rp_label label, uint32_t most,
			  struct rp_error *err)
{
	const uint32_t names = rp_names_count(&samples->names);
	struct rp_table weights = {}; /* key: a name's weight as this label; value: the name */
	struct rp_labels *relabel = rp_labels_copy(samples, err);
	bool *kept = relabel ? rp_alloc(names, sizeof(*kept), err) : nullptr;
	uint32_t merged;
	int rc = kept ? 0 : -1;

	for (uint32_t name = 0; !rc && name < names; name++)
		rc = rp_table_append(&weights, 0, name, err);
	for (uint32_t i = 0; !rc && i < rp_table_count(&samples->rows); i++) {
		const uint32_t name = relabel[rp_sample_at(samples, i).labels].of[label];

		if (name != RP_NONE)
			rp_table_at(&weights, name)->key +=
				rp_sample_weight(samples, i, false) * RP_NS_PER_MS +
				rp_sample_weight(samples, i, true);
	}
	if (!rc)
		rc = rp_table_sort(&weights, err);

	/* One beyond the limit may be the merged group itself. */
	if (rc || !rp_table_at(&weights, names - most - 2)->key)
		goto out;
	for (uint32_t i = names - most; i < names; i++)
		kept[rp_table_at(&weights, i)->value] = true;
	merged = rp_names_put(&samples->names, RP_MERGED, strlen(RP_MERGED), err);
	for (uint32_t i = 0; i < rp_labels_count(samples); i++)
		if (relabel[i].of[label] != RP_NONE && !kept[relabel[i].of[label]])
			relabel[i].of[label] = merged;
	rc = merged == RP_NONE ? -1 : rp_samples_relabel(samples, relabel, err);
out:
	rp_table_free(&weights);
	free(kept);
	free(relabel);
	return rc;
}

int rp_samples_limit(struct rp_samples *samples, struct rp_error *err)
{
	static const uint32_t most[RP_TEXT_LABELS] = {
		[RP_LABEL_TASK] = 65536,
		[RP_LABEL_PROCESS] = 1000,
		[RP_LABEL_CGROUP] = 1000,
	};

	for (enum rp_label label = 0; label < RP_TEXT_LABELS; label++)
		if (rp_names_count(&samples->names) > most[label] + 1 &&
		    merge_smallest(samples, label, most[label], err))
			return -1;
	return 0;
}

void rp_samples_clear(struct rp_samples *samples)
{
	rp_table_free(&samples->frames);
	rp_table_free(&samples->rows);
	rp_table_free(&samples->label_index);
	rp_names_free(&samples->names);
	free(samples->label_sets.data);
	free(samples->waits.data);
	*samples = (struct rp_samples){};
}
