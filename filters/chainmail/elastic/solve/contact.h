/* Finds the surfaces that touch. Each surfel that has moved is paired with the nearest one that
 * faces it, and may not pass that one's plane. Contact has no friction. */
#ifndef TRC_CHAINMAIL_ELASTIC_SOLVE_CONTACT_H
#define TRC_CHAINMAIL_ELASTIC_SOLVE_CONTACT_H

#include "chainmail/elastic/mesh/motion.h"

/* The first point is to stay on the side of the second that `normal` points to. The force that
 * pushes it out is `stiffness` times the square of its depth. A light touch is then soft, which
 * keeps the solver fast. */
typedef struct trc_contact {
    trc_material_point points[2];
    trc_float4 normal;
    float rest_gap, stiffness;
    int32_t surfels[2];
} trc_contact;

static inline float trc_contact_depth(const trc_contact *contact, const trc_float4 *state)
{
    return trc_dot4(contact->normal, trc_point_displacement(&contact->points[1], state) -
                                         trc_point_displacement(&contact->points[0], state)) -
           contact->rest_gap;
}

/* No surface may approach another by more than this between two searches, in the mesh's units. */
#define TRC_CONTACT_REACH 3.5F

/* The surfels in the order of their cells, laid out for SIMD. */
typedef struct trc_sorted_surfels {
    float *positions[3], *normals[3], *areas;
    int32_t *numbers, *owners;
} trc_sorted_surfels;

typedef struct trc_contact_finder {
    trc_simd simd;
    trc_sorted_surfels sorted;
    const trc_mesh *mesh;
    trc_list contacts;
    float *moves;                     /* for each owner */
    struct trc_placed_surfel *placed; /* for each surfel */
    int32_t *cells, *partners;        /* for each surfel */
    bool *was_touching;               /* for each surfel */
    int32_t *starts;                  /* for each cell */
} trc_contact_finder;

/* Sets up a zeroed finder, with memory from `arena`. Free `contacts` after use. */
void trc_contact_finder_make(trc_contact_finder *finder, const trc_mesh *mesh, trc_simd simd,
                             trc_arena *arena);

/* Notes which surfels touch in a state that is accepted. Call it while the contacts are still those
 * of that state, since a trial that is undone may lose some. */
void trc_note_touching(const trc_contact_finder *finder, const trc_float4 *state);

/* Updates the contacts for `state`. `before` is the last state that was accepted. It tells a
 * surface that has just passed another from one that was always behind it. Returns false if memory
 * runs out.
 *
 * Unless they are found `afresh`, contacts are kept as they are until their surfels have slid well
 * apart. Tissue would otherwise never settle, as each new pairing is a nudge. */
bool trc_find_contacts(trc_contact_finder *finder, const trc_float4 *state,
                       const trc_float4 *before, bool afresh);

/* Returns the greatest depth of any contact between bodies. Soft tissue on a body counts for 72% of
 * its depth, since it can give way. Soft tissue alone is left out, because the lips of a cut pinch
 * each other at its very end. */
float trc_deepest_contact(const trc_contact_finder *finder, const trc_float4 *state);

#endif
