/* Anchors a body that has no rigid tissue, such as any in an MR. */
#ifndef TRC_CHAINMAIL_LATTICE_DEEP_TISSUE_H
#define TRC_CHAINMAIL_LATTICE_DEEP_TISSUE_H

#include "chainmail/lattice/nodes.h"

/* Sets `marks` to `mark` for the nodes that lie deepest: those that are at least 70% as many links
 * from any surface, cut or grab as the deepest is. Counting from the grabs too leaves each of them
 * room to move. `marks` starts zeroed. False if memory runs out. */
bool trc_mark_deepest(const trc_lattice *lattice, const trc_pull *pulls, int pull_count,
                      uint8_t *marks, uint8_t mark);

#endif
