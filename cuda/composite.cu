#include "cuda/check.h"
#include "cuda/gpu_composite.h"
#include "shearwarp/composite/single_ray.h"

// __grid_constant__ lets a kernel take the address of an argument without copying it for each
// thread. GPUs before compute capability 7.0 lack it.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define TRC_IN_PLACE
#else
#define TRC_IN_PLACE __grid_constant__
#endif

namespace
{
// With this width, a CUDA warp is 8 x 4 rays, which read nearly the same voxels.
constexpr int blockWidth = 8, blockHeight = TRC_SHEAR_TILE_HEIGHT;

template <bool floats>
__global__ void __launch_bounds__(blockWidth *blockHeight)
    compositeRays(const TRC_IN_PLACE trc_gpu_frame packed, int firstRow)
{
    trc_frame frame = trc_unpack_frame(&packed);
    trc_composite_ray(&frame, blockIdx.x * blockWidth + threadIdx.x,
                      firstRow + blockIdx.y * blockHeight + threadIdx.y, floats);
}
} // namespace

trc_status trc_gpu_composite(const trc_gpu_frame *packed, int first_row, int rows, trc_error *error)
{
    dim3 blocks(packed->face.size[0] / blockWidth, rows / blockHeight);
    auto kernel = packed->voxels.floats ? compositeRays<true> : compositeRays<false>;
    kernel<<<blocks, dim3(blockWidth, blockHeight)>>>(*packed, first_row);
    return check(cudaGetLastError(), "could not start shear-warp", error);
}
