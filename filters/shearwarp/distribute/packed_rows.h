/* The format in which one rank sends its intermediate image to another.
 *
 * The image is packed in *strips*, one for each row of tiles. A strip starts with the span of
 * visible rays in each of its rows. Those rays follow row by row, split into byte planes so that
 * LZO finds runs. A coloured ray takes six bytes: its greatest channel in 16 bits, and each channel
 * as an 8-bit fraction of that, so that a faint ray keeps its hue. A ray of an intensity projection
 * keeps its two floats exactly. */
#ifndef TRC_SHEARWARP_DISTRIBUTE_PACKED_ROWS_H
#define TRC_SHEARWARP_DISTRIBUTE_PACKED_ROWS_H

#include "shearwarp/distribute/compression.h"
#include "shearwarp/frame.h"

#include <stdatomic.h>

/* The job of both kernels below, whose items are strips. */
typedef struct trc_packed_rows {
    const trc_frame *frame;
    bool compressed;
    bool in_front; /* whether the image that arrives is in front of this rank's */
    char *bytes;
    size_t *starts; /* each strip's offset in `bytes`, and then the total size */
    char *scratch;  /* trc_strip_scratch_size() bytes for each thread */
    atomic_bool *damaged;
} trc_packed_rows;

/* Returns the most bytes that a strip can take, compressed or not. */
static inline size_t trc_packed_strip_bound(const trc_cubemap_face *face)
{
    return trc_compressed_bound(TRC_SHEAR_TILE_HEIGHT * sizeof(uint64_t) * (face->size[0] + 1));
}

static inline size_t trc_strip_scratch_size(const trc_cubemap_face *face)
{
    return TRC_COMPRESSOR_MEMORY + (trc_packed_strip_bound(face) + 63) / 64 * 64;
}

/* Packs strip n into `bytes`, at an offset of n times trc_packed_strip_bound(). Its size goes to
 * `starts[n + 1]`, and is zero for a clear strip. */
TRC_DECLARE_KERNEL(trc_pack_strip);

/* Blends a received strip into the frame's intermediate image, or sets `*damaged`. */
TRC_DECLARE_KERNEL(trc_blend_strip);

#endif
