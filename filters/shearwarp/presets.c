#include "shearwarp/presets.h"

#include "anatomy/tissues.h"

#include <math.h>
#include <string.h>

enum { DEFINITION_POINTS = 6 };

/* The unit of a definition's values. Except for Hounsfield units, a value is a fraction of the way
 * from the scan's lowest value to its bright or its highest value. */
typedef enum unit { HOUNSFIELD, BRIGHT_VALUE, HIGHEST_VALUE } unit;

typedef struct definition {
    struct {
        double opacity[DEFINITION_POINTS][2], color[DEFINITION_POINTS][4];
        int opacity_count, color_count;
        double slice_window[2];
    } functions;
    double windows[3][2]; /* for the maximum, the minimum and the average */
    unit unit;
} definition;

// clang-format off
static const definition definitions[] = {
    [TRC_PRESET_CT_BONE] = {
        {{{170, 0}, {320, 0.35}, {700, 0.9}},
         {{170, 0.72, 0.48, 0.34}, {380, 0.93, 0.84, 0.70}, {1100, 1, 0.98, 0.92}}, 3, 3, {-500, 1300}},
        {{100, 2000}, {-1000, 100}, {-1000, 300}}, HOUNSFIELD},
    [TRC_PRESET_CT_SOFT_TISSUE] = {
        {{{-30, 0}, {25, 0.12}, {110, 0.3}, {400, 0.9}},
         {{-30, 0.90, 0.72, 0.42}, {40, 0.72, 0.25, 0.20}, {130, 0.85, 0.38, 0.30},
          {350, 1, 0.95, 0.85}}, 4, 4, {-160, 240}},
        {{-160, 600}, {-1000, 100}, {-700, 200}}, HOUNSFIELD},
    [TRC_PRESET_CT_VESSELS] = {
        {{{110, 0}, {200, 0.3}, {400, 0.75}, {900, 0.9}},
         {{110, 0.50, 0.04, 0.04}, {230, 0.88, 0.20, 0.13}, {420, 1, 0.68, 0.45},
          {750, 1, 0.98, 0.92}}, 4, 4, {-100, 500}},
        {{50, 700}, {-1000, 100}, {-700, 300}}, HOUNSFIELD},
    [TRC_PRESET_CT_LUNG] = {
        {{{-930, 0}, {-800, 0.006}, {-600, 0.06}, {-450, 0.1}, {-300, 0}},
         {{-930, 0.30, 0.50, 0.85}, {-700, 0.65, 0.78, 0.95}, {-450, 1, 0.78, 0.75}}, 5, 3, {-1350, 150}},
        {{-1000, 200}, {-1024, -600}, {-1000, 0}}, HOUNSFIELD},
    [TRC_PRESET_MR] = {
        {{{0.16, 0}, {0.3, 0.22}, {0.6, 0.6}, {1, 0.85}},
         {{0.16, 0.60, 0.36, 0.28}, {0.4, 0.90, 0.70, 0.58}, {1, 1, 0.97, 0.92}}, 4, 3, {0, 1.1}},
        {{0, 1.3}, {0, 0.4}, {0, 0.45}}, BRIGHT_VALUE},
    [TRC_PRESET_CT_SKIN] = {
        {{{-500, 0}, {-300, 0.95}},
         {{-20, 0.92, 0.72, 0.60}, {60, 0.72, 0.28, 0.24}, {150, 0.75, 0.30, 0.25},
          {350, 1, 0.95, 0.85}}, 2, 4, {-160, 240}},
        {{-600, 400}, {-1000, 100}, {-1000, 100}}, HOUNSFIELD},
    [TRC_PRESET_CT_WOUND] = {
        {{{-560, 0}, {-340, 0.62}, {60, 0.75}, {130, 0.3}, {230, 0.3}, {350, 0.99}},
         {{-480, 1, 0.97, 0.88}, {-200, 0.90, 0.66, 0.55}, {40, 0.90, 0.66, 0.55},
          {110, 0.75, 0.26, 0.21}, {160, 0.75, 0.26, 0.21}, {260, 1, 0.97, 0.88}}, 6, 6, {-160, 240}},
        {{-600, 400}, {-1000, 100}, {-1000, 100}}, HOUNSFIELD},
    [TRC_PRESET_PET] = {
        {{{0.08, 0}, {0.3, 0.003}, {1, 0.012}, {1.8, 0.08}, {3.5, 0.5}},
         {{0.08, 0.45, 0.50, 0.65}, {0.7, 0.60, 0.45, 0.55}, {1.3, 0.95, 0.25, 0.10},
          {2.5, 1, 0.70, 0.10}, {4.5, 1, 1, 0.80}}, 5, 5, {0, 2.5}},
        {{0, 2.5}, {0, 0.4}, {0, 0.45}}, BRIGHT_VALUE},
    [TRC_PRESET_DOSE] = {
        {{{0.1, 0}, {0.2, 0.003}, {0.5, 0.008}, {0.8, 0.03}, {0.95, 0.4}},
         {{0.1, 0.15, 0.25, 0.95}, {0.35, 0.10, 0.80, 0.85}, {0.55, 0.20, 0.85, 0.20},
          {0.75, 1, 0.90, 0.10}, {0.95, 1, 0.15, 0.10}}, 5, 5, {0, 1}},
        {{0, 1}, {0, 0.4}, {0, 0.45}}, HIGHEST_VALUE},
    [TRC_PRESET_LABELS] = { /* color_labels() makes its transfer functions */
        {.slice_window = {0, 1}}, {{0, 1}, {0, 1}, {0, 0.45}}, HIGHEST_VALUE},
    [TRC_PRESET_CT_SURGERY] = {
        {{{-920, 0}, {-780, 0.2}, {-560, 0.3}, {-380, 0.97}},
         {{-20, 0.93, 0.72, 0.60}, {60, 0.72, 0.28, 0.24}, {150, 0.75, 0.30, 0.25},
          {350, 1, 0.97, 0.88}}, 4, 4, {-160, 240}},
        {{-600, 400}, {-1000, 100}, {-1000, 100}}, HOUNSFIELD},
    [TRC_PRESET_CT_PARENCHYMA] = {
        {{{-920, 0}, {-800, 0.005}, {-680, 0.05}, {-520, 0.3}, {-330, 0.3}, {-200, 0}},
         {{-900, 0.75, 0.85, 1}, {-740, 1, 0.90, 0.86}, {-520, 1, 0.52, 0.44}}, 6, 3, {-1350, 150}},
        {{-1000, 200}, {-1024, -600}, {-1000, 0}}, HOUNSFIELD},
};

