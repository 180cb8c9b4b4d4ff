/* Shares work among OpenMP threads, with progress reports and aborting. */
#ifndef TRC_BASE_PARALLEL_H
#define TRC_BASE_PARALLEL_H

#include "base/status.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `report` runs on the calling thread only, gets the fraction done, and returns false to abort.
 * It may be NULL. */
typedef struct trc_progress {
    bool (*report)(void *context, double fraction);
    void *context;
} trc_progress;

/* A stretch of a progress bar. */
typedef struct trc_stretch {
    trc_progress whole;
    double start, length;
} trc_stretch;

/* Borrows `stretch`. */
trc_progress trc_progress_along(trc_stretch *stretch);

/* Calls `work` once for each item in [0, count), on any thread and in any order. */
trc_status trc_for_each(int count, void (*work)(const void *job, int item), const void *job,
                        trc_progress progress, trc_error *error);

/* OpenMP's threads spin for some milliseconds after their work. This stops them, so that other
 * threads get the cores; the next parallel loop starts them again. */
void trc_release_threads(void);

#ifdef __cplusplus
}
#endif
#endif
