#include "base/parallel.h"

#include "base/os/threads.h"

#include <omp.h>
#include <stdatomic.h>

static bool report_in_range(void *context, double fraction)
{
    const trc_stretch *range = context;
    return !range->whole.report ||
           range->whole.report(range->whole.context, range->start + range->length * fraction);
}

trc_progress trc_progress_along(trc_stretch *stretch)
{
    return (trc_progress){report_in_range, stretch};
}

/* A thread with a CPU core to itself joins or leaves a team much faster than this. A longer delay
 * means that the machine is busy, and that spinning only keeps other threads from running. */
static const double STALL_SECONDS = 0.0005;

trc_status trc_for_each(int count, void (*work)(const void *job, int item), const void *job,
                        trc_progress progress, trc_error *error)
{
    atomic_bool aborted = progress.report && !progress.report(progress.context, 0);
    double start = omp_get_wtime(), last_joined = 0, last_finished = 0;
#pragma omp parallel num_threads(trc_thread_count())                                               \
    reduction(max                                                                                  \
              : last_joined, last_finished) if (count > 1)
    {
        last_joined = omp_get_wtime();
#pragma omp for schedule(dynamic) nowait
        for (int item = 0; item < count; item++) {
            if (atomic_load_explicit(&aborted, memory_order_relaxed))
                continue;
            work(job, item);
            if (progress.report && omp_get_thread_num() == 0 &&
                !progress.report(progress.context, (item + 1.0) / count))
                aborted = true;
        }
        last_finished = omp_get_wtime();
    }
    if (last_joined - start > STALL_SECONDS || omp_get_wtime() - last_finished > STALL_SECONDS)
        trc_stop_spinning();
    return aborted ? trc_fail(error, TRC_ABORTED, "Aborted.") : TRC_OK;
}

void trc_release_threads(void)
{
    (void)omp_pause_resource_all(omp_pause_soft);
}
