/* Lights the vertices of a surface. */
#ifndef TRC_LIGHTING_VERTICES_H
#define TRC_LIGHTING_VERTICES_H

#include "base/parallel.h"
#include "base/tuples.h"
#include "lighting/lighting.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_vertices {
    size_t count;
    trc_tuples positions;
    /* Of any length. With no values, or where one is zero or not finite, only ambient light counts.
     */
    trc_tuples normals;
    /* With values, they replace the material's diffuse colour. Whole numbers go up to the greatest
     * of their type, and others to 1. */
    trc_tuples diffuse;
} trc_vertices;

enum { TRC_SHADOW_BLOCK = 256 };

/* A light, and a block of vertices that it may be hidden from. */
typedef struct trc_shadow_request {
    const trc_light *light;
    const struct trc_prepared_light *prepared;
    size_t first;
    int count;
    const float *normals[3]; /* x, y and z, on the side that is lit */
    float *shares;           /* of the light at each vertex; to be made 0 in shadow */
} trc_shadow_request;

/* `cast` is called on any thread, or is NULL for no shadows. See raytrace/shadows.h. */
typedef struct trc_shadow_caster {
    void (*cast)(const void *context, const trc_shadow_request *request);
    const void *context;
} trc_shadow_caster;

typedef struct trc_illumination {
    const trc_light *lights;
    int light_count;
    double global_ambient[3];
    trc_material material;
    double eye[3];
    bool two_sided; /* turns each normal towards the eye */
    trc_progress progress;
    trc_shadow_caster shadows;
} trc_illumination;

/* Writes three bytes of colour for each vertex, and its irradiance: the sum over lights of
 * intensity x attenuation x spot x max(N.L, 0) x visibility. A vertex that is not finite gets no
 * light but the even ambient. The result does not depend on the number of threads. */
trc_status trc_light_vertices(const trc_illumination *illumination, const trc_vertices *vertices,
                              uint8_t *colors, float *irradiance, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
