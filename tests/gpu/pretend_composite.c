/* Runs the body of shear-warp's GPU kernel on the host, one thread after another. */
#define TRC_ONE_LANE
#include "cuda/gpu_composite.h"
#include "shearwarp/composite/single_ray.h"

trc_status trc_gpu_composite(const trc_gpu_frame *packed, int first_row, int rows,
                             __attribute__((unused)) trc_error *error)
{
    trc_frame frame = trc_unpack_frame(packed);
    for (int y = first_row; y < first_row + rows; y++)
        for (int x = 0; x < packed->face.size[0]; x++)
            trc_composite_ray(&frame, x, y, packed->voxels.floats);
    return TRC_OK;
}
