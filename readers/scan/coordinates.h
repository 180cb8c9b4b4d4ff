/* Converts each file format's coordinates to LPS: millimetres towards the patient's left, posterior
 * (back) and superior (head). */
#ifndef TRC_SCAN_COORDINATES_H
#define TRC_SCAN_COORDINATES_H

#include "scan/scan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The directions in which a file's x, y and z increase; R is right and A anterior. Coordinates in
 * an unknown space are used as they are. */
typedef enum trc_space { TRC_SPACE_UNKNOWN, TRC_SPACE_LPS, TRC_SPACE_RAS, TRC_SPACE_LAS } trc_space;

/* Returns the length of `unit` in millimetres, or 0 if it is not a known length. It takes the usual
 * spellings, in any letter case. NULL or an empty string means millimetres. */
double trc_millimetres_in(const char *unit);

/* Turns a transform into a file's space into one into LPS. `millimetres` gives the length of the
 * file's unit along each of its axes. */
trc_matrix trc_to_lps(const trc_matrix *to_file_space, trc_space space,
                      const double millimetres[3]);

/* Gives a 2D image a third axis of unit length, perpendicular to the other two. */
void trc_complete_axes(trc_matrix *index_to_world);

/* A NIfTI header has two transforms from indices to the world: the sform and the qform. */
typedef struct trc_nifti_placement {
    const trc_matrix *form; /* the one to use, or NULL if neither is usable */
    bool forms_mirrored;    /* they differ in handedness; the sform is used */
} trc_nifti_placement;

/* Chooses the sform, or the qform if the sform is absent or singular. Pass NULL for an absent
 * one. */
trc_nifti_placement trc_choose_nifti_form(const trc_matrix *sform, const trc_matrix *qform);

/* Describes a file that holds one block of voxels as a stack. Each slice is a copy of `model` with
 * its own position and `source`. `slices` needs room for `size[2]` slices, or for
 * TRC_MAX_VOLUME_SIDE if that is fewer. */
trc_status trc_stack_of_block(const int size[3], int components, const trc_matrix *index_to_world,
                              trc_slice model, trc_slice *slices, trc_stack *stack,
                              trc_error *error);

/* Multiplies `count` vectors of three components by the linear part of `matrix`, in place. */
void trc_transform_vectors(const trc_matrix *matrix, trc_scalar_type type, void *vectors,
                           size_t count);

#ifdef __cplusplus
}
#endif
#endif
