/* The kernels that light vertices. A thread takes blocks of 256 vertices and one group of lights.
 * The lights form a single group unless there are too few blocks to keep the threads busy. */
#ifndef TRC_LIGHTING_BLOCKS_H
#define TRC_LIGHTING_BLOCKS_H

#include "base/simd/dispatch.h"
#include "lighting/prepared.h"
#include "lighting/vertices.h"

/* The vertices in a block, and the floats that a trc_lit has for each vertex. */
enum { TRC_VERTEX_BLOCK = TRC_SHADOW_BLOCK, TRC_LIT_FLOATS = 10 };

typedef struct trc_lighting_job {
    const trc_illumination *illumination;
    const trc_vertices *vertices;
    const trc_lighting *lighting;
    int count, groups; /* how many blocks, and how many groups of lights */
    int run;           /* consecutive blocks in one work item; 1 if there are several groups */
    void *sums;        /* with several groups, each work item's trc_lit sums */
    uint8_t *colors;
    float *irradiance;
} trc_lighting_job;

/* Lights a run of blocks with one group of lights. The item is the run's index * groups + the
 * group's index. If there is only one group, it also writes the results. */
TRC_DECLARE_KERNEL(trc_light_blocks);
/* Adds up the groups' sums for one block, in a fixed order, and writes the results. */
TRC_DECLARE_KERNEL(trc_sum_light_groups);

#endif
