#include "cuda/gpu_volume.h"

#include "cuda/gpu_array.h"
#include "cuda/gpu_composite.h"

#include <math.h>
#include <stdlib.h>

/* The first two come once for each direction of the rows, when a face first needs them. */
enum { VOXELS, BRICKS = 2, SUMS = 4, FACTORS, LIGHTS, DEPTHS, COLORS, EXTENTS, ARRAY_COUNT };

/* A launch takes about this many samples at most, so that it can be aborted and a display's
 * watchdog does not end it. */
static const double BAND_SAMPLES = 2e9;

struct trc_gpu_volume {
    trc_gpu_array arrays[ARRAY_COUNT];
    uint64_t voxel_edition; /* the last that `stale` takes into account */
    trc_box stale[2];       /* what each copy of the voxels lacks, in grid coordinates */
    size_t sent_bytes;
    bool optional, gave_up;
    trc_error failure;
};

trc_status trc_gpu_volume_create(trc_gpu_volume **copy, trc_error *error)
{
    *copy = NULL;
    TRC_TRY(trc_gpu_find(NULL, error));
    *copy = calloc(1, sizeof **copy);
    return *copy ? TRC_OK : trc_fail(error, TRC_NO_MEMORY, "Not enough memory. Close other data.");
}

/* Points `buffer` at the copy. */
static trc_status send(trc_gpu_array *array, trc_buffer *buffer, size_t bytes, uint64_t version,
                       trc_error *error)
{
    TRC_TRY(trc_gpu_send(array, buffer->data, bytes, version, error));
    buffer->data = array->memory;
    return TRC_OK;
}

static void note_changes(trc_gpu_volume *copy, const trc_frame *frame)
{
    if (copy->voxel_edition == frame->voxel_edition)
        return;
    trc_box changed = copy->voxel_edition == frame->changes.since ? frame->changes.grid
                                                                  : trc_voxels_grid(frame->voxels);
    for (int axis = 0; axis < 2; axis++)
        copy->stale[axis] = trc_box_unite(copy->stale[axis], changed);
    copy->voxel_edition = frame->voxel_edition;
}

/* Sends the rows that have changed in the copy whose rows run along `axis`. */
static trc_status send_voxels(trc_gpu_volume *copy, trc_voxels *voxels, int axis, trc_error *error)
{
    trc_gpu_array *array = &copy->arrays[VOXELS + axis];
    trc_voxel_copy *source = &voxels->copies[axis];
    trc_box grid = trc_voxels_grid(voxels);
    trc_box box = array->memory ? trc_box_intersect(copy->stale[axis], grid) : grid;
    size_t row = source->strides[!axis], slice = source->strides[2];
    TRC_TRY(trc_gpu_reserve(array, slice * grid.high[2], error));
    if (!trc_box_is_empty(box)) {
        size_t first = box.low[2] * slice + box.low[!axis] * row;
        size_t bytes = (box.high[!axis] - box.low[!axis]) * row, slices = box.high[2] - box.low[2];
        TRC_TRY(trc_gpu_copy_strided((char *)array->memory + first,
                                     (char *)source->buffer.data + first, bytes, slice, slices,
                                     error));
        copy->sent_bytes += bytes * slices;
    }
    copy->stale[axis] = (trc_box){0};
    source->buffer.data = array->memory;
    return TRC_OK;
}

static trc_status send_frame(trc_gpu_volume *copy, trc_gpu_frame *whole, trc_error *error)
{
    trc_gpu_array *arrays = copy->arrays;
    int axis = whole->face.axes[0];
    trc_occupancy *occupancy = &whole->bricks.occupancy[axis];
    trc_transfer *transfer = &whole->transfer;
    uint64_t maps = whole->frame.map_edition;
    TRC_TRY(send_voxels(copy, &whole->voxels, axis, error));
    TRC_TRY(send(&arrays[BRICKS + axis], &occupancy->bits,
                 occupancy->strides[2] * whole->bricks.count[2], maps, error));
    TRC_TRY(send(&arrays[SUMS], &transfer->sums, (transfer->bins + 2) * sizeof(trc_transfer_sums),
                 maps, error));
    if (transfer->gradient_opacity.count > 0)
        TRC_TRY(send(&arrays[FACTORS], &transfer->gradient_factors,
                     sizeof(float[TRC_GRADIENT_FACTORS]), 0, error));
    if (whole->view.shade)
        TRC_TRY(send(&arrays[LIGHTS], &whole->lighting.lights,
                     whole->lighting.count * sizeof(trc_prepared_light), 0, error));
    if (!whole->view.depth)
        return TRC_OK;
    TRC_TRY(trc_gpu_send(&arrays[DEPTHS], whole->view.depth,
                         sizeof(float) * whole->image.width * whole->image.height, 0, error));
    whole->view.depth = arrays[DEPTHS].memory;
    return TRC_OK;
}

