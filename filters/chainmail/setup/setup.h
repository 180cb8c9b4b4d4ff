/* What the files in this folder share with chainmail.c, besides the public functions. */
#ifndef TRC_CHAINMAIL_SETUP_SETUP_H
#define TRC_CHAINMAIL_SETUP_SETUP_H

#include "chainmail/chainmail.h"

/* A checked setup in the form that the stages take. Its pulls are all the handles, and its tissues
 * stand for the elastic model's materials. `setup` points into the struct, so do not copy it. */
typedef struct trc_staged_setup {
    trc_chainmail_setup setup;
    trc_pull handles[TRC_MAX_PULLS];
    trc_tissue tissues[TRC_MAX_TISSUES];
} trc_staged_setup;

void trc_stage_setup(const trc_chainmail_setup *setup, trc_staged_setup *staged);

/* Fails if the padded volume would pass its limits. */
trc_status trc_check_padding(const trc_volume *scan, const double before[3], const double after[3],
                             trc_error *error);

/* Checks every table and choice of a setup that has not been staged. */
trc_status trc_check_setup(const trc_volume *scan, const trc_chainmail_setup *setup,
                           trc_error *error);

/* Sets `before` and `after` in `layout`, for a staged setup. */
trc_status trc_choose_padding(const trc_volume *scan, const trc_chainmail_setup *setup,
                              trc_chainmail_layout *layout, trc_error *error);

#endif
