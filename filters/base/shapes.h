/* Surfaces, as polygons and as exact shapes. */
#ifndef TRC_BASE_SHAPES_H
#define TRC_BASE_SHAPES_H

#include "base/tuples.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_indices {
    const void *values;
    bool wide; /* int64_t rather than int32_t */
} trc_indices;

static inline int64_t trc_index_at(trc_indices indices, size_t i)
{
    return indices.wide ? ((const int64_t *)indices.values)[i]
                        : ((const int32_t *)indices.values)[i];
}

/* As in a vtkCellArray: the points of face i are `corners` from `offsets[i]` up to
 * `offsets[i + 1]`. */
typedef struct trc_polygons {
    size_t point_count, face_count;
    trc_tuples positions;
    trc_indices offsets, corners;
} trc_polygons;

/* A number that changes with any position or corner, however the corners are stored. */
uint64_t trc_polygons_hash(const trc_polygons *polygons);

/* The shapes are rows of doubles, so that they can travel in a data array. Each takes its colour
 * and material from `face`. Negative radii show only the inside. */
typedef struct trc_sphere {
    double centre[3], radii[3], face;
} trc_sphere;

/* Open at both ends. */
typedef struct trc_cone {
    double base[3], base_radius, apex[3], apex_radius, face;
} trc_cone;

typedef struct trc_plane {
    double point[3], normal[3], face;
} trc_plane;

/* Exact shapes, for which the polygons from `first_face` and `first_point` on only stand in. */
typedef struct trc_shapes {
    const trc_sphere *spheres;
    const trc_cone *cones;
    const trc_plane *planes;
    size_t sphere_count, cone_count, plane_count;
    size_t first_face, first_point;
} trc_shapes;

/* A face's material as NFF gives it, but for the colour. */
typedef struct trc_face_material {
    float diffuse, specular, shininess, transmission, refractive_index;
} trc_face_material;

#ifdef __cplusplus
}
#endif
#endif
