// Stands for a Ray Traced representation in a renderer. It draws only when cells are being
// selected; vtkTracedPicture draws all such actors together.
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
    trc_cuboid Region{}; // of the view, for which this rank stands
    trocar::Backend Backend = trocar::Backend::Auto;

    // Its visible blocks, coloured as its mapper would colour them.
    void AddSurfaces(trocar::Tracer *tracer, bool lit, std::vector<trocar::Surface> *surfaces);

    int RenderOpaqueGeometry(vtkViewport *viewport) override;
    int RenderTranslucentPolygonalGeometry(vtkViewport * /*viewport*/) override { return 0; }
    vtkTypeBool HasTranslucentPolygonalGeometry() override { return false; }

private:
    void MapColors(trocar::Surface *surface, vtkPolyDataMapper *colorMapper);

    // They keep each block's colours until it or the colour map changes, and never draw.
    std::vector<vtkSmartPointer<vtkPolyDataMapper>> ColorMappers;
};

#endif
