#ifndef TRC_SHEARWARP_SHADOWS_SWEEP_H
#define TRC_SHEARWARP_SHADOWS_SWEEP_H

#include "shearwarp/shadows/light_volume.h"

/* The rays of one light that run most nearly along one direction of one axis, as on a face of a
 * cube map. They are a cell apart on the last slice. Ray i crosses the slice that is n before the
 * last at start + n * slope + i * (1 - n * convergence) cells from the low corner of the light
 * volume's box, along each of the first two axes. */
typedef struct trc_light_face {
    int axes[3];
    int last, direction, slices; /* the last slice's index, and the way that the light goes */
    int rays[2];
    double start[2], slope[2], convergence;
} trc_light_face;

typedef struct trc_sweep_job {
    const trc_light_volume *light;
    trc_light_face faces[TRC_SHADOW_GROUPS][6];
    int face_counts[TRC_SHADOW_GROUPS];
    float *memory[TRC_SHADOW_GROUPS];
} trc_sweep_job;

/* Returns the length of a row in a face's arrays, which has room for a row of rays or of cells. */
static inline size_t trc_sweep_row(const trc_light_volume *light, const trc_light_face *face)
{
    int cells = light->box.high[face->axes[0]] - light->box.low[face->axes[0]];
    return (size_t)(cells > face->rays[0] ? cells : face->rays[0]) + 2;
}

/* Returns how many floats of memory a face needs. */
static inline size_t trc_sweep_floats(const trc_light_volume *light, const trc_light_face *face)
{
    size_t rows = light->box.high[face->axes[1]] - light->box.low[face->axes[1]];
    return trc_sweep_row(light, face) * (3 * (size_t)face->rays[1] + rows + 6);
}

/* Fills in the cells' light for one group. The job is a trc_sweep_job. */
TRC_DECLARE_KERNEL(trc_sweep_light);

#endif
