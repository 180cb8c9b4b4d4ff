#include "scan/segments.h"

#include "base/statistics.h"
#include "base/volume_line.h"

#include <stdlib.h>
#include <string.h>

/* Frames lie on one slice if their offsets differ by less than this many millimetres. */
static const double SAME_SLICE = 0.01;

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the segments. Close other data.");
}

/* Sorts `offsets`, and leaves one for each slice. Returns how many are left. */
static size_t merge_offsets(double *offsets, size_t count)
{
    trc_sort_values(offsets, count);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (offsets[i] - offsets[kept - 1] > SAME_SLICE)
            offsets[kept++] = offsets[i];
    return kept;
}

/* Returns about `step` if all offsets lie on a grid with that step, and otherwise 0. */
static double fit_step(const double *offsets, size_t count, double step)
{
    const double span = offsets[count - 1] - offsets[0];
    if (!(step > 0) || count == 1)
        return fmax(step, 0);
    step =
        span / fmax(round(span / step), 1) / step > 0.98 ? span / fmax(round(span / step), 1) : 0;
    for (size_t i = 1; step > 0 && i < count; i++) {
        const double slice = (offsets[i] - offsets[0]) / step;
        if (fabs(slice - round(slice)) > 0.1 || offsets[i] - offsets[i - 1] < step / 2)
            return 0;
    }
    return step;
}

typedef struct slice_grid {
    double normal[3], *offsets, *thicknesses; /* of the distinct slices */
    size_t count;
    double step;
} slice_grid;

static size_t find_slice(const slice_grid *grid, const trc_segment_frame *frame)
{
    const size_t count = trc_count_up_to(grid->offsets, grid->count,
                                         trc_dot(frame->position, grid->normal) + SAME_SLICE / 2);
    return count ? count - 1 : 0;
}

/* Gives the part of the normal that slice `i` covers. It reaches halfway to the next, unless frames
 * are missing there. */
static void find_cover(const slice_grid *grid, size_t i, double cover[2])
{
    for (int side = 0; side < 2; side++) {
        const size_t next = side ? i + (i + 1 < grid->count) : i - (i > 0);
        const double gap = fabs(grid->offsets[next] - grid->offsets[i]);
        const bool is_bridged =
            next != i && gap < 1.3 * fmax(grid->thicknesses[i], grid->thicknesses[next]);
        cover[side] = grid->offsets[i] + (side - 0.5) * (is_bridged ? gap : grid->thicknesses[i]);
    }
}

/* Frames that differ in thickness or lie unevenly are spread over slices of a quarter of the
 * narrowest gap. */
static void choose_step(slice_grid *grid, double spacing)
{
    double narrowest = grid->count > 1 ? INFINITY : 1, *thicknesses = grid->thicknesses;
    bool are_alike = true;
    for (size_t i = 1; i < grid->count; i++) {
        narrowest = fmin(narrowest, grid->offsets[i] - grid->offsets[i - 1]);
        are_alike &= fabs(thicknesses[i] - thicknesses[0]) <= 0.05 * thicknesses[0];
    }
    const double candidates[] = {fabs(spacing), thicknesses[0], narrowest};
    for (int i = 0; are_alike && i < 3 && grid->step == 0; i++)
        grid->step = fit_step(grid->offsets, grid->count, candidates[i]);
    for (size_t i = 0; i < grid->count; i++)
        thicknesses[i] = grid->step > 0 ? grid->step : fmax(thicknesses[i], narrowest);
    grid->step = grid->step > 0 ? grid->step : narrowest / 4;
}

static trc_status place_frames(trc_segment_frame *frames, size_t frame_count,
                               const slice_grid *grid, trc_matrix *index_to_world, int *count,
                               trc_error *error)
{
    const trc_segment_frame *ends[2] = {frames, frames};
    for (const trc_segment_frame *frame = frames; frame < frames + frame_count; frame++) {
        const double offset = trc_dot(frame->position, grid->normal);
        ends[0] = offset < trc_dot(ends[0]->position, grid->normal) ? frame : ends[0];
        ends[1] = offset > trc_dot(ends[1]->position, grid->normal) ? frame : ends[1];
    }
    const double steps = (grid->offsets[grid->count - 1] - grid->offsets[0]) / grid->step;
    if (!(steps < TRC_MAX_VOLUME_SIDE - 1))
        return trc_fail(error, TRC_TOO_LARGE, "Its frames span over %d slices.",
                        TRC_MAX_VOLUME_SIDE);
    *count = (int)round(steps) + 1;
    for (int axis = 0; axis < 3; axis++) {
        index_to_world->m[axis][3] = ends[0]->position[axis];
        index_to_world->m[axis][2] =
            grid->count > 1 ? (ends[1]->position[axis] - ends[0]->position[axis]) / steps
                            : grid->normal[axis] * grid->step;
    }
    trc_matrix to_index;
    const bool is_regular = trc_matrix_invert(index_to_world, &to_index);
    for (trc_segment_frame *frame = frames; frame < frames + frame_count; frame++) {
        double at[3], cover[2];
        trc_matrix_apply(&to_index, frame->position, at);
        if (!is_regular || !(fabs(at[0]) + fabs(at[1]) < 0.3))
            return trc_fail(error, TRC_INVALID,
                            "Its frames do not lie on one grid. Export it again.");
        find_cover(grid, find_slice(grid, frame), cover);
        for (int side = 0; side < 2; side++)
            frame->slices[side] = (int)fmin(
                fmax(ceil((cover[side] - grid->offsets[0]) / grid->step - 0.01), 0), *count);
    }
    return TRC_OK;
}

