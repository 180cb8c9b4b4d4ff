/* The kernel behind raytrace/shadows.h, which traces shadow rays from vertices to a light. */
#ifndef TRC_RAYTRACE_SHADING_VERTEX_SHADOWS_H
#define TRC_RAYTRACE_SHADING_VERTEX_SHADOWS_H

#include "base/simd/dispatch.h"
#include "lighting/prepared.h"
#include "lighting/vertices.h"
#include "raytrace/world/tables.h"

/* A vertex in table coordinates. `magnitude` is the largest coordinate of any triangle that uses
 * it, which decides how far off the surface its shadow rays must start. */
typedef struct trc_shadow_origin {
    float position[3], magnitude;
} trc_shadow_origin;

typedef struct trc_shadow_job {
    trc_world_tables tables;
    const trc_shadow_request *request;
    const trc_shadow_origin *shadow_origins; /* those of the part that is being lit */
    trc_prepared_light light;
    void *stacks;
} trc_shadow_job;

/* Multiplies the `shares` of a trc_shadow_job's request by their transmittance. It ignores the
 * item. */
TRC_DECLARE_KERNEL(trc_cast_shadows);

#endif
