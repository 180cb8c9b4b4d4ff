/* One rank's intermediate image on its way to another, in a *parcel* for each row of tiles.
 *
 * A parcel starts with where each row's visible rays begin and end. The rays follow row by row,
 * with their bytes dealt into planes, in which LZO finds runs. A ray has the greatest of its
 * channels in 16 bits and each channel as a fraction of that in 8, so a faint one keeps its hue. A
 * projection keeps its two floats whole. */
#ifndef TRC_SHEARWARP_DISTRIBUTE_PACKED_ROWS_H
#define TRC_SHEARWARP_DISTRIBUTE_PACKED_ROWS_H

#include "shearwarp/distribute/compression.h"
#include "shearwarp/frame.h"

#include <stdatomic.h>

typedef struct trc_parcels {
    const trc_frame *frame;
    bool compressed;
    bool in_front; /* whether those that arrive lie before this rank's image */
    char *bytes;
    size_t *starts; /* of each, and then the end; see the kernels */
    char *scratch;  /* trc_scratch_size() for each thread */
    atomic_bool *damaged;
} trc_parcels;

/* What a parcel takes at most, compressed or not. */
static inline size_t trc_parcel_size(const trc_face *face)
{
    return trc_compressed_bound(TRC_TILE_HEIGHT * sizeof(uint64_t) * (face->size[0] + 1));
}

static inline size_t trc_scratch_size(const trc_face *face)
{
    return TRC_COMPRESSOR_MEMORY + (trc_parcel_size(face) + 63) / 64 * 64;
}

/* Writes parcel n at n times trc_parcel_size(), and its size to `starts[n + 1]`. */
TRC_DECLARE_KERNEL(trc_pack_parcel);

TRC_DECLARE_KERNEL(trc_blend_parcel);

#endif
