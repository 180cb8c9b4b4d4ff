/* The colour and opacity maps as a table of running sums over bins of value.
 *
 * The difference of two entries integrates the maps between two values, so a ray's step is
 * classified by all the values that it passes through, however narrow a peak lies among them. The
 * sums are integers because those differences must be exact. */
#ifndef TRC_SHEARWARP_CLASSIFY_PREINTEGRATION_H
#define TRC_SHEARWARP_CLASSIFY_PREINTEGRATION_H

#include "shearwarp/classify/transfer_function.h"
#include "shearwarp/classify/voxels.h"

enum { TRC_GRADIENT_BINS = 4096, TRC_GRADIENT_FACTORS = TRC_GRADIENT_BINS + 4 };

/* Sums over all earlier bins. A bin's weight is its extinction when compositing, else its
 * opacity. */
typedef struct trc_transfer_sums {
    int32_t weighted_color[3], weight;
} trc_transfer_sums;

typedef struct trc_bin_interval {
    float low, high;
} trc_bin_interval;

/* Starts zeroed. */
typedef struct trc_transfer {
    trc_curve opacity, color, gradient_opacity;
    trc_blend blend;
    bool nearest, current;
    double dense_weight;

    trc_buffer sums; /* `bins` + 2 of trc_transfer_sums */
    int bins;
    double weight_unit; /* the weight that 1 in the sums stands for */
    /* A stored voxel s falls in bin floor(s * bin_scale + bin_offset), or else in the nearer end.
     */
    double bin_scale, bin_offset;
    trc_bin_interval visible; /* values outside do not affect the picture */
    trc_bin_interval dense;   /* values outside absorb little within one voxel */

    trc_buffer gradient_factors; /* TRC_GRADIENT_FACTORS floats */
    double gradient_scale;       /* from a gradient in bins per unit of length to an entry above */
} trc_transfer;

/* Sets `*rebuilt` if the sums have changed. */
trc_status trc_transfer_update(trc_transfer *transfer, const trc_voxels *voxels,
                               const trc_shearwarp_view *view, bool *rebuilt, trc_error *error);

/* Whether any stored value from `lowest` to `highest` can affect the picture. */
bool trc_transfer_shows(const trc_transfer *transfer, float lowest, float highest);

void trc_transfer_free(trc_transfer *transfer);

#endif
