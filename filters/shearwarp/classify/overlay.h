/* The renderer's copy of an overlay, which has a *level* from 0 to 1 for each voxel.
 *
 * For a glow, the level is the voxel's place on the colour scale.
 *
 * For labels, each label has a level that rises with its opacity, and these are blurred. A ray
 * loses light as the level changes, by an optical depth of TRC_SURFACE_DEPTH times the change of
 * its fifth power. So each crossing of a surface gives the label's opacity, whatever the angle and
 * the step, and the inside of a translucent label is empty space. The level's gradient is the
 * normal. */
#ifndef TRC_SHEARWARP_CLASSIFY_OVERLAY_H
#define TRC_SHEARWARP_CLASSIFY_OVERLAY_H

#include "shearwarp/classify/bricks.h"

#define TRC_SURFACE_DEPTH 40.0F
/* Only opaque labels reach this level. They are solid from it on, so that cropping shows no hollow.
 */
#define TRC_SOLID_LEVEL 0.8F

typedef struct trc_overlay_style {
    float color[3], opacity; /* a glow has its extinction in place of the opacity */
    float level;             /* of a label */
    float spare[3];          /* a GPU loads the first four floats at once, and needs them aligned */
} trc_overlay_style;

/* The field is filled in *blocks* of this many voxels. Each notes which labels it has, so that
 * hiding a label redoes only its own blocks. */
enum { TRC_BLOCK_WIDTH = 56, TRC_BLOCK_SIDE = 16 };

/* A set of labels, which may claim too many: it has a bit for each label modulo 256. */
typedef struct trc_label_set {
    uint64_t words[4];
} trc_label_set;

/* Zero this before its first use. */
typedef struct trc_overlay_field {
    bool is_labels;
    trc_box grid; /* that of the voxels, with their padding */
    /* Each has spare entries for loads that overrun. A label spreads over its blurred edge, so that
     * this has its colour. */
    trc_buffer levels, labels;
    trc_buffer brick_kinds, block_labels;
    int blocks[3];
    trc_list styles; /* for each label, or for each of a glow's 256 levels */
    double range[2]; /* the values at a glow's first and last level */
    uint64_t version;
} trc_overlay_field;

/* Brings the field up to date, and sets `*redone` to a box of voxels around all that has changed.
 * It is collective. Free the field after a failure. */
trc_status trc_overlay_field_update(trc_overlay_field *field, const trc_shearwarp_overlay *overlay,
                                    const trc_voxels *voxels, trc_box changed, trc_box *redone,
                                    trc_error *error);

/* Returns how many entries a lookup may read. */
static inline size_t trc_overlay_field_size(const trc_overlay_field *field)
{
    return trc_box_count(field->grid) + 16;
}

void trc_overlay_field_free(trc_overlay_field *field);

/* A block reads this many voxels beyond its low sides, and one more beyond its high ones. */
enum { TRC_BLOCK_HALO = 2 };

typedef struct trc_overlay_blocks {
    const trc_overlay_field *field;
    const trc_voxels *voxels;
    trc_volume source;
    const int *numbers; /* of the blocks to fill */
} trc_overlay_blocks;

/* Returns the grid coordinates that a block fills. */
static inline trc_box trc_block_box(const trc_overlay_field *field, int number)
{
    trc_box box;
    for (int axis = 0; axis < 3; number /= field->blocks[axis++]) {
        const int side = axis ? TRC_BLOCK_SIDE : TRC_BLOCK_WIDTH;
        box.low[axis] = number % field->blocks[axis] * side;
        box.high[axis] = box.low[axis] + side;
    }
    return trc_box_intersect(box, field->grid);
}

/* The job is a trc_overlay_blocks, and the items count its `numbers`. */
TRC_DECLARE_KERNEL(trc_fill_overlay_block);

#endif
