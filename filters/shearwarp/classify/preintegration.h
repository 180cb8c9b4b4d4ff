/* Pre-integrated classification: the colour and opacity transfer functions as a table of prefix
 * sums over bins of value.
 *
 * The difference of two entries is the integral of the transfer functions between two values. A
 * ray's step is therefore classified by all the values that it passes through, however narrow a
 * peak lies among them. The sums are integers because those differences must be exact. */
#ifndef TRC_SHEARWARP_CLASSIFY_PREINTEGRATION_H
#define TRC_SHEARWARP_CLASSIFY_PREINTEGRATION_H

#include "shearwarp/classify/transfer_function.h"
#include "shearwarp/classify/voxels.h"

enum { TRC_GRADIENT_BINS = 4096, TRC_GRADIENT_FACTORS = TRC_GRADIENT_BINS + 4 };

/* One entry of the table: the sums over all earlier bins. A bin's weight is its extinction
 * coefficient when compositing, and its opacity in an intensity projection. */
typedef struct trc_prefix_sums {
    int32_t weighted_color[3], weight;
} trc_prefix_sums;

typedef struct trc_bin_interval {
    float low, high;
} trc_bin_interval;

/* The table must start zeroed. */
typedef struct trc_preintegration {
    trc_transfer_function opacity, color, gradient_opacity;
    trc_blend blend;
    bool nearest;
    bool current;        /* false until an update has succeeded */
    double dense_weight; /* the weight above which a bin counts as dense */

    trc_buffer sums; /* `bins` + 2 of trc_prefix_sums */
    int bins;
    double weight_unit; /* the weight that 1 in the sums stands for */
    /* A stored voxel s falls in bin floor(s * bin_scale + bin_offset), clamped to the table. */
    double bin_scale, bin_offset;
    trc_bin_interval visible; /* bins outside it do not affect the picture */
    trc_bin_interval dense;   /* bins outside it absorb little light within one voxel */

    /* The gradient opacity function, sampled as TRC_GRADIENT_FACTORS floats. */
    trc_buffer gradient_factors;
    /* Turns a gradient magnitude, in bins per unit of length, into an index of those floats. */
    double gradient_scale;
} trc_preintegration;

/* Brings the table up to date with the transfer functions of `view`. Sets `*rebuilt` if the sums
 * have changed. */
trc_status trc_preintegration_update(trc_preintegration *table, const trc_voxels *voxels,
                                     const trc_shearwarp_view *view, bool *rebuilt,
                                     trc_error *error);

/* In a projection, a transparent value still matters if it can displace a visible one. A high value
 * does that to lower ones in a maximum or an average. */
static inline bool trc_hides_lower_values(const trc_preintegration *table)
{
    return table->blend == TRC_BLEND_MAXIMUM || table->blend == TRC_BLEND_AVERAGE;
}

static inline bool trc_hides_higher_values(const trc_preintegration *table)
{
    return table->blend == TRC_BLEND_MINIMUM || table->blend == TRC_BLEND_AVERAGE;
}

static inline int trc_bin_of(const trc_preintegration *table, float stored)
{
    double bin = stored * table->bin_scale + table->bin_offset;
    return bin < 0 ? 0 : bin < table->bins ? (int)bin : table->bins - 1;
}

/* Returns whether any stored value from `lowest` to `highest` can affect the picture. */
static inline bool trc_preintegration_shows(const trc_preintegration *table, float lowest,
                                            float highest)
{
    if (lowest > highest)
        return false;
    const trc_prefix_sums *sums = (const trc_prefix_sums *)table->sums.data;
    int first = trc_hides_lower_values(table) ? 0 : trc_bin_of(table, lowest);
    int last = trc_hides_higher_values(table) ? table->bins - 1 : trc_bin_of(table, highest);
    return sums[last + 1].weight > sums[first].weight;
}

void trc_preintegration_free(trc_preintegration *table);

#endif
