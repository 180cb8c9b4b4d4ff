#include "cuda/gpu_volume.h"

#include "cuda/gpu_array.h"
#include "cuda/gpu_composite.h"

#include <math.h>
#include <stdlib.h>

/* The arrays on the GPU. VOXELS and BRICKS have two each, for rows along x and along y, which are
 * uploaded when a face first needs them. */
enum {
    VOXELS,
    BRICKS = 2,
    SUMS = 4,
    FACTORS,
    LIGHTS,
    LIGHT_VOLUME,
    LABELS,
    LABEL_STYLES,
    OVERLAY_LEVELS,
    OVERLAY_LABELS,
    OVERLAY_STYLES,
    DEPTHS,
    COLORS,
    DEPTH_RANGES,
    ARRAY_COUNT
};

/* The most samples in one launch, roughly. Short launches let a picture be aborted, and keep a
 * display's watchdog from ending them. */
static const double BAND_SAMPLES = 2e9;

struct trc_gpu_volume {
    trc_gpu_array arrays[ARRAY_COUNT];
    uint64_t voxel_version; /* the latest version that `stale` accounts for */
    trc_box stale[2];       /* the dirty extent of each copy of the voxels, in grid coordinates */
    size_t sent_bytes;
    bool optional, gave_up;
    trc_error failure;
};

trc_status trc_gpu_volume_create(trc_gpu_volume **gpu, trc_error *error)
{
    *gpu = NULL;
    TRC_TRY(trc_gpu_find(NULL, error));
    *gpu = calloc(1, sizeof **gpu);
    return *gpu ? TRC_OK : trc_fail(error, TRC_NO_MEMORY, "Not enough memory. Close other data.");
}

/* Uploads `buffer` to `array`, and points it at the GPU's copy. */
static trc_status send(trc_gpu_array *array, trc_buffer *buffer, size_t bytes, uint64_t version,
                       trc_error *error)
{
    TRC_TRY(trc_gpu_send(array, buffer->data, bytes, version, error));
    buffer->data = array->memory;
    return TRC_OK;
}

static trc_status send_overlay(trc_gpu_array *arrays, trc_overlay_lookup *overlay, trc_error *error)
{
    if (!overlay->levels)
        return TRC_OK;
    TRC_TRY(trc_gpu_send(&arrays[OVERLAY_LEVELS], overlay->levels, overlay->count, overlay->version,
                         error));
    TRC_TRY(trc_gpu_send(&arrays[OVERLAY_STYLES], overlay->styles,
                         overlay->style_count * sizeof *overlay->styles, 0, error));
    overlay->levels = arrays[OVERLAY_LEVELS].memory;
    overlay->styles = arrays[OVERLAY_STYLES].memory;
    if (!overlay->labels)
        return TRC_OK;
    TRC_TRY(trc_gpu_send(&arrays[OVERLAY_LABELS], overlay->labels,
                         overlay->count * sizeof *overlay->labels, overlay->version, error));
    overlay->labels = arrays[OVERLAY_LABELS].memory;
    return TRC_OK;
}

/* Adds the frame's changed voxels to the dirty extents. If the GPU has missed a version, all voxels
 * are dirty. */
static void note_changes(trc_gpu_volume *gpu, const trc_frame *frame)
{
    if (gpu->voxel_version == frame->voxel_version)
        return;
    trc_box changed = gpu->voxel_version == frame->changes.since ? frame->changes.grid
                                                                 : trc_voxels_grid(frame->voxels);
    for (int axis = 0; axis < 2; axis++)
        gpu->stale[axis] = trc_box_unite(gpu->stale[axis], changed);
    gpu->voxel_version = frame->voxel_version;
}

/* Sends the rows that have changed in the copy whose rows run along `axis`. */
static trc_status send_voxels(trc_gpu_volume *gpu, trc_voxels *voxels, int axis, trc_error *error)
{
    trc_gpu_array *array = &gpu->arrays[VOXELS + axis];
    trc_voxel_copy *source = &voxels->copies[axis];
    trc_box grid = trc_voxels_grid(voxels);
    trc_box box = array->memory ? trc_box_intersect(gpu->stale[axis], grid) : grid;
    size_t row = source->strides[!axis], slice = source->strides[2];
    TRC_TRY(trc_gpu_reserve(array, slice * grid.high[2], error));
    if (!trc_box_is_empty(box)) {
        size_t first = box.low[2] * slice + box.low[!axis] * row;
        size_t bytes = (box.high[!axis] - box.low[!axis]) * row, slices = box.high[2] - box.low[2];
        TRC_TRY(trc_gpu_copy_strided((char *)array->memory + first,
                                     (char *)source->buffer.data + first, bytes, slice, slices,
                                     error));
        gpu->sent_bytes += bytes * slices;
    }
    gpu->stale[axis] = (trc_box){0};
    source->buffer.data = array->memory;
    return TRC_OK;
}

