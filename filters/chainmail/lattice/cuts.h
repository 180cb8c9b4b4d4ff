/* Severs the links that blades cross and that releases free. */
#ifndef TRC_CHAINMAIL_LATTICE_CUTS_H
#define TRC_CHAINMAIL_LATTICE_CUTS_H

#include "base/list.h"
#include "chainmail/lattice/blades.h"
#include "chainmail/lattice/nodes.h"

/* Zero this before its first use. */
typedef struct trc_cuts {
    /* Copies from the last setup. */
    trc_list incisions, soft_incisions, osteotomies, points, triangles, releases;
    trc_volume labels; /* it has no voxels if releases ignore labels */
    /* The trc_blade triangles of those rows and of the cutting surface. */
    trc_list blades;
} trc_cuts;

/* Returns whether `setup` has the cuts and releases that were last applied. */
bool trc_cuts_match(const trc_cuts *cuts, const trc_chainmail_setup *setup);

/* Restores all links, severs those that `setup` cuts or releases, and marks the cells around them
 * as cut. */
trc_status trc_cuts_apply(trc_cuts *cuts, const trc_chainmail_setup *setup, trc_lattice *lattice,
                          trc_error *error);

void trc_cuts_free(trc_cuts *cuts);

/* Returns the label of a node. One that lies in the air takes that of the first tissue around it.
 */
double trc_node_label(const trc_lattice *lattice, const trc_volume *labels, const int index[3]);

/* Returns whether a soft node is marrow, in that bone lies near it in at least four directions. */
bool trc_is_marrow(const trc_lattice *lattice, const int index[3]);

/* Marks cells that hold tissue as cut. With an `axis` from 0 to 2, it marks the four around the
 * link from `node` up that axis. With TRC_ALL_AROUND, it marks all eight around `node`. */
void trc_mark_cut_cells(const trc_lattice *lattice, ptrdiff_t node, int axis);
enum { TRC_ALL_AROUND = 3 };

#endif