static trc_status composite_bands(const trc_gpu_frame *whole, void *colors, trc_error *error)
{
    const trc_face *face = &whole->face;
    trc_progress progress = whole->frame.progress;
    size_t row = sizeof(uint64_t) * face->size[0];
    double row_samples = (double)face->size[0] * face->steps * (face->end_slab - face->first_slab);
    double tiles = fmin(BAND_SAMPLES / fmax(row_samples, 1), face->size[1]) / TRC_TILE_HEIGHT;
    int most = TRC_TILE_HEIGHT * (int)ceil(tiles);
    for (int first = 0; first < face->size[1]; first += most) {
        if (progress.report && !progress.report(progress.context, (double)first / face->size[1]))
            return trc_fail(error, TRC_ABORTED, "Aborted.");
        int rows = face->size[1] - first < most ? face->size[1] - first : most;
        TRC_TRY(trc_gpu_composite(whole, first, rows, error));
        TRC_TRY(trc_gpu_copy((char *)colors + first * row,
                             (char *)whole->frame.colors + first * row, rows * row, error));
    }
    return TRC_OK;
}

static trc_status draw(trc_gpu_volume *copy, const trc_frame *frame, trc_error *error)
{
    trc_gpu_array *arrays = copy->arrays;
    trc_gpu_frame whole = {*frame,           *frame->view,     *frame->voxels, *frame->bricks,
                           *frame->transfer, *frame->lighting, *frame->face,   *frame->image};
    size_t bytes = sizeof(uint64_t) * frame->face->size[0] * frame->face->size[1];
    note_changes(copy, frame);
    TRC_TRY(send_frame(copy, &whole, error));
    TRC_TRY(trc_gpu_reserve(&arrays[COLORS], bytes, error));
    whole.frame.colors = arrays[COLORS].memory;
    if (frame->view->depth) {
        TRC_TRY(trc_gpu_reserve(&arrays[EXTENTS], 2 * bytes, error));
        whole.frame.extents = arrays[EXTENTS].memory;
        whole.frame.cuts = (char *)whole.frame.extents + bytes;
    }
    TRC_TRY(composite_bands(&whole, frame->colors, error));
    if (frame->view->depth) {
        TRC_TRY(trc_gpu_copy(frame->extents, whole.frame.extents, bytes, error));
        TRC_TRY(trc_gpu_copy(frame->cuts, whole.frame.cuts, bytes, error));
    }
    return TRC_OK;
}

static trc_status composite(void *context, const trc_frame *frame, trc_error *error)
{
    trc_gpu_volume *copy = context;
    trc_status status = copy->gave_up ? TRC_INVALID : draw(copy, frame, &copy->failure);
    if (status == TRC_OK)
        return TRC_OK;
    if (status != TRC_ABORTED) {
        trc_gpu_arrays_free(copy->arrays, ARRAY_COUNT);
        copy->gave_up = copy->optional;
    }
    return trc_fail(error, status, "%s", copy->failure.message);
}

trc_compositor trc_gpu_volume_compositor(trc_gpu_volume *copy, bool optional)
{
    copy->optional = optional;
    copy->gave_up &= optional;
    return (trc_compositor){composite, copy, optional};
}

const trc_error *trc_gpu_volume_failure(const trc_gpu_volume *copy)
{
    return copy->gave_up ? &copy->failure : NULL;
}

size_t trc_gpu_volume_sent_bytes(const trc_gpu_volume *copy)
{
    return copy->sent_bytes;
}

void trc_gpu_volume_destroy(trc_gpu_volume *copy)
{
    if (copy)
        trc_gpu_arrays_free(copy->arrays, ARRAY_COUNT);
    free(copy);
}
