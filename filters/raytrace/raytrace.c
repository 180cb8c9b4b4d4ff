#include "raytrace/raytrace.h"

#include "raytrace/sampling/tiles.h"
#include "raytrace/traversal/stacks.h"
#include "raytrace/world/state.h"

#include <omp.h>

trc_raytrace_view trc_raytrace_view_default(void)
{
    return (trc_raytrace_view){.max_depth = 5, .shadows = true, .turns = 1};
}

static int count_tiles(int columns, int rows)
{
    return ((columns + TRC_TILE_WIDTH - 1) / TRC_TILE_WIDTH) *
           ((rows + TRC_TILE_HEIGHT - 1) / TRC_TILE_HEIGHT);
}

static trc_status place_grid(trc_world *world, trc_job *job, trc_error *error)
{
    job->grid = job->pixels;
    job->grid_depths = job->depths;
    if (job->sampling == TRC_SAMPLE_CENTER)
        return TRC_OK;
    size_t count = (size_t)job->columns * job->rows + 16; /* a vector may run past the last */
    TRC_TRY(trc_buffer_reserve(&world->corners, count, job->depths ? 8 : 4, "the picture", error));
    job->grid = world->corners.data;
    job->grid_depths = job->depths ? (float *)world->corners.data + count : NULL;
    return TRC_OK;
}

static trc_status trace(trc_world *world, trc_team *team, trc_simd simd, trc_progress progress,
                        trc_ray_counts *counts, trc_error *error)
{
    const trc_job *job = &team->job;
    size_t threads = omp_get_max_threads();
    TRC_TRY(place_grid(world, &team->job, error));
    team->workspace_size = TRC_TILE_BYTES + trc_stacks_size(&job->tables);
    TRC_TRY(
        trc_buffer_reserve(&world->workspaces, threads, team->workspace_size, "the rays", error));
    team->workspaces = world->workspaces.data;
    for (size_t i = 0; i < threads; i++)
        *(trc_ray_counts *)(team->workspaces + i * team->workspace_size) = (trc_ray_counts){0};
    double share = job->sampling == TRC_SAMPLE_ADAPTIVE ? 0.5 : 1;
    TRC_TRY(trc_for_each(count_tiles(job->columns, job->rows), TRC_DISPATCH(trc_trace_grid, simd),
                         team, trc_progress_along(&(trc_stretch){progress, 0, share}), error));
    if (job->sampling != TRC_SAMPLE_CENTER)
        TRC_TRY(trc_for_each(
            count_tiles(job->width, job->height), TRC_DISPATCH(trc_resolve_pixels, simd), team,
            trc_progress_along(&(trc_stretch){progress, share, 1 - share}), error));
    *counts = (trc_ray_counts){0};
    for (size_t i = 0; i < threads; i++) {
        const trc_ray_counts *own = (trc_ray_counts *)(team->workspaces + i * team->workspace_size);
        counts->eye_hits += own->eye_hits;
        counts->reflections += own->reflections;
        counts->refractions += own->refractions;
        counts->shadows += own->shadows;
    }
    return TRC_OK;
}

trc_status trc_raytrace(trc_world *world, const trc_raytrace_view *view, const trc_image *image,
                        trc_ray_counts *counts, trc_error *error)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    trc_lighting lighting = {0};
    trc_team team = {0};
    trc_status status =
        trc_job_prepare(world, view, image, trc_simd_lanes(simd), &lighting, &team.job, error);
    if (status == TRC_OK)
        status = trace(world, &team, simd, view->progress, counts, error);
    if (status == TRC_OK)
        trc_clear_other_turns(view, image);
    trc_lighting_free(&lighting);
    return status;
}
