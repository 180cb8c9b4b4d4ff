// The actor of a Ray Traced representation. It draws only in selection passes; otherwise
// vtkTracedPicture draws all such actors together.
#ifndef vtkTracedActor_h
#define vtkTracedActor_h

#include "Tracer.h"

#include <vtkPVLODActor.h>
#include <vtkPolyDataMapper.h>

class vtkTracedActor : public vtkPVLODActor
{
public:
    static vtkTracedActor *New();
    vtkTypeMacro(vtkTracedActor, vtkPVLODActor);

    double Reflection = 0, RefractiveIndex = 1;
    int MaxDepth = 5;
    bool Shadows = true, Fresnel = false;
    double LampAngle = 0, AmbientOcclusion = 0, OcclusionDistance = 0;
    trc_cuboid Region{}; // the region of space that this rank draws
    trocar::Backend Backend = trocar::Backend::Auto;

    // Appends the actor's visible blocks, coloured as its mapper would colour them.
    void AddSurfaces(trocar::Tracer *tracer, bool lit, std::vector<trocar::Surface> *surfaces);

    int RenderOpaqueGeometry(vtkViewport *viewport) override;
    int RenderTranslucentPolygonalGeometry(vtkViewport * /*viewport*/) override { return 0; }
    vtkTypeBool HasTranslucentPolygonalGeometry() override { return false; }

private:
    void MapColors(trocar::Surface *surface, vtkPolyDataMapper *colorMapper);

    // One mapper for each block. They never draw, and only cache the block's colours until it or
    // the colour map changes.
    std::vector<vtkSmartPointer<vtkPolyDataMapper>> ColorMappers;
};

#endif
