/* Finds an anchor for a body that has no rigid tissue, as in an MR scan. */
#ifndef TRC_CHAINMAIL_LATTICE_DEEP_TISSUE_H
#define TRC_CHAINMAIL_LATTICE_DEEP_TISSUE_H

#include "chainmail/lattice/nodes.h"

/* Sets `marks` to `mark` for the deepest nodes. A node's depth is the number of links to the
 * nearest surface, cut or grab, and the deepest nodes have at least 70% of the greatest depth.
 * Grabs count so that each has room to move. `marks` must be zeroed. Returns false if memory runs
 * out. */
bool trc_mark_deepest(const trc_lattice *lattice, const trc_pull *pulls, int pull_count,
                      uint8_t *marks, uint8_t mark);

#endif
