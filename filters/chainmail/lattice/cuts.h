/* Severs the links that blades cross and that releases free. */
#ifndef TRC_CHAINMAIL_LATTICE_CUTS_H
#define TRC_CHAINMAIL_LATTICE_CUTS_H

#include "base/list.h"
#include "chainmail/lattice/blades.h"
#include "chainmail/lattice/nodes.h"

/* Starts zeroed. */
typedef struct trc_cuts {
    trc_list incisions, points, triangles, releases; /* as in the setup */
    trc_list blades;
} trc_cuts;

bool trc_cuts_match(const trc_cuts *cuts, const trc_chainmail_setup *setup);

/* Links the lattice anew, cuts it, and marks the cells at the cuts as seams. */
trc_status trc_cuts_apply(trc_cuts *cuts, const trc_chainmail_setup *setup, trc_lattice *lattice,
                          trc_error *error);

void trc_cuts_free(trc_cuts *cuts);

/* Makes seams of the cells around `node` that hold tissue; with an `axis` from 0 to 2, only of
 * those along its upward link. */
void trc_mark_cut_cells(const trc_lattice *lattice, ptrdiff_t node, int axis);
enum { TRC_ALL_AROUND = 3 };

#endif
