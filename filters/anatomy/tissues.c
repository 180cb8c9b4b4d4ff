#include "anatomy/labelling.h"
#include "base/mpi/halo_exchange.h"

#include <math.h>

/* In millimetres. The skin is also at least two voxels thick, so that fat does not show through. */
static const double SKIN_THICKNESS = 3;

typedef struct labelling_memory {
    trc_buffer halo, masks, skinless;
} labelling_memory;

static trc_status run_passes(trc_labelling job, labelling_memory *memory, trc_progress progress,
                             trc_error *error)
{
    const trc_volume scan = job.scan;
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    TRC_TRY(trc_exchange_halo(&scan, job.around, &memory->halo, &job.scan, error));
    if (trc_box_is_empty(job.own))
        return TRC_OK;
    TRC_TRY(trc_find_brain(job.anatomy, &memory->masks, error));
    TRC_TRY(trc_buffer_reserve(&memory->skinless, trc_box_count(job.around), 1,
                               "the scan's tissues", error));
    job.brain = memory->masks.data;
    job.skinless = memory->skinless.data;
    TRC_TRY(trc_for_each(job.around.high[2] - job.around.low[2],
                         TRC_DISPATCH(trc_label_slice, simd), &job, progress, error));
    return trc_for_each(job.own.high[2] - job.own.low[2], TRC_DISPATCH(trc_add_skin, simd), &job,
                        (trc_progress){0}, error);
}

trc_status trc_label_tissues(const trc_anatomy *anatomy, const trc_volume *scan, uint8_t *labels,
                             trc_progress progress, trc_error *error)
{
    if (anatomy->profile.modality != TRC_MODALITY_CT)
        return trc_fail(error, TRC_INVALID, "Only a CT has tissue labels.");
    trc_labelling job = {anatomy, .scan = *scan, .own = trc_volume_held(scan)};
    job.labels = labels;
    if (!trc_box_is_empty(job.own))
        job.around = trc_box_intersect(trc_box_grow(job.own, TRC_THICKEST_SKIN),
                                       trc_box_of_size(scan->size));
    for (int axis = 0; axis < 3; axis++)
        job.skin[axis] = (int)fmin(fmax(round(SKIN_THICKNESS / trc_volume_spacing(scan, axis)), 2),
                                   TRC_THICKEST_SKIN);
    labelling_memory memory = {0};
    trc_status status = run_passes(job, &memory, progress, error);
    trc_buffer_free(&memory.halo);
    trc_buffer_free(&memory.masks);
    trc_buffer_free(&memory.skinless);
    return status;
}
