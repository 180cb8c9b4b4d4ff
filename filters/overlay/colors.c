/* The colours and opacities that overlays have by default. */
#include "overlay/overlay.h"

#include <math.h>

/* The hue advances by the golden ratio, so that labels with close numbers get distant hues. */
void trc_label_color(int label, double color[3])
{
    const double hue = 0.618034 * fmax(label - 1, 0), amplitude = label % 3 ? 0.33 : 0.22;
    for (int channel = 0; channel < 3; channel++)
        color[channel] = 0.98 - amplitude +
                         amplitude * cos(360 * TRC_RADIANS_PER_DEGREE * (hue - channel / 3.0));
}

double trc_default_label_opacity(const trc_label_statistics *table, int count, int label)
{
    /* With very many labels, a sample of them is enough. */
    const int step = 1 + count / 1024;
    const trc_label_statistics *own = &table[label];
    int others = 0, enclosed = 0;
    for (const trc_label_statistics *other = table; other < table + count; other += step) {
        if (other == own || other->voxels == 0)
            continue;
        bool is_inside = other->voxels < own->voxels;
        for (int axis = 0; axis < 3; axis++)
            is_inside &= other->highest[axis] <= own->highest[axis] &&
                         other->lowest[axis] <= own->lowest[axis];
        others++;
        enclosed += is_inside;
    }
    return enclosed > 0 && 2 * enclosed >= others ? 0.2 : 1;
}

void trc_find_glow_range(const trc_scan_profile *profile, double range[2])
{
    const trc_value_summary values = profile->values;
    /* A PET's peak is often the bladder, so its scale follows the bulk of its values. */
    const double top =
        profile->modality == TRC_MODALITY_DOSE
            ? values.highest
            : fmin(values.lowest + 2.5 * (values.bright - values.lowest), values.highest);
    range[0] = values.lowest + 0.2 * (top - values.lowest);
    range[1] = fmax(top, range[0] + 1e-6 * fmax(fabs(range[0]), 1e-24));
}

void trc_make_glow_scale(const double range[2], trc_overlay_color points[TRC_GLOW_POINTS])
{
    static const trc_overlay_color scale[TRC_GLOW_POINTS] = {{0, {0.35, 0.05, 0.60}, 0},
                                                             {0.2, {0.85, 0.10, 0.25}, 0.015},
                                                             {0.45, {1, 0.45, 0}, 0.06},
                                                             {0.75, {1, 0.85, 0.10}, 0.2},
                                                             {1, {1, 1, 0.80}, 0.5}};
    for (int i = 0; i < TRC_GLOW_POINTS; i++) {
        points[i] = scale[i];
        points[i].value = range[0] + scale[i].value * (range[1] - range[0]);
    }
}
