/* Lights and a material, checked and put in the form that kernels read. */
#ifndef TRC_LIGHTING_PREPARED_H
#define TRC_LIGHTING_PREPARED_H

#include "base/buffer.h"
#include "base/exponent.h"
#include "lighting/lighting.h"

typedef struct trc_prepared_light {
    float position[3];
    float backward[3];             /* unit vector from the focal point to the light */
    float diffuse[3], specular[3]; /* its colour and intensity times the material's share */
    float attenuation[3];
    float cone_cosine;
    trc_exponent exponent, shininess;
    bool positional, spot;
} trc_prepared_light;

/* Starts zeroed. */
typedef struct trc_lighting {
    trc_buffer lights; /* of trc_prepared_light */
    int count;
    float ambient;
    bool specular, positional; /* whether any light is */
} trc_lighting;

/* Kernels then give positions relative to `origin`, which keeps single precision enough. */
trc_status trc_lighting_prepare(trc_lighting *lighting, const trc_light *lights, int count,
                                const trc_material *material, const double origin[3],
                                trc_error *error);

void trc_lighting_free(trc_lighting *lighting);

#endif
