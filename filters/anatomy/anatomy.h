/* Finds what a scan shows: the outside, the table, the body, its lungs, and bone as against
 * contrast. Lengths are taken to be millimetres, and the world's z to run along the table. */
#ifndef TRC_ANATOMY_ANATOMY_H
#define TRC_ANATOMY_ANATOMY_H

#include "anatomy/profile.h"
#include "base/parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Any number of threads may read one. */
typedef struct trc_anatomy trc_anatomy;

/* Only a CT has a table, lung, contrast or bone. */
typedef enum trc_part {
    TRC_PART_OUTSIDE,
    TRC_PART_TABLE,  /* and the head holder */
    TRC_PART_CAVITY, /* enclosed by the body and as dark as the outside: gas, or bone in an MR */
    TRC_PART_LUNG,
    TRC_PART_SOFT,
    TRC_PART_CONTRAST, /* as dense as bone, and soft: filled vessels and bowel, and noise */
    TRC_PART_BONE
} trc_part;

/* Studies `scan`, for which trc_profile_scan() gave `profile`. It keeps a byte for each 2 mm cell
 * and none of the voxels. If ranks hold the scan this is collective, and each learns of it all. */
trc_status trc_anatomy_create(const trc_volume *scan, const trc_scan_profile *profile,
                              trc_progress progress, trc_anatomy **anatomy, trc_error *error);

/* Accepts NULL. */
void trc_anatomy_destroy(trc_anatomy *anatomy);

bool trc_anatomy_has_table(const trc_anatomy *anatomy);

/* Gives the trc_part of `count` voxels in a row from `at` on, which have `values`. */
void trc_anatomy_classify(const trc_anatomy *anatomy, const int at[3], int count,
                          const double *values, uint8_t *parts);

/* Copies the voxels that this rank holds to `target`, with the table, the head holder and the
 * padding on them turned to air. Only the scan's own component changes. */
trc_status trc_remove_table(const trc_anatomy *anatomy, const trc_volume *scan, void *target,
                            trc_progress progress, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
