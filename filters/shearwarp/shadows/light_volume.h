/* The *light volume* is a coarse grid of *cells* over the whole volume. Each cell records how much
 * of each light, and of the ambient light, reaches it. It is filled in these steps:
 *
 *   when the voxels, the opacities or the cropping change (light_volume.c)
 *     extinction.c  finds how much light each cell absorbs
 *     occlusion.c   casts short rays from the cells near tissue
 *   when those or the lights change (shadows.c)
 *     groups.c      merges the lights into a few *groups* that share their shadows
 *     sweep.c       carries each group's light through the cells, slice by slice
 *
 * composite/visibility.h then looks it up for each sample. Every rank has the whole grid, so
 * shadows cross from one rank's part to the next without a seam. */
#ifndef TRC_SHEARWARP_SHADOWS_LIGHT_VOLUME_H
#define TRC_SHEARWARP_SHADOWS_LIGHT_VOLUME_H

#include "lighting/prepared.h"
#include "shearwarp/classify/bricks.h"
#include "shearwarp/classify/labels.h"
#include "shearwarp/classify/overlay.h"

#include <math.h>

enum {
    TRC_SHADOW_GROUPS = 6,
    /* The empty cells around the volume, in which samples on its faces find their light. */
    TRC_LIGHT_MARGIN = 4
};

/* A sample is lit as the point that lies this many cells off its surface, towards the eye's side.
 * At the sample itself, the surface would shadow itself in stripes. */
#define TRC_LIGHT_OFFSET 1.75F
/* The greatest optical depth of a cell, along a side of the mean length. */
#define TRC_DENSEST_CELL 6.0F

/* The bytes run from 0 for none to 255 for all. */
typedef struct trc_light_cell {
    uint8_t lit[TRC_SHADOW_GROUPS];
    uint8_t ambient;
    uint8_t extinction; /* the square root of its optical depth over TRC_DENSEST_CELL */
} trc_light_cell;

/* A light in the grid's coordinates. `place` is its position, or else the direction towards it. */
typedef struct trc_shadow_group {
    double place[3];
    bool positional;
} trc_shadow_group;

/* What the cells' extinction and ambient light depend on, besides the voxels and the opacities. */
typedef struct trc_light_settings {
    double unit_distance, occlusion_distance; /* the second is 0 for no occlusion */
    double crop[6];
} trc_light_settings;

/* Zero this before its first use. Cell c starts at voxel (c - TRC_LIGHT_MARGIN) * `cell`. */
typedef struct trc_light_volume {
    int size[3], cell[3]; /* in cells, and in voxels */
    /* From a cell's indices to its centre: in voxel indices, and before the view's placement. */
    trc_matrix to_index, to_volume;
    double length;    /* the geometric mean of a cell's sides */
    trc_buffer cells; /* of trc_light_cell */
    trc_box box;      /* the cells that samples can look up */
    uint64_t version; /* grows whenever the cells change */

    /* The cells are current for these, except around the voxels in `stale`. */
    bool is_current;
    trc_light_settings settings;
    trc_box stale;

    /* The groups that were last swept. There are none if the extinction has changed since. */
    trc_shadow_group groups[TRC_SHADOW_GROUPS];
    int group_count;
    trc_buffer scratch;
} trc_light_volume;

/* A classified volume. `occupied` bounds what is visible on any rank, in grid coordinates. */
typedef struct trc_classified_volume {
    const trc_volume *geometry;
    const trc_voxels *voxels;
    const trc_bricks *bricks;
    const trc_preintegration *preintegration;
    const trc_labels *labels;         /* NULL unless they change the density */
    const trc_overlay_field *overlay; /* NULL unless it is of labels, which cast shadows */
    trc_cuboid occupied;
} trc_classified_volume;

static inline bool trc_needs_light_volume(const trc_shearwarp_view *view)
{
    return view->shade && view->blend == TRC_BLEND_COMPOSITE &&
           (view->shadows || view->ambient_occlusion > 0);
}

/* Brings the extinction and the ambient light up to date for `view`. It is collective. */
trc_status trc_light_volume_update(trc_light_volume *light, const trc_classified_volume *volume,
                                   const trc_shearwarp_view *view, trc_error *error);

/* Brings the shadows up to date for the lights of `view`, which `lighting` was prepared from. It
 * sets each prepared light's `shadow_group`. The first group, the *key light*, has the brightest.
 */
trc_status trc_cast_shadows(trc_light_volume *light, const trc_shearwarp_view *view,
                            const trc_lighting *lighting, trc_simd simd, trc_error *error);

void trc_light_volume_free(trc_light_volume *light);

/* The rest is for this folder alone. */
static inline trc_light_cell *trc_light_cell_at(const trc_light_volume *light, const int at[3])
{
    return (trc_light_cell *)light->cells.data + trc_box_index(trc_box_of_size(light->size), at);
}

/* Returns how far a step of `cells` goes, in mean sides of a cell. */
static inline double trc_light_path(const trc_light_volume *light, const double cells[3])
{
    double squares = 0;
    for (int row = 0; row < 3; row++)
        squares +=
            trc_dot(light->to_volume.m[row], cells) * trc_dot(light->to_volume.m[row], cells);
    return sqrt(squares) / light->length;
}

/* Fills `extinction`, which has a zeroed byte for each cell of `box`, where this rank has the
 * voxels. */
trc_status trc_find_extinction(const trc_light_volume *light, const trc_classified_volume *volume,
                               trc_box box, uint8_t *extinction, trc_error *error);

/* Fills `groups`, and returns their number. It sets each prepared light's `shadow_group`. */
int trc_group_lights(const trc_light_volume *light, const trc_shearwarp_view *view,
                     const trc_lighting *lighting, trc_shadow_group groups[TRC_SHADOW_GROUPS]);

#endif
