/* A parallel for loop on OpenMP threads, which reports its progress and can be aborted. */
#ifndef TRC_BASE_PARALLEL_H
#define TRC_BASE_PARALLEL_H

#include "base/status.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A progress callback. `report` gets the fraction done, from 0 to 1, and returns false to abort. It
 * runs on the calling thread only, and may be NULL. */
typedef struct trc_progress {
    bool (*report)(void *context, double fraction);
    void *context;
} trc_progress;

/* A progress range: the part of the progress bar `whole` that one step of a longer job fills. */
typedef struct trc_stretch {
    trc_progress whole;
    double start, length; /* as fractions of `whole` */
} trc_stretch;

/* Returns a callback that maps a step's progress, from 0 to 1, onto its progress range. It borrows
 * `stretch`, which must outlive it. */
trc_progress trc_progress_along(trc_stretch *stretch);

/* Calls `work` once for each item in [0, count), on any thread and in any order. If `progress` asks
 * to stop, it skips the remaining items and returns TRC_ABORTED. */
trc_status trc_for_each(int count, void (*work)(const void *job, int item), const void *job,
                        trc_progress progress, trc_error *error);

/* Stops OpenMP's idle threads, which otherwise spin for some milliseconds after their work and keep
 * other threads from the CPU. The next parallel loop starts them again. */
void trc_release_threads(void);

#ifdef __cplusplus
}
#endif
#endif
