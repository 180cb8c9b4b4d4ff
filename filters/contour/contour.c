/* Runs the stages, and places their results one after another. */
#include "base/os/threads.h"
#include "base/statistics.h"
#include "contour/work.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

static trc_status fail_for_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the contours. Choose fewer values or slices.");
}

trc_status trc_contourer_create(trc_contourer **contourer, trc_error *error)
{
    *contourer = calloc(1, sizeof **contourer);
    return *contourer ? TRC_OK : fail_for_memory(error);
}

trc_worker *trc_own_worker(const trc_contourer *job)
{
    return (trc_worker *)job->workers.data + omp_get_thread_num();
}

void *trc_spare(const trc_contourer *job, size_t count, size_t size)
{
    trc_buffer *spare = &trc_own_worker(job)->spare;
    if (count * size >= spare->capacity &&
        trc_buffer_reserve(spare, 2 * count, size, "", NULL) != TRC_OK)
        *job->short_of_memory = true;
    return spare->data;
}

static void dismiss_workers(trc_contourer *job)
{
    for (trc_worker *worker = job->workers.data; job->worker_count; job->worker_count--, worker++) {
        for (int list = 0; list < TRC_LISTS; list++)
            trc_list_free(&worker->lists[list]);
        trc_buffer_free(&worker->strip);
        trc_buffer_free(&worker->spare);
    }
}

static trc_status call_workers(trc_contourer *job, trc_error *error)
{
    int count = omp_get_max_threads();
    if (count > job->worker_count) {
        dismiss_workers(job);
        TRC_TRY(trc_buffer_reserve(&job->workers, count, sizeof(trc_worker), "the threads", error));
        memset(job->workers.data, 0, count * sizeof(trc_worker));
        job->worker_count = count;
    }
    for (int i = 0; i < job->worker_count; i++)
        for (int list = 0; list < TRC_LISTS; list++) {
            trc_list *own = &((trc_worker *)job->workers.data)[i].lists[list];
            own->count = 0;
            if (!trc_list_reserve(own, 1, TRC_ITEM_SIZES[list]))
                return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the threads.");
        }
    return TRC_OK;
}

static int count_layers(const trc_contourer *job)
{
    return job->strip_count ? job->slice_count * job->layers_per_slice : 0;
}

/* The later stages ask whether to stop, and leave the progress bar where it is. */
static bool still_wanted(void *context, __attribute__((unused)) double fraction)
{
    const trc_progress *progress = context;
    return !progress->report || progress->report(progress->context, 0);
}

static trc_status run_stage(trc_contourer *job, int count, void (*stage)(const void *, int),
                            trc_error *error)
{
    TRC_TRY(trc_for_each(count, stage, job, (trc_progress){still_wanted, &job->request.progress},
                         error));
    return *job->short_of_memory ? fail_for_memory(error) : TRC_OK;
}

static trc_status place_patches(trc_contourer *job, trc_error *error)
{
    bool lines = job->request.mode == TRC_CONTOUR_LINES;
    int32_t points = 0, cells = 0, fragments = 0, most = 0;
    for (int i = 0; i < count_layers(job); i++) {
        trc_layer *layer = (trc_layer *)job->layers.data + i;
        *layer = (trc_layer){.first_fragment = fragments};
        for (trc_patch *patch = trc_patches_of(job, i); patch < trc_patches_of(job, i + 1);
             patch++) {
            patch->first_point = points, patch->first_cell = cells,
            patch->first_fragment = fragments;
            points += patch->point_count;
            cells +=
                lines ? patch->counts[TRC_SEGMENTS] - patch->rims : patch->counts[TRC_TRIANGLES];
            fragments += patch->counts[TRC_FRAGMENTS];
            most = patch->counts[TRC_VERTICES] > most ? patch->counts[TRC_VERTICES] : most;
        }
        layer->fragment_count = fragments - layer->first_fragment;
    }
    job->output = (trc_contours){.point_count = points,
                                 .cell_count = cells,
                                 .corner_count = (size_t)cells * (lines ? 2 : 3)};
    job->most_vertices = most;
    TRC_TRY(trc_buffer_reserve(&job->links, fragments, sizeof(trc_link), "the lines", error));
    TRC_TRY(trc_buffer_reserve(&job->starts, fragments, sizeof(trc_start), "the lines", error));
    return trc_buffer_reserve(&job->tallies, job->request.measure ? fragments : 0,
                              sizeof(trc_tally), "the regions", error);
}

