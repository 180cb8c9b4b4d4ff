#include "base/camera.h"

#include <math.h>

/* Checks the camera and computes its view matrix, whose rows are its right, up and backward
 * axes. */
static trc_status look_at(const trc_camera *camera, trc_matrix *world_to_eye, trc_error *error)
{
    *world_to_eye = trc_matrix_identity();
    if (!trc_all_finite(camera->position, 3) || !trc_all_finite(camera->focal_point, 3) ||
        !trc_all_finite(camera->view_up, 3))
        return trc_fail(error, TRC_INVALID,
                        "The camera's position, focal point and view up must be finite.");
    if (!camera->parallel && !(camera->view_angle > 0 && camera->view_angle < 180))
        return trc_fail(error, TRC_INVALID,
                        "The camera's view angle is %g. Give between 0 and 180 degrees.",
                        camera->view_angle);
    double *right = world_to_eye->m[0], *up = world_to_eye->m[1], *back = world_to_eye->m[2];
    for (int axis = 0; axis < 3; axis++) {
        back[axis] = camera->position[axis] - camera->focal_point[axis];
        up[axis] = camera->view_up[axis];
    }
    if (trc_normalize(back) == 0)
        return trc_fail(error, TRC_INVALID, "The camera is at its focal point. Move one of them.");
    trc_normalize(up);
    trc_cross(up, back, right);
    if (trc_normalize(right) < 1e-9)
        return trc_fail(error, TRC_INVALID,
                        "The camera's view up is zero or along its line of sight. Choose another.");
    trc_cross(back, right, up);
    for (int row = 0; row < 3; row++)
        world_to_eye->m[row][3] = -trc_dot(world_to_eye->m[row], camera->position);
    return TRC_OK;
}

/* Transforms a corner of `bounds` to eye coordinates. Bits 0 to 2 of `corner` choose x, y and z. */
static void corner_in_eye(const trc_matrix *world_to_eye, const double bounds[6], int corner,
                          double result[3])
{
    double world[3] = {bounds[corner & 1], bounds[2 + (corner >> 1 & 1)],
                       bounds[4 + (corner >> 2)]};
    trc_matrix_apply(world_to_eye, world, result);
}

static double half_angle_tangent(const trc_camera *camera)
{
    return tan(camera->view_angle * TRC_RADIANS_PER_DEGREE / 2);
}

void trc_camera_face(trc_camera *camera, const double bounds[6])
{
    double flat_below = (bounds[3] - bounds[2]) / 8;
    int view_axis = bounds[5] - bounds[4] < flat_below   ? 2
                    : bounds[1] - bounds[0] < flat_below ? 0
                                                         : 1;
    for (int axis = 0; axis < 3; axis++) {
        camera->focal_point[axis] = 0;
        camera->position[axis] = axis != view_axis ? 0 : axis == 1 ? -1 : 1;
        camera->view_up[axis] = axis == (view_axis == 2 ? 1 : 2);
    }
}

trc_status trc_camera_frame(trc_camera *camera, const double bounds[6], double aspect,
                            trc_error *error)
{
    const double margin = 1.02;
    trc_matrix world_to_eye;
    TRC_TRY(look_at(camera, &world_to_eye, error));
    for (size_t axis = 0; axis < 3; axis++)
        camera->focal_point[axis] = (bounds[2 * axis] + bounds[2 * axis + 1]) / 2;
    for (int row = 0; row < 3; row++)
        world_to_eye.m[row][3] = -trc_dot(world_to_eye.m[row], camera->focal_point);

    double distance = 0, tangent = camera->parallel ? 1 : half_angle_tangent(camera);
    camera->parallel_scale = 0;
    for (int corner = 0; corner < 8; corner++) {
        double point[3];
        corner_in_eye(&world_to_eye, bounds, corner, point);
        double half_height = margin * fmax(fabs(point[0]) / aspect, fabs(point[1]));
        camera->parallel_scale = fmax(camera->parallel_scale, half_height);
        distance = fmax(distance, point[2] + half_height / tangent);
    }
    for (int axis = 0; axis < 3; axis++)
        camera->position[axis] = camera->focal_point[axis] + distance * world_to_eye.m[2][axis];
    return TRC_OK;
}

bool trc_camera_is_placed(const trc_camera *camera)
{
    const double *from = camera->position, *at = camera->focal_point;
    return from[0] != at[0] || from[1] != at[1] || from[2] != at[2];
}

trc_status trc_camera_place(trc_camera *camera, const double bounds[6], double aspect,
                            trc_error *error)
{
    if (trc_camera_is_placed(camera))
        return TRC_OK;
    trc_camera_face(camera, bounds);
    return trc_camera_frame(camera, bounds, aspect, error);
}

trc_status trc_camera_projection(const trc_camera *camera, const double bounds[6], double aspect,
                                 trc_matrix *world_to_clip, trc_error *error)
{
    trc_matrix world_to_eye;
    TRC_TRY(look_at(camera, &world_to_eye, error));
    if (camera->parallel && !(camera->parallel_scale > 0 && isfinite(camera->parallel_scale)))
        return trc_fail(error, TRC_INVALID,
                        "The camera's parallel scale is %g. Give a positive length.",
                        camera->parallel_scale);
    double nearest = INFINITY, farthest = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        double point[3];
        corner_in_eye(&world_to_eye, bounds, corner, point);
        nearest = fmin(nearest, -point[2]);
        farthest = fmax(farthest, -point[2]);
    }
    double depth = farthest - nearest;
    /* The planes leave a margin of 1%, and the near one stays in front of the camera. */
    double far = fmax(farthest, 0) + depth / 100, near = fmax(nearest - depth / 100, far * 1e-5);

    double zoom = 1 / (camera->parallel ? camera->parallel_scale : half_angle_tangent(camera));
    trc_matrix projection = {{{zoom / aspect}, {0, zoom}}};
    if (camera->parallel) {
        projection.m[2][2] = 2 / (near - far);
        projection.m[2][3] = (near + far) / (near - far);
        projection.m[3][3] = 1;
    } else {
        projection.m[2][2] = (near + far) / (near - far);
        projection.m[2][3] = 2 * near * far / (near - far);
        projection.m[3][2] = -1;
    }
    *world_to_clip = trc_matrix_multiply(&projection, &world_to_eye);
    return TRC_OK;
}
