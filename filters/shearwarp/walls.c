#include "shearwarp/walls.h"

#include <math.h>

static trc_bounds occupied_box(const trc_bricks *bricks)
{
    trc_bounds box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = (double)bricks->first[axis] * TRC_BRICK;
        box.high[axis] = (bricks->last[axis] + 1.0) * TRC_BRICK;
    }
    return box;
}

/* Of the dot product of `row` and (x, y, z, 1), with `sign` 1 for the greatest and -1 the least. */
static double extreme_in_box(const double row[4], const trc_bounds *box, int sign)
{
    double sum = row[3];
    for (int axis = 0; axis < 3; axis++)
        if (row[axis] != 0) /* a cropping box may be infinite */
            sum += row[axis] * (sign * row[axis] > 0 ? box->high[axis] : box->low[axis]);
    return sum;
}

bool trc_visible_box(const trc_scene *scene, trc_bounds *box)
{
    const double *crop = scene->view->crop;
    trc_bounds cropping = {{crop[0], crop[2], crop[4]}, {crop[1], crop[3], crop[5]}};
    trc_matrix to_index;
    (void)trc_matrix_invert(&scene->geometry->index_to_world, &to_index);
    *box = occupied_box(scene->bricks);
    bool visible = true;
    for (int axis = 0; axis < 3; axis++) {
        double low = trc_volume_edge(scene->geometry, axis, 0);
        double high = trc_volume_edge(scene->geometry, axis, 1);
        if (scene->view->cropping) {
            low = fmax(low, extreme_in_box(to_index.m[axis], &cropping, -1));
            high = fmin(high, extreme_in_box(to_index.m[axis], &cropping, 1));
            visible &= cropping.low[axis] < cropping.high[axis];
        }
        box->low[axis] = fmax(box->low[axis], low + 1);
        box->high[axis] = fmin(box->high[axis], high + 1);
        visible &= box->low[axis] < box->high[axis];
    }
    return visible;
}

static trc_linear to_linear(const double row[4], double scale)
{
    return (trc_linear){(float)(row[0] * scale), (float)(row[1] * scale), (float)(row[2] * scale),
                        (float)(row[3] * scale)};
}

/* Keeps the side where sign * (row - limit) is positive, unless nothing lies on the other. */
static void add_wall(trc_face *face, const trc_bounds *occupied, const double row[4], double limit,
                     int sign)
{
    double wall[4] = {sign * row[0], sign * row[1], sign * row[2], sign * (row[3] - limit)};
    if (extreme_in_box(wall, occupied, -1) < 0)
        face->walls[face->wall_count++] = to_linear(wall, 1 / sqrt(trc_dot(wall, wall)));
}

void trc_build_walls(const trc_scene *scene, const trc_matrix *to_index,
                     const trc_matrix *to_volume, const trc_matrix *to_clip, trc_face *face)
{
    trc_bounds grid = occupied_box(scene->bricks), occupied;
    for (int i = 0; i < 3; i++) {
        double origin = i < 2 ? 0 : face->far_slice, direction = i < 2 ? 1 : face->direction;
        double from = direction * (grid.low[face->axes[i]] - origin);
        double to = direction * (grid.high[face->axes[i]] - origin);
        occupied.low[i] = fmin(from, to);
        occupied.high[i] = fmax(from, to);
    }
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            add_wall(face, &occupied, to_index->m[axis],
                     trc_volume_edge(scene->geometry, axis, side), side ? -1 : 1);
            if (scene->view->cropping)
                add_wall(face, &occupied, to_volume->m[axis], scene->view->crop[2 * axis + side],
                         side ? -1 : 1);
        }
    double near[4], far[4];
    const double *z = to_clip->m[2], *w = to_clip->m[3];
    for (int i = 0; i < 4; i++) {
        near[i] = w[i] + z[i];
        far[i] = w[i] - z[i];
    }
    add_wall(face, &occupied, near, 0, 1);
    double scale = 1 / sqrt(trc_dot(near, near));
    face->far_wall = to_linear(far, scale);
    face->eye_distance = to_linear(w, 2 * scale);
}
