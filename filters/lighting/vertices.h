/* Computes the lit colour and the irradiance at each vertex of a surface, from any number of
 * lights. Fill in a trc_vertices and a trc_illumination, and call trc_light_vertices(). */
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
    /* The normals need not have unit length. A vertex gets only ambient light if its normal is zero
     * or not finite, or if there are no normals. */
    trc_tuples normals;
    /* Optional colours that replace the material's diffuse colour. Integers run up to the maximum
     * of their type, and floating-point values up to 1. */
    trc_tuples diffuse;
} trc_vertices;

/* The most vertices in one shadow request. */
enum { TRC_SHADOW_BLOCK = 256 };

/* Asks which of the `count` vertices from `first` on can see a light. */
typedef struct trc_shadow_request {
    const trc_light *light;
    const struct trc_prepared_light *prepared;
    size_t first;
    int count;
    const float *normals[3]; /* arrays of x, y and z; each normal points to the lit side */
    float *shares; /* the fraction of the light that reaches each vertex; set it to 0 in shadow */
} trc_shadow_request;

/* The callback that answers shadow requests. `cast` may be called on any thread, and is NULL for no
 * shadows. raytrace/shadows.h provides one. */
typedef struct trc_shadow_caster {
    void (*cast)(const void *context, const trc_shadow_request *request);
    const void *context;
} trc_shadow_caster;

/* The lights, the material and the viewer. */
typedef struct trc_illumination {
    const trc_light *lights;
    int light_count;
    double global_ambient[3];
    trc_material material;
    double eye[3];  /* the position that highlights are seen from */
    bool two_sided; /* turns each normal towards the eye */
    trc_progress progress;
    trc_shadow_caster shadows;
} trc_illumination;

/* Lights the vertices. For each it writes three bytes of RGB to `colors`, and one float to
 * `irradiance`: the sum over lights of intensity * attenuation * spot * max(N.L, 0) * visibility. A
 * vertex that is not finite gets only emission and the ambient light that is the same everywhere.
 * The result is the same for any number of threads. */
trc_status trc_light_vertices(const trc_illumination *illumination, const trc_vertices *vertices,
                              uint8_t *colors, float *irradiance, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
