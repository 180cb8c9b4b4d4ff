/* Launches shear-warp's compositing kernel. */
#ifndef TRC_CUDA_GPU_COMPOSITE_H
#define TRC_CUDA_GPU_COMPOSITE_H

#include "base/simd/simd.h"
#include "shearwarp/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A frame and the structs that it points to, by value, so that they can be one kernel argument. The
 * buffers within those structs are in GPU memory. */
typedef struct trc_gpu_frame {
    trc_frame frame;
    trc_shearwarp_view view;
    trc_voxels voxels;
    trc_bricks bricks;
    trc_preintegration preintegration;
    trc_lighting lighting;
    trc_cubemap_face face;
    trc_image image;
} trc_gpu_frame;

/* Returns a frame whose pointers lead into `packed`. */
TRC_INLINE trc_frame trc_unpack_frame(const trc_gpu_frame *packed)
{
    trc_frame frame = packed->frame;
    frame.view = &packed->view;
    frame.voxels = &packed->voxels;
    frame.bricks = &packed->bricks;
    frame.preintegration = &packed->preintegration;
    frame.lighting = &packed->lighting;
    frame.face = &packed->face;
    frame.image = &packed->image;
    return frame;
}

/* Runs trc_composite_ray() for each ray in a band of rows of the intermediate image. `first_row`
 * and `rows` must be multiples of the tile height. */
trc_status trc_gpu_composite(const trc_gpu_frame *packed, int first_row, int rows,
                             trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
