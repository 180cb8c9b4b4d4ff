/* Labels each voxel of a CT with its tissue, so that a renderer can colour the walls of a wound.
 * Values alone cannot do that: every surface passes through the values of fat on its way from air,
 * and brain has the values of muscle. */
#ifndef TRC_ANATOMY_TISSUES_H
#define TRC_ANATOMY_TISSUES_H

#include "anatomy/anatomy.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Saved scans hold these numbers. */
typedef enum trc_tissue_label {
    TRC_LABEL_AIR,
    TRC_LABEL_SKIN, /* also the lining of the airways and the gut */
    TRC_LABEL_FAT,
    TRC_LABEL_MUSCLE, /* also organs, blood without contrast, and marrow */
    TRC_LABEL_BRAIN,
    TRC_LABEL_VESSEL, /* anything else that is filled with contrast agent, too */
    TRC_LABEL_LUNG,
    TRC_LABEL_BONE,
    TRC_TISSUE_LABELS
} trc_tissue_label;

/* Gives `labels` a trc_tissue_label for each voxel that this rank holds. `scan` is the CT that
 * `anatomy` was made from, with or without its table. If MPI ranks hold the scan, all of them must
 * call this. */
trc_status trc_label_tissues(const trc_anatomy *anatomy, const trc_volume *scan, uint8_t *labels,
                             trc_progress progress, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
