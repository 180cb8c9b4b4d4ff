/* Puts an *overlay* on a scan's grid by world position, and measures it. An overlay is a label
 * image, a set of structures, or values such as a PET.
 *
 * A *label* is a whole number from 1 to TRC_MAX_LABEL, and 0 means none. A label image may have
 * several components, its *layers*, so that labels can overlap. */
#ifndef TRC_OVERLAY_OVERLAY_H
#define TRC_OVERLAY_OVERLAY_H

#include "anatomy/profile.h"
#include "overlay/structures.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Either the image or the structures are set. An image must be whole, and not distributed over
 * ranks. */
typedef struct trc_label_source {
    const trc_volume *image;
    const trc_structures *structures;
    /* Optional for structures. An outline on one of these slices stands for just that slice. */
    trc_slice_planes slices;
} trc_label_source;

/* What one label covers of a scan. It includes the voxels that it shares with other labels. */
typedef struct trc_label_statistics {
    double voxels, finite_voxels, sum; /* `sum` is that of the scan's finite values */
    /* The greatest value, and the greatest index along each axis. `lowest` has the least, negated,
     * so that all are merged by one maximum. */
    double highest[4], lowest[4];
} trc_label_statistics;

/* Finds the highest label of `source`. Fails if an image holds anything but labels and 0. */
trc_status trc_find_highest_label(trc_label_source source, int *highest, trc_error *error);

/* Returns the type of array that holds the labels up to `highest`. */
static inline trc_scalar_type trc_type_for_labels(int highest)
{
    return highest > UINT8_MAX ? TRC_UINT16 : TRC_UINT8;
}

/* Writes a label for each voxel that this rank holds of `scan`, in trc_type_for_labels(`highest`).
 * A voxel takes the label at its centre, and of several labels the smallest in volume. `table` gets
 * a row for each label from 0 to `highest`. `labels` may be NULL. It is collective if the scan is
 * distributed. */
trc_status trc_overlay_labels(const trc_volume *scan, trc_label_source source, int highest,
                              void *labels, trc_label_statistics *table, trc_progress progress,
                              trc_error *error);

/* Fills such a table for the chosen component of a label image, on its own grid. */
trc_status trc_measure_layer_labels(const trc_volume *layer, int highest,
                                    trc_label_statistics *table, trc_error *error);

/* Writes the value of `source` at each voxel that this rank holds of `scan`. It interpolates
 * linearly, and gives `outside` where `source` has no voxel or no finite value. */
trc_status trc_overlay_values(const trc_volume *scan, const trc_volume *source, float outside,
                              float *values, trc_progress progress, trc_error *error);

/* How to draw one label, or one point of a colour scale. The amounts are from 0 to 1. */
typedef struct trc_overlay_color {
    double value, color[3], opacity;
} trc_overlay_color;

/* Gives a label a colour that differs clearly from those of the next few labels. */
void trc_label_color(int label, double color[3]);

/* Returns the opacity that suits a label by default. It is 1, unless the label's bounding box
 * encloses those of half the others, as a body's outline does. `table` has `count` rows. */
double trc_default_label_opacity(const trc_label_statistics *table, int count, int label);

enum { TRC_GLOW_POINTS = 5 };

/* Finds the values between which a PET or a dose stands out from its background. */
void trc_find_glow_range(const trc_scan_profile *profile, double range[2]);

/* Makes the colour scale for such a range. Its opacities are for a thickness of one millimetre. */
void trc_make_glow_scale(const double range[2], trc_overlay_color points[TRC_GLOW_POINTS]);

#ifdef __cplusplus
}
#endif
#endif
