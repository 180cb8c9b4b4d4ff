/* The factorised view, as the later stages read it.
 *
 * The rays that run most nearly along one direction of one grid axis make a *face*, as of a cube
 * map. A parallel view has one face; a wide view from inside the volume may have five. Each face
 * has an intermediate image whose pixels are *rays*, evenly spaced on every slice. So a slice is
 * only shifted and scaled on its way there, and one 2D warp takes the result to the picture.
 *
 * *Face coordinates* are (u, v, t). u and v are the grid coordinates along a slice's rows and
 * across them. t counts slices away from the eye and is zero at the far end, so it is negative
 * within the volume. *Slab* t is the space between slices t and t + 1. */
#ifndef TRC_SHEARWARP_FACTORIZE_CUBEMAP_FACE_H
#define TRC_SHEARWARP_FACTORIZE_CUBEMAP_FACE_H

#include "shearwarp/classify/bricks.h"
#include "shearwarp/factorize/polygon.h"

enum {
    TRC_CUBEMAP_FACES = 6,
    TRC_SHEAR_TILE_WIDTH = 32, /* in rays; intermediate images hold whole tiles */
    TRC_SHEAR_TILE_HEIGHT = 16,
    TRC_MAX_SLAB_STEPS = 4,
    /* The sides of the volume and of the cropping box, and the near plane. */
    TRC_MAX_FACE_CLIP_PLANES = 13
};

/* The shear along u or v. Ray n of a row or column crosses slice t at the grid coordinate
 *     start + n * spacing + t * (slope + n * divergence)
 * A parallel view has no divergence. */
typedef struct trc_shear {
    float start, spacing, slope, divergence;
    float low, high;   /* the grid coordinates between which anything is visible */
    float first_voxel; /* the index of the first voxel that this rank has */
} trc_shear;

/* A linear function of face coordinates: the dot product with (u, v, t, 1). */
typedef struct trc_linear_form {
    float u, v, t, constant;
} trc_linear_form;

static inline trc_linear_form trc_linear_form_of(const double row[4], double scale)
{
    trc_linear_form linear = {(float)(row[0] * scale), (float)(row[1] * scale),
                              (float)(row[2] * scale), (float)(row[3] * scale)};
    return linear;
}

/* A plane of the k-d partition, between this rank's part of the volume and a neighbour's. */
typedef struct trc_partition_plane {
    trc_linear_form height; /* the signed distance above the plane, in voxels */
    bool above;             /* whether this rank's part is above the plane */
} trc_partition_plane;

typedef struct trc_cubemap_face {
    int axes[3];              /* the grid axes along which u, v and t run */
    int far_slice, direction; /* slice t is at grid coordinate far_slice + direction * t */
    int first_slab, end_slab;
    int steps; /* how many samples a ray takes in each slab */

    int size[2];        /* of the intermediate image, in rays */
    trc_shear shear[2]; /* four rays of a row never span more than four voxels */
    /* The region that needs drawing, in the intermediate image and in the picture. */
    trc_polygon rays, pixels;
    /* The warp and its inverse, as homographies. Pixel centres are at half-integers. */
    float pixel_to_ray[3][3], ray_to_pixel[3][3];

    /* The visible part of the volume is where none of these is negative. */
    trc_linear_form clip_planes[TRC_MAX_FACE_CLIP_PLANES];
    int clip_plane_count;
    /* A point's reversed Z, which is 1 - depth, is far_plane / eye_distance. */
    trc_linear_form far_plane, eye_distance;

    /* A ray runs only on this rank's side of all partition planes. In a ghost layer, it ends once
     * it has crossed all the ghost exits. See distribute/partition_planes.h. */
    trc_partition_plane partition_planes[6], ghost_exits[6];
    int partition_plane_count, ghost_exit_count;

    /* These turn a vector in face coordinates, or a gradient given as central differences, into the
     * volume's own coordinates (before the view's placement) or into the world's. */
    float to_volume[3][3];
    float gradient_to_volume[3][3];
    float to_world[3][3], gradient_to_world[3][3];
    /* The origin of face coordinates in the world, relative to the volume's first voxel. */
    float world_origin[3];
} trc_cubemap_face;

/* The input of the factorisation. */
typedef struct trc_shearwarp_scene {
    const trc_volume *geometry; /* without its voxels */
    trc_cuboid occupied;        /* the box around the visible bricks, in grid coordinates */
    const trc_shearwarp_view *view;
    int width, height; /* of the picture, in pixels */
} trc_shearwarp_scene;

/* Returns the transform from face coordinates to voxel indices. */
static inline trc_matrix trc_cubemap_face_to_index(const trc_cubemap_face *face)
{
    trc_matrix matrix = {{{0}, {0}, {0}, {0, 0, 0, 1}}};
    for (int i = 0; i < 3; i++) {
        matrix.m[face->axes[i]][i] = i < 2 ? 1 : face->direction;
        matrix.m[face->axes[i]][3] = i < 2 ? -1 : face->far_slice - 1;
    }
    return matrix;
}

#endif
