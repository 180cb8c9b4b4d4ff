/* The last stage turns a displacement field into a deformed volume. Tissue can fold and overlap, so
 * the field has no inverse, and cells are rasterised forwards instead. The steps are:
 *
 *   when the cuts change (embed.c)
 *     ghosts.c        finds the nodes of air that have to follow the tissue beside them
 *     owners.c        finds the node that each voxel near a cut belongs to
 *     subcells.c      splits each cut cell into groups of voxels that move together
 *     cut_planes.c    finds where those voxels end at a blade or at released bone
 *   for each field (resample.c)
 *     air.c           chooses the value that fills the space which tissue leaves
 *     swept_bounds.c  finds the cells that move, and the voxels that they can land on
 *     output.c        restores the voxels that the last call changed
 *   for each tile of the output (draw_tile.c)
 *     draw_cells.c    rasterises intact cells into fragments
 *     draw_splats.c   does the same for the voxels of cut cells
 *     sampling.c      reads the scan where each fragment came from
 *     fragments.c     decides which fragments show, and writes them */
#ifndef TRC_CHAINMAIL_RESAMPLE_RESAMPLE_H
#define TRC_CHAINMAIL_RESAMPLE_RESAMPLE_H

#include "chainmail/resample/embedding.h"

/* What the resampler keeps between calls. Zero it before its first use. */
typedef struct trc_resampler {
    trc_embedding embedding;
    bool is_embedded;
    trc_list air_voxels; /* a sample of the scan's air, as int[3] indices */
    trc_buffer channels, air, row_bounds;
} trc_resampler;

/* Call this when the lattice's links change. */
void trc_resampler_forget_cuts(trc_resampler *resampler);

/* Call this when the lattice's materials change. */
void trc_resampler_forget_air(trc_resampler *resampler);

/* Works out which nodes each voxel follows, unless that is known already. Borrows `lattice` and
 * `cuts`. */
trc_status trc_resampler_embed(trc_resampler *resampler, const trc_lattice *lattice,
                               const trc_cuts *cuts, trc_progress progress, trc_error *error);

/* Writes the deformed channels, after trc_resampler_embed(). It also moves the ghost nodes in
 * `field`. The arguments from `before` on are those of trc_chainmail_deform(). */
trc_status trc_resample_deformed(trc_resampler *resampler, const trc_displacement_field *field,
                                 trc_simd simd, const int before[3], const trc_channel *channels,
                                 int count, trc_box *changed, trc_progress progress,
                                 trc_error *error);

void trc_resampler_free(trc_resampler *resampler);

#endif
