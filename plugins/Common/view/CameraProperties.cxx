#include "Common/view/CameraProperties.h"

#include "base/camera.h"

#include <algorithm>

namespace trocar
{
trc_camera makeCamera(const CameraProperties &properties)
{
    trc_camera camera = {};
    std::copy_n(properties.CameraPosition, 3, camera.position);
    std::copy_n(properties.CameraFocalPoint, 3, camera.focal_point);
    std::copy_n(properties.CameraViewUp, 3, camera.view_up);
    camera.view_angle = properties.CameraViewAngle;
    camera.parallel = properties.CameraParallelProjection;
    camera.parallel_scale = properties.CameraParallelScale;
    return camera;
}
} // namespace trocar