/* Gives the number of regions. */
static size_t place_layers(trc_contourer *job)
{
    int32_t lines = 0, corners = 0, regions = 0;
    for (int i = 0; i < count_layers(job); i++) {
        trc_layer *layer = (trc_layer *)job->layers.data + i;
        layer->first_line = lines, layer->first_corner = corners, layer->first_region = regions;
        lines += layer->line_count, corners += layer->corner_count, regions += layer->region_count;
    }
    if (job->request.mode == TRC_CONTOUR_LINES && job->request.join_lines) {
        job->output.cell_count = lines;
        job->output.corner_count = corners;
    }
    return regions;
}

static trc_status add_up_own(trc_contourer *job, trc_contour_summary *summary, trc_error *error)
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

static trc_status add_up_volumes(trc_contourer *job, trc_contour_summary *summary, trc_error *error)
{
    TRC_TRY(add_up_own(job, summary, error));
    trc_ranks *ranks = job->request.volume.ranks;
    if (!ranks)
        return TRC_OK;
    trc_list *all = &job->totals;
    TRC_TRY(
        trc_ranks_gather(ranks, summary->values, summary->value_count, sizeof(double), all, error));
    if (!trc_list_reserve(all, 2 * all->count + 1, sizeof(double)))
        return fail_for_memory(error);
    size_t count = trc_sort_unique(all->items, all->count);
    double *values = all->items, *volumes = memset(values + count, 0, count * sizeof *values);
    for (size_t i = 0; i < summary->value_count; i++)
        volumes[trc_count_up_to(values, count, summary->values[i]) - 1] = summary->volumes[i];
    summary->values = values, summary->volumes = volumes, summary->value_count = count;
    return trc_ranks_reduce(ranks, TRC_SUM, volumes, count, error);
}

static trc_status run_stages(trc_contourer *job, trc_contour_summary *summary, trc_error *error)
{
    int layers = count_layers(job), patches = layers * job->strip_count;
    TRC_TRY(trc_buffer_reserve(&job->patches, patches, sizeof(trc_patch), "the slices", error));
    TRC_TRY(trc_buffer_reserve(&job->layers, layers, sizeof(trc_layer), "the slices", error));
    TRC_TRY(trc_for_each(job->slice_count * job->strip_count,
                         TRC_DISPATCH(trc_march_strip, job->simd), job, job->request.progress,
                         error));
    if (*job->cell_total > TRC_MAX_CONTOUR_CELLS)
        return trc_fail(error, TRC_TOO_LARGE,
                        "The contours pass the limit of %d cells. Choose fewer values or slices.",
                        TRC_MAX_CONTOUR_CELLS);
    if (*job->short_of_memory)
        return fail_for_memory(error);
    TRC_TRY(run_stage(job, patches, TRC_DISPATCH(trc_stitch_patch, job->simd), error));
    TRC_TRY(place_patches(job, error));
    if (job->rings)
        TRC_TRY(run_stage(job, layers, trc_join_layer, error));
    if (job->request.measure) {
        TRC_TRY(run_stage(job, patches, TRC_DISPATCH(trc_sum_patch, job->simd), error));
        TRC_TRY(run_stage(job, layers, TRC_DISPATCH(trc_unite_layer, job->simd), error));
    }
    size_t regions = place_layers(job);
    TRC_TRY(trc_buffer_reserve(&job->regions, regions, sizeof(trc_region), "the regions", error));
    *summary = (trc_contour_summary){job->output, job->regions.data, regions, .value_count = 0};
    memcpy(summary->axes, job->to_world, sizeof summary->axes);
    if (job->request.measure) {
        TRC_TRY(run_stage(job, layers, TRC_DISPATCH(trc_describe_layer, job->simd), error));
        TRC_TRY(add_up_volumes(job, summary, error));
    }
    /* So that writing cannot fail. */
    for (int i = 0; i < job->worker_count; i++)
        TRC_TRY(trc_buffer_reserve(&((trc_worker *)job->workers.data)[i].spare, job->most_vertices,
                                   sizeof(int32_t), "the contours", error));
    return TRC_OK;
}

