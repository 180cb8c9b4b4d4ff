#ifndef TRC_SHEARWARP_SHADOWS_OCCLUSION_H
#define TRC_SHEARWARP_SHADOWS_OCCLUSION_H

#include "shearwarp/shadows/light_volume.h"

enum { TRC_OCCLUSION_RAYS = 48, TRC_OCCLUSION_STEPS = 12 };

typedef struct trc_occlusion_ray {
    float direction[3];
    int32_t steps[TRC_OCCLUSION_STEPS]; /* the offset of each sample in `extinction` */
} trc_occlusion_ray;

typedef struct trc_occlusion_job {
    const trc_light_volume *light;
    trc_box box; /* the cells to fill */
    /* A byte for each cell of `around`. That reaches as far beyond `box` as any ray, at least
     * TRC_LIGHT_MARGIN, and a vector further along x. */
    const uint8_t *extinction;
    trc_box around;
    trc_occlusion_ray rays[TRC_OCCLUSION_RAYS];
    int step_count;
    float step_depth; /* the optical depth of a step, for each unit of a squared byte */
} trc_occlusion_job;

/* Sets the ambient light of one slice of cells. The job is a trc_occlusion_job. */
TRC_DECLARE_KERNEL(trc_occlude_slice);

#endif
