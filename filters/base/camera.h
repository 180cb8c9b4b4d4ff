/* A camera with ParaView's parameters, and the projection that it gives.
 *
 * `bounds` are always in VTK's order: the least and greatest x, then y, then z. `aspect` is the
 * image's width divided by its height. */
#ifndef TRC_BASE_CAMERA_H
#define TRC_BASE_CAMERA_H

#include "base/geometry.h"
#include "base/status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_camera {
    double position[3], focal_point[3], view_up[3];
    double view_angle;     /* the vertical field of view, in degrees */
    bool parallel;         /* an orthographic projection rather than a perspective one */
    double parallel_scale; /* half the height of an orthographic image, in world units */
} trc_camera;

/* Sets the direction of view to face a patient in LPS coordinates: from -y, with z up. If `bounds`
 * are very flat in x or z, the camera looks along that axis instead. Call trc_camera_frame() next
 * to set its distance. */
void trc_camera_face(trc_camera *camera, const double bounds[6]);

/* Zooms to fit: sets the position, focal point and parallel scale so that `bounds` just fit in the
 * image. The direction of view stays the same. */
trc_status trc_camera_frame(trc_camera *camera, const double bounds[6], double aspect,
                            trc_error *error);

/* Returns false if the position equals the focal point, which asks for a default camera. */
bool trc_camera_is_placed(const trc_camera *camera);

/* Makes a camera that is not placed face and frame `bounds`. Leaves any other as it is. */
trc_status trc_camera_place(trc_camera *camera, const double bounds[6], double aspect,
                            trc_error *error);

/* Computes the transform from world to OpenGL clip coordinates. As in a Render View, the near and
 * far planes enclose the part of `bounds` that lies ahead of the camera. */
trc_status trc_camera_projection(const trc_camera *camera, const double bounds[6], double aspect,
                                 trc_matrix *world_to_clip, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
