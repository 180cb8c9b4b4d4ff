#include "raytrace/job.h"

#include "raytrace/bvh/build.h"
#include "raytrace/world/state.h"

#include <math.h>
#include <string.h>

static trc_status check(const trc_world *world, const trc_raytrace_view *view,
                        const trc_image *image, trc_error *error)
{
    TRC_TRY(trc_image_check_size(image->width, image->height, error));
    if (!world->has_materials)
        return trc_fail(error, TRC_INVALID, "The world has no coats. Give it some first.");
    if (view->max_depth < 1 || view->max_depth > TRC_MAX_DEPTH)
        return trc_fail(error, TRC_INVALID, "MaxDepth is %d. Give 1 to %d.", view->max_depth,
                        TRC_MAX_DEPTH);
    if (view->turn < 0 || view->turn >= view->turns)
        return trc_fail(error, TRC_INVALID, "There is no turn %d of %d.", view->turn, view->turns);
    if ((unsigned)view->sampling > TRC_SAMPLE_SPD)
        return trc_fail(error, TRC_INVALID, "There is no sampling %d. Choose one from the list.",
                        (int)view->sampling);
    if (!(view->lamp_angle >= 0 && view->lamp_angle <= 90))
        return trc_fail(error, TRC_INVALID, "LampAngle is %g. Give 0 to 90.", view->lamp_angle);
    TRC_TRY(trc_check_occlusion(view->ambient_occlusion, view->occlusion_distance, error));
    if (view->depth_limits)
        TRC_TRY(trc_image_check_size(view->depth_limit_size[0], view->depth_limit_size[1], error));
    for (int channel = 0; channel < 4; channel++)
        if (!(view->background[channel] >= 0 && view->background[channel] <= 1))
            return trc_fail(error, TRC_INVALID, "The background has %g. Give from 0 to 1.",
                            view->background[channel]);
    return TRC_OK;
}

/* Returns the least depth of the world's bounding box, where `row` maps a position to its depth.
 * That is minus infinity if the world is empty or has an unbounded plane. */
static double nearest_depth(const trc_world *world, const double row[4])
{
    double depth = row[3];
    for (int axis = 0; axis < 3; axis++)
        depth += row[axis] * world->bounds[row[axis] < 0][axis];
    return world->tables.first_plane < world->tables.count || world->tables.count == 0 ? -INFINITY
                                                                                       : depth;
}

/* Derives the job's primary rays from the view's matrix. They start just in front of the world,
 * because floats could not aim them accurately from a distant eye. */
static trc_status set_up_camera(const trc_world *world, const trc_raytrace_view *view, trc_job *job,
                                trc_error *error)
{
    trc_matrix to_world = trc_matrix_identity(), projection = to_world, inverse;
    for (int axis = 0; axis < 3; axis++) {
        to_world.m[axis][axis] = 1 / world->scale;
        to_world.m[axis][3] = world->centre[axis];
    }
    trc_matrix clip = trc_matrix_multiply(&view->world_to_clip, &to_world);
    bool parallel = trc_dot(clip.m[3], clip.m[3]) == 0;
    double unit = parallel ? 1 : world->scale; /* keeps the rows near 1 for a world of any size */
    /* `projection` maps a position to clip x, clip y and a linear depth, which is clip z in a
     * parallel view and clip w in perspective. */
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++) {
            projection.m[row][column] = unit * clip.m[row < 2 || parallel ? row : 3][column];
            if (row < 2)
                job->depth_rows[row][column] = (float)(unit * clip.m[2 + row][column]);
        }
    if (!trc_matrix_invert(&projection, &inverse) || !isfinite(view->hither))
        return trc_fail(error, TRC_INVALID, "The camera is not finite, or sees nothing. Reset it.");
    double nearest =
        nearest_depth(world, projection.m[2]) - sqrt(trc_dot(projection.m[2], projection.m[2]));
    double start = fmax(nearest, parallel ? -1 : fmax(view->hither, 0) * unit);
    double ahead[3] = {inverse.m[0][2], inverse.m[1][2], inverse.m[2][2]};
    double length = trc_normalize(ahead);
    for (int axis = 0; axis < 3; axis++) {
        const double *row = inverse.m[axis];
        job->origins[0][axis] = (float)(row[3] + start * row[2]);
        job->directions[0][axis] = (float)ahead[axis];
        for (int side = 0; side < 2; side++) {
            double step = 2 * row[side] / (side ? job->height : job->width);
            job->origins[1 + side][axis] = (float)(parallel ? step : start * step);
            job->directions[1 + side][axis] = parallel ? 0 : (float)(step / length);
        }
    }
    return TRC_OK;
}

void trc_transform_light(const trc_world *world, const trc_light *light,
                         trc_prepared_light *prepared)
{
    double offset[3], scale = world->scale;
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = (light->position[axis] - world->centre[axis]) * scale;
    /* A very distant light is moved closer, so that its squared distance fits a float. Its
     * attenuation is scaled to match. */
    double shrink = fmin(1, 1e17 / sqrt(trc_dot(offset, offset)));
    for (int axis = 0; axis < 3; axis++)
        prepared->position[axis] = (float)(offset[axis] * shrink);
    prepared->attenuation[1] = (float)(light->attenuation[1] / (scale * shrink));
    prepared->attenuation[2] = (float)(light->attenuation[2] / (scale * shrink) / (scale * shrink));
}

