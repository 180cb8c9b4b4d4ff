/* Finds what a scan shows: the air outside, the table, the body and its lungs, and which dense
 * voxels are bone rather than contrast agent. Lengths are taken to be millimetres, and the world's
 * z axis to run along the table.
 *
 * Call trc_profile_scan(), and pass its result to trc_anatomy_create(). Then classify voxels, or
 * copy the scan without its table. */
#ifndef TRC_ANATOMY_ANATOMY_H
#define TRC_ANATOMY_ANATOMY_H

#include "anatomy/profile.h"
#include "base/parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The result of analysing a scan. It never changes, so any number of threads may read it at
 * once. */
typedef struct trc_anatomy trc_anatomy;

/* What a voxel belongs to. Only a CT has a table, lung, contrast or bone. */
typedef enum trc_body_part {
    TRC_PART_OUTSIDE,
    TRC_PART_TABLE,  /* the table or the head holder */
    TRC_PART_CAVITY, /* enclosed by the body, and as dark as air: gas, or bone in an MR */
    TRC_PART_LUNG,
    TRC_PART_SOFT,
    TRC_PART_CONTRAST, /* as dense as bone, but soft: filled vessels and bowel, or noise */
    TRC_PART_BONE
} trc_body_part;

/* Analyses `scan`. `profile` is what trc_profile_scan() returned for it. The result takes a byte
 * for each cell of about 2 mm, and does not refer to the scan's voxels. If MPI ranks hold the scan,
 * all of them must call this, and each gets the result for the whole scan. */
trc_status trc_anatomy_create(const trc_volume *scan, const trc_scan_profile *profile,
                              trc_progress progress, trc_anatomy **anatomy, trc_error *error);

/* Frees the result of trc_anatomy_create(). Accepts NULL. */
void trc_anatomy_destroy(trc_anatomy *anatomy);

/* Returns whether a table or a head holder was found. */
bool trc_anatomy_has_table(const trc_anatomy *anatomy);

/* Classifies `count` consecutive voxels of one row, starting at index `at`. `values` holds their
 * values, and `parts` gets a trc_body_part for each. */
void trc_anatomy_classify(const trc_anatomy *anatomy, const int at[3], int count,
                          const double *values, uint8_t *parts);

/* Copies the scan to `target`, and turns the table, the head holder and the padding on them into
 * air. `target` needs room for the voxels that this rank holds, with the scan's type and
 * components. Only the scan's chosen component changes, so that cannot be TRC_MAGNITUDE. If MPI
 * ranks hold the scan, all of them must call this. */
trc_status trc_remove_table(const trc_anatomy *anatomy, const trc_volume *scan, void *target,
                            trc_progress progress, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
