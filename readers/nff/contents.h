/* What a file holds, as the parser leaves it. */
#ifndef TRC_NFF_CONTENTS_H
#define TRC_NFF_CONTENTS_H

#include "base/list.h"
#include "nff/nff.h"

typedef struct trc_nff_material {
    uint8_t color[4];
    trc_face_material shading;
} trc_nff_material;

typedef struct trc_nff_polygon {
    int32_t count, material;
    bool has_normals;
} trc_nff_polygon;

struct trc_nff {
    trc_nff_stage stage;
    trc_list lights, materials, polygons;
    trc_list corners, normals; /* three doubles each; only patches have normals */
    trc_list spheres, cones, planes;
    trc_list sphere_materials, cone_materials, plane_materials; /* of int32_t */
    size_t triangle_count;                                      /* of the polygons */

    double fineness, largest_radius; /* of the stand-ins */
    size_t point_count, face_count;
};

/* Adds the entities in `text` to a zeroed scene. */
trc_status trc_nff_parse_entities(trc_nff *scene, const char *text, size_t size,
                                  trc_progress progress, trc_error *error);

/* Chooses the stand-ins, gives each shape its face, and counts. */
void trc_nff_plan_tessellation(trc_nff *scene);

#endif
