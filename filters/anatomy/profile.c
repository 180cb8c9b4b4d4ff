#include "anatomy/profile.h"

#include <math.h>
#include <string.h>

static const char *const names[] = {"Auto", "CT", "MR", "PET", "Dose", "Labels", "Unknown"};

const char *trc_modality_name(trc_modality modality)
{
    return names[(unsigned)modality <= TRC_MODALITY_UNKNOWN ? modality : TRC_MODALITY_UNKNOWN];
}

trc_modality trc_modality_named(const char *name)
{
    for (trc_modality modality = 0; modality <= TRC_MODALITY_UNKNOWN; modality++)
        if (strcmp(name, names[modality]) == 0)
            return modality;
    return TRC_MODALITY_AUTO;
}

/* How many values of a sample of the voxels fall into each of some ranges, which are chosen to
 * recognise a CT. */
typedef struct value_counts {
    double all, zero; /* `all` counts the finite values */
    double below_air; /* not counting the lowest value, which may be padding */
    double negative;  /* clearly below 0, as fat is */
    double soft, dense;
    double noisy; /* nonzero values that differ from a nonzero left neighbour */
} value_counts;

static value_counts count_values(const trc_volume *volume, double lowest)
{
    enum { STEP = 3 };
    value_counts counts = {0};
    double row[TRC_MAX_VOLUME_SIDE];
    int width = volume->size[0] < TRC_MAX_VOLUME_SIDE ? volume->size[0] : TRC_MAX_VOLUME_SIDE;
    for (int visit = 0; visit < trc_count_sample_rows(volume); visit++) {
        trc_read_sample_row(volume, visit, width, row);
        for (int x = width > STEP ? visit % STEP : 0; x < width; x += STEP) {
            double value = row[x];
            counts.all += isfinite(value);
            counts.zero += value == 0;
            counts.below_air += value < -1300 && value > lowest;
            counts.negative += value <= -10;
            counts.soft += value >= -200 && value <= 300 && value != 0;
            counts.dense += value >= 100;
            counts.noisy += x > 0 && value != 0 && row[x - 1] != 0 && value != row[x - 1];
        }
    }
    return counts;
}

/* As a rule only a CT has negative values, and they go no lower than air. A CT that is cropped to
 * contain no air still has fat and soft tissue. */
static bool looks_like_ct(trc_value_summary values, value_counts counts)
{
    if (values.lowest <= TRC_HU_TISSUE)
        return counts.below_air < 0.05 * counts.all;
    if (values.lowest >= 0 || values.highest - values.lowest < 50)
        return false;
    double nonzero = counts.all - counts.zero;
    return values.lowest <= -10 && counts.soft >= 0.25 * nonzero &&
           counts.negative >= 0.001 * nonzero;
}

/* PET has coarse voxels, and hot spots far above all the rest. */
static bool looks_like_pet(const trc_volume *volume, trc_value_summary values)
{
    int coarse_axes = 0;
    for (int axis = 0; axis < 3; axis++)
        coarse_axes += trc_volume_spacing(volume, axis) >= 1.9;
    return coarse_axes == 3 && values.highest > 2.5 * values.bright;
}

static trc_modality guess_modality(const trc_volume *volume, trc_value_summary values,
                                   value_counts counts)
{
    if (values.highest <= values.lowest)
        return TRC_MODALITY_UNKNOWN;
    if (values.lowest >= -1 && trc_holds_labels(volume))
        return TRC_MODALITY_LABELS;
    if (looks_like_ct(values, counts))
        return TRC_MODALITY_CT;
    /* Resampling leaves small negative values in scans that have none. */
    if (values.lowest < -0.1 * values.highest)
        return TRC_MODALITY_UNKNOWN;
    return looks_like_pet(volume, values) ? TRC_MODALITY_PET : TRC_MODALITY_MR;
}

trc_scan_profile trc_profile_scan(const trc_volume *volume, trc_modality stated)
{
    trc_value_summary values = trc_summarize_values(volume);
    value_counts counts = count_values(volume, values.lowest);
    bool is_stated = stated > TRC_MODALITY_AUTO && stated <= TRC_MODALITY_UNKNOWN;
    trc_scan_profile profile = {is_stated ? stated : guess_modality(volume, values, counts), values,
                                .background = values.lowest};
    double span = values.bright - values.lowest, nonzero = counts.all - counts.zero;
    switch (profile.modality) {
    case TRC_MODALITY_CT:
        /* Water is 0 too, but noise keeps most voxels of a real scan from being exactly 0. The test
         * for noise rules out a computed phantom, which has none. */
        profile.masked =
            values.lowest > TRC_HU_TISSUE && counts.zero > nonzero && counts.noisy > 0.4 * nonzero;
        profile.bone_only = profile.masked && counts.dense > 0.6 * nonzero;
        profile.background = profile.masked ? 0 : TRC_HU_AIR;
        profile.lowest_tissue = TRC_HU_TISSUE;
        break;
    case TRC_MODALITY_LABELS:
        profile.lowest_tissue = values.lowest + 0.5;
        break;
    case TRC_MODALITY_PET:
        profile.lowest_tissue = values.lowest + 0.03 * span;
        break;
    default:
        profile.lowest_tissue = values.lowest + 0.12 * span;
    }
    return profile;
}

double trc_default_level(const trc_scan_profile *profile)
{
    trc_value_summary values = profile->values;
    switch (profile->modality) {
    case TRC_MODALITY_CT:
        return profile->masked                         ? profile->background + 0.5
               : values.highest >= TRC_HU_BONE_SURFACE ? TRC_HU_BONE_SURFACE
                                                       : (values.lowest + values.bright) / 2;
    case TRC_MODALITY_LABELS:
        return profile->background + 0.5;
    case TRC_MODALITY_PET:
        return 0.4 * values.highest;
    case TRC_MODALITY_DOSE:
        return 0.5 * values.highest;
    default:
        return values.lowest + (values.bright - values.lowest) * 0.5;
    }
}
