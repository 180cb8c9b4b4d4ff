/* Small scans, and random operations on them. */
#ifndef TRC_TESTS_SURGERY_H
#define TRC_TESTS_SURGERY_H

#include "support/rig.h"

enum { PATIENT_VOXELS = 64 * 64 * 64, AIR = -1000 };

typedef struct patient {
    trc_volume scan;
    float voxels[PATIENT_VOXELS];
} patient;

/* All air, on the unit grid. There is only one. */
patient *patient_open(int width, int height, int depth);
float *patient_voxel(patient *patient, const int at[3]);
void patient_fill(patient *patient, trc_box box, float value);

/* Overlapping balls of values from 0 to 1000, on an oblique and perhaps mirrored grid. */
patient *random_patient(uint64_t *seed);

typedef enum surgery_part {
    SURGERY_TISSUES,
    SURGERY_INCISIONS,
    SURGERY_RELEASES,
    SURGERY_PINS,
    SURGERY_GRABS,
    SURGERY_MOVES,
    SURGERY_PARTS
} surgery_part;

/* Replaces one part of the setup. Grabs and pins are always on tissue. */
void random_surgery(rig *rig, surgery_part part, uint64_t *seed);

#endif
