/* Prepares a bone or a label for an isosurface that is closed and manifold, and keeps the volume of
 * that surface through smoothing. */
#ifndef TRC_SOLID_SOLID_H
#define TRC_SOLID_SOLID_H

#include "base/buffer.h"
#include "base/parallel.h"
#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A *piece* is the voxels that connect through their faces. */
typedef enum trc_solid_pieces {
    TRC_SOLID_LARGEST,
    TRC_SOLID_AT_SEED, /* the piece that is nearest to the seed */
    TRC_SOLID_ALL
} trc_solid_pieces;

typedef struct trc_solid_request {
    trc_volume volume; /* whole, and not distributed over ranks */
    /* The solid is the voxels that have `label` in any component. If that is 0, it is those at or
     * above `value`. */
    int label;
    double value;
    /* Whether the values are those of a mask, whose surface lies halfway between two voxels. */
    bool is_mask;
    trc_solid_pieces pieces;
    double seed[3];
    bool fill_cavities;
    trc_progress progress;
} trc_solid_request;

/* A field whose isosurface at 0 is the solid's. It is positive inside, and negative all along its
 * edge. No value is so near 0 that a triangle would have no area. */
typedef struct trc_solid {
    trc_buffer field; /* of float; free it even after a failure */
    int size[3];
    trc_matrix index_to_world;
    double voxel_count;
    trc_cuboid edges; /* where the volume ends, in the field's indices */
} trc_solid;

/* Fills `solid`, which must start zeroed. Fails if it would be empty. */
trc_status trc_solid_extract(const trc_solid_request *request, trc_solid *solid, trc_error *error);

/* A closed mesh that belongs to the caller. Its triangles run anticlockwise, seen from outside. */
typedef struct trc_solid_mesh {
    float (*points)[3];
    int64_t (*triangles)[3];
    size_t point_count, triangle_count;
} trc_solid_mesh;

double trc_solid_volume(const trc_solid_mesh *mesh);

/* Takes back what smoothing must not do, given the points before it in `rough`. Those on the
 * volume's edge stay in its plane. All move a tenth of the way back, or a speck would shrink to a
 * point. */
void trc_solid_restrain(const trc_solid *solid, const trc_solid_mesh *mesh,
                        const float (*rough)[3]);

/* Removes the share `reduction` of the triangles in place, or as many as leave the mesh manifold,
 * and lowers both counts. */
trc_status trc_solid_decimate(trc_solid_mesh *mesh, double reduction, trc_progress progress,
                              trc_error *error);

/* Moves the points along their normals until the mesh has the volume of `voxels`. It then takes the
 * mesh from the field's indices to the world, keeps it facing outwards, and gives its normals. */
void trc_solid_finish(const trc_solid *solid, const trc_solid_mesh *mesh, double voxels,
                      float (*normals)[3]);

#ifdef __cplusplus
}
#endif
#endif
