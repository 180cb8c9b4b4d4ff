/* Maps points between the undeformed scan and the deformed one, in world coordinates. */
#ifndef TRC_CHAINMAIL_DISPLACEMENT_PICKING_H
#define TRC_CHAINMAIL_DISPLACEMENT_PICKING_H

#include "chainmail/displacement/field.h"

/* Sets `moved` to where the tissue at or near `rest` has gone. If `side` is not NULL, only tissue
 * in that direction from `rest` counts, which tells the two lips of a cut apart. */
void trc_trace_forward(const trc_displacement_field *field, const double rest[3],
                       const double side[3], double moved[3]);

/* Returns where the tissue at or nearest to `moved` lies in the undeformed scan. */
trc_origin trc_trace_backward(const trc_displacement_field *field,
                              const trc_constraints *constraints, const double moved[3]);

#endif