trc_status trc_place_segment_frames(trc_segment_frame *frames, size_t frame_count, double spacing,
                                    trc_matrix *index_to_world, int *count, trc_error *error)
{
    double(*m)[4] = index_to_world->m;
    slice_grid grid = {.offsets = calloc(2 * frame_count, sizeof(double))};
    if (!grid.offsets)
        return no_memory(error);
    trc_cross((double[]){m[0][0], m[1][0], m[2][0]}, (double[]){m[0][1], m[1][1], m[2][1]},
              grid.normal);
    trc_normalize(grid.normal);
    for (size_t i = 0; i < frame_count; i++)
        grid.offsets[i] = trc_dot(frames[i].position, grid.normal);
    trc_status status = trc_fail(error, TRC_INVALID, "A frame's position is not a number.");
    if (trc_all_finite(grid.offsets, frame_count)) {
        grid.count = merge_offsets(grid.offsets, frame_count);
        grid.thicknesses = grid.offsets + frame_count;
        for (size_t i = 0; i < frame_count; i++)
            grid.thicknesses[find_slice(&grid, &frames[i])] = frames[i].thickness;
        choose_step(&grid, spacing);
        status = place_frames(frames, frame_count, &grid, index_to_world, count, error);
    }
    free(grid.offsets);
    return status;
}

/* Returns the first bit from `bit` on that is `wanted`, or else `end`. */
static size_t find_bit(const trc_segment_pixels *pixels, size_t bit, size_t end, bool wanted)
{
    for (; bit < end; bit = bit / 8 * 8 + 64) {
        uint64_t word = 0;
        if (bit / 8 + sizeof word <= pixels->size)
            memcpy(&word, pixels->bytes + bit / 8, sizeof word);
        else
            memcpy(&word, pixels->bytes + bit / 8, pixels->size - bit / 8);
        if ((word = (wanted ? word : ~word) >> bit % 8))
            return bit + __builtin_ctzll(word) < end ? bit + __builtin_ctzll(word) : end;
    }
    return end;
}

static int read_label(const trc_segment_pixels *pixels, const trc_segment_frame *frame, size_t bit)
{
    const uint8_t *at = pixels->bytes + bit / 8;
    const int value = pixels->bits == 1   ? *at >> bit % 8 & 1
                      : pixels->bits == 8 ? *at
                                          : at[0] | at[1] << 8;
    if (frame->label)
        return 2 * value >= pixels->full ? frame->label : 0;
    return value == pixels->padding ? 0 : value;
}

static bool add_frame(const trc_segment_pixels *pixels, const trc_segment_frame *frame,
                      size_t start, trc_list *runs)
{
    const size_t bits = pixels->bits, row_bits = bits * pixels->width,
                 end = start + row_bits * pixels->height;
    for (size_t bit = start; (bit = find_bit(pixels, bit, end, true)) < end;) {
        const size_t first = bit -= (bit - start) % bits, y = (first - start) / row_bits,
                     row_end = start + (y + 1) * row_bits;
        const int label = read_label(pixels, frame, first);
        if (bits == 1)
            bit = find_bit(pixels, bit, row_end, false);
        while (bit < row_end && read_label(pixels, frame, bit) == label)
            bit += bits;
        trc_segment_run run = {label, (first - start) % row_bits / bits, y, 0,
                               (bit - first) / bits};
        for (run.z = frame->slices[0]; label && run.z < frame->slices[1]; run.z++)
            if (!trc_list_append(runs, &run, sizeof run))
                return false;
    }
    return true;
}

trc_status trc_find_segment_runs(const trc_segment_pixels *pixels, const trc_segment_frame *frames,
                                 size_t frame_count, trc_list *runs, trc_error *error)
{
    size_t frame_bits = (size_t)pixels->width * pixels->height * pixels->bits;
    const size_t packed = (frame_bits * frame_count + 7) / 8, padded = (frame_bits + 7) / 8;
    if (pixels->size < packed)
        return trc_fail(error, TRC_INVALID, "Its pixels are cut short. Copy it again.");
    /* The standard packs frames with no gap, but some programs start each on a byte. */
    if (pixels->size > packed + packed % 2 && pixels->size >= padded * frame_count)
        frame_bits = 8 * padded;
    for (size_t i = 0; i < frame_count; i++)
        if (!add_frame(pixels, &frames[i], i * frame_bits, runs))
            return no_memory(error);
    return TRC_OK;
}

