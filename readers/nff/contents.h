/* The private contents of a trc_nff, as the parser leaves them. */
#ifndef TRC_NFF_CONTENTS_H
#define TRC_NFF_CONTENTS_H

#include "base/list.h"
#include "nff/nff.h"

/* The values of an "f" entity, which apply to the shapes that follow it. */
typedef struct trc_nff_material {
    uint8_t color[4];
    trc_face_material shading;
} trc_nff_material;

typedef struct trc_nff_polygon {
    int32_t count, material; /* its number of corners, and its index in the materials */
    bool has_normals;
} trc_nff_polygon;

struct trc_nff {
    trc_nff_stage stage;
    trc_list lights, materials, polygons;
    trc_list corners, normals; /* three doubles each; only patches have normals */
    trc_list spheres, cones, planes;
    /* Each shape's int32_t index in `materials`. */
    trc_list sphere_materials, cone_materials, plane_materials;
    size_t triangle_count; /* in the polygons, without the shapes' tessellations */

    double fineness, largest_radius; /* these decide each shape's level of tessellation */
    size_t point_count, face_count;  /* in the whole mesh */
};

/* Adds the entities in `text` to a zeroed scene. */
trc_status trc_nff_parse_entities(trc_nff *scene, const char *text, size_t size,
                                  trc_progress progress, trc_error *error);

/* Chooses how finely to tessellate, sets each shape's first face, and counts the mesh's points and
 * faces. */
void trc_nff_plan_tessellation(trc_nff *scene);

#endif
