/* What kind of scan a volume is, from its values and from what its file says. */
#ifndef TRC_ANATOMY_PROFILE_H
#define TRC_ANATOMY_PROFILE_H

#include "base/statistics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Auto leaves the modality to be told from the values. */
typedef enum trc_modality {
    TRC_MODALITY_AUTO,
    TRC_MODALITY_CT,
    TRC_MODALITY_MR,
    TRC_MODALITY_PET,
    TRC_MODALITY_DOSE,
    TRC_MODALITY_LABELS,
    TRC_MODALITY_UNKNOWN
} trc_modality;

/* In Hounsfield units: air, and the lowest values of soft tissue and of bone. */
enum { TRC_HU_AIR = -1000, TRC_HU_TISSUE = -500, TRC_HU_BONE = 250 };

typedef struct trc_scan_profile {
    trc_modality modality; /* never Auto */
    trc_value_summary values;
    double background;    /* the value around the body */
    double lowest_tissue; /* lower values are background, gas or lung */
    /* A masked CT has had all but one structure set to 0, which is its background. */
    bool masked;
    bool bone_only; /* that structure is bone */
} trc_scan_profile;

/* Takes the modality from `stated` unless that is Auto. `volume` has to pass trc_volume_check().
 * The call is collective if ranks hold the volume. */
trc_scan_profile trc_profile_scan(const trc_volume *volume, trc_modality stated);

/* "Auto", "CT", "MR", "PET", "Dose", "Labels" or "Unknown". */
const char *trc_modality_name(trc_modality modality);

/* The reverse of trc_modality_name(). Any other text is Auto. */
trc_modality trc_modality_named(const char *name);

/* Whether `value` is that of tissue other than lung. NaN is not. */
static inline bool trc_is_tissue_value(const trc_scan_profile *profile, double value)
{
    return value >= profile->lowest_tissue && !(profile->masked && value == profile->background);
}

#ifdef __cplusplus
}
#endif
#endif
