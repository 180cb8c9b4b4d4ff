/* The lighting equation as the OpenGL specification states it, in doubles. */
#ifndef TRC_TESTS_REFERENCE_LIGHTING_H
#define TRC_TESTS_REFERENCE_LIGHTING_H

#include "lighting/vertices.h"

/* Attenuation times spot. Sets `margin` to the least difference in cosine from a cone's edge. */
double reference_share(const trc_light *light, const double point[3], double to_light[3],
                       double *margin);

typedef struct reference_vertex {
    double color[3], irradiance;
    double margin; /* in cosine, from the nearest jump: a cone's edge, or the horizon */
} reference_vertex;

reference_vertex reference_light(const trc_illumination *illumination, const double point[3],
                                 const double normal[3], const double diffuse[3]);

#endif
