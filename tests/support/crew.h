/* Ranks that are threads of the test, so that sanitizers see them all. */
#ifndef TRC_TESTS_CREW_H
#define TRC_TESTS_CREW_H

#include "base/volume.h"

enum { MOST_RANKS = 16 };

typedef trc_status rank_job(trc_ranks *ranks, void *context, trc_error *error);

/* Runs and finishes `job` on each rank. Ends the program if they disagree on the outcome, or on the
 * size of a message. A send waits until it is received. */
trc_status run_on_ranks(int count, rank_job *job, void *context, trc_error *error);

typedef enum dealing { ALL_ON_FIRST, ALL_ON_LAST, SLABS_ALONG_X, DEALINGS } dealing;

/* A copy of this rank's piece of `whole`, and of nothing else. free() its voxels. */
trc_volume deal_volume(const trc_volume *whole, trc_ranks *ranks, dealing how);

#endif
