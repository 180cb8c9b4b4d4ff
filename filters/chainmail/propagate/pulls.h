/* Makes the pulls in turn. Each goes as far as the earlier constraints allow, and then clamps every
 * node's displacement to the pull's move plus or minus the node's timestamp. Both of those bounds
 * keep all links within their limits, so the clamped field does too. */
#ifndef TRC_CHAINMAIL_PROPAGATE_PULLS_H
#define TRC_CHAINMAIL_PROPAGATE_PULLS_H

#include "chainmail/displacement/field.h"
#include "chainmail/propagate/timestamps.h"

typedef struct trc_pull_context {
    const trc_constraints *constraints;
    const trc_chainmail_setup *setup;
    trc_simd simd;
    /* The cache of timestamps, for each pull and direction. Missing ones are added to it. */
    trc_timestamps *(*timestamps)[TRC_DIRECTIONS];
} trc_pull_context;

/* Moves the grabbed nodes of a cleared field, and drags the others after them. Sets the achieved
 * moves and the passes of `solution`. */
trc_status trc_make_pulls(const trc_pull_context *context, trc_displacement_field *field,
                          trc_chainmail_solution *solution, trc_error *error);

#endif
