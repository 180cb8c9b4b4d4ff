/* The renderer's copy of the labels, which can colour samples in place of their values. */
#ifndef TRC_SHEARWARP_CLASSIFY_LABELS_H
#define TRC_SHEARWARP_CLASSIFY_LABELS_H

#include "base/buffer.h"
#include "shearwarp/shearwarp.h"

enum { TRC_LABEL_COUNT = 256 };

/* Zero this before its first use. */
typedef struct trc_labels {
    trc_buffer bytes; /* for the voxels of `box`, and some spare ones for loads that overrun */
    trc_box box;
    uint64_t version; /* grows whenever the bytes change */
    /* Red, green and blue for each label, and then 1 if it has a colour. */
    float colors[TRC_LABEL_COUNT][4];
} trc_labels;

/* Copies the voxels of `volume` that are in `box`. If it has copied that box before, it copies only
 * those in `changed`. It is collective. */
trc_status trc_labels_copy(trc_labels *labels, const trc_volume *volume, trc_box box,
                           trc_box changed, trc_error *error);

/* Sets `colors` from rows of label, red, green and blue. */
trc_status trc_labels_color(trc_labels *labels, trc_map colors, trc_error *error);

/* Returns how many bytes a lookup may read. */
size_t trc_labels_size(const trc_labels *labels);

#endif
