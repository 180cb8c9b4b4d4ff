/* Which nodes the anchor, the pins and the pulls hold. */
#ifndef TRC_CHAINMAIL_LATTICE_CONSTRAINTS_H
#define TRC_CHAINMAIL_LATTICE_CONSTRAINTS_H

#include "base/list.h"
#include "chainmail/lattice/nodes.h"

/* A node's holder. Pull p is TRC_FIRST_PULL + p, so lower holders take precedence. */
enum { TRC_FREE, TRC_PINNED, TRC_FIRST_PULL };

typedef struct trc_grab {
    trc_ball ball;
    ptrdiff_t nearest; /* node of tissue */
    trc_list nodes;    /* of int32_t; empty if the nearest one was held already */
} trc_grab;

/* Frees every node, and then pins those of the anchor and the pins. `by_depth` says whether the
 * anchor is the deepest tissue, which depends on the grabs. */
trc_status trc_hold_pins(const trc_lattice *lattice, const trc_chainmail_setup *setup,
                         uint8_t *holders, bool *by_depth, trc_error *error);

/* Gives pull number `pull` the free tissue in `grab->ball`. */
trc_status trc_grab_take(trc_grab *grab, int pull, const trc_lattice *lattice, uint8_t *holders,
                         trc_error *error);

void trc_grab_let_go(trc_grab *grab, uint8_t *holders);

#endif
