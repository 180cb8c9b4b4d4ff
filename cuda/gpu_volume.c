#include "cuda/gpu_volume.h"

#include "cuda/gpu_array.h"
#include "cuda/gpu_composite.h"

#include <stdlib.h>

/* The first two come once for each direction of the rows, when a face first needs them. */
enum { VOXELS, BRICKS = 2, SUMS = 4, FACTORS, LIGHTS, DEPTHS, COLORS, EXTENTS, ARRAY_COUNT };

struct trc_gpu_volume {
    trc_gpu_array arrays[ARRAY_COUNT];
    bool optional, gave_up;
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

static trc_status send_frame(trc_gpu_array *arrays, trc_gpu_frame *whole, trc_error *error)
{
    int axis = whole->face.axes[0];
    trc_voxel_copy *voxels = &whole->voxels.copies[axis];
    trc_occupancy *occupancy = &whole->bricks.occupancy[axis];
    trc_transfer *transfer = &whole->transfer;
    uint64_t maps = whole->frame.map_edition;
    TRC_TRY(send(&arrays[VOXELS + axis], &voxels->buffer,
                 voxels->strides[2] * (whole->voxels.size[2] + TRC_PADDING),
                 whole->frame.voxel_edition, error));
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

static trc_status draw(trc_gpu_array *arrays, const trc_frame *frame, trc_error *error)
{
    trc_gpu_frame whole = {*frame,           *frame->view,     *frame->voxels, *frame->bricks,
                           *frame->transfer, *frame->lighting, *frame->face,   *frame->image};
    size_t bytes = sizeof(uint64_t) * frame->face->size[0] * frame->face->size[1];
    TRC_TRY(send_frame(arrays, &whole, error));
    TRC_TRY(trc_gpu_reserve(&arrays[COLORS], bytes, error));
    whole.frame.colors = arrays[COLORS].memory;
    if (frame->view->depth) {
        TRC_TRY(trc_gpu_reserve(&arrays[EXTENTS], 2 * bytes, error));
        whole.frame.extents = arrays[EXTENTS].memory;
        whole.frame.cuts = (char *)whole.frame.extents + bytes;
    }
    TRC_TRY(trc_gpu_composite(&whole, error));
    if (frame->view->depth) {
        TRC_TRY(trc_gpu_copy(frame->extents, whole.frame.extents, bytes, error));
        TRC_TRY(trc_gpu_copy(frame->cuts, whole.frame.cuts, bytes, error));
    }
    return trc_gpu_copy(frame->colors, whole.frame.colors, bytes, error);
}

static trc_status composite(void *context, const trc_frame *frame, trc_error *error)
{
    trc_gpu_volume *copy = context;
    if (copy->gave_up)
        return trc_fail(error, TRC_INVALID, "The GPU has failed with this volume.");
    trc_status status = draw(copy->arrays, frame, error);
    if (status != TRC_OK) {
        trc_gpu_arrays_free(copy->arrays, ARRAY_COUNT);
        copy->gave_up = copy->optional;
    }
    return status;
}

trc_compositor trc_gpu_volume_compositor(trc_gpu_volume *copy, bool optional)
{
    copy->optional = optional;
    copy->gave_up &= optional;
    return (trc_compositor){composite, copy, optional};
}

bool trc_gpu_volume_gave_up(const trc_gpu_volume *copy)
{
    return copy->gave_up;
}

void trc_gpu_volume_destroy(trc_gpu_volume *copy)
{
    if (copy)
        trc_gpu_arrays_free(copy->arrays, ARRAY_COUNT);
    free(copy);
}
