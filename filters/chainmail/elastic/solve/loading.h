/* Takes the handles along their paths in increments, and lets the tissue settle. The pulls go
 * together first and the placements after them, as a flap is drawn aside before bone is lifted out.
 * A handle stops where its next increment would tear tissue, crush it, or drive one surface through
 * another. */
#ifndef TRC_CHAINMAIL_ELASTIC_SOLVE_LOADING_H
#define TRC_CHAINMAIL_ELASTIC_SOLVE_LOADING_H

#include "chainmail/elastic/solve/minimize.h"
#include "chainmail/elastic/solve/paths.h"

/* Starts from the minimiser's state, and sets `done` in each path. A preview takes few iterations,
 * and does not wait for the tissue to settle. Otherwise `unsettled` is set if it did not. */
trc_status trc_load_tissue(trc_minimizer *minimizer, trc_path *paths, bool is_preview,
                           trc_progress progress, bool *unsettled, trc_error *error);

#endif
