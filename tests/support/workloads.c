/* The part of scans.h that needs no files. */
#include "support/scans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const map_names[MAP_KINDS] = {"bone", "tissue"};

void volume_centre(trc_volume *volume, double spacing_x, double spacing_y, double spacing_z)
{
    double spacing[3] = {spacing_x, spacing_y, spacing_z};
    for (int axis = 0; axis < 3; axis++) {
        volume->index_to_world.m[axis][axis] = spacing[axis];
        volume->index_to_world.m[axis][3] = -spacing[axis] * (volume->size[axis] - 1) / 2;
    }
}

void workload_init(workload *work, const scan *scan, map_kind kind, bool stretched,
                   trc_quality quality)
{
    static const double opacities[MAP_KINDS][6][2] = {
        {{-1024, 0}, {150, 0}, {500, 0.8}, {3071, 0.9}},
        {{-1024, 0}, {-500, 0}, {-100, 0.01}, {150, 0.02}, {500, 0.5}, {3071, 0.9}}};
    *work = (workload){.color = {{-1024, 0, 0, 0},
                                 {-500, 0.8, 0.5, 0.35},
                                 {150, 0.8, 0.3, 0.25},
                                 {500, 1, 0.95, 0.85},
                                 {3071, 1, 1, 1}},
                       .headlight = trc_light_default(),
                       .view = trc_shearwarp_view_default()};
    memcpy(work->opacity, opacities[kind], sizeof work->opacity);
    double scale = stretched ? (scan->highest - scan->lowest) / 4095 : 1 / scan->unit;
    double lowest = stretched ? scan->lowest : -1024 * scale;
    for (int row = 0; row < 6; row++)
        work->opacity[row][0] = lowest + (work->opacity[row][0] + 1024) * scale;
    for (int row = 0; row < 5; row++)
        work->color[row][0] = lowest + (work->color[row][0] + 1024) * scale;
    work->view.opacity = (trc_map){work->opacity[0], kind == MAP_BONE ? 4 : 6};
    work->view.color = (trc_map){work->color[0], 5};
    work->view.quality = quality;
    work->view.shade = true;
    work->view.lights = &work->headlight;
    work->view.light_count = 1;
}

trc_camera camera_towards(const trc_volume *volume, const double direction[3], bool parallel)
{
    double bounds[6], longest = 0, length = sqrt(trc_dot(direction, direction));
    trc_volume_bounds(volume, bounds);
    for (size_t axis = 0; axis < 3; axis++)
        longest = fmax(longest, bounds[2 * axis + 1] - bounds[2 * axis]);
    trc_camera camera = {
        .view_angle = 30 / 1.4, .parallel = parallel, .parallel_scale = longest / 2 / 0.877};
    camera.view_up[fabs(direction[2]) < 0.99 * length ? 2 : 1] = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        camera.focal_point[axis] = (bounds[2 * axis] + bounds[2 * axis + 1]) / 2;
        camera.position[axis] =
            camera.focal_point[axis] + direction[axis] / length * longest * 3.008;
    }
    return camera;
}

void workload_aim(workload *work, const trc_volume *volume, const trc_camera *camera, double aspect)
{
    double bounds[6];
    trc_volume placed = *volume;
    placed.index_to_world = trc_matrix_multiply(&work->view.placement, &volume->index_to_world);
    trc_volume_bounds(&placed, bounds);
    work->camera = *camera;
    if (trc_camera_projection(camera, bounds, aspect, &work->view.world_to_clip, NULL) != TRC_OK)
        abort();
    memcpy(work->headlight.position, camera->position, sizeof camera->position);
    memcpy(work->headlight.focal_point, camera->focal_point, sizeof camera->focal_point);
}
