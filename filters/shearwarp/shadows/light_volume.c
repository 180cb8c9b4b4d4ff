/* Lays out the light volume, and redoes the extinction and the ambient light of the cells that have
 * changed. */
#include "shearwarp/shadows/occlusion.h"

#include <string.h>

/* A cell has at least a voxel for each of its bytes, unless the volume is tiny. */
enum { LEAST_VOXELS = sizeof(trc_light_cell), MOST_CELLS = 6 << 20, MOST_LANES = 16 };
/* In mean sides of a cell. */
static const double DEFAULT_OCCLUSION_DISTANCE = 8, LONGEST_OCCLUSION_DISTANCE = 32;

/* Lengthens a cell's shortest side until there are few enough cells. */
static void lay_out(trc_light_volume *light, const trc_volume *geometry)
{
    light->cell[0] = light->cell[1] = light->cell[2] = 1;
    for (;;) {
        int shortest = -1;
        double least = INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            light->size[axis] =
                (geometry->size[axis] - 1) / light->cell[axis] + 1 + 2 * TRC_LIGHT_MARGIN;
            double side = (light->cell[axis] + 0.5) * trc_volume_spacing(geometry, axis);
            if (side < least && light->cell[axis] < geometry->size[axis])
                least = side, shortest = axis;
        }
        bool is_large = light->cell[0] * light->cell[1] * light->cell[2] >= LEAST_VOXELS;
        if (shortest < 0 || (is_large && trc_box_count(trc_box_of_size(light->size)) <= MOST_CELLS))
            break;
        light->cell[shortest]++;
    }
    light->to_index = trc_matrix_identity();
    light->length = 1;
    for (int axis = 0; axis < 3; axis++) {
        light->to_index.m[axis][axis] = light->cell[axis];
        light->to_index.m[axis][3] = (0.5 - TRC_LIGHT_MARGIN) * light->cell[axis] - 0.5;
        light->length *= cbrt(light->cell[axis] * trc_volume_spacing(geometry, axis));
    }
    light->to_volume = trc_matrix_multiply(&geometry->index_to_world, &light->to_index);
}

/* Returns the cells that hold the voxels of `grid`, which is in grid coordinates. */
static trc_box cells_of(const trc_light_volume *light, trc_box grid)
{
    if (trc_box_is_empty(grid))
        return (trc_box){0};
    for (int axis = 0; axis < 3; axis++) {
        grid.low[axis] =
            (grid.low[axis] > 0 ? grid.low[axis] - 1 : 0) / light->cell[axis] + TRC_LIGHT_MARGIN;
        grid.high[axis] = (grid.high[axis] - 2) / light->cell[axis] + 1 + TRC_LIGHT_MARGIN;
    }
    return trc_box_intersect(grid, trc_box_grow(trc_box_of_size(light->size), -TRC_LIGHT_MARGIN));
}

/* Copies extinction between the cells in `box` and a plain array for the cells of `around`. */
typedef struct extinction_copy {
    const trc_light_volume *light;
    trc_box box, around;
    uint8_t *bytes;
    bool to_cells;
} extinction_copy;

static void copy_slice(const void *context, int slice)
{
    const extinction_copy job = *(const extinction_copy *)context;
    for (int y = job.box.low[1]; y < job.box.high[1]; y++) {
        const int at[3] = {job.box.low[0], y, job.box.low[2] + slice};
        trc_light_cell *restrict cells = trc_light_cell_at(job.light, at);
        uint8_t *restrict bytes = job.bytes + trc_box_index(job.around, at);
        for (int x = 0; x < job.box.high[0] - at[0]; x++)
            if (job.to_cells)
                cells[x].extinction = bytes[x];
            else
                bytes[x] = cells[x].extinction;
    }
}

static void copy_extinction(extinction_copy job)
{
    trc_for_each(job.box.high[2] - job.box.low[2], copy_slice, &job, (trc_progress){0}, NULL);
}