static void size_lamp(const trc_world *world, const trc_raytrace_view *view, const trc_light *light,
                      trc_prepared_light *prepared)
{
    double axis[3];
    for (int i = 0; i < 3; i++)
        axis[i] = light->position[i] - light->focal_point[i];
    if (light->radius == 0)
        prepared->spread = (float)tan(view->lamp_angle / 2 * TRC_RADIANS_PER_DEGREE);
    else if (light->positional)
        prepared->radius = (float)fmin(light->radius * world->scale, 1e6);
    else
        prepared->spread = (float)fmin(light->radius / trc_normalize(axis), 1e6);
}

static double occlusion_distance(const trc_world *world, const trc_raytrace_view *view)
{
    double diagonal = 0;
    for (int axis = 0; axis < 3; axis++)
        diagonal = hypot(diagonal, world->bounds[1][axis] - world->bounds[0][axis]);
    return fmin(view->occlusion_distance > 0 ? view->occlusion_distance * world->scale
                                             : diagonal / 20,
                1e17);
}

trc_status trc_job_prepare(trc_world *world, const trc_raytrace_view *view, const trc_image *image,
                           int bvh_width, trc_lighting *lighting, trc_job *job, trc_error *error)
{
    TRC_TRY(check(world, view, image, error));
    trc_material white = trc_grey_material(1, 1, 1, 1);
    TRC_TRY(trc_lighting_prepare(lighting, view->lights, view->light_count, &white,
                                 (double[]){1, 1, 1}, world->centre, error));
    trc_prepared_light *lights = lighting->lights.data;
    for (int i = 0; i < view->light_count; i++) {
        trc_transform_light(world, &view->lights[i], &lights[i]);
        size_lamp(world, view, &view->lights[i], &lights[i]);
    }
    TRC_TRY(trc_build_bvh(world, bvh_width, view->progress, error));
    bool corners = view->sampling != TRC_SAMPLE_CENTER;
    *job = (trc_job){.tables = world->tables,
                     .lights = lights,
                     .light_count = view->light_count,
                     .min_weight = view->sampling == TRC_SAMPLE_SPD ? -1 : 1.0F / 512,
                     .ambient_occlusion = (float)view->ambient_occlusion,
                     .occlusion_distance = (float)occlusion_distance(world, view),
                     .max_depth = view->max_depth,
                     .sampling = view->sampling,
                     .shadows = view->shadows,
                     /* What glass reflects belongs to the picture of translucent surfaces. */
                     .fresnel = view->fresnel && view->surfaces != TRC_SURFACES_OPAQUE,
                     .surfaces = view->surfaces,
                     .depth_limits = view->depth_limits,
                     .depth_limit_size = {view->depth_limit_size[0], view->depth_limit_size[1]},
                     .straight_alpha = image->straight_alpha,
                     .turn = view->turn,
                     .turns = view->turns,
                     .width = image->width,
                     .height = image->height,
                     .pixels = (uint32_t *)image->rgba,
                     .depths = view->depths,
                     .columns = image->width + corners,
                     .rows = image->height + corners};
    for (int channel = 0; channel < 4; channel++)
        job->background[channel] = (float)view->background[channel];
    for (int axis = 0; axis < 3; axis++) {
        double low = view->region ? view->region->low[axis] : -INFINITY;
        double high = view->region ? view->region->high[axis] : INFINITY;
        job->region[0][axis] = (float)fmax((low - world->centre[axis]) * world->scale, -1e38);
        job->region[1][axis] = (float)fmin((high - world->centre[axis]) * world->scale, 1e38);
    }
    for (int channel = 0; channel < 3; channel++)
        job->ambient[channel] = lighting->ambient[channel];
    return set_up_camera(world, view, job, error);
}

trc_band trc_own_band(const trc_job *job, bool of_pixels, int tile_row)
{
    int first = tile_row * TRC_TURN_ROWS, left = (of_pixels ? job->height : job->rows) - first;
    trc_band band = {of_pixels, of_pixels ? job->width : job->columns, first,
                     left < TRC_TURN_ROWS ? left : TRC_TURN_ROWS, false};
    if (tile_row % job->turns != job->turn) {
        bool of_corners = !of_pixels && job->sampling != TRC_SAMPLE_CENTER;
        band.borrowed = of_corners && tile_row > 0 && (tile_row - 1) % job->turns == job->turn;
        band.rows = band.borrowed ? 1 : 0;
    }
    return band;
}

void trc_clear_other_turns(const trc_raytrace_view *view, const trc_image *image)
{
    size_t width = image->width;
    for (int y = 0; y < image->height; y++) {
        if (y / TRC_TURN_ROWS % view->turns == view->turn)
            continue;
        memset(image->rgba + 4 * width * y, 0, 4 * width);
        for (size_t x = 0; view->depths && x < width; x++)
            view->depths[width * y + x] = 1;
    }
}
