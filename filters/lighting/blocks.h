/* How the lighting of vertices is shared out. A thread takes a *block* of vertices and a *group* of
 * lights; there is more than one group only if the blocks are too few to go round. */
#ifndef TRC_LIGHTING_BLOCKS_H
#define TRC_LIGHTING_BLOCKS_H

#include "base/simd/dispatch.h"
#include "lighting/prepared.h"
#include "lighting/vertices.h"

enum { TRC_VERTEX_BLOCK = TRC_SHADOW_BLOCK, TRC_LIT_FLOATS = 10 };

typedef struct trc_lighting_job {
    const trc_illumination *illumination;
    const trc_vertices *vertices;
    const trc_lighting *lighting;
    int count, groups;
    int run;    /* blocks to an item; 1 with several groups */
    void *sums; /* with several groups: TRC_LIT_FLOATS floats for each vertex of each item */
    uint8_t *colors;
    float *irradiance;
} trc_lighting_job;

/* The item is run x groups + group. With one group, it also writes the results. */
TRC_DECLARE_KERNEL(trc_light_blocks);
/* Adds up a block's groups, in order, and writes the results. */
TRC_DECLARE_KERNEL(trc_sum_light_groups);

#endif
