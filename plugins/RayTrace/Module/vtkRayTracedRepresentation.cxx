#include "vtkRayTracedRepresentation.h"

#include "vtkTracedPicture.h"

#include <vtkObjectFactory.h>
#include <vtkPVRenderView.h>

vtkStandardNewMacro(vtkRayTracedRepresentation);

vtkRayTracedRepresentation::vtkRayTracedRepresentation() : Traced(vtkTracedActor::New())
{
    this->Actor->Delete();
    this->Actor = this->Traced;
    this->SuppressLOD = true;
    vtkGeometryRepresentationWithFaces::SetupDefaults();
}

bool vtkRayTracedRepresentation::AddToView(vtkView *view)
{
    if (auto *renderView = vtkPVRenderView::SafeDownCast(view))
        vtkTracedPicture::Join(renderView->GetRenderer(), this->Traced);
    return this->Superclass::AddToView(view);
}

bool vtkRayTracedRepresentation::RemoveFromView(vtkView *view)
{
    if (auto *renderView = vtkPVRenderView::SafeDownCast(view))
        vtkTracedPicture::Leave(renderView->GetRenderer(), this->Traced);
    return this->Superclass::RemoveFromView(view);
}

void vtkRayTracedRepresentation::UpdateColoringParameters()
{
    this->BackfaceRepresentation = FOLLOW_FRONTFACE;
    this->Superclass::UpdateColoringParameters();
}

void vtkRayTracedRepresentation::SetReflection(double reflection)
{
    this->Traced->Reflection = reflection;
}

void vtkRayTracedRepresentation::SetRefractiveIndex(double index)
{
    this->Traced->RefractiveIndex = index;
}

void vtkRayTracedRepresentation::SetMaxDepth(int depth)
{
    this->Traced->MaxDepth = depth;
}

void vtkRayTracedRepresentation::SetShadows(bool shadows)
{
    this->Traced->Shadows = shadows;
}

void vtkRayTracedRepresentation::SetFresnel(bool fresnel)
{
    this->Traced->Fresnel = fresnel;
}

void vtkRayTracedRepresentation::SetBackend(int backend)
{
    this->Traced->Backend = static_cast<trocar::Backend>(backend);
}
