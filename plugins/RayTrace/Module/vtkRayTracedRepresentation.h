// The Surface representation, drawn by the ray tracer instead of OpenGL.
// RayTracedRepresentation.xml describes the properties.
#ifndef vtkRayTracedRepresentation_h
#define vtkRayTracedRepresentation_h

#include "TrocarRayTraceAdaptersModule.h"

#include <vtkGeometryRepresentationWithFaces.h>

class vtkTracedActor;

class TROCARRAYTRACEADAPTERS_EXPORT vtkRayTracedRepresentation
    : public vtkGeometryRepresentationWithFaces
{
public:
    static vtkRayTracedRepresentation *New();
    vtkTypeMacro(vtkRayTracedRepresentation, vtkGeometryRepresentationWithFaces);

    int ProcessViewRequest(vtkInformationRequestKey *request, vtkInformation *in,
                           vtkInformation *out) override;

    void SetReflection(double reflection);
    void SetRefractiveIndex(double index);
    void SetMaxDepth(int depth);
    void SetShadows(bool shadows);
    void SetLampAngle(double angle);
    void SetAmbientOcclusion(double amount);
    void SetOcclusionDistance(double distance);
    void SetFresnel(bool fresnel);
    void SetBackend(int backend);

    // The level of detail stays off. During interaction the tracer casts fewer rays instead.
    void SetSuppressLOD(bool /*suppress*/) override {}

protected:
    vtkRayTracedRepresentation();

    bool AddToView(vtkView *view) override;
    bool RemoveFromView(vtkView *view) override;
    void UpdateColoringParameters() override;

private:
    vtkTracedActor *Traced; // the superclass owns it, as Actor
};

#endif
