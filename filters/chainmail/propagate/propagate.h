/* The ChainMail solver takes a lattice with its constraints, and gives a displacement field. A link
 * limits each grid axis separately, so each axis is solved separately. Its steps are:
 *
 *   pulls.c       takes the pulls in turn, and for each of them
 *   timestamps.c  finds how far it can go before it drags each node (or sweep.c does), and
 *   drag.c        limits its move to what the constraints allow, and drags the nodes;
 *   relax.c       then smooths the result */
#ifndef TRC_CHAINMAIL_PROPAGATE_PROPAGATE_H
#define TRC_CHAINMAIL_PROPAGATE_PROPAGATE_H

#include "chainmail/displacement/field.h"

/* What the solver keeps between calls. Zero it before its first use. */
typedef struct trc_propagator {
    /* The timestamps of each pull in each direction, or NULL until they are needed. */
    struct trc_timestamps *timestamps[TRC_MAX_PULLS][TRC_DIRECTIONS];
    trc_solver solver; /* the method that found them */
    trc_buffer active_sets;
} trc_propagator;

/* Drops the timestamps of the pulls from number `first` on. Call it when their grabs change, and
 * with 0 when the pins or the links do. Call it before the lattice is rebuilt. */
void trc_propagator_forget(trc_propagator *propagator, int first);

/* Makes the pulls of `setup` and relaxes the result into `field`, which must be cleared. Sets the
 * achieved moves and the passes of `solution`. */
trc_status trc_propagate(trc_propagator *propagator, const trc_constraints *constraints,
                         const trc_chainmail_setup *setup, trc_simd simd,
                         trc_displacement_field *field, trc_chainmail_solution *solution,
                         trc_error *error);

void trc_propagator_free(trc_propagator *propagator);

#endif
