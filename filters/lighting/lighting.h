/* Trocar's one lighting model: Phong reflection of directional, positional and spot lights. */
#ifndef TRC_LIGHTING_LIGHTING_H
#define TRC_LIGHTING_LIGHTING_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Named as on vtkLight, in world coordinates. */
typedef struct trc_light {
    double position[3], focal_point[3];
    double color[3], intensity;
    /* Otherwise the light is directional: it shines from `position` towards `focal_point`
     * everywhere, and the fields below are unused. */
    bool positional;
    double cone_angle;     /* degrees from the axis to the edge; 90 or more is no cone */
    double exponent;       /* of the cosine of the angle from the axis, inside a cone */
    double attenuation[3]; /* constant, linear and quadratic in the distance */
} trc_light;

/* Ambient and diffuse light take the colour of what they fall on; highlights do not. */
typedef struct trc_material {
    double ambient, diffuse, specular, shininess;
} trc_material;

/* White and directional, shining along -z. */
trc_light trc_light_default(void);

trc_material trc_material_default(void);

#ifdef __cplusplus
}
#endif
#endif
