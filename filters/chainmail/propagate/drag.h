/* Applies one pull, in one direction, to the nodes that its timestamps reach. Both kernels take a
 * trc_drag_job, and work on one layer of bricks. */
#ifndef TRC_CHAINMAIL_PROPAGATE_DRAG_H
#define TRC_CHAINMAIL_PROPAGATE_DRAG_H

#include "chainmail/displacement/field.h"
#include "chainmail/propagate/timestamps.h"

typedef struct trc_drag_job {
    const trc_displacement_field *field;
    const uint8_t *constraint_ids;
    const trc_timestamps *timestamps;
    int direction;
    int constraint_id; /* the pull's own */
    float move;        /* in `direction`, in world units */
    float *max_move;   /* an output, for each layer */
} trc_drag_job;

/* Sets `max_move` to the longest move that drags no node with an earlier constraint. */
TRC_DECLARE_KERNEL(trc_limit_move_in_layer);

/* Drags each node by the part of the move that exceeds its timestamp, unless it is that far
 * already. */
TRC_DECLARE_KERNEL(trc_drag_layer);

#endif
