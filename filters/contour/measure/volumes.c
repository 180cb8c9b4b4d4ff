/* Adds up the regions' areas into a volume for each value. */
#include "base/statistics.h"
#include "contour/measure/measure.h"

#include <string.h>

/* Sums over this rank's slices. The values and then the volumes share one buffer. */
static trc_status sum_own_volumes(trc_contourer *job, trc_contour_summary *summary,
                                  trc_error *error)
{
    bool labels = job->request.mode == TRC_CONTOUR_LABELS;
    size_t count = labels ? summary->region_count : (size_t)job->level_count - !job->open_top;
    TRC_TRY(trc_buffer_reserve(&job->volumes, count, sizeof(double[2]), "the volumes", error));
    double *values = job->volumes.data;
    for (size_t i = 0; i < count; i++)
        values[i] = labels ? summary->regions[i].value : job->levels[i];
    size_t kept = trc_sort_unique(values, count);
    double *volumes = memset(values + kept, 0, kept * sizeof *values);
    for (size_t i = 0; i < summary->region_count; i++)
        volumes[trc_count_up_to(values, kept, summary->regions[i].value) - 1] +=
            summary->regions[i].area * job->thickness;
    summary->values = values, summary->volumes = volumes, summary->value_count = kept;
    return TRC_OK;
}

trc_status trc_sum_region_volumes(trc_contourer *job, trc_contour_summary *summary,
                                  trc_error *error)
{
    TRC_TRY(sum_own_volumes(job, summary, error));
    trc_ranks *ranks = job->request.volume.ranks;
    if (!ranks)
        return TRC_OK;
    /* Ranks may have found different labels, so they first agree on the list of values. */
    trc_list *all = &job->all_volumes;
    TRC_TRY(
        trc_ranks_gather(ranks, summary->values, summary->value_count, sizeof(double), all, error));
    if (!trc_list_reserve(all, 2 * all->count + 1, sizeof(double)))
        return trc_contour_out_of_memory(error);
    size_t count = trc_sort_unique(all->items, all->count);
    double *values = all->items, *volumes = memset(values + count, 0, count * sizeof *values);
    for (size_t i = 0; i < summary->value_count; i++)
        volumes[trc_count_up_to(values, count, summary->values[i]) - 1] = summary->volumes[i];
    summary->values = values, summary->volumes = volumes, summary->value_count = count;
    return trc_ranks_reduce(ranks, TRC_SUM, volumes, count, error);
}