/* Uploads whatever is out of date, and points the buffers of `packed` at GPU memory. */
static trc_status send_frame(trc_gpu_volume *gpu, trc_gpu_frame *packed, trc_error *error)
{
    trc_gpu_array *arrays = gpu->arrays;
    int axis = packed->face.axes[0];
    trc_occupancy *occupancy = &packed->bricks.occupancy[axis];
    trc_preintegration *preintegration = &packed->preintegration;
    uint64_t version = packed->frame.classification_version;
    TRC_TRY(send_voxels(gpu, &packed->voxels, axis, error));
    TRC_TRY(send(&arrays[BRICKS + axis], &occupancy->bits,
                 occupancy->strides[2] * packed->bricks.count[2], version, error));
    TRC_TRY(send(&arrays[SUMS], &preintegration->sums,
                 (preintegration->bins + 2) * sizeof(trc_prefix_sums), version, error));
    if (preintegration->gradient_opacity.count > 0)
        TRC_TRY(send(&arrays[FACTORS], &preintegration->gradient_factors,
                     sizeof(float[TRC_GRADIENT_FACTORS]), 0, error));
    if (packed->view.shade)
        TRC_TRY(send(&arrays[LIGHTS], &packed->lighting.lights,
                     packed->lighting.count * sizeof(trc_prepared_light), 0, error));
    trc_light_lookup *light = &packed->frame.light;
    if (light->cells) {
        TRC_TRY(trc_gpu_send(&arrays[LIGHT_VOLUME], light->cells,
                             light->count * sizeof *light->cells, light->version, error));
        light->cells = arrays[LIGHT_VOLUME].memory;
    }
    trc_label_lookup *labels = &packed->frame.labels;
    if (labels->bytes) {
        TRC_TRY(trc_gpu_send(&arrays[LABELS], labels->bytes, labels->size, labels->version, error));
        TRC_TRY(trc_gpu_send(&arrays[LABEL_STYLES], labels->styles,
                             TRC_LABEL_COUNT * sizeof *labels->styles, 0, error));
        labels->bytes = arrays[LABELS].memory;
        labels->styles = arrays[LABEL_STYLES].memory;
    }
    TRC_TRY(send_overlay(arrays, &packed->frame.overlay, error));
    if (!packed->view.depth)
        return TRC_OK;
    TRC_TRY(trc_gpu_send(&arrays[DEPTHS], packed->view.depth,
                         sizeof(float) * packed->image.width * packed->image.height, 0, error));
    packed->view.depth = arrays[DEPTHS].memory;
    return TRC_OK;
}

/* Launches the kernel for one band of rows after another, and downloads each into `colors`. */
static trc_status composite_bands(const trc_gpu_frame *packed, void *colors, trc_error *error)
{
    const trc_cubemap_face *face = &packed->face;
    trc_progress progress = packed->frame.progress;
    size_t row = sizeof(uint64_t) * face->size[0];
    double row_samples = (double)face->size[0] * face->steps * (face->end_slab - face->first_slab);
    double tiles = fmin(BAND_SAMPLES / fmax(row_samples, 1), face->size[1]) / TRC_SHEAR_TILE_HEIGHT;
    int band_rows = TRC_SHEAR_TILE_HEIGHT * (int)ceil(tiles);
    for (int first = 0; first < face->size[1]; first += band_rows) {
        if (progress.report && !progress.report(progress.context, (double)first / face->size[1]))
            return trc_fail(error, TRC_ABORTED, "Aborted.");
        int rows = face->size[1] - first < band_rows ? face->size[1] - first : band_rows;
        TRC_TRY(trc_gpu_composite(packed, first, rows, error));
        TRC_TRY(trc_gpu_copy((char *)colors + first * row,
                             (char *)packed->frame.colors + first * row, rows * row, error));
    }
    return TRC_OK;
}

static trc_status draw(trc_gpu_volume *gpu, const trc_frame *frame, trc_error *error)
{
    trc_gpu_array *arrays = gpu->arrays;
    trc_gpu_frame packed = {*frame,         *frame->view,           *frame->voxels,
                            *frame->bricks, *frame->preintegration, *frame->lighting,
                            *frame->face,   *frame->image};
    size_t bytes = sizeof(uint64_t) * frame->face->size[0] * frame->face->size[1];
    note_changes(gpu, frame);
    TRC_TRY(send_frame(gpu, &packed, error));
    TRC_TRY(trc_gpu_reserve(&arrays[COLORS], bytes, error));
    packed.frame.colors = arrays[COLORS].memory;
    if (frame->view->depth) {
        TRC_TRY(trc_gpu_reserve(&arrays[DEPTH_RANGES], 2 * bytes, error));
        packed.frame.depth_ranges = arrays[DEPTH_RANGES].memory;
        packed.frame.surface_hits = (char *)packed.frame.depth_ranges + bytes;
    }
    TRC_TRY(composite_bands(&packed, frame->colors, error));
    if (frame->view->depth) {
        TRC_TRY(trc_gpu_copy(frame->depth_ranges, packed.frame.depth_ranges, bytes, error));
        TRC_TRY(trc_gpu_copy(frame->surface_hits, packed.frame.surface_hits, bytes, error));
    }
    return TRC_OK;
}

static trc_status composite(void *context, const trc_frame *frame, trc_error *error)
{
    trc_gpu_volume *gpu = context;
    trc_status status = gpu->gave_up ? TRC_INVALID : draw(gpu, frame, &gpu->failure);
    if (status == TRC_OK)
        return TRC_OK;
    if (status != TRC_ABORTED) {
        trc_gpu_arrays_free(gpu->arrays, ARRAY_COUNT);
        gpu->gave_up = gpu->optional;
    }
    return trc_fail(error, status, "%s", gpu->failure.message);
}

trc_compositor trc_gpu_volume_compositor(trc_gpu_volume *gpu, bool optional)
{
    gpu->optional = optional;
    gpu->gave_up &= optional;
    return (trc_compositor){composite, gpu, optional};
}

const trc_error *trc_gpu_volume_failure(const trc_gpu_volume *gpu)
{
    return gpu->gave_up ? &gpu->failure : NULL;
}

size_t trc_gpu_volume_sent_bytes(const trc_gpu_volume *gpu)
{
    return gpu->sent_bytes;
}

void trc_gpu_volume_destroy(trc_gpu_volume *gpu)
{
    if (gpu)
        trc_gpu_arrays_free(gpu->arrays, ARRAY_COUNT);
    free(gpu);
}
