/* What rays are traced through: surfaces, their looks, and a hierarchy of boxes around them. */
#ifndef TRC_RAYTRACE_WORLD_H
#define TRC_RAYTRACE_WORLD_H

#include "base/parallel.h"
#include "base/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Triangles and exact shapes together. */
enum { TRC_MAX_PRIMITIVES = 1 << 29 };

/* One thread at a time may use a world. */
typedef struct trc_world trc_world;

/* A face with a corner that is not finite is left out. */
typedef struct trc_part {
    trc_polygons polygons;
    trc_shapes shapes;    /* may be zeroed */
    trc_matrix placement; /* affine; unless it is the identity, stand-ins replace the shapes */
} trc_part;

/* Amounts are from 0 to 1e10, and the opacity from 0 to 1. What is not opaque refracts, and lets
 * as much light through to what lies in its shadow. */
typedef struct trc_finish {
    double color[3], opacity;
    double ambient, diffuse, specular, shininess;
    double reflection, refractive_index;
} trc_finish;

/* White, opaque and a little glossy. */
trc_finish trc_finish_default(void);

typedef struct trc_colors {
    const uint8_t *bytes;
    int components; /* RGB or RGBA */
} trc_colors;

/* A colour map that applies after interpolation, as a texture does in OpenGL. */
typedef struct trc_ramp {
    const float (*coordinates)[2]; /* a point's place from 0 to 1, and 1 if it has no value */
    const uint8_t (*colors)[4];    /* `size` for the places, then one for no value */
    int size;
} trc_ramp;

/* How a part looks. Any array may be missing; colours multiply the finish's. Exact shapes have no
 * points, so only the colours of faces reach them. */
typedef struct trc_coat {
    trc_finish finish;
    trc_tuples normals; /* they point outwards; without them, faces are wound anticlockwise */
    trc_colors face_colors, point_colors;
    trc_ramp ramp; /* replaces `point_colors` */
    /* They replace the finish's diffuse and specular terms, and shade as in Haines's benchmark: the
     * ambient amount is the finish's times the diffuse one, the specular amount also reflects, and
     * what they transmit still casts a full shadow. One whose refractive index is not positive
     * leaves the finish as it is. */
    const trc_face_material *materials;
} trc_coat;

/* Copies what it needs of `parts`. */
trc_status trc_world_create(const trc_part *parts, int count, trc_world **world, trc_error *error);

/* Copies a coat for each part. That must come before any picture, and keeps the hierarchy. */
trc_status trc_world_coat(trc_world *world, const trc_coat *coats, trc_error *error);

/* Accepts NULL. */
void trc_world_destroy(trc_world *world);

#ifdef __cplusplus
}
#endif
#endif
