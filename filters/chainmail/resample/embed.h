/* Builds the embedding for a lattice and its cuts. */
#ifndef TRC_CHAINMAIL_RESAMPLE_EMBED_H
#define TRC_CHAINMAIL_RESAMPLE_EMBED_H

#include "chainmail/resample/embedding.h"

/* Replaces what `embedding` held. It also marks more cells of `lattice` as cut, where a node of air
 * lies between two bodies. */
trc_status trc_embedding_build(trc_embedding *embedding, const trc_lattice *lattice,
                               const trc_cuts *cuts, trc_progress progress, trc_error *error);

void trc_embedding_free(trc_embedding *embedding);

#endif