static trc_status run(trc_contourer *contourer, const trc_contour_request *request,
                      trc_contour_summary *summary, trc_error *error)
{
    atomic_size_t cell_total = 0;
    atomic_bool short_of_memory = false;
    TRC_TRY(trc_contourer_plan(contourer, request, error));
    TRC_TRY(call_workers(contourer, error));
    contourer->cell_total = &cell_total;
    contourer->short_of_memory = &short_of_memory;
    trc_status status = run_stages(contourer, summary, error);
    contourer->cell_total = NULL;
    contourer->short_of_memory = NULL;
    if (status == TRC_NO_MEMORY || status == TRC_TOO_LARGE)
        dismiss_workers(contourer);
    return status;
}

trc_status trc_contourer_run(trc_contourer *contourer, const trc_contour_request *request,
                             trc_contour_summary *summary, trc_error *error)
{
    if (request->mode != TRC_CONTOUR_REGION)
        return run(contourer, request, summary, error);
    trc_contour_request outline = *request;
    trc_seeded region;
    TRC_TRY(trc_isolate_region(contourer, &outline, &region, error));
    TRC_TRY(run(contourer, &outline, summary, error));
    for (size_t i = 0; i < summary->region_count; i++)
        ((trc_region *)contourer->regions.data)[i].mean = region.mean;
    memcpy(summary->limits, region.limits, sizeof region.limits);
    return TRC_OK;
}

void trc_contourer_write(trc_contourer *contourer, const trc_contours *contours)
{
    contourer->output = *contours;
    contours->offsets[0] = 0;
    contours->offsets[contours->cell_count] = (int32_t)contours->corner_count;
    (void)trc_for_each(count_layers(contourer) * contourer->strip_count,
                       TRC_DISPATCH(trc_write_patch, contourer->simd), contourer, (trc_progress){0},
                       NULL);
}

void trc_tabulate_regions(const trc_region *regions, size_t count,
                          const trc_region_columns *columns)
{
    const trc_region_columns to = *columns;
#pragma omp parallel for num_threads(trc_thread_count()) if (count > 1 << 13)
    for (size_t i = 0; i < count; i++) {
        const trc_region *region = &regions[i];
        to.slices[i] = region->slice, to.holes[i] = region->holes;
        to.values[i] = region->value, to.means[i] = region->mean;
        to.areas[i] = region->area, to.perimeters[i] = region->perimeter;
        to.diameters[i] = region->diameter;
        memcpy(to.centroids[i], region->centroid, sizeof region->centroid);
    }
}

void trc_contourer_destroy(trc_contourer *contourer)
{
    if (!contourer)
        return;
    dismiss_workers(contourer);
    trc_buffer *buffers[] = {&contourer->workers, &contourer->patches, &contourer->layers,
                             &contourer->links,   &contourer->starts,  &contourer->tallies,
                             &contourer->regions, &contourer->volumes, &contourer->fetched,
                             &contourer->seeded};
    for (size_t i = 0; i < sizeof buffers / sizeof(trc_buffer *); i++)
        trc_buffer_free(buffers[i]);
    trc_list_free(&contourer->totals);
    free(contourer);
}
