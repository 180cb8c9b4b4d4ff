/* Ready-made colour and opacity transfer functions for medical scans. Their opacities are for a
 * thickness of one millimetre. */
#ifndef TRC_SHEARWARP_PRESETS_H
#define TRC_SHEARWARP_PRESETS_H

#include "anatomy/profile.h"
#include "shearwarp/shearwarp.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The CT presets are in Hounsfield units. The others follow the scan's own values. */
typedef enum trc_preset {
    TRC_PRESET_AUTO,
    TRC_PRESET_CT_BONE,
    TRC_PRESET_CT_SOFT_TISSUE,
    TRC_PRESET_CT_VESSELS,
    TRC_PRESET_CT_LUNG,
    TRC_PRESET_MR,
    TRC_PRESET_CT_SKIN,
    TRC_PRESET_CT_WOUND, /* skin, and exposed bone, which is recognised by its sharper edge */
    TRC_PRESET_PET,
    TRC_PRESET_DOSE,
    TRC_PRESET_LABELS,       /* a colour for each whole number above the lowest */
    TRC_PRESET_CT_SURGERY,   /* all tissue is opaque, lung too; it suits trc_tissue_colors() */
    TRC_PRESET_CT_PARENCHYMA /* lung and its vessels; it needs all other tissue hidden */
} trc_preset;

enum { TRC_PRESET_POINTS = 256 };

/* A preset's transfer functions, as rows for a trc_map, and the settings that go with them. */
typedef struct trc_preset_maps {
    double opacity[TRC_PRESET_POINTS][2], color[TRC_PRESET_POINTS][4];
    int opacity_count, color_count;
    double slice_window[2]; /* the values that are black and white on a slice */
    bool nearest;           /* whether to draw without interpolation */
} trc_preset_maps;

/* Fills `maps` with a preset, for data of which only a summary of the values is known. Auto is CT
 * Bone if the values reach from air to bone, and otherwise MR. For an intensity projection, the
 * transfer functions are a grey window. */
trc_status trc_preset_make(trc_preset preset, trc_blend blend, trc_value_summary values,
                           trc_preset_maps *maps, trc_error *error);

/* Fills `maps` with a preset for a profiled scan. Auto follows the modality, and the background of
 * a masked CT is made transparent. */
trc_status trc_preset_for_scan(trc_preset preset, trc_blend blend, const trc_scan_profile *profile,
                               trc_preset_maps *maps, trc_error *error);

/* Returns a view's `label_colors` for the labels of anatomy/tissues.h. */
trc_map trc_tissue_colors(void);

#ifdef __cplusplus
}
#endif
#endif
