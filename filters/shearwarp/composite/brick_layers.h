/* Finds which bricks rays pass through. A *layer* is the bricks at one depth, and is four slabs
 * thick. */
#ifndef TRC_SHEARWARP_COMPOSITE_BRICK_LAYERS_H
#define TRC_SHEARWARP_COMPOSITE_BRICK_LAYERS_H

#include "shearwarp/composite/tile.h"

/* Returns the first slab after `slab` that is in the next layer or past the face's end. */
TRC_INLINE int end_of_layer(const trc_cubemap_face *face, int slab)
{
    int end = slab + TRC_MINMAX_BRICK -
              ((slab + face->direction * face->far_slice) & (TRC_MINMAX_BRICK - 1));
    return end < face->end_slab ? end : face->end_slab;
}

/* Returns the occupancy bitmap of the layer that holds slices `from` and `to`. */
TRC_INLINE const char *layer_bits(const trc_cubemap_face *face, const trc_occupancy *occupancy,
                                  int from, int to)
{
    int layer = (2 * face->far_slice + face->direction * (from + to)) / (2 * TRC_MINMAX_BRICK);
    return (const char *)occupancy->bits.data + layer * occupancy->strides[face->axes[2]];
}

/* Finds the first and last brick, along one axis, that rays `numbers` to `numbers` + `more` pass
 * between slices `from` and `to`. `*last` is negative if the rays miss the visible box. */
TRC_INLINE void span_bricks(const trc_shear *shear, int size, trc_floats numbers, int more,
                            int from, int to, trc_ints *first, trc_ints *last)
{
    trc_floats low = trc_broadcast(INFINITY), high = -low;
    for (int corner = 0; corner < 4; corner++) {
        trc_floats position = cross_slice(shear, numbers + (float)(corner & 1 ? more : 0),
                                          (float)(corner & 2 ? to : from));
        low = trc_min(low, position);
        high = trc_max(high, position);
    }
    trc_mask outside =
        trc_less(high, trc_broadcast(shear->low)) | trc_less(trc_broadcast(shear->high), low);
    *first = trc_to_ints(clamp_to_voxels(shear, low, size) * (1.0F / TRC_MINMAX_BRICK));
    *last = trc_to_ints(trc_select(outside, trc_broadcast(-1),
                                   clamp_to_voxels(shear, high, size) * (1.0F / TRC_MINMAX_BRICK)));
}

#endif
