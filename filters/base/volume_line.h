/* Converts voxels to doubles. The functions are inline so that each build of a kernel vectorises
 * them for its own instruction set. */
#ifndef TRC_BASE_VOLUME_LINE_H
#define TRC_BASE_VOLUME_LINE_H

#include "base/volume.h"

#include <math.h>

/* Reads `count` scalars that are `stride` apart, starting at scalar `first`. It takes no account of
 * components or flags. */
static inline void trc_read_scalars(const trc_volume *volume, size_t first, size_t stride,
                                    int count, double *values)
{
#define TRC_READ(tag, type)                                                                        \
    case tag: {                                                                                    \
        const type *source = (const type *)volume->voxels + first;                                 \
        if (stride == 1) /* its own loop, so that it vectorises */                                 \
            for (int x = 0; x < count; x++)                                                        \
                values[x] = (double)source[x];                                                     \
        else                                                                                       \
            for (int x = 0; x < count; x++)                                                        \
                values[x] = (double)source[x * stride];                                            \
        break;                                                                                     \
    }
    switch (volume->type) {
        TRC_READ(TRC_INT8, int8_t)
        TRC_READ(TRC_UINT8, uint8_t)
        TRC_READ(TRC_INT16, int16_t)
        TRC_READ(TRC_UINT16, uint16_t)
        TRC_READ(TRC_INT32, int32_t)
        TRC_READ(TRC_UINT32, uint32_t)
        TRC_READ(TRC_INT64, int64_t)
        TRC_READ(TRC_UINT64, uint64_t)
        TRC_READ(TRC_FLOAT32, float)
        TRC_READ(TRC_FLOAT64, double)
    }
#undef TRC_READ
}

/* Reads the volume's chosen component, or the magnitude, of `width` voxels that are `step`
 * apart. */
static inline void trc_read_chosen_component(const trc_volume *volume, size_t first_voxel,
                                             size_t step, int width, double *values)
{
    size_t stride = step * volume->components, first = first_voxel * volume->components;
    if (volume->component != TRC_MAGNITUDE) {
        trc_read_scalars(volume, first + volume->component, stride, width, values);
        return;
    }
    enum { CHUNK = 256 };
    for (int x = 0; x < width; x += CHUNK) {
        int count = width - x < CHUNK ? width - x : CHUNK;
        double squares[CHUNK] = {0};
        for (int component = 0; component < volume->components; component++) {
            trc_read_scalars(volume, first + x * stride + component, stride, count, values + x);
            for (int i = 0; i < count; i++)
                squares[i] += values[x + i] * values[x + i];
        }
        for (int i = 0; i < count; i++)
            values[x + i] = sqrt(squares[i]);
    }
}

/* Reads `count` voxels that are `step` apart in memory, starting at voxel `first`. Hidden voxels
 * read as NaN. */
static inline void trc_volume_read_line(const trc_volume *volume, size_t first, size_t step,
                                        int count, double *values)
{
    trc_read_chosen_component(volume, first, step, count, values);
    for (int x = 0; volume->flags && x < count; x++)
        if (volume->flags[first + x * step] & volume->hiding_flags)
            values[x] = NAN;
}

#endif
