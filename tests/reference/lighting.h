/* The lighting equation as the OpenGL specification states it, in doubles. */
#ifndef TRC_TESTS_REFERENCE_LIGHTING_H
#define TRC_TESTS_REFERENCE_LIGHTING_H

#include "lighting/vertices.h"

/* Returns a light's attenuation times its spot factor at `point`, and sets the unit vector
 * `to_light`. It lowers `margin` to the point's distance from the cone's edge, as a difference of
 * cosines. */
double reference_falloff(const trc_light *light, const double point[3], double to_light[3],
                         double *margin);

typedef struct reference_vertex {
    double color[3], irradiance;
    /* How close the vertex is to a discontinuity, such as a cone's edge or the horizon, as a
     * difference of cosines. Rounding may put a vertex with a tiny margin on either side. */
    double margin;
} reference_vertex;

reference_vertex reference_light(const trc_illumination *illumination, const double point[3],
                                 const double normal[3], const double diffuse[3]);

#endif
