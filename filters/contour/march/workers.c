#include "contour/march/workers.h"

#include <omp.h>
#include <string.h>

trc_contour_worker *trc_contour_own_worker(const trc_contourer *job)
{
    return (trc_contour_worker *)job->workers.data + omp_get_thread_num();
}

void *trc_contour_scratch(const trc_contourer *job, size_t count, size_t size)
{
    trc_buffer *scratch = &trc_contour_own_worker(job)->scratch;
    if (count * size >= scratch->capacity &&
        trc_buffer_reserve(scratch, 2 * count, size, "", NULL) != TRC_OK)
        *job->out_of_memory = true;
    return scratch->data;
}

void trc_contour_free_workers(trc_contourer *job)
{
    for (trc_contour_worker *worker = job->workers.data; job->worker_count;
         job->worker_count--, worker++) {
        for (int list = 0; list < TRC_STRIP_LIST_COUNT; list++)
            trc_list_free(&worker->lists[list]);
        trc_buffer_free(&worker->strip);
        trc_buffer_free(&worker->scratch);
    }
}

trc_status trc_contour_prepare_workers(trc_contourer *job, trc_error *error)
{
    int count = omp_get_max_threads();
    if (count > job->worker_count) {
        trc_contour_free_workers(job);
        TRC_TRY(trc_buffer_reserve(&job->workers, count, sizeof(trc_contour_worker), "the threads",
                                   error));
        memset(job->workers.data, 0, count * sizeof(trc_contour_worker));
        job->worker_count = count;
    }
    for (int i = 0; i < job->worker_count; i++)
        for (int list = 0; list < TRC_STRIP_LIST_COUNT; list++) {
            trc_list *own = &((trc_contour_worker *)job->workers.data)[i].lists[list];
            own->count = 0;
            if (!trc_list_reserve(own, 1, TRC_STRIP_ITEM_SIZES[list]))
                return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the threads.");
        }
    return TRC_OK;
}
