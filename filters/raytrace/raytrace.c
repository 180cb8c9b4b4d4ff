/* The ray tracer's entry point on the CPU. A picture takes these stages:
 *
 * 1. world/ turns the caller's surfaces and materials into flat tables, once for all pictures.
 * 2. bvh/ builds a bounding volume hierarchy (BVH) over the primitives, at the first picture.
 * 3. job.c checks the view, and converts its camera and lights to the tables' coordinates.
 * 4. sampling/ generates primary rays a tile at a time, and drives the next two stages.
 * 5. traversal/ finds each ray's closest hit, or a shadow ray's transmittance.
 * 6. shading/ lights each hit and spawns reflection and refraction rays, which return to 5.
 * 7. sampling/ averages the samples into pixels, with extra rays where they differ.
 *
 * cuda/gpu_world.c runs the same stages on a GPU. Beside them, shadows.c uses stages 1, 2 and 5 to
 * shadow a mesh's vertices, and gather.c and region.c serve MPI runs. */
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
    return ((columns + TRC_RAY_TILE_WIDTH - 1) / TRC_RAY_TILE_WIDTH) *
           ((rows + TRC_RAY_TILE_HEIGHT - 1) / TRC_RAY_TILE_HEIGHT);
}

/* Points the job at the memory for its primary samples. With one ray a pixel that is the image
 * itself; corner samples need a grid of their own. */
static trc_status allocate_grid(trc_world *world, trc_job *job, trc_error *error)
{
    job->grid = job->pixels;
    job->grid_depths = job->depths;
    if (job->sampling == TRC_SAMPLE_CENTER)
        return TRC_OK;
    size_t count = (size_t)job->columns * job->rows + 16; /* a vector load may overrun the end */
    TRC_TRY(trc_buffer_reserve(&world->corner_samples, count, job->depths ? 8 : 4, "the picture",
                               error));
    job->grid = world->corner_samples.data;
    job->grid_depths = job->depths ? (float *)world->corner_samples.data + count : NULL;
    return TRC_OK;
}

/* Traces the grid of primary rays, resolves it into pixels, and sums the threads' ray counts. */
static trc_status trace(trc_world *world, trc_ray_workers *workers, trc_simd simd,
                        trc_progress progress, trc_ray_counts *counts, trc_error *error)
{
    const trc_job *job = &workers->job;
    size_t threads = omp_get_max_threads();
    TRC_TRY(allocate_grid(world, &workers->job, error));
    workers->workspace_size = TRC_RAY_TILE_BYTES + trc_traversal_stacks_size(&job->tables);
    TRC_TRY(trc_buffer_reserve(&world->workspaces, threads, workers->workspace_size, "the rays",
                               error));
    workers->workspaces = world->workspaces.data;
    for (size_t i = 0; i < threads; i++)
        *(trc_ray_counts *)(workers->workspaces + i * workers->workspace_size) =
            (trc_ray_counts){0};
    double grid_fraction = job->sampling == TRC_SAMPLE_ADAPTIVE ? 0.5 : 1;
    TRC_TRY(trc_for_each(count_tiles(job->columns, job->rows), TRC_DISPATCH(trc_trace_grid, simd),
                         workers, trc_progress_along(&(trc_stretch){progress, 0, grid_fraction}),
                         error));
    if (job->sampling != TRC_SAMPLE_CENTER)
        TRC_TRY(trc_for_each(
            count_tiles(job->width, job->height), TRC_DISPATCH(trc_resolve_pixels, simd), workers,
            trc_progress_along(&(trc_stretch){progress, grid_fraction, 1 - grid_fraction}), error));
    *counts = (trc_ray_counts){0};
    for (size_t i = 0; i < threads; i++) {
        const trc_ray_counts *own =
            (trc_ray_counts *)(workers->workspaces + i * workers->workspace_size);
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
    trc_ray_workers workers = {0};
    trc_status status =
        trc_job_prepare(world, view, image, trc_simd_lanes(simd), &lighting, &workers.job, error);
    if (status == TRC_OK)
        status = trace(world, &workers, simd, view->progress, counts, error);
    if (status == TRC_OK)
        trc_clear_other_turns(view, image);
    trc_lighting_free(&lighting);
    return status;
}