static trc_status clear_scratch(trc_light_volume *light, trc_box box, trc_error *error)
{
    TRC_TRY(trc_buffer_reserve(&light->scratch, trc_box_count(box), 1, "the shadows", error));
    memset(light->scratch.data, 0, trc_box_count(box));
    return TRC_OK;
}

/* Ranks that fill the same cell give it the same byte, so a bitwise OR merges them. */
static trc_status update_extinction(trc_light_volume *light, const trc_classified_volume *volume,
                                    trc_box box, trc_error *error)
{
    TRC_TRY(clear_scratch(light, box, error));
    TRC_TRY(trc_find_extinction(light, volume, box, light->scratch.data, error));
    TRC_TRY(trc_ranks_reduce(volume->geometry->ranks, TRC_BITWISE_OR, light->scratch.data,
                             trc_box_count(box), error));
    copy_extinction((extinction_copy){light, box, box, light->scratch.data, true});
    return TRC_OK;
}

/* Returns how many cells an occlusion ray can pass along any axis, or the margin if that is more.
 */
static int occlusion_reach(const trc_light_volume *light)
{
    trc_matrix to_cells;
    trc_matrix_invert(&light->to_volume, &to_cells);
    double most = 0;
    for (int axis = 0; axis < 3; axis++)
        most = fmax(most, sqrt(trc_dot(to_cells.m[axis], to_cells.m[axis])));
    return (int)fmin(fmax(ceil(most * light->settings.occlusion_distance), TRC_LIGHT_MARGIN),
                     2 * LONGEST_OCCLUSION_DISTANCE);
}

/* Spreads the rays over a sphere, in opposite pairs on a Fibonacci spiral. They sample at staggered
 * distances, so that their errors do not line up. */
static void aim_rays(trc_occlusion_job *job)
{
    const trc_light_volume *light = job->light;
    const double distance = light->settings.occlusion_distance, golden = (sqrt(5) - 1) / 2;
    const int reach = occlusion_reach(light);
    trc_matrix to_cells;
    trc_matrix_invert(&light->to_volume, &to_cells);
    job->step_count = (int)fmin(ceil(distance / light->length - 1e-6), TRC_OCCLUSION_STEPS);
    job->step_depth =
        (float)(distance / light->length / job->step_count * TRC_DENSEST_CELL / (255 * 255));
    for (int number = 0; number < TRC_OCCLUSION_RAYS; number++) {
        const int pair = number / 2;
        double sign = number % 2 ? -1 : 1, z = (2 * pair + 1.0) / TRC_OCCLUSION_RAYS,
               angle = 2 * M_PI * golden * pair;
        const double direction[3] = {sign * sqrt(1 - z * z) * cos(angle),
                                     sign * sqrt(1 - z * z) * sin(angle), sign * z};
        trc_occlusion_ray *ray = &job->rays[number];
        for (int axis = 0; axis < 3; axis++)
            ray->direction[axis] = (float)direction[axis];
        for (int step = 0; step < job->step_count; step++) {
            double along = (step + fmod(0.5 + pair * M_SQRT2, 1)) * distance / job->step_count;
            int at[3];
            for (int axis = 0; axis < 3; axis++)
                at[axis] =
                    job->box.low[axis] +
                    (int)fmin(fmax(round(along * trc_dot(to_cells.m[axis], direction)), -reach),
                              reach);
            ray->steps[step] = (int32_t)(trc_box_index(job->around, at) -
                                         trc_box_index(job->around, job->box.low));
        }
    }
}

