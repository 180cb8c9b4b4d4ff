/* The displacement field is what a solver gives, and all that later stages know of it. The
 * resampler, the node report, picking and the marks read it.
 *
 * A solver starts from a cleared field, writes `displacement`, and flags in `moved` each brick that
 * it writes or grabs. It also fills in `longest_move` and any timestamp maps. */
#ifndef TRC_CHAINMAIL_DISPLACEMENT_FIELD_H
#define TRC_CHAINMAIL_DISPLACEMENT_FIELD_H

#include "chainmail/displacement/timestamp_map.h"
#include "chainmail/lattice/lattice.h"

/* The flags of a brick. Bit a says that its nodes may have moved along grid axis a. */
enum { TRC_ALL_AXES = 7, TRC_BRICK_GRABBED = 8 };

/* Zero this before its first use. */
typedef struct trc_displacement_field {
    const trc_lattice *lattice;
    /* Each node's displacement along each grid axis, in world units. A solver leaves nodes of air
     * at zero. The resampler then uses those entries for its ghost nodes, until the next clear. */
    float *displacement[3];

    /* Each of these has the flags of every brick, so that tissue at rest can be skipped. */
    uint8_t *moved;
    uint8_t *near_motion;  /* `moved`, dilated by one brick */
    uint8_t *ghosts_moved; /* what the resampler has written */

    bool has_pulls;
    float longest_move[3]; /* the furthest that a pull went along each axis, to bound a search */

    /* A solver whose tissue can turn sets these, for trc_displacement_slopes() and trc_may_move().
     * Differences between nodes would not show how thin tissue or bone has turned. */
    void (*slopes)(const void *solver, ptrdiff_t node, float slopes[3][3]);
    bool (*may_move)(const void *solver, ptrdiff_t node);
    const void *solver;

    /* A solver that has no timestamps adds no map. */
    trc_timestamp_map timestamp_maps[3 * TRC_MAX_PULLS];
    int timestamp_map_count;

    trc_buffer node_memory, brick_memory;
} trc_displacement_field;

/* Sizes the field for a new lattice, which it borrows. Every node is then at rest. */
trc_status trc_displacement_field_reset(trc_displacement_field *field, const trc_lattice *lattice,
                                        trc_error *error);

/* Puts every node back at rest before a solve. It visits only the bricks that were written. */
void trc_displacement_field_clear(trc_displacement_field *field);

/* Sets `near_motion` and `has_pulls` after a solve. */
void trc_displacement_field_finish(trc_displacement_field *field,
                                   const trc_constraints *constraints);

/* Sets `slopes[a][b]` to the change in a node's displacement along axis a, for one link along axis
 * b. It never mixes the two sides of a cut. */
void trc_displacement_slopes(const trc_displacement_field *field, ptrdiff_t node,
                             float slopes[3][3]);

/* Returns false only if a node's displacement and its slopes are all zero. */
static inline bool trc_may_move(const trc_displacement_field *field, ptrdiff_t node)
{
    return !field->slopes || field->may_move(field->solver, node);
}

/* Returns a box of node indices around the nodes that moved or are grabbed, and their
 * neighbours. */
trc_box trc_moved_indices(const trc_displacement_field *field);

void trc_displacement_field_free(trc_displacement_field *field);

#endif
