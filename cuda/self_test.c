#include "cuda/self_test.h"

#include "base/camera.h"

trc_status trc_self_test_view(const double bounds[6], trc_matrix *world_to_clip, trc_error *error)
{
    trc_camera camera = {.position = {1, 2, 3}, .view_up = {0, 1, 0}, .view_angle = 30};
    TRC_TRY(trc_camera_frame(&camera, bounds, 1, error));
    return trc_camera_projection(&camera, bounds, 1, world_to_clip, error);
}

trc_status trc_self_test_compare(const uint8_t *cpu, const uint8_t *gpu, trc_error *error)
{
    const double most_mean_square = 255 * 255 / 1e4;
    double squares = 0;
    for (int i = 0; i < TRC_SELF_TEST_BYTES; i++)
        squares += (cpu[i] - gpu[i]) * (cpu[i] - gpu[i]);
    if (squares <= most_mean_square * TRC_SELF_TEST_BYTES)
        return TRC_OK;
    return trc_fail(error, TRC_INVALID,
                    "The GPU drew a test picture unlike the CPU's. Update its driver.");
}
