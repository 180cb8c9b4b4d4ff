/* The scene that the ray tracer draws, called a world: geometry, materials, and a bounding volume
 * hierarchy (BVH) that is built on first use.
 *
 * trc_world_create() takes the geometry as a list of parts, and trc_world_coat() gives each part
 * its material. Materials can be changed cheaply; new geometry needs a new world. */
#ifndef TRC_RAYTRACE_WORLD_H
#define TRC_RAYTRACE_WORLD_H

#include "base/parallel.h"
#include "base/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The limit on a world's triangles, spheres, cones and planes together. */
enum { TRC_MAX_PRIMITIVES = 1 << 29 };

/* Only one thread at a time may use a world. */
typedef struct trc_world trc_world;

/* One mesh, and optionally the exact spheres, cones and planes that some of its faces tessellate. A
 * face with a corner that is not finite is left out. */
typedef struct trc_part {
    trc_polygons polygons;
    trc_shapes shapes; /* all zero if there are none */
    /* The affine transform from the part to the world. Unless it is the identity, the shapes'
     * tessellations are drawn in place of the exact shapes. */
    trc_matrix placement;
} trc_part;

/* The constants of a Phong material. Colours and coefficients are from 0 to 1e10, `opacity` and
 * `reflection` from 0 to 1, and the refractive index from 0.01 to 100. A surface that is not opaque
 * refracts, and its transmittance for shadow rays is 1 - opacity. */
typedef struct trc_finish {
    double color[3], opacity;
    double ambient, diffuse, specular, shininess;
    double reflection, refractive_index;
} trc_finish;

/* Returns a white, opaque and slightly glossy material. */
trc_finish trc_finish_default(void);

/* An array of 8-bit colours. */
typedef struct trc_colors {
    const uint8_t *bytes;
    int components; /* 3 for RGB, or 4 for RGBA */
} trc_colors;

/* A colour map that is looked up after interpolation, like a 1D texture in OpenGL. */
typedef struct trc_ramp {
    /* Two floats for each point: its position on the map from 0 to 1, and a flag that is 1 if the
     * point has no value. */
    const float (*coordinates)[2];
    const uint8_t (*colors)[4]; /* `size` RGBA entries, and one more for points with no value */
    int size;
} trc_ramp;

/* A part's material: constants, and optional arrays that vary over its faces or points. Any array
 * may be NULL. Colours from the arrays multiply the colour in `finish`. Exact shapes have no
 * points, so they take only face colours and face materials. */
typedef struct trc_coat {
    trc_finish finish;
    /* Outward normals of the points, for smooth shading. Without them, a face's outside is the side
     * from which its corners run anticlockwise. */
    trc_tuples normals;
    trc_colors face_colors, point_colors;
    trc_ramp ramp; /* replaces `point_colors` */
    /* An NFF material for each face, which overrides the diffuse and specular terms of `finish`.
     * These shade as in Haines's benchmark: the ambient coefficient is multiplied by the diffuse
     * one, the specular coefficient also gives mirror reflection, and a transmitting face still
     * casts a full shadow. A face whose refractive index is not positive keeps `finish`. */
    const trc_face_material *materials;
} trc_coat;

/* Creates a world from `count` parts. It copies their geometry, so the caller may free it. On
 * failure `*world` is NULL. */
trc_status trc_world_create(const trc_part *parts, int count, trc_world **world, trc_error *error);

/* Sets each part's material, from one element of `coats` per part, which it copies. Call it before
 * rendering. It does not rebuild the BVH. */
trc_status trc_world_coat(trc_world *world, const trc_coat *coats, trc_error *error);

/* Frees a world. It accepts NULL. */
void trc_world_destroy(trc_world *world);

#ifdef __cplusplus
}
#endif
#endif