static trc_status update_ambient_light(trc_light_volume *light, trc_box box, trc_simd simd,
                                       trc_error *error)
{
    if (light->settings.occlusion_distance == 0 || trc_box_is_empty(box))
        return TRC_OK;
    trc_occlusion_job job = {light, box, .around = trc_box_grow(box, occlusion_reach(light))};
    job.around.high[0] += MOST_LANES;
    TRC_TRY(clear_scratch(light, job.around, error));
    job.extinction = light->scratch.data;
    copy_extinction((extinction_copy){light,
                                      trc_box_intersect(job.around, trc_box_of_size(light->size)),
                                      job.around, light->scratch.data, false});
    aim_rays(&job);
    return trc_for_each(box.high[2] - box.low[2], TRC_DISPATCH(trc_occlude_slice, simd), &job,
                        (trc_progress){0}, error);
}

static trc_light_settings settings_of(const trc_light_volume *light, const trc_shearwarp_view *view)
{
    trc_light_settings settings = {view->opacity_unit_distance, 0, {0}};
    double distance = view->occlusion_distance > 0 ? view->occlusion_distance
                                                   : DEFAULT_OCCLUSION_DISTANCE * light->length;
    if (view->ambient_occlusion > 0)
        settings.occlusion_distance =
            fmin(fmax(distance, light->length), LONGEST_OCCLUSION_DISTANCE * light->length);
    for (int i = 0; i < 6; i++)
        settings.crop[i] = view->cropping ? fmax(view->crop[i], -1e300)
                           : i % 2        ? INFINITY
                                          : -INFINITY;
    return settings;
}

static bool are_same(const trc_light_settings *a, const trc_light_settings *b)
{
    bool same =
        a->unit_distance == b->unit_distance && a->occlusion_distance == b->occlusion_distance;
    for (int i = 0; i < 6; i++)
        same &= a->crop[i] == b->crop[i];
    return same;
}

/* Returns the cells around all that is visible. */
static trc_box find_box(const trc_light_volume *light, trc_cuboid occupied)
{
    trc_box grid;
    for (int axis = 0; axis < 3; axis++) {
        if (!(occupied.low[axis] < occupied.high[axis]))
            return (trc_box){0};
        grid.low[axis] = (int)occupied.low[axis];
        grid.high[axis] = (int)occupied.high[axis] + 1;
    }
    return trc_box_grow(cells_of(light, grid), TRC_LIGHT_MARGIN);
}

trc_status trc_light_volume_update(trc_light_volume *light, const trc_classified_volume *volume,
                                   const trc_shearwarp_view *view, trc_error *error)
{
    lay_out(light, volume->geometry);
    const trc_light_settings settings = settings_of(light, view);
    const trc_box all = trc_box_of_size(light->size), old_box = light->box;
    bool afresh = trc_ranks_any(volume->geometry->ranks,
                                !light->is_current || !are_same(&settings, &light->settings));
    trc_box changed = afresh ? all : cells_of(light, light->stale);
    light->stale = (trc_box){0};
    if (trc_box_is_empty(changed))
        return TRC_OK;
    light->is_current = false;
    light->settings = settings;
    light->group_count = 0;
    light->version++;
    light->box = find_box(light, volume->occupied);
    /* A lookup loads cells in pairs, so one spare cell follows the last. */
    TRC_TRY(trc_buffer_reserve(&light->cells, trc_box_count(all) + 1, sizeof(trc_light_cell),
                               "the shadows", error));
    if (afresh)
        memset(light->cells.data, UINT8_MAX, (trc_box_count(all) + 1) * sizeof(trc_light_cell));
    TRC_TRY(update_extinction(light, volume, changed, error));
    /* Cells that join the box have no tissue near them but what has changed. */
    trc_box dimmed = trc_box_intersect(trc_box_grow(changed, occlusion_reach(light)),
                                       trc_box_unite(light->box, afresh ? light->box : old_box));
    TRC_TRY(update_ambient_light(light, dimmed, volume->voxels->simd, error));
    light->is_current = true;
    return TRC_OK;
}

void trc_light_volume_free(trc_light_volume *light)
{
    trc_buffer_free(&light->cells);
    trc_buffer_free(&light->scratch);
    *light = (trc_light_volume){.version = light->version};
}
