/* Runs shear-warp's own kernel body, thread by thread. */
#define TRC_ONE_LANE
#include "cuda/gpu_composite.h"
#include "shearwarp/composite/single_ray.h"

trc_status trc_gpu_composite(const trc_gpu_frame *whole, int first_row, int rows,
                             __attribute__((unused)) trc_error *error)
{
    trc_frame frame = trc_unpack_frame(whole);
    for (int y = first_row; y < first_row + rows; y++)
        for (int x = 0; x < whole->face.size[0]; x++)
            trc_composite_ray(&frame, x, y, whole->voxels.floats);
    return TRC_OK;
}