static const double tissue_colors[TRC_TISSUE_LABELS - 1][4] = {
    {TRC_LABEL_SKIN,   0.93, 0.70, 0.58},
    {TRC_LABEL_FAT,    1.00, 0.78, 0.44},
    {TRC_LABEL_MUSCLE, 0.76, 0.30, 0.26},
    {TRC_LABEL_BRAIN,  1.00, 0.66, 0.64},
    {TRC_LABEL_VESSEL, 0.95, 0.10, 0.10},
    {TRC_LABEL_LUNG,   0.98, 0.70, 0.74},
    {TRC_LABEL_BONE,   1.00, 0.93, 0.80},
};
// clang-format on

trc_map trc_tissue_colors(void)
{
    return (trc_map){(const double *)tissue_colors, TRC_TISSUE_LABELS - 1};
}

static void make_grey_window(const double window[2], trc_blend blend, trc_preset_maps *maps)
{
    *maps = (trc_preset_maps){.opacity = {{window[0], 1}},
                              .color = {{window[0], 0, 0, 0}, {window[1], 1, 1, 1}},
                              .opacity_count = 1,
                              .color_count = 2,
                              .slice_window = {window[0], window[1]}};
    /* Values below the window are transparent, so that the air around a body is skipped. */
    if (blend == TRC_BLEND_MAXIMUM) {
        maps->opacity[0][1] = 0;
        maps->opacity[1][0] = window[0] + (window[1] - window[0]) / 8;
        maps->opacity[1][1] = 1;
        maps->opacity_count = 2;
    }
}

static void copy_definition(const definition *definition, trc_preset_maps *maps)
{
    *maps = (trc_preset_maps){.opacity_count = definition->functions.opacity_count,
                              .color_count = definition->functions.color_count};
    memcpy(maps->opacity, definition->functions.opacity, sizeof definition->functions.opacity);
    memcpy(maps->color, definition->functions.color, sizeof definition->functions.color);
    memcpy(maps->slice_window, definition->functions.slice_window, sizeof maps->slice_window);
}

