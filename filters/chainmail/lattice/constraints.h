/* Constraints are the solver's boundary conditions: the nodes that the anchor and the pins keep
 * still, and those that each pull moves. */
#ifndef TRC_CHAINMAIL_LATTICE_CONSTRAINTS_H
#define TRC_CHAINMAIL_LATTICE_CONSTRAINTS_H

#include "base/list.h"
#include "chainmail/lattice/nodes.h"

/* A node's constraint id says what holds it. Pull p has the id TRC_FIRST_PULL + p. Of two
 * constraints, the one with the lower id takes precedence. */
enum { TRC_FREE, TRC_PINNED, TRC_FIRST_PULL };

/* The tissue that one pull holds. */
typedef struct trc_grab {
    trc_ball ball;
    ptrdiff_t nearest; /* the node of tissue that is nearest to the ball's centre */
    trc_list nodes;    /* of int32_t; empty if something else already held the nearest node */
} trc_grab;

/* Zero this before its first use. */
typedef struct trc_constraints {
    const trc_lattice *lattice;
    uint8_t *ids; /* the constraint id of each node */
    trc_grab grabs[TRC_MAX_PULLS];
    int grab_count;

    /* The settings from which the pinned nodes were chosen. If the anchor is the deepest tissue, it
     * depends on the grabs too. */
    trc_list pins;
    trc_anchor anchor;
    bool anchored_by_depth;
    trc_ball anchor_grabs[TRC_MAX_PULLS];
    int anchor_grab_count;

    trc_buffer memory;
} trc_constraints;

/* Sizes the constraints for a new lattice, which they borrow. Every node is then free. */
trc_status trc_constraints_reset(trc_constraints *constraints, const trc_lattice *lattice,
                                 trc_error *error);

/* Returns whether `setup` would pin the same nodes as the last trc_constraints_pin() did. */
bool trc_constraints_pins_match(const trc_constraints *constraints,
                                const trc_chainmail_setup *setup);

/* Frees every node, and then pins the anchor and the tissue in each pin's ball. */
trc_status trc_constraints_pin(trc_constraints *constraints, const trc_chainmail_setup *setup,
                               trc_error *error);

/* Returns how many of the first pulls in `setup` grab where they did before. */
int trc_count_unchanged_grabs(const trc_constraints *constraints, const trc_chainmail_setup *setup);

/* Gives each pull in turn the free tissue in its ball. The unchanged grabs are kept. Fails if a
 * pull finds no tissue nearby. */
trc_status trc_constraints_grab(trc_constraints *constraints, const trc_chainmail_setup *setup,
                                trc_error *error);

void trc_constraints_free(trc_constraints *constraints);

#endif
