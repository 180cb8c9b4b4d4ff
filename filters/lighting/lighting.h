/* Trocar's one lighting model: the equation of fixed-function OpenGL, for any number of
 * directional, positional and spot lights. */
#ifndef TRC_LIGHTING_LIGHTING_H
#define TRC_LIGHTING_LIGHTING_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_LIGHTS = 1000000 };

/* Named as on vtkLight, in world coordinates. Amounts are from 0 to 1e10. */
typedef struct trc_light {
    double position[3], focal_point[3];
    double color[3], intensity; /* their product drives the diffuse and specular terms */
    /* Otherwise the light is directional: it shines from `position` towards `focal_point`
     * everywhere, and has no cone or attenuation. */
    bool positional;
    bool bounded;          /* if directional: nothing behind its position casts a shadow */
    double cone_angle;     /* degrees from the axis to the edge; 90 or more is no cone */
    double exponent;       /* of the cosine of the angle from the axis, inside a cone */
    double attenuation[3]; /* constant, linear and quadratic in the distance */
    double ambient[3];
} trc_light;

/* White and directional, shining along -z. */
trc_light trc_light_default(void);

/* Shines evenly all round, and as brightly at any distance. */
trc_light trc_point_light(const double position[3], const double color[3]);

/* What is wrong with `light`, to follow "its"; or NULL. */
const char *trc_light_fault(const trc_light *light);

/* Blinn compares the normal with the halfway vector, and Phong the eye with the reflection. */
typedef enum trc_highlight { TRC_BLINN, TRC_PHONG } trc_highlight;

/* Each colour is red, green and blue. */
typedef struct trc_material {
    double emission[3], ambient[3], diffuse[3], specular[3];
    double shininess;
    trc_highlight model;
} trc_material;

/* Grey, with Phong's highlights, as VTK's materials are. */
trc_material trc_grey_material(double ambient, double diffuse, double specular, double shininess);

#ifdef __cplusplus
}
#endif
#endif
