/* Contours the slices of a volume, in these stages:
 *
 *   plan/     checks the request, chooses levels and slices, and cuts the slices into strips
 *   seed/     in Region mode only, first replaces the volume by a slice that shows just that region
 *   march/    runs marching squares on each strip, and chains the segments within it
 *   join/     welds the vertices that strips share, and joins the chains into loops and lines
 *   measure/  groups the loops into regions, and measures those
 *   write/    fills the caller's arrays
 *
 * plan/job.h defines the words level, layer and strip. Two things stand apart from the stages: svg/
 * saves finished contours, and metaballs.c makes a field to try them on. */
#include "contour/contour.h"

#include "contour/join/join.h"
#include "contour/march/march.h"
#include "contour/march/workers.h"
#include "contour/measure/measure.h"
#include "contour/plan/plan.h"
#include "contour/seed/seed.h"
#include "contour/write/write.h"

#include <stdlib.h>
#include <string.h>

trc_status trc_contourer_create(trc_contourer **contourer, trc_error *error)
{
    *contourer = calloc(1, sizeof **contourer);
    return *contourer ? TRC_OK : trc_contour_out_of_memory(error);
}

static int count_layers(const trc_contourer *job)
{
    return job->strip_count ? job->slice_count * job->layers_per_slice : 0;
}

/* A progress callback for the stages after marching. It checks for an abort without moving the
 * progress bar. */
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
    return *job->out_of_memory ? trc_contour_out_of_memory(error) : TRC_OK;
}

/* Gives each strip mesh the index of its first point, cell and chain in the whole output (prefix
 * sums), and reserves the arrays that have an entry for each chain. */
static trc_status place_meshes(trc_contourer *job, trc_error *error)
{
    bool lines = job->request.mode == TRC_CONTOUR_LINES;
    int32_t points = 0, cells = 0, chains = 0, most = 0;
    for (int i = 0; i < count_layers(job); i++) {
        trc_contour_layer *layer = (trc_contour_layer *)job->layers.data + i;
        *layer = (trc_contour_layer){.first_chain = chains};
        for (trc_strip_mesh *mesh = trc_layer_meshes(job, i); mesh < trc_layer_meshes(job, i + 1);
             mesh++) {
            mesh->first_point = points, mesh->first_cell = cells, mesh->first_chain = chains;
            points += mesh->point_count;
            cells += lines ? mesh->counts[TRC_STRIP_SEGMENTS] - mesh->boundary_count
                           : mesh->counts[TRC_STRIP_TRIANGLES];
            chains += mesh->counts[TRC_STRIP_CHAINS];
            most =
                mesh->counts[TRC_STRIP_VERTICES] > most ? mesh->counts[TRC_STRIP_VERTICES] : most;
        }
        layer->chain_count = chains - layer->first_chain;
    }
    job->output = (trc_contours){.point_count = points,
                                 .cell_count = cells,
                                 .corner_count = (size_t)cells * (lines ? 2 : 3)};
    job->max_vertices = most;
    TRC_TRY(trc_buffer_reserve(&job->nodes, chains, sizeof(trc_loop_node), "the lines", error));
    TRC_TRY(trc_buffer_reserve(&job->starts, chains, sizeof(trc_chain_start), "the lines", error));
    return trc_buffer_reserve(&job->sums, job->request.measure ? chains : 0,
                              sizeof(trc_region_sums), "the regions", error);
}

/* Gives each layer the index of its first line, corner and region in the whole output. Returns the
 * number of regions. */
static size_t place_layers(trc_contourer *job)
{
    int32_t lines = 0, corners = 0, regions = 0;
    for (int i = 0; i < count_layers(job); i++) {
        trc_contour_layer *layer = (trc_contour_layer *)job->layers.data + i;
        layer->first_line = lines, layer->first_corner = corners, layer->first_region = regions;
        lines += layer->line_count, corners += layer->corner_count, regions += layer->region_count;
    }
    if (job->request.mode == TRC_CONTOUR_LINES && job->request.join_lines) {
        job->output.cell_count = lines;
        job->output.corner_count = corners;
    }
    return regions;
}

