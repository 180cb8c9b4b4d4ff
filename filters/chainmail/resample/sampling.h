/* Samples a channel at the sources of a batch of fragments. A fragment's *source* is the point in
 * the undeformed scan that it came from. */
#ifndef TRC_CHAINMAIL_RESAMPLE_SAMPLING_H
#define TRC_CHAINMAIL_RESAMPLE_SAMPLING_H

#include "chainmail/resample/tile.h"

/* The eight voxels around a source are its *taps*. This has the lowest tap of each source, and the
 * fractions of the way to the next ones. */
typedef struct trc_fragment_sources {
    int32_t first_taps[3][TRC_FRAGMENT_BATCH];
    float fractions[3][TRC_FRAGMENT_BATCH];
    /* The fragments' coverages, which here also fade past the edge of the volume. */
    float coverages[TRC_FRAGMENT_BATCH];
    /* The byte offset of each lowest tap in the channel's voxels. */
    int64_t addresses[TRC_FRAGMENT_BATCH];
    /* The byte offset that voxel 0 would have if this rank held the whole volume. */
    ptrdiff_t origin;
    /* The bytes between voxels, and between taps. Those are 0 along an axis with only one voxel. */
    ptrdiff_t strides[3], steps[3];
} trc_fragment_sources;

typedef struct trc_fragment_samples {
    /* The samples as floats, for deciding which fragments win. */
    _Alignas(64) float values[TRC_FRAGMENT_BATCH];
    char bytes[TRC_FRAGMENT_BATCH * sizeof(double)]; /* the samples in the channel's type */
} trc_fragment_samples;

/* Finds the taps in `channel` for the tile's fragments. */
void TRC_KERNEL(trc_locate_sources)(const trc_voxel_tile *tile, const trc_output_channel *channel,
                                    trc_fragment_sources *sources);

/* Samples one component. It interpolates trilinearly, or takes the nearest voxel for labels. */
void TRC_KERNEL(trc_sample_channel)(const trc_voxel_fragments *fragments,
                                    const trc_fragment_sources *sources,
                                    const trc_output_channel *channel, int component,
                                    trc_fragment_samples *samples);

/* Calls `function(..., size)` with `size` as a constant, so that the compiler specialises it. */
#define TRC_BY_SIZE(size, function, ...)                                                           \
    ((size) == 1   ? function(__VA_ARGS__, 1)                                                      \
     : (size) == 2 ? function(__VA_ARGS__, 2)                                                      \
     : (size) == 4 ? function(__VA_ARGS__, 4)                                                      \
                   : function(__VA_ARGS__, 8))

#endif
