/* Ghosts are the nodes of air at the corners of cells that hold tissue. They follow that tissue, so
 * that the skin moves with the body. */
#ifndef TRC_CHAINMAIL_RESAMPLE_GHOSTS_H
#define TRC_CHAINMAIL_RESAMPLE_GHOSTS_H

#include "chainmail/resample/embedding.h"

/* Lists the ghosts of each brick. A ghost between two bodies cannot follow both, so the cells
 * around it are marked as cut. Returns false if memory runs out. */
bool trc_find_ghosts(const trc_embedding *embedding);

/* Writes the ghosts' displacements into the field. */
void trc_move_ghosts(const trc_embedding_job *moving);

#endif
