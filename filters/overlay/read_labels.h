/* Reads labels of any scalar type. It is inline so that each build of a kernel vectorises it. */
#ifndef TRC_OVERLAY_READ_LABELS_H
#define TRC_OVERLAY_READ_LABELS_H

#include "base/volume_line.h"

#include <string.h>

/* Reads the chosen component of `count` voxels along x, from voxel number `first` on. What is not a
 * label reads as 0. */
static inline void trc_read_labels(const trc_volume *volume, size_t first, int count,
                                   uint16_t *restrict labels)
{
    enum { CHUNK = 256 };
    const bool is_plain = volume->components == 1 && !volume->flags;
    if (is_plain && volume->type == TRC_UINT8) {
        const uint8_t *restrict bytes = (const uint8_t *)volume->voxels + first;
        for (int x = 0; x < count; x++)
            labels[x] = bytes[x];
    } else if (is_plain && volume->type == TRC_UINT16) {
        memcpy(labels, (const uint16_t *)volume->voxels + first, count * sizeof *labels);
    } else {
        for (int done = 0; done < count; done += CHUNK) {
            const int length = count - done < CHUNK ? count - done : CHUNK;
            double values[CHUNK];
            trc_volume_read_line(volume, first + done, 1, length, values);
            for (int x = 0; x < length; x++)
                labels[done + x] =
                    (uint16_t)(int32_t)(values[x] > 0 && values[x] <= UINT16_MAX ? values[x] : 0);
        }
    }
}

#endif