/* Sorts the runs' numbers by label. Those of label n are from `starts[n]` up to `starts[n + 1]`. */
static void sort_by_label(const trc_segment_run *runs, size_t count, size_t *starts, size_t *order)
{
    for (size_t i = 0; i < count; i++)
        starts[runs[i].label]++;
    for (int label = 1; label <= TRC_SEGMENT_LABELS; label++)
        starts[label] += starts[label - 1];
    for (size_t i = count; i-- > 0;)
        order[--starts[runs[i].label]] = i;
}

/* Tests whether a bitmap of the image has any voxel of a run. If `claims`, it sets them all. */
static bool meets(uint64_t *bitmap, const int size[3], const trc_segment_run *run, bool claims)
{
    size_t bit = trc_box_index(trc_box_of_size(size), (int[]){run->x, run->y, run->z});
    uint64_t found = 0;
    for (const size_t end = bit + run->count; bit < end; bit = bit / 64 * 64 + 64) {
        const uint64_t mask = (end - bit < 64 ? (1ULL << (end - bit)) - 1 : ~0ULL) << bit % 64;
        found |= bitmap[bit / 64] & mask;
        if (claims)
            bitmap[bit / 64] |= mask;
    }
    return found;
}

static trc_status fill_layers(const trc_segment_run *runs, const size_t *starts,
                              const size_t *order, const int size[3], uint64_t **bitmaps,
                              uint8_t *layers, trc_error *error)
{
    for (int label = 1; label < TRC_SEGMENT_LABELS; label++) {
        int layer = 0;
        for (size_t i = starts[label]; bitmaps[layer] && i < starts[label + 1];)
            if (meets(bitmaps[layer], size, &runs[order[i++]], false))
                layer++, i = starts[label];
        if (layer == TRC_MAX_LAYERS)
            return trc_fail(error, TRC_TOO_LARGE, "Over %d of its segments overlap each other.",
                            TRC_MAX_LAYERS);
        if (!bitmaps[layer])
            bitmaps[layer] =
                calloc(trc_box_count(trc_box_of_size(size)) / 64 + 1, sizeof **bitmaps);
        if (!bitmaps[layer])
            return no_memory(error);
        for (size_t i = starts[label]; i < starts[label + 1]; i++)
            meets(bitmaps[layer], size, &runs[order[i]], true);
        layers[label] = (uint8_t)layer;
    }
    return TRC_OK;
}

trc_status trc_assign_layers(const trc_segment_run *runs, size_t run_count, const int size[3],
                             uint8_t *layers, int *layer_count, trc_error *error)
{
    uint64_t *bitmaps[TRC_MAX_LAYERS + 1] = {0};
    size_t *starts = calloc(TRC_SEGMENT_LABELS + 1 + run_count, sizeof *starts);
    if (!starts)
        return no_memory(error);
    size_t *order = starts + TRC_SEGMENT_LABELS + 1;
    sort_by_label(runs, run_count, starts, order);
    const trc_status status = fill_layers(runs, starts, order, size, bitmaps, layers, error);
    for (*layer_count = 0; bitmaps[*layer_count]; ++*layer_count)
        free(bitmaps[*layer_count]);
    free(starts);
    return status;
}

void trc_paint_segments(const trc_segment_run *runs, size_t run_count, const uint8_t *layers,
                        const trc_volume *image, int first, int end, void *voxels)
{
    const trc_box box = {{0, 0, first}, {image->size[0], image->size[1], end}};
    const size_t stride = image->components;
    memset(voxels, 0, trc_box_count(box) * stride * trc_scalar_size(image->type));
    for (const trc_segment_run *run = runs; run < runs + run_count; run++) {
        if (run->z < first || run->z >= end)
            continue;
        const size_t start =
            trc_box_index(box, (int[]){run->x, run->y, run->z}) * stride + layers[run->label];
        const trc_segment_run own = *run;
        for (size_t i = 0; i < own.count; i++)
            if (image->type == TRC_UINT8)
                ((uint8_t *)voxels)[start + i * stride] = (uint8_t)own.label;
            else
                ((uint16_t *)voxels)[start + i * stride] = own.label;
    }
}

trc_status trc_renumber_labels(void *voxels, trc_scalar_type type, size_t count, size_t stride,
                               const trc_renumbering *changes, size_t change_count,
                               trc_error *error)
{
    const trc_volume all = {.voxels = voxels, .type = type};
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        trc_read_scalars(&all, i * stride, 1, 1, &value);
        for (size_t k = 0; value != 0 && k < change_count; k++) {
            if (value != changes[k].from)
                continue;
            trc_store_scalar(type, changes[k].to,
                             (char *)voxels + i * stride * trc_scalar_size(type));
            trc_read_scalars(&all, i * stride, 1, 1, &value);
            if (value != changes[k].to)
                return trc_fail(error, TRC_TOO_LARGE,
                                "It has more segments than its voxels' type can number.");
            break;
        }
    }
    return TRC_OK;
}
