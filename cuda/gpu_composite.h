/* Shear-warp's kernel. */
#ifndef TRC_CUDA_GPU_COMPOSITE_H
#define TRC_CUDA_GPU_COMPOSITE_H

#include "base/simd/simd.h"
#include "shearwarp/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A frame and all that it points to, in one piece. What those point to is in the GPU's memory. */
typedef struct trc_gpu_frame {
    trc_frame frame;
    trc_shearwarp_view view;
    trc_voxels voxels;
    trc_bricks bricks;
    trc_transfer transfer;
    trc_lighting lighting;
    trc_face face;
    trc_image image;
} trc_gpu_frame;

TRC_INLINE trc_frame trc_unpack_frame(const trc_gpu_frame *whole)
{
    trc_frame frame = whole->frame;
    frame.view = &whole->view;
    frame.voxels = &whole->voxels;
    frame.bricks = &whole->bricks;
    frame.transfer = &whole->transfer;
    frame.lighting = &whole->lighting;
    frame.face = &whole->face;
    frame.image = &whole->image;
    return frame;
}

/* Runs trc_composite_ray() for each ray in a band of the face. A band holds whole tiles. */
trc_status trc_gpu_composite(const trc_gpu_frame *whole, int first_row, int rows, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
