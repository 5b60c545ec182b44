/* From a path to a profile, a capture or a raw one, and to its map. */
#include <stdlib.h>

#include "lib/map/compose.h"
#include "machine.h"
#include "map-validation.h"

struct load {
	const char *map_path; /* may be nullptr */
	const struct rp_map
		*map; /* the caller's or the one read here; nullptr while there is none */
	unsigned int flags;
	struct rp_map *own; /* the one read here */
	struct rp_input input;
	struct rp_profile *profile;
};

static int read_capture(struct rp_profile *profile, struct rp_input *input, struct rp_error *err)
{
	const int rc = rp_capture_read(profile, input, err);

	if (rc > 0)
		return rp_raw_reject(input, err);
	return rc;
}

static int load_capture(struct load *load, struct rp_error *err)
{
	if (read_capture(load->profile, &load->input, err))
		return -1;
	if (load->map_path) {
		load->map = load->own = rp_map_read(load->map_path, load->flags, err);
		if (!load->own)
			return -1;
	}
	if (!load->map || (load->flags & RP_OWN_MAP))
		return 0;
	return rp_profile_check_map(load->profile, load->map, err);
}

/* A partial map is of no use to a raw profile, except as a test of the whole one. */
static int need_whole_map(struct load *load, struct rp_error *err)
{
	const struct rp_profile *profile = load->profile;
	const struct rp_map *part = load->map;

	if (part && !part->partial)
		return 0;
	if (load->map_path)
		load->own = rp_map_read(load->map_path, load->flags, err);
	else if (load->input.procfs)
		load->own = rp_map_for_live(&profile->shape, load->flags, err);
	else
		load->own = rp_map_for_saved(profile->path, load->flags, err);
	load->map = load->own;
	if (!load->own)
		return -1;
	if (part && !profile->forced)
		return rp_map_agrees(load->own, part, err);
	return 0;
}

/* In kvm mode the addresses are those of a guest, of whose kernel nothing is known here. */
static void describe_live(struct rp_origin *origin)
{
	origin->start_ns = rp_clock_ns(CLOCK_REALTIME);
	origin->mode = rp_kernel_mode();
	rp_machine_describe(origin);
	if (origin->mode == RP_MODE_CPU)
		origin->tick_ns = rp_timer_tick_ns();
	if (origin->mode == RP_MODE_KVM)
		origin->release[0] = origin->build_id[0] = '\0';
}

static int load_raw(struct load *load, bool keeps_map, struct rp_error *err)
{
	struct rp_profile *profile = load->profile;
	struct rp_input *input = &load->input;
	uint64_t text_size = UINT64_MAX;
	uint32_t *block = nullptr;
	struct rp_shape shape;
	int rc;

	/* A saved profile's map is read first, as its size limits what an endless pipe can cost. */
	if (!input->procfs) {
		if ((input->size || input->ahead_count < sizeof(shape.word)) &&
		    rp_raw_shape(&shape, input, err))
			return -1;
		if (need_whole_map(load, err))
			return -1;
		if (!profile->forced)
			text_size = rp_map_text_size(load->map);
	}
	rc = rp_raw_scan(profile, input, text_size, &block, err);
	free(block);

	/* The running kernel's map is read last, or the snapshot would show that reading. */
	if (!rc && input->procfs) {
		describe_live(&profile->origin);
		rc = need_whole_map(load, err);
	}
	if (rc || rp_map_validate(profile, load->map, load->flags, err))
		return -1;
	profile->complete = load->own && !keeps_map;
	profile->symbols = rp_profile_extract(profile, load->map, profile->complete, err);
	return profile->symbols ? 0 : -1;
}

static int load_either(struct load *load, const char *path, bool keeps_map, struct rp_error *err)
{
	int rc;

	load->profile = rp_profile_new(path, err);
	if (!load->profile || rp_profile_input(&load->input, path, err))
		return -1;
	load->profile->forced = load->flags & RP_FORCE;
	if (rp_raw_is(&load->input))
		rc = load_raw(load, keeps_map, err);
	else
		rc = load_capture(load, err);
	rp_input_close(&load->input);
	if (rc || !keeps_map || load->own)
		return rc;
	load->own = rp_map_copy(load->profile->symbols, err);
	return load->own ? 0 : -1;
}

struct rp_profile *rp_profile_open(const char *path, const char *map_path, unsigned int flags,
				   struct rp_map **map, struct rp_error *err)
{
	struct load load = { .map_path = map_path, .flags = flags };

	if (load_either(&load, path, true, err) == 0) {
		*map = load.own;
		return load.profile;
	}
	rp_profile_free(load.profile);
	rp_map_free(load.own);
	return nullptr;
}

struct rp_profile *rp_profile_read(const char *path, const struct rp_map *map, unsigned int flags,
				   struct rp_error *err)
{
	struct load load = { .map = map, .flags = flags };
	const int rc = load_either(&load, path, false, err);

	rp_map_free(load.own);
	if (rc == 0)
		return load.profile;
	rp_profile_free(load.profile);
	return nullptr;
}

int rp_shape_read(struct rp_shape *shape, const char *path, struct rp_error *err)
{
	struct rp_profile *capture = nullptr;
	struct rp_input input;
	int rc = -1;

	if (rp_profile_input(&input, path, err))
		return -1;
	if (rp_raw_is(&input))
		rc = rp_raw_shape(shape, &input, err);
	else
		capture = rp_profile_new(input.path, err);
	if (capture && read_capture(capture, &input, err) == 0) {
		*shape = capture->shape;
		shape->path = input.path;
		rc = 0;
	}
	rp_profile_free(capture);
	rp_input_close(&input);
	return rc;
}

struct rp_map *rp_map_find(const char *profile, unsigned int flags, struct rp_error *err)
{
	struct rp_map *map = nullptr;
	struct rp_shape shape;
	struct rp_input input;
	bool raw = true;

	if (!profile)
		return rp_map_find_running((struct rp_map_test){}, flags, err);
	if (rp_is_procfs(profile)) {
		if (rp_shape_read(&shape, profile, err))
			return nullptr;
		return rp_map_for_live(&shape, flags, err);
	}

	/* A look at a pipe would take bytes away from whoever reads the profile. */
	if (strcmp(profile, "-") != 0 && !rp_is_pipe(profile)) {
		if (rp_profile_input(&input, profile, err))
			return nullptr;
		raw = rp_raw_is(&input);
		rp_input_close(&input);
	}
	if (raw)
		return rp_map_for_saved(profile, flags, err);
	rp_profile_free(rp_profile_open(profile, nullptr, flags, &map, err));
	return map;
}
