/* Vertex shadows. */
#ifndef TRC_RAYTRACE_SHADING_VERTEX_SHADOWS_H
#define TRC_RAYTRACE_SHADING_VERTEX_SHADOWS_H

#include "base/simd/dispatch.h"
#include "lighting/prepared.h"
#include "lighting/vertices.h"
#include "raytrace/world/tables.h"

/* A point that may lie in shadow, and the greatest coordinate of any triangle that it is in. */
typedef struct trc_shadow_origin {
    float position[3], magnitude;
} trc_shadow_origin;

typedef struct trc_shadow_job {
    trc_world_tables tables;
    const trc_shadow_request *request;
    const trc_shadow_origin *shadow_origins; /* of the part */
    trc_prepared_light light;
    void *stacks;
} trc_shadow_job;

TRC_DECLARE_KERNEL(trc_cast_shadows);

#endif
