#include "raytrace/region.h"

#include "base/os/threads.h"

#include <string.h>

/* Returns whether the point with normalised device coordinates `clip` lies in `region`. */
static bool holds(const trc_cuboid *region, const trc_matrix *to_world, const double clip[3])
{
    double point[3], weight = trc_dot(to_world->m[3], clip) + to_world->m[3][3];
    trc_matrix_apply(to_world, clip, point);
    bool inside = true;
    for (int axis = 0; axis < 3; axis++)
        inside &=
            point[axis] / weight >= region->low[axis] && point[axis] / weight < region->high[axis];
    return inside;
}

void trc_keep_region(const trc_raytrace_view *view, const trc_image *image,
                     const trc_cuboid *region)
{
    trc_matrix to_world;
    if (!trc_matrix_invert(&view->world_to_clip, &to_world))
        return;
#pragma omp parallel for num_threads(trc_thread_count())
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            size_t pixel = (size_t)y * image->width + x;
            const double clip[3] = {(2 * x + 1.0) / image->width - 1,
                                    (2 * y + 1.0) / image->height - 1,
                                    2.0 * view->depths[pixel] - 1};
            uint8_t *rgba = image->rgba + 4 * pixel;
            for (int channel = 0; channel < 3; channel++)
                rgba[3] = rgba[channel] > rgba[3] ? rgba[channel] : rgba[3];
            if (rgba[3] && !view->region && !holds(region, &to_world, clip)) {
                memset(rgba, 0, 4);
                view->depths[pixel] = 1;
            }
        }
}
