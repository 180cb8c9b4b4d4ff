/* Goes between places in the undeformed scan and in the deformed one, in world coordinates. */
#ifndef TRC_CHAINMAIL_DISPLACEMENT_PICKING_H
#define TRC_CHAINMAIL_DISPLACEMENT_PICKING_H

#include "chainmail/propagate/propagate.h"

/* Where the tissue at or near `rest` has gone. If `side` is not NULL, only tissue in that direction
 * counts, which tells the lips of a cut apart. */
void trc_motion_follow(const trc_motion *motion, const double rest[3], const double side[3],
                       double moved[3]);

/* The reverse; see trc_chainmail_trace_back(). */
trc_origin trc_motion_trace_back(const trc_motion *motion, const double moved[3]);

/* See trc_chainmail_mark(). */
trc_status trc_motion_mark(const trc_motion *motion, const trc_chainmail_setup *setup,
                           trc_marks *marks, trc_error *error);

#endif
