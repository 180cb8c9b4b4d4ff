/* Where the nodes go. The limits bind each grid axis by itself, so each is solved by itself. */
#ifndef TRC_CHAINMAIL_PROPAGATE_PROPAGATE_H
#define TRC_CHAINMAIL_PROPAGATE_PROPAGATE_H

#include "chainmail/propagate/timestamps.h"

/* Bit a of a brick's byte in `moved` says that its nodes may have moved along axis a. */
enum { TRC_BRICK_GRABBED = 8 };

typedef struct trc_retractor {
    trc_grab grab;
    trc_timestamps *stamps[TRC_DIRECTIONS]; /* made when needed; see trc_equivalent_direction() */
    float achieved[3];                      /* along the grid's axes */
} trc_retractor;

/* Starts zeroed. */
typedef struct trc_motion {
    const trc_lattice *lattice;
    trc_simd simd;
    uint8_t *holders;
    trc_list pins;
    trc_anchor anchor;
    bool anchored_by_depth; /* and so for these grabs only */
    trc_ball grabs[TRC_MAX_PULLS];
    int grab_count;
    trc_solver solver;
    trc_retractor retractors[TRC_MAX_PULLS];
    int retractor_count;

    float *along[3]; /* each node's displacement along each grid axis, in world lengths */
    /* For each brick; `written` is for nodes of air, which others may use until the next solve. */
    uint8_t *moved, *near_motion, *written, *stirred[2];
    trc_buffer memory[3];
} trc_motion;

/* Lets go of everything. Has to come before any change to the lattice. */
void trc_motion_let_go(trc_motion *motion);

/* Puts a new lattice at rest. */
trc_status trc_motion_reset(trc_motion *motion, const trc_lattice *lattice, trc_error *error);

bool trc_motion_has_pins(const trc_motion *motion, const trc_chainmail_setup *setup);
trc_status trc_motion_pin(trc_motion *motion, const trc_chainmail_setup *setup, trc_error *error);

/* Makes the pulls and relaxes. Fills the moves and the passes of `solution`. */
trc_status trc_motion_solve(trc_motion *motion, const trc_chainmail_setup *setup,
                            trc_chainmail_solution *solution, trc_error *error);

/* The part of that which moves the grabbed nodes, and drags the rest from rest. */
trc_status trc_make_pulls(trc_motion *motion, const trc_chainmail_setup *setup,
                          trc_chainmail_solution *solution, trc_error *error);

/* The places whose nodes moved or are grabbed, and their neighbours. */
trc_box trc_motion_places(const trc_motion *motion);

void trc_motion_free(trc_motion *motion);

/* The kernels below take a layer of bricks as their item. */

/* One pull, one way along one axis. */
typedef struct trc_drag {
    const trc_motion *motion;
    const trc_timestamps *stamps;
    int direction, holder;
    float move;  /* in that direction */
    float *room; /* for each layer */
} trc_drag;

/* Sets `room` to the longest move that nodes with an earlier holder allow. */
TRC_DECLARE_KERNEL(trc_measure_room);
/* Drags along each node whose slack the move uses up. */
TRC_DECLARE_KERNEL(trc_drag_layer);

/* A step of relaxation. The item is a slab of layers, and all need their middles done before any
 * their `ends`. */
typedef struct trc_relaxation {
    const trc_motion *motion;
    int slabs;
    bool ends;
    float overshoot;
    const uint8_t *restless; /* the axes to relax, for each brick */
    uint8_t *stirred;        /* gains the axes along which the brick changed */
} trc_relaxation;

TRC_DECLARE_KERNEL(trc_relax_slab);

/* The item is a slice of `places`. */
typedef struct trc_report {
    const trc_motion *motion;
    const trc_chainmail_nodes *nodes;
    trc_box places;
    bool with_air; /* which never changes */
} trc_report;

TRC_DECLARE_KERNEL(trc_report_slice);

#endif
