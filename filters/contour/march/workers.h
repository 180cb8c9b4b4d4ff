/* The memory of each thread, which the contourer keeps between runs. */
#ifndef TRC_CONTOUR_MARCH_WORKERS_H
#define TRC_CONTOUR_MARCH_WORKERS_H

#include "contour/march/mesh.h"

/* Gives each thread a worker with empty lists. Call it at the start of a run. */
trc_status trc_contour_prepare_workers(trc_contourer *job, trc_error *error);

void trc_contour_free_workers(trc_contourer *job);

/* Returns the calling thread's worker. */
trc_contour_worker *trc_contour_own_worker(const trc_contourer *job);

/* Returns the calling thread's scratch memory, with room for `count` items of `size` bytes. It is
 * valid until the thread's next call. On failure it sets the job's `out_of_memory`, and returns
 * NULL. */
void *trc_contour_scratch(const trc_contourer *job, size_t count, size_t size);

#endif
