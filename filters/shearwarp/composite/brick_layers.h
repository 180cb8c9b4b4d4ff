/* Which bricks rays pass, a layer at a time. */
#ifndef TRC_SHEARWARP_COMPOSITE_BRICK_LAYERS_H
#define TRC_SHEARWARP_COMPOSITE_BRICK_LAYERS_H

#include "shearwarp/composite/tile.h"

/* The first slab after `slab` that is in another layer, or not in the face. */
TRC_INLINE int end_of_layer(const trc_face *face, int slab)
{
    int end = slab + TRC_BRICK - ((slab + face->direction * face->far_slice) & (TRC_BRICK - 1));
    return end < face->end_slab ? end : face->end_slab;
}

/* Of the layer that has slices `from` and `to`. */
TRC_INLINE const char *layer_bits(const trc_face *face, const trc_occupancy *occupancy, int from,
                                  int to)
{
    int layer = (2 * face->far_slice + face->direction * (from + to)) / (2 * TRC_BRICK);
    return (const char *)occupancy->bits.data + layer * occupancy->strides[face->axes[2]];
}

/* The bricks along one axis that rays `numbers` to `numbers` + `more` pass from slice `from` to
 * `to`. `last` is negative if they miss all that is visible. */
TRC_INLINE void span_bricks(const trc_shear *shear, int size, trc_floats numbers, int more,
                            int from, int to, trc_ints *first, trc_ints *last)
{
    trc_floats low = trc_splat(INFINITY), high = -low;
    for (int corner = 0; corner < 4; corner++) {
        trc_floats place = cross_slice(shear, numbers + (float)(corner & 1 ? more : 0),
                                       (float)(corner & 2 ? to : from));
        low = trc_min(low, place);
        high = trc_max(high, place);
    }
    trc_mask outside =
        trc_less(high, trc_splat(shear->low)) | trc_less(trc_splat(shear->high), low);
    *first = trc_to_ints(among_voxels(shear, low, size) * (1.0F / TRC_BRICK));
    *last = trc_to_ints(
        trc_select(outside, trc_splat(-1), among_voxels(shear, high, size) * (1.0F / TRC_BRICK)));
}

#endif
