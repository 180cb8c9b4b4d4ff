/* Surfaces, as polygon meshes and as analytic shapes. In this header, a *face* is a polygon. */
#ifndef TRC_BASE_SHAPES_H
#define TRC_BASE_SHAPES_H

#include "base/tuples.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An array of 32-bit or 64-bit indices that belongs to the caller. */
typedef struct trc_indices {
    const void *values;
    bool wide; /* int64_t rather than int32_t */
} trc_indices;

static inline int64_t trc_index_at(trc_indices indices, size_t i)
{
    return indices.wide ? ((const int64_t *)indices.values)[i]
                        : ((const int32_t *)indices.values)[i];
}

/* A polygon mesh, laid out as in a vtkCellArray. The point indices of face i are the `corners` from
 * `offsets[i]` up to but not including `offsets[i + 1]`. */
typedef struct trc_polygons {
    size_t point_count, face_count;
    trc_tuples positions;
    trc_indices offsets, corners;
} trc_polygons;

/* Returns a hash of the positions and the connectivity, to detect that a mesh has changed. It is
 * the same for 32-bit and 64-bit indices. */
uint64_t trc_polygons_hash(const trc_polygons *polygons);

/* Each analytic shape consists of doubles alone, so that it can be a tuple of a VTK data array.
 * `face` is the index of the polygon whose colour and material it takes. A shape with negative
 * radii is visible only from inside. */
typedef struct trc_sphere {
    double centre[3], radii[3], face;
} trc_sphere;

/* A truncated cone or a cylinder, without end caps. */
typedef struct trc_cone {
    double base[3], base_radius, apex[3], apex_radius, face;
} trc_cone;

typedef struct trc_plane {
    double point[3], normal[3], face;
} trc_plane;

/* The analytic shapes that come with a mesh. The mesh's faces from `first_face` on, and its points
 * from `first_point` on, are their tessellation, for renderers that draw only polygons. */
typedef struct trc_shapes {
    const trc_sphere *spheres;
    const trc_cone *cones;
    const trc_plane *planes;
    size_t sphere_count, cone_count, plane_count;
    size_t first_face, first_point;
} trc_shapes;

/* A face's material as an NFF file gives it, without the colour. */
typedef struct trc_face_material {
    float diffuse, specular, shininess, transmission, refractive_index;
} trc_face_material;

#ifdef __cplusplus
}
#endif
#endif
