/* The renderer's copy of the labels, which can colour samples and thin them out. */
#ifndef TRC_SHEARWARP_CLASSIFY_LABELS_H
#define TRC_SHEARWARP_CLASSIFY_LABELS_H

#include "base/buffer.h"
#include "shearwarp/shearwarp.h"

enum { TRC_LABEL_COUNT = 256 };

typedef struct trc_label_style {
    float color[3], has_color; /* all 0 for a label that keeps the colour of its values */
    float density;             /* scales the optical depth */
} trc_label_style;

/* Zero this before its first use. */
typedef struct trc_labels {
    trc_buffer bytes; /* for the voxels of `box`, and some spare ones for loads that overrun */
    trc_box box;
    uint64_t version; /* grows whenever the bytes change */
    trc_label_style styles[TRC_LABEL_COUNT];
} trc_labels;

/* Copies the voxels of `volume` that are in `box`. If it has copied that box before, it copies only
 * those in `changed`. It is collective. */
trc_status trc_labels_copy(trc_labels *labels, const trc_volume *volume, trc_box box,
                           trc_box changed, trc_error *error);

/* Sets `styles` from the view's tables, and sets `*densities_changed`. */
trc_status trc_labels_style(trc_labels *labels, const trc_shearwarp_view *view,
                            bool *densities_changed, trc_error *error);

/* Returns how many bytes a lookup may read. */
size_t trc_labels_size(const trc_labels *labels);

#endif
