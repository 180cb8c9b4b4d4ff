/* Splits the viewing transform into a shear and a warp.
 *
 * The rays that run most nearly along one direction of one grid axis make a *face*, as of a cube
 * map. A parallel view has one face; a wide view from inside the volume may have five. Each face
 * has an intermediate image whose pixels are *rays*, evenly spaced on every slice. So a slice is
 * only shifted and scaled on its way there, and one 2D warp takes the result to the picture.
 *
 * *Face coordinates* are (u, v, t): grid coordinates along a slice's rows and across them, and the
 * distance in slices from the far end, which is negative. *Slab* t lies from slice t to t + 1. */
#ifndef TRC_SHEARWARP_FACTORIZE_CUBEMAP_FACE_H
#define TRC_SHEARWARP_FACTORIZE_CUBEMAP_FACE_H

#include "shearwarp/classify/bricks.h"
#include "shearwarp/factorize/polygon.h"

enum {
    TRC_FACES = 6,
    TRC_TILE_WIDTH = 32, /* in rays; intermediate images hold whole tiles */
    TRC_TILE_HEIGHT = 16,
    TRC_MOST_STEPS = 4,
    TRC_MOST_WALLS = 13
};

/* Ray n of a row or column crosses slice t at start + n * spacing + t * (slope + n * fanning). */
typedef struct trc_shear {
    float start, spacing, slope, fanning;
    float low, high;   /* nothing outside is visible */
    float first_voxel; /* of those that this rank has */
} trc_shear;

/* The dot product with (u, v, t, 1). */
typedef struct trc_linear {
    float u, v, t, constant;
} trc_linear;

static inline trc_linear trc_linear_of(const double row[4], double scale)
{
    trc_linear linear = {(float)(row[0] * scale), (float)(row[1] * scale), (float)(row[2] * scale),
                         (float)(row[3] * scale)};
    return linear;
}

/* A plane between two ranks. */
typedef struct trc_border {
    trc_linear height;
    bool above; /* the side that is this rank's */
} trc_border;

typedef struct trc_face {
    int axes[3];              /* of the grid, for u, v and t */
    int far_slice, direction; /* slice t is at grid coordinate far_slice + direction * t */
    int first_slab, end_slab;
    int steps; /* samples for each slab */

    int size[2];        /* of the intermediate image */
    trc_shear shear[2]; /* four rays of a row never span more than four voxels */
    trc_polygon rays, pixels;
    float pixel_to_ray[3][3], ray_to_pixel[3][3]; /* pixel centres are at halves */

    trc_linear walls[TRC_MOST_WALLS]; /* the visible part is where none is negative */
    int wall_count;
    trc_linear far_wall, eye_distance; /* 1 - depth = far_wall / eye_distance */

    /* See borders.h. Rays run within all borders; those of a shield end once past all goals. */
    trc_border borders[6], goals[6];
    int border_count, goal_count;

    float to_volume[3][3];          /* a vector, before placement */
    float gradient_to_volume[3][3]; /* from central differences */
    float to_world[3][3], gradient_to_world[3][3];
    float world_origin[3]; /* of face coordinates, from the placed volume's first voxel */
} trc_face;

typedef struct trc_scene {
    const trc_volume *geometry; /* without its voxels */
    trc_cuboid occupied;        /* in grid coordinates */
    const trc_shearwarp_view *view;
    int width, height;
} trc_scene;

static inline trc_matrix trc_face_to_index(const trc_face *face)
{
    trc_matrix matrix = {{{0}, {0}, {0}, {0, 0, 0, 1}}};
    for (int i = 0; i < 3; i++) {
        matrix.m[face->axes[i]][i] = i < 2 ? 1 : face->direction;
        matrix.m[face->axes[i]][3] = i < 2 ? -1 : face->far_slice - 1;
    }
    return matrix;
}

#endif
