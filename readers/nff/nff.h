/* Reads scenes in Eric Haines's Neutral File Format (NFF), the format of the Standard Procedural
 * Databases.
 *
 * trc_nff_read() parses a file. trc_nff_get_stage() then gives its camera and lights, and
 * trc_nff_get_shapes() its exact spheres, cones and planes. For triangles, call trc_nff_measure(),
 * allocate the mesh's arrays, and call trc_nff_tessellate(). */
#ifndef TRC_NFF_NFF_H
#define TRC_NFF_NFF_H

#include "base/camera.h"
#include "base/parallel.h"
#include "base/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The limit on a scene's shapes. A polygon counts as the number of its triangles. */
enum { TRC_MAX_NFF_SHAPES = 1 << 26 };

typedef struct trc_nff trc_nff;

typedef struct trc_nff_light {
    double position[3], color[3];
} trc_nff_light;

/* The settings of a scene: its camera, picture size, background and lights. */
typedef struct trc_nff_stage {
    trc_camera camera;    /* its position equals its focal point if the file has no view */
    double hither;        /* the distance to the near clipping plane */
    double resolution[2]; /* width and height, in pixels */
    double background[3]; /* RGB from 0 to 1 */
    double ambient;       /* the intensity of the ambient light */
    const trc_nff_light *lights;
    size_t light_count;
} trc_nff_stage;

/* A scene as triangles, in arrays that the caller owns. Positions and normals have an element for
 * each point, and the other arrays one for each face. */
typedef struct trc_nff_mesh {
    size_t point_count, face_count;
    double (*positions)[3];
    float (*normals)[3];
    int32_t *offsets; /* has one more element than there are faces */
    int32_t (*corners)[3];
    /* RGBA with full alpha. With only three components, ParaView's Transform filter would rotate
     * the colours as if they were vectors. */
    uint8_t (*colors)[4];
    trc_face_material *materials;
} trc_nff_mesh;

/* Parses `size` bytes of text into a new scene, whatever the locale. The message for a syntax error
 * starts with the line's number. On failure `*scene` is NULL. */
trc_status trc_nff_parse(const char *text, size_t size, trc_progress progress, trc_nff **scene,
                         trc_error *error);

/* Parses the file at `path`, of up to 4 GiB, in the same way. */
trc_status trc_nff_read(const char *path, trc_progress progress, trc_nff **scene, trc_error *error);

/* These return a scene's settings and its exact shapes. The arrays in both belong to `scene`. */
trc_nff_stage trc_nff_get_stage(const trc_nff *scene);
trc_shapes trc_nff_get_shapes(const trc_nff *scene);

/* Returns a mesh with the counts of the scene's tessellation, and with NULL for each array. */
trc_nff_mesh trc_nff_measure(const trc_nff *scene);

/* Fills the arrays of `mesh` with the scene's polygons, followed by a tessellation of each exact
 * shape. The more curved shapes there are, the coarser each becomes, down to eight triangles. */
trc_status trc_nff_tessellate(const trc_nff *scene, const trc_nff_mesh *mesh, trc_error *error);

/* Frees a scene. It accepts NULL. */
void trc_nff_destroy(trc_nff *scene);

#ifdef __cplusplus
}
#endif
#endif
