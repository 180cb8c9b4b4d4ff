#include "shearwarp/factorize/clip_planes.h"

#include <math.h>

bool trc_visible_box(const trc_shearwarp_scene *scene, trc_cuboid *box)
{
    const double *crop = scene->view->crop;
    trc_cuboid cropping = {{crop[0], crop[2], crop[4]}, {crop[1], crop[3], crop[5]}};
    trc_matrix to_index;
    (void)trc_matrix_invert(&scene->geometry->index_to_world, &to_index);
    *box = scene->occupied;
    bool visible = true;
    for (int axis = 0; axis < 3; axis++) {
        double low = trc_volume_edge(scene->geometry, axis, 0);
        double high = trc_volume_edge(scene->geometry, axis, 1);
        if (scene->view->cropping) {
            low = fmax(low, trc_extreme_in(&cropping, to_index.m[axis], -1));
            high = fmin(high, trc_extreme_in(&cropping, to_index.m[axis], 1));
            visible &= cropping.low[axis] < cropping.high[axis];
        }
        box->low[axis] = fmax(box->low[axis], low + 1);
        box->high[axis] = fmin(box->high[axis], high + 1);
        visible &= box->low[axis] < box->high[axis];
    }
    return visible;
}

/* Adds a plane that keeps the points p where sign * (row . p - limit) is positive. A plane that
 * cuts nothing off `occupied` is left out. */
static void add_clip_plane(trc_cubemap_face *face, const trc_cuboid *occupied, const double row[4],
                           double limit, int sign)
{
    double plane[4] = {sign * row[0], sign * row[1], sign * row[2], sign * (row[3] - limit)};
    if (trc_extreme_in(occupied, plane, -1) < 0)
        face->clip_planes[face->clip_plane_count++] =
            trc_linear_form_of(plane, 1 / sqrt(trc_dot(plane, plane)));
}

void trc_build_clip_planes(const trc_shearwarp_scene *scene, const trc_matrix *to_index,
                           const trc_matrix *to_volume, const trc_matrix *to_clip,
                           trc_cubemap_face *face)
{
    trc_cuboid grid = scene->occupied, occupied;
    for (int i = 0; i < 3; i++) {
        double origin = i < 2 ? 0 : face->far_slice, direction = i < 2 ? 1 : face->direction;
        double from = direction * (grid.low[face->axes[i]] - origin);
        double to = direction * (grid.high[face->axes[i]] - origin);
        occupied.low[i] = fmin(from, to);
        occupied.high[i] = fmax(from, to);
    }
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            add_clip_plane(face, &occupied, to_index->m[axis],
                           trc_volume_edge(scene->geometry, axis, side), side ? -1 : 1);
            if (scene->view->cropping)
                add_clip_plane(face, &occupied, to_volume->m[axis],
                               scene->view->crop[2 * axis + side], side ? -1 : 1);
        }
    double near[4], far[4];
    const double *z = to_clip->m[2], *w = to_clip->m[3];
    for (int i = 0; i < 4; i++) {
        near[i] = w[i] + z[i];
        far[i] = w[i] - z[i];
    }
    add_clip_plane(face, &occupied, near, 0, 1);
    double scale = 1 / sqrt(trc_dot(near, near));
    face->far_plane = trc_linear_form_of(far, scale);
    face->eye_distance = trc_linear_form_of(w, 2 * scale);
}
