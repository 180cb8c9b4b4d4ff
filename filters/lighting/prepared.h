/* Lights and a material, checked and put in the form that kernels read. */
#ifndef TRC_LIGHTING_PREPARED_H
#define TRC_LIGHTING_PREPARED_H

#include "base/buffer.h"
#include "base/simd/exponent.h"
#include "lighting/lighting.h"

enum { TRC_SPOT_TERMS = 5 };

typedef struct trc_prepared_light {
    float position[3];
    float backward[3];                         /* unit vector from the focal point to the light */
    float ambient[3], diffuse[3], specular[3]; /* the light's times the material's */
    float intensity;
    float attenuation[3];
    float cone_cosine, cone_sine;
    /* If `gentle`, the spot's power as a polynomial in the cosine less one, from the constant up.
     */
    float spot_terms[TRC_SPOT_TERMS];
    float min_specular_cosine; /* a highlight with a lower cosine is too faint to count */
    trc_exponent exponent, shininess;
    bool positional, spot, spot_is_polynomial, bounded;
    bool has_ambient; /* is positional and has an ambient term, which reaches a surface from behind
                         too */
} trc_prepared_light;

/* Starts zeroed. */
typedef struct trc_lighting {
    trc_buffer lights; /* of trc_prepared_light */
    int count;
    float ambient[3];          /* what is the same everywhere: global, and of directional lights */
    bool specular, positional; /* whether any light is */
} trc_lighting;

/* Kernels then give positions relative to `origin`, which keeps single precision enough. */
trc_status trc_lighting_prepare(trc_lighting *lighting, const trc_light *lights, int count,
                                const trc_material *material, const double global_ambient[3],
                                const double origin[3], trc_error *error);

void trc_lighting_free(trc_lighting *lighting);

#endif
