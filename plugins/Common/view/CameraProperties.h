// The camera of a filter that renders a picture. CameraProperties.xml declares the properties, with
// their defaults and help. A filter derives from trocar::CameraProperties, which stores them, and
// lists TROCAR_CAMERA_SETTERS() among its public members.
#ifndef TROCAR_COMMON_VIEW_CAMERA_PROPERTIES_H
#define TROCAR_COMMON_VIEW_CAMERA_PROPERTIES_H

// The setters are a macro because ParaView wraps each plugin's classes separately, so two plugins
// cannot share a wrapped base class.
#define TROCAR_CAMERA_SETTERS()                                                                    \
    vtkSetVector3Macro(CameraPosition, double);                                                    \
    vtkSetVector3Macro(CameraFocalPoint, double);                                                  \
    vtkSetVector3Macro(CameraViewUp, double);                                                      \
    vtkSetMacro(CameraViewAngle, double);                                                          \
    vtkSetMacro(CameraParallelProjection, bool);                                                   \
    vtkSetMacro(CameraParallelScale, double)

struct trc_camera;

namespace trocar
{
// ParaView sets every member when it creates the filter.
struct CameraProperties {
    double CameraPosition[3] = {}, CameraFocalPoint[3] = {}, CameraViewUp[3] = {};
    double CameraViewAngle = 0, CameraParallelScale = 0;
    bool CameraParallelProjection = false;
};

trc_camera makeCamera(const CameraProperties &properties);
} // namespace trocar
#endif
