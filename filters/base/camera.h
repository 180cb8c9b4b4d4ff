/* A camera described as ParaView describes it. */
#ifndef TRC_BASE_CAMERA_H
#define TRC_BASE_CAMERA_H

#include "base/geometry.h"
#include "base/status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_camera {
    double position[3], focal_point[3], view_up[3];
    double view_angle; /* degrees, from the bottom of the image to its top */
    bool parallel;
    double parallel_scale; /* half the image's height, in world units */
} trc_camera;

/* Turns `camera` to face a patient in LPS coordinates: from -y, with z up. If `bounds` are very
 * flat in x or z, it looks along that axis instead. */
void trc_camera_face(trc_camera *camera, const double bounds[6]);

/* Moves `camera` along its line of sight, and sets its focal point and parallel scale, so that
 * `bounds` just fits an image whose width is `aspect` times its height. */
trc_status trc_camera_frame(trc_camera *camera, const double bounds[6], double aspect,
                            trc_error *error);

/* False while its position equals its focal point. */
bool trc_camera_is_placed(const trc_camera *camera);

/* Replaces a camera that is not placed by one that faces and frames `bounds`. */
trc_status trc_camera_place(trc_camera *camera, const double bounds[6], double aspect,
                            trc_error *error);

/* The transform from world to OpenGL clip coordinates. As in a Render View, its near and far
 * planes enclose the part of `bounds` that lies ahead of the camera. */
trc_status trc_camera_projection(const trc_camera *camera, const double bounds[6], double aspect,
                                 trc_matrix *world_to_clip, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