static trc_status run_stages(trc_contourer *job, trc_contour_summary *summary, trc_error *error)
{
    int layers = count_layers(job), meshes = layers * job->strip_count;
    TRC_TRY(trc_buffer_reserve(&job->meshes, meshes, sizeof(trc_strip_mesh), "the slices", error));
    TRC_TRY(
        trc_buffer_reserve(&job->layers, layers, sizeof(trc_contour_layer), "the slices", error));
    TRC_TRY(trc_for_each(job->slice_count * job->strip_count,
                         TRC_DISPATCH(trc_march_strip, job->simd), job, job->request.progress,
                         error));
    if (*job->cell_total > TRC_MAX_CONTOUR_CELLS)
        return trc_fail(error, TRC_TOO_LARGE,
                        "The contours pass the limit of %d cells. Choose fewer values or slices.",
                        TRC_MAX_CONTOUR_CELLS);
    if (*job->out_of_memory)
        return trc_contour_out_of_memory(error);
    TRC_TRY(run_stage(job, meshes, TRC_DISPATCH(trc_weld_strip, job->simd), error));
    TRC_TRY(place_meshes(job, error));
    if (job->needs_loops)
        TRC_TRY(run_stage(job, layers, trc_join_chains, error));
    if (job->request.measure) {
        TRC_TRY(run_stage(job, meshes, TRC_DISPATCH(trc_measure_strip, job->simd), error));
        TRC_TRY(run_stage(job, layers, TRC_DISPATCH(trc_group_regions, job->simd), error));
    }
    size_t regions = place_layers(job);
    TRC_TRY(trc_buffer_reserve(&job->regions, regions, sizeof(trc_region), "the regions", error));
    *summary = (trc_contour_summary){job->output, job->regions.data, regions, .value_count = 0};
    memcpy(summary->axes, job->to_world, sizeof summary->axes);
    if (job->request.measure) {
        TRC_TRY(run_stage(job, layers, TRC_DISPATCH(trc_describe_regions, job->simd), error));
        TRC_TRY(trc_sum_region_volumes(job, summary, error));
    }
    /* Reserves the scratch memory for trc_contourer_write() now, since that cannot report a
     * failure. */
    for (int i = 0; i < job->worker_count; i++)
        TRC_TRY(trc_buffer_reserve(&((trc_contour_worker *)job->workers.data)[i].scratch,
                                   job->max_vertices, sizeof(int32_t), "the contours", error));
    return TRC_OK;
}

static trc_status run(trc_contourer *contourer, const trc_contour_request *request,
                      trc_contour_summary *summary, trc_error *error)
{
    atomic_size_t cell_total = 0;
    atomic_bool out_of_memory = false;
    TRC_TRY(trc_contourer_plan(contourer, request, error));
    TRC_TRY(trc_contour_prepare_workers(contourer, error));
    contourer->cell_total = &cell_total;
    contourer->out_of_memory = &out_of_memory;
    trc_status status = run_stages(contourer, summary, error);
    contourer->cell_total = NULL;
    contourer->out_of_memory = NULL;
    if (status == TRC_NO_MEMORY || status == TRC_TOO_LARGE)
        trc_contour_free_workers(contourer);
    return status;
}

trc_status trc_contourer_run(trc_contourer *contourer, const trc_contour_request *request,
                             trc_contour_summary *summary, trc_error *error)
{
    if (request->mode != TRC_CONTOUR_REGION)
        return run(contourer, request, summary, error);
    trc_contour_request outline = *request;
    trc_seeded_region region;
    TRC_TRY(trc_isolate_region(contourer, &outline, &region, error));
    TRC_TRY(run(contourer, &outline, summary, error));
    /* The contoured slice no longer has the scan's values, so the mean comes from the search. */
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
                       TRC_DISPATCH(trc_write_strip, contourer->simd), contourer, (trc_progress){0},
                       NULL);
}

void trc_contourer_destroy(trc_contourer *contourer)
{
    if (!contourer)
        return;
    trc_contour_free_workers(contourer);
    trc_buffer *buffers[] = {&contourer->workers,   &contourer->meshes,  &contourer->layers,
                             &contourer->nodes,     &contourer->starts,  &contourer->sums,
                             &contourer->regions,   &contourer->volumes, &contourer->fetched_slices,
                             &contourer->seed_slice};
    for (size_t i = 0; i < sizeof buffers / sizeof(trc_buffer *); i++)
        trc_buffer_free(buffers[i]);
    trc_list_free(&contourer->all_volumes);
    free(contourer);
}
