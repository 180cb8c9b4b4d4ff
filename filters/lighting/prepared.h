/* Lights and a material, checked and converted to the single-precision form that kernels read. */
#ifndef TRC_LIGHTING_PREPARED_H
#define TRC_LIGHTING_PREPARED_H

#include "base/buffer.h"
#include "base/simd/exponent.h"
#include "lighting/lighting.h"

enum { TRC_SPOT_TERMS = 5 };

typedef struct trc_prepared_light {
    float position[3];
    float backward[3];                         /* unit vector from the focal point to the light */
    float ambient[3], diffuse[3], specular[3]; /* the light's colours times the material's */
    float intensity;
    float attenuation[3];
    float cone_cosine, cone_sine;
    /* If `spot_is_polynomial`, these are the coefficients of cosine^exponent as a polynomial in
     * (cosine - 1), with the constant term first. */
    float spot_terms[TRC_SPOT_TERMS];
    float min_specular_cosine; /* a highlight with a lower cosine is too faint to count */
    /* For the ray tracer: a lamp's radius, or else the tangent of the angle to its edge. */
    float radius, spread;
    trc_exponent exponent, shininess;
    bool positional, spot, spot_is_polynomial, bounded;
    /* The light is positional and has an ambient term, so it also affects surfaces that face
     * away. */
    bool has_ambient;
    unsigned char shadow_group; /* for the volume renderer, which merges the shadows of lights */
} trc_prepared_light;

/* A set of prepared lights. Zero it before its first use. */
typedef struct trc_lighting {
    trc_buffer lights; /* an array of trc_prepared_light */
    int count;
    float ambient[3]; /* the constant ambient term: global, plus that of directional lights */
    bool specular;    /* whether the material has a specular colour */
    bool positional;  /* whether any light is positional */
} trc_lighting;

/* Checks the lights and material, and fills `lighting`. The lights' positions are stored relative
 * to `origin`, and kernels must give their points likewise, so that single precision is enough. */
trc_status trc_lighting_prepare(trc_lighting *lighting, const trc_light *lights, int count,
                                const trc_material *material, const double global_ambient[3],
                                const double origin[3], trc_error *error);

/* Checks the amount and the distance of ambient occlusion. */
trc_status trc_check_occlusion(double amount, double distance, trc_error *error);

void trc_lighting_free(trc_lighting *lighting);

#endif
