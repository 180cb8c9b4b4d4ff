/* Self-tests that draw a tiny picture on both the GPU and the CPU, to check that this machine's GPU
 * and driver can be trusted. Each takes a few milliseconds once CUDA has started, and fails with
 * the cause. */
#ifndef TRC_CUDA_SELF_TEST_H
#define TRC_CUDA_SELF_TEST_H

#include "base/geometry.h"
#include "base/image.h"

#ifdef __cplusplus
extern "C" {
#endif

trc_status trc_gpu_test_shearwarp(trc_error *error);
trc_status trc_gpu_test_raytrace(trc_error *error);

/* The rest is shared by the two tests. */
enum { TRC_SELF_TEST_SIDE = 32, TRC_SELF_TEST_BYTES = 4 * TRC_SELF_TEST_SIDE * TRC_SELF_TEST_SIDE };

/* Makes an oblique view that just holds `bounds`. */
trc_status trc_self_test_view(const double bounds[6], trc_matrix *world_to_clip, trc_error *error);

/* Fails unless two pictures of TRC_SELF_TEST_BYTES each agree to a PSNR of 40 dB. */
trc_status trc_self_test_compare(const uint8_t *cpu, const uint8_t *gpu, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
