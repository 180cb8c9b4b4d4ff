/* Lights and materials for Trocar's one lighting model, which is the equation of fixed-function
 * OpenGL with any number of directional, positional and spot lights. The vertex lighting
 * (vertices.h), the ray tracer and the volume renderer all use it. */
#ifndef TRC_LIGHTING_LIGHTING_H
#define TRC_LIGHTING_LIGHTING_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_LIGHTS = 1000000 };

/* A light in world coordinates, with the fields of a vtkLight. Colours, intensity and attenuation
 * are from 0 to 1e10. */
typedef struct trc_light {
    double position[3], focal_point[3];
    double color[3], intensity; /* their product drives the diffuse and specular terms */
    /* A positional light is a point or spot light. Any other is directional: it shines everywhere
     * in the direction from `position` to `focal_point`, with no cone or attenuation. */
    bool positional;
    bool bounded;      /* for a directional light: nothing behind `position` casts a shadow */
    double cone_angle; /* degrees from the axis to the edge; 90 or more is no cone */
    double exponent;   /* inside the cone, the light falls as cos(angle from the axis)^exponent */
    double attenuation[3]; /* the light is divided by [0] + [1] * distance + [2] * distance^2 */
    double ambient[3];     /* the light's own ambient colour, which no shadow blocks */
    /* The lamp's size, which softens ray-traced shadows. A directional light looks as wide as it
     * would from its focal point. */
    double radius;
} trc_light;

/* Returns a white directional light that shines along -z. */
trc_light trc_light_default(void);

/* Returns a point light that shines in all directions, with no attenuation. */
trc_light trc_point_light(const double position[3], const double color[3]);

/* Returns NULL if `light` is valid. Otherwise it returns a static phrase that says what is wrong,
 * worded to follow "its" in a message. */
const char *trc_light_fault(const trc_light *light);

/* The specular model. Blinn's compares the normal with the halfway vector, and Phong's compares the
 * direction to the eye with the light's reflection. */
typedef enum trc_highlight { TRC_BLINN, TRC_PHONG } trc_highlight;

/* A material as in OpenGL. Each colour is red, green and blue, and `shininess` is the specular
 * exponent. */
typedef struct trc_material {
    double emission[3], ambient[3], diffuse[3], specular[3];
    double shininess;
    trc_highlight model;
} trc_material;

/* Returns a grey material with Phong highlights, like VTK's. */
trc_material trc_grey_material(double ambient, double diffuse, double specular, double shininess);

#ifdef __cplusplus
}
#endif
#endif
