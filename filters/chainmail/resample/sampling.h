/* Reads a channel at the sources of a batch of hits. */
#ifndef TRC_CHAINMAIL_RESAMPLE_SAMPLING_H
#define TRC_CHAINMAIL_RESAMPLE_SAMPLING_H

#include "chainmail/resample/tile.h"

/* The eight voxels around each source are its *taps*. */
typedef struct trc_fragment_sources {
    int32_t first_taps[3][TRC_FRAGMENT_BATCH];
    float fractions[3][TRC_FRAGMENT_BATCH];
    float coverages[TRC_FRAGMENT_BATCH]; /* as the hits', and fading past the edge of the volume too
                                          */
    int64_t addresses[TRC_FRAGMENT_BATCH];
    ptrdiff_t origin;               /* where voxel 0 would be, had this rank all of them */
    ptrdiff_t strides[3], steps[3]; /* in bytes: between voxels, and between taps */
} trc_fragment_sources;

typedef struct trc_fragment_samples {
    _Alignas(64) float values[TRC_FRAGMENT_BATCH];
    char bytes[TRC_FRAGMENT_BATCH * sizeof(double)]; /* in the channel's type */
} trc_fragment_samples;

void TRC_KERNEL(trc_locate_sources)(const trc_voxel_tile *tile, const trc_output_channel *channel,
                                    trc_fragment_sources *sources);

void TRC_KERNEL(trc_sample_channel)(const trc_voxel_fragments *fragments,
                                    const trc_fragment_sources *sources,
                                    const trc_output_channel *channel, int component,
                                    trc_fragment_samples *samples);

/* Calls `function(..., size)` with a size that the compiler knows. */
#define TRC_BY_SIZE(size, function, ...)                                                           \
    ((size) == 1   ? function(__VA_ARGS__, 1)                                                      \
     : (size) == 2 ? function(__VA_ARGS__, 2)                                                      \
     : (size) == 4 ? function(__VA_ARGS__, 4)                                                      \
                   : function(__VA_ARGS__, 8))

#endif
