/* Tells what kind of scan a volume is, from its values and from what its file says. */
#ifndef TRC_ANATOMY_PROFILE_H
#define TRC_ANATOMY_PROFILE_H

#include "base/statistics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kind of scan. Auto asks for it to be guessed from the values. */
typedef enum trc_modality {
    TRC_MODALITY_AUTO,
    TRC_MODALITY_CT,
    TRC_MODALITY_MR,
    TRC_MODALITY_PET,
    TRC_MODALITY_DOSE,
    TRC_MODALITY_LABELS,
    TRC_MODALITY_UNKNOWN
} trc_modality;

/* In Hounsfield units: air, the lowest values of soft tissue and of bone, and the usual level for a
 * bone's surface. */
enum { TRC_HU_AIR = -1000, TRC_HU_TISSUE = -500, TRC_HU_BONE = 250, TRC_HU_BONE_SURFACE = 300 };

typedef struct trc_scan_profile {
    trc_modality modality; /* never Auto */
    trc_value_summary values;
    double background;    /* the value of what surrounds the body */
    double lowest_tissue; /* lower values are background, gas or lung */
    /* Whether this is a masked CT, in which all but one structure has been set to 0. That 0 is then
     * the background. */
    bool masked;
    bool bone_only; /* whether that one structure is bone */
} trc_scan_profile;

/* Returns the profile of `volume`, which must pass trc_volume_check(). The modality is `stated`,
 * unless that is Auto. If MPI ranks hold the volume, all of them must call this. */
trc_scan_profile trc_profile_scan(const trc_volume *volume, trc_modality stated);

/* Returns the level to contour if the user gives none. It outlines bone in a CT, and all but the
 * background in a mask. For PET and dose it is the customary fraction of the peak. */
double trc_default_level(const trc_scan_profile *profile);

/* Returns "Auto", "CT", "MR", "PET", "Dose", "Labels" or "Unknown". */
const char *trc_modality_name(trc_modality modality);

/* Returns the modality that has one of those names, or Auto for any other text. */
trc_modality trc_modality_named(const char *name);

/* Returns whether `value` is that of tissue other than lung. It is false for NaN. */
static inline bool trc_is_tissue_value(const trc_scan_profile *profile, double value)
{
    return value >= profile->lowest_tissue && !(profile->masked && value == profile->background);
}

#ifdef __cplusplus
}
#endif
#endif
