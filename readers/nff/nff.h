/* Reads scenes in Eric Haines's Neutral File Format, that of the Standard Procedural Databases. */
#ifndef TRC_NFF_NFF_H
#define TRC_NFF_NFF_H

#include "base/camera.h"
#include "base/parallel.h"
#include "base/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A polygon counts as its triangles. */
enum { TRC_MAX_NFF_SHAPES = 1 << 26 };

typedef struct trc_nff trc_nff;

typedef struct trc_nff_light {
    double position[3], color[3];
} trc_nff_light;

/* All of a scene but its shapes. */
typedef struct trc_nff_stage {
    trc_camera camera; /* at its focal point if the file has no view */
    double hither;
    double resolution[2];
    double background[3];
    double ambient;
    const trc_nff_light *lights;
    size_t light_count;
} trc_nff_stage;

/* A scene as triangles, in the caller's arrays. */
typedef struct trc_nff_mesh {
    size_t point_count, face_count;
    double (*positions)[3];
    float (*normals)[3];
    int32_t *offsets; /* one more than there are faces */
    int32_t (*corners)[3];
    uint8_t (*colors)[4]; /* opaque; with three, a Transform would turn them as vectors */
    trc_face_material *materials;
} trc_nff_mesh;

/* A failure's message starts with the number of the line. The locale has no effect. */
trc_status trc_nff_parse(const char *text, size_t size, trc_progress progress, trc_nff **scene,
                         trc_error *error);
trc_status trc_nff_read(const char *path, trc_progress progress, trc_nff **scene, trc_error *error);

/* What these two point to belongs to `scene`. */
trc_nff_stage trc_nff_get_stage(const trc_nff *scene);
trc_shapes trc_nff_get_shapes(const trc_nff *scene);

/* A mesh with its counts, and no arrays yet. */
trc_nff_mesh trc_nff_measure(const trc_nff *scene);

/* Fills the arrays. The more curved shapes there are, the coarser are their stand-ins, down to
 * eight triangles each. */
trc_status trc_nff_tessellate(const trc_nff *scene, const trc_nff_mesh *mesh, trc_error *error);

/* Accepts NULL. */
void trc_nff_destroy(trc_nff *scene);

#ifdef __cplusplus
}
#endif
#endif
