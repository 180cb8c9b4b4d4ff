/* Takes each format's coordinates to millimetres towards the patient's left, back and head (LPS).
 */
#ifndef TRC_SCAN_COORDINATES_H
#define TRC_SCAN_COORDINATES_H

#include "scan/scan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a file's x, y and z point towards. An unknown space is taken as it is. */
typedef enum trc_space { TRC_SPACE_UNKNOWN, TRC_SPACE_LPS, TRC_SPACE_RAS, TRC_SPACE_LAS } trc_space;

/* The length of `unit` in millimetres, in any usual spelling and letter case. No unit is the
 * millimetre. Gives 0 for a unit that is not a known length. */
double trc_millimetres_in(const char *unit);

/* `millimetres` is the length of the unit of each of the file's coordinates. */
trc_matrix trc_to_lps(const trc_matrix *to_file_space, trc_space space,
                      const double millimetres[3]);

/* Gives a flat image a third axis of unit length, square to the other two. */
void trc_complete_axes(trc_matrix *index_to_world);

typedef struct trc_nifti_placement {
    const trc_matrix *form; /* NULL if the file has no usable one */
    bool forms_mirrored;    /* the qform is the mirror image of the sform, which is taken */
} trc_nifti_placement;

/* Takes the sform, or the qform if that is absent or flat. An absent form is NULL. */
trc_nifti_placement trc_choose_nifti_form(const trc_matrix *sform, const trc_matrix *qform);

/* Describes one block of voxels as a stack whose slices are all like `model`, but for their place
 * and `source`. `slices` needs room for `size[2]` of them, or for TRC_MAX_VOLUME_SIDE. */
trc_status trc_stack_of_block(const int size[3], int components, const trc_matrix *index_to_world,
                              trc_slice model, trc_slice *slices, trc_stack *stack,
                              trc_error *error);

/* Multiplies `count` vectors of three components by the linear part of `matrix`, in place. */
void trc_turn_vectors(const trc_matrix *matrix, trc_scalar_type type, void *vectors, size_t count);

#ifdef __cplusplus
}
#endif
#endif
