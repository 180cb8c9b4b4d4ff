/* The deformed volume while it is being written. Boxes are in the scan's voxel indices, so the
 * padding before it is negative. */
#ifndef TRC_CHAINMAIL_RESAMPLE_RESAMPLE_H
#define TRC_CHAINMAIL_RESAMPLE_RESAMPLE_H

#include "chainmail/resample/embedding.h"

enum { TRC_TILE_WIDTH = 256, TRC_TILE_SIDE = 16 };

typedef struct trc_canvas_channel {
    trc_channel channel;
    size_t value_size, voxel_size; /* in bytes */
    trc_box target;
    const char *air; /* a voxel of it */
} trc_canvas_channel;

typedef struct trc_canvas {
    const trc_mesh *mesh;
    const trc_motion *motion;
    const trc_canvas_channel *channels;
    int channel_count;
    trc_box box, tiles;
    trc_box stale;            /* where the targets differ from their sources beforehand */
    const trc_box *row_reach; /* of each row of bricks */
} trc_canvas;

/* Working memory of trc_paint(). Starts zeroed. */
typedef struct trc_painter {
    trc_buffer channels, air, row_reach;
    trc_list air_voxels; /* a sample, as int[3]; empty it when the lattice changes */
} trc_painter;

/* Does trc_chainmail_deform(). */
trc_status trc_paint(trc_painter *painter, const trc_survey *survey, const int before[3],
                     const trc_channel *channels, int count, trc_box *changed,
                     trc_progress progress, trc_error *error);

void trc_painter_free(trc_painter *painter);

static inline char *trc_target_at(const trc_canvas_channel *channel, const int at[3])
{
    return (char *)channel->channel.target +
           trc_box_index(channel->target, at) * channel->voxel_size;
}

/* Puts the padded sources back in `box`. */
void trc_restore(const trc_canvas *canvas, trc_box box);

/* Writes a voxel of `channel` that stands for air: the median over a sample of the scan's. */
trc_status trc_choose_air(const trc_lattice *lattice, const trc_volume *channel, bool is_scan,
                          trc_list *air_voxels, char *air, trc_error *error);

/* Restores and paints one tile. The job is the canvas. */
TRC_DECLARE_KERNEL(trc_paint_tile);

#endif
