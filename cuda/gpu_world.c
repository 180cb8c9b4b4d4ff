#include "cuda/gpu_world.h"

#include "cuda/gpu_array.h"
#include "cuda/gpu_trace.h"
#include "raytrace/world/state.h"

#include <stdlib.h>

/* The indices of the device arrays, which follow those of the world's tables. */
enum {
    LIGHTS = TRC_WORLD_TABLE_COUNT,
    COUNTS,
    PIXELS,
    DEPTHS,
    GRID,
    GRID_DEPTHS,
    DEPTH_LIMITS,
    ARRAY_COUNT
};

/* The most threads in a launch. Short launches let the user abort, and avoid a display's
 * watchdog. */
enum { BAND_THREADS = 1 << 20 };

struct trc_gpu_world {
    trc_world *world;
    trc_gpu_array arrays[ARRAY_COUNT];
};

trc_status trc_gpu_world_create(trc_world *world, trc_gpu_world **copy, trc_error *error)
{
    *copy = NULL;
    TRC_TRY(trc_gpu_find(NULL, error));
    *copy = calloc(1, sizeof **copy);
    if (!*copy)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory. Close other data.");
    (*copy)->world = world;
    return TRC_OK;
}

/* Uploads what the job needs, and redirects its pointers to the GPU's memory. */
static trc_status upload_job(trc_gpu_world *copy, trc_job *job, trc_error *error)
{
    trc_gpu_array *arrays = copy->arrays;
    for (int i = 0; i < TRC_WORLD_TABLE_COUNT; i++) {
        const trc_world_table *table = &copy->world->stored[i];
        TRC_TRY(trc_gpu_send(&arrays[i], table->buffer.data, table->bytes, table->version, error));
    }
    TRC_TRY(trc_gpu_send(&arrays[LIGHTS], job->lights, job->light_count * sizeof *job->lights, 0,
                         error));
    TRC_TRY(
        trc_gpu_send(&arrays[COUNTS], (trc_ray_counts[2]){0}, sizeof(trc_ray_counts[2]), 0, error));
    bool has_corners = job->sampling != TRC_SAMPLE_CENTER;
    size_t bytes = sizeof(float) * job->columns * job->rows;
    TRC_TRY(trc_gpu_reserve(&arrays[PIXELS], bytes, error));
    TRC_TRY(trc_gpu_reserve(&arrays[DEPTHS], job->depths ? bytes : 0, error));
    TRC_TRY(trc_gpu_reserve(&arrays[GRID], has_corners ? bytes : 0, error));
    TRC_TRY(trc_gpu_reserve(&arrays[GRID_DEPTHS], has_corners && job->depths ? bytes : 0, error));
    if (job->depth_limits) {
        TRC_TRY(trc_gpu_send(&arrays[DEPTH_LIMITS], job->depth_limits,
                             sizeof(float) * job->depth_limit_size[0] * job->depth_limit_size[1], 0,
                             error));
        job->depth_limits = arrays[DEPTH_LIMITS].memory;
    }
    job->tables.nodes = arrays[TRC_BVH_NODES].memory;
    job->tables.primitives = arrays[TRC_PRIMITIVES].memory;
    job->tables.primitive_attributes = arrays[TRC_PRIMITIVE_ATTRIBUTES].memory;
    job->tables.vertex_attributes = arrays[TRC_VERTEX_ATTRIBUTES].memory;
    job->tables.materials = arrays[TRC_PACKED_MATERIALS].memory;
    job->tables.ramps = arrays[TRC_COLOR_RAMPS].memory;
    job->lights = arrays[LIGHTS].memory;
    job->pixels = arrays[PIXELS].memory;
    job->depths = job->depths ? arrays[DEPTHS].memory : NULL;
    job->grid = arrays[has_corners ? GRID : PIXELS].memory;
    job->grid_depths = arrays[has_corners ? GRID_DEPTHS : DEPTHS].memory;
    return TRC_OK;
}

/* Launches the kernel band by band: first over the grid of primary rays, then over the pixels. */
static trc_status trace_bands(const trc_gpu_world *copy, const trc_job *job, const int block[2],
                              trc_progress progress, trc_ray_counts *counts, trc_error *error)
{
    trc_ray_counts *sums = copy->arrays[COUNTS].memory;
    int passes = job->sampling == TRC_SAMPLE_CENTER ? 1 : 2;
    int band_rows = job->turns > 1 ? TRC_TURN_ROWS : BAND_THREADS / job->columns;
    for (int pass = 0; pass < passes; pass++) {
        int width = pass ? job->width : job->columns, rows = pass ? job->height : job->rows;
        for (int first = 0; first < rows; first += band_rows) {
            if (first && job->turns == 1) /* this copy waits for the previous band */
                TRC_TRY(trc_gpu_copy(counts, sums, sizeof *counts, error));
            if (progress.report &&
                !progress.report(progress.context, (pass + (double)first / rows) / passes))
                return trc_fail(error, TRC_ABORTED, "Aborted.");
            trc_band band = {pass, width, first,
                             rows - first < band_rows ? rows - first : band_rows, false};
            if (job->turns > 1)
                band = trc_own_band(job, pass, first / band_rows);
            if (band.rows) /* a borrowed band counts into sums[1], which is ignored */
                TRC_TRY(trc_gpu_trace(job, band, block, sums + band.borrowed, error));
        }
    }
    return trc_gpu_copy(counts, sums, sizeof *counts, error);
}

trc_status trc_gpu_raytrace(trc_gpu_world *copy, const trc_raytrace_view *view, const int block[2],
                            const trc_image *image, trc_ray_counts *counts, trc_error *error)
{
    static const int usual[2] = {8, 8};
    block = block ? block : usual;
    if (block[0] < 1 || block[1] < 1 || block[0] > 1024 / block[1])
        return trc_fail(error, TRC_INVALID, "A block of %d x %d threads is not from 1 to 1024.",
                        block[0], block[1]);
    trc_lighting lighting = {0};
    trc_job job;
    trc_status status =
        trc_job_prepare(copy->world, view, image, TRC_GPU_BVH_WIDTH, &lighting, &job, error);
    if (status == TRC_OK)
        status = upload_job(copy, &job, error);
    trc_lighting_free(&lighting);
    TRC_TRY(status);
    TRC_TRY(trace_bands(copy, &job, block, view->progress, counts, error));
    size_t bytes = sizeof(float) * image->width * image->height;
    TRC_TRY(trc_gpu_copy(image->rgba, job.pixels, bytes, error));
    TRC_TRY(view->depths ? trc_gpu_copy(view->depths, job.depths, bytes, error) : TRC_OK);
    trc_clear_other_turns(view, image);
    return TRC_OK;
}

void trc_gpu_world_destroy(trc_gpu_world *copy)
{
    if (copy)
        trc_gpu_arrays_free(copy->arrays, ARRAY_COUNT);
    free(copy);
}