static void rescale(trc_preset_maps *maps, double lowest, double span)
{
    for (int i = 0; i < maps->opacity_count; i++)
        maps->opacity[i][0] = lowest + maps->opacity[i][0] * span;
    for (int i = 0; i < maps->color_count; i++)
        maps->color[i][0] = lowest + maps->color[i][0] * span;
    for (int i = 0; i < 2; i++)
        maps->slice_window[i] = lowest + maps->slice_window[i] * span;
}

static void color_labels(trc_value_summary values, trc_preset_maps *maps)
{
    double span = fmax(values.highest - values.lowest, 1);
    double step = ceil(span / (TRC_PRESET_POINTS - 1));
    maps->color_count = (int)ceil(span / step) + 1;
    for (int i = 0; i < maps->color_count; i++) {
        maps->color[i][0] = values.lowest + i * step;
        trc_label_color(i, &maps->color[i][1]);
    }
    const double opacity[2][2] = {{values.lowest + 0.25, 0}, {values.lowest + 0.75, 0.9}};
    memcpy(maps->opacity, opacity, sizeof opacity);
    maps->opacity_count = 2;
    maps->nearest = true;
}

trc_status trc_preset_make(trc_preset preset, trc_blend blend, trc_value_summary values,
                           trc_preset_maps *maps, trc_error *error)
{
    if ((unsigned)preset >= sizeof definitions / sizeof *definitions)
        return trc_fail(error, TRC_INVALID, "There is no preset %d. Choose one from the list.",
                        (int)preset);
    if (preset == TRC_PRESET_AUTO)
        preset = trc_is_hounsfield(values) ? TRC_PRESET_CT_BONE : TRC_PRESET_MR;
    const definition *definition = &definitions[preset];
    bool projects = blend >= TRC_BLEND_MAXIMUM && blend <= TRC_BLEND_AVERAGE;
    if (projects)
        make_grey_window(definition->windows[blend - TRC_BLEND_MAXIMUM], blend, maps);
    else
        copy_definition(definition, maps);
    if (definition->unit != HOUNSFIELD)
        rescale(maps, values.lowest,
                (definition->unit == BRIGHT_VALUE ? values.bright : values.highest) -
                    values.lowest);
    if (preset == TRC_PRESET_LABELS && !projects)
        color_labels(values, maps);
    return TRC_OK;
}

static trc_preset choose_preset(const trc_scan_profile *profile)
{
    switch (profile->modality) {
    case TRC_MODALITY_CT: {
        bool shows_bone = profile->masked ? profile->bone_only : profile->values.highest >= 300;
        return shows_bone ? TRC_PRESET_CT_BONE : TRC_PRESET_CT_SOFT_TISSUE;
    }
    case TRC_MODALITY_PET:
        return TRC_PRESET_PET;
    case TRC_MODALITY_DOSE:
        return TRC_PRESET_DOSE;
    case TRC_MODALITY_LABELS:
        return TRC_PRESET_LABELS;
    default:
        return TRC_PRESET_MR;
    }
}

/* Makes the opacity zero up to `background`, and leaves it as it was from a little above that. */
static void clear_background(trc_preset_maps *maps, double background)
{
    const double ramp = 20;
    double(*rows)[2] = maps->opacity, edge = background + ramp;
    int above = 0;
    while (above < maps->opacity_count && rows[above][0] <= edge)
        above++;
    const double *low = rows[above ? above - 1 : 0];
    const double *high = above < maps->opacity_count ? rows[above] : low;
    double opacity =
        low == high ? low[1] : low[1] + (high[1] - low[1]) * (edge - low[0]) / (high[0] - low[0]);
    memmove(rows + 2, rows + above, (maps->opacity_count - above) * sizeof *rows);
    memcpy(rows, (double[2][2]){{background + 1, 0}, {edge, opacity}}, 2 * sizeof *rows);
    maps->opacity_count += 2 - above;
}

trc_status trc_preset_for_scan(trc_preset preset, trc_blend blend, const trc_scan_profile *profile,
                               trc_preset_maps *maps, trc_error *error)
{
    TRC_TRY(trc_preset_make(preset == TRC_PRESET_AUTO ? choose_preset(profile) : preset, blend,
                            profile->values, maps, error));
    if (profile->masked && blend == TRC_BLEND_COMPOSITE)
        clear_background(maps, profile->background);
    return TRC_OK;
}
