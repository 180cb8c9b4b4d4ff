/* The deformed volume while it is being written. Boxes are in the scan's voxel indices, so the
 * padding before the scan has negative ones. */
#ifndef TRC_CHAINMAIL_RESAMPLE_OUTPUT_H
#define TRC_CHAINMAIL_RESAMPLE_OUTPUT_H

#include "chainmail/resample/embedding.h"

/* A tile is this many voxels along x, and along each of y and z. */
enum { TRC_VOXEL_TILE_WIDTH = 256, TRC_VOXEL_TILE_SIDE = 16 };

typedef struct trc_output_channel {
    trc_channel channel;
    size_t value_size, voxel_size; /* in bytes */
    trc_box target;                /* the voxels that `channel.target` holds */
    const char *air;               /* one voxel of air */
} trc_output_channel;

typedef struct trc_deformed_output {
    const trc_embedding *embedding;
    const trc_displacement_field *field;
    const trc_output_channel *channels;
    int channel_count;
    trc_box box;   /* the voxels that the field can change */
    trc_box tiles; /* from 0 to the number of tiles that cover `box` */
    trc_box stale; /* where an earlier call left the targets different from their sources */
    const trc_box *row_bounds; /* the voxels that each row of bricks can touch */
} trc_deformed_output;

/* Returns the address of voxel `at` in a channel's target. */
static inline char *trc_target_at(const trc_output_channel *channel, const int at[3])
{
    return (char *)channel->channel.target +
           trc_box_index(channel->target, at) * channel->voxel_size;
}

/* Copies the undeformed sources, padded with air, over the stale voxels in `box`. */
void trc_restore_undeformed(const trc_deformed_output *output, trc_box box);

/* Restores the stale voxels that no tile covers. A tile restores its own, which brings them into
 * the cache just before it draws. */
void trc_restore_around_tiles(const trc_deformed_output *output);

#endif
