#include "vtkRayTracedRepresentation.h"

#include "Common/mpi/Delivery.h"
#include "Common/mpi/Ranks.h"
#include "vtkTracedPicture.h"

#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPVRenderView.h>

#include <cmath>

namespace
{
// Returns the region that `rank` draws. Its sides on the outside of all regions extend to infinity.
trc_cuboid regionOf(const std::vector<vtkBoundingBox> &regions, size_t rank)
{
    trc_cuboid own = {};
    if (rank >= regions.size() || !regions[rank].IsValid())
        return own;
    vtkBoundingBox all;
    for (const vtkBoundingBox &region : regions)
        all.AddBox(region);
    for (int axis = 0; axis < 3; axis++) {
        double low = regions[rank].GetMinPoint()[axis], high = regions[rank].GetMaxPoint()[axis];
        own.low[axis] = low > all.GetMinPoint()[axis] ? low : -INFINITY;
        own.high[axis] = high < all.GetMaxPoint()[axis] ? high : INFINITY;
    }
    return own;
}
} // namespace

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
        vtkTracedPicture::AddActor(renderView->GetRenderer(), this->Traced);
    return this->Superclass::AddToView(view);
}

bool vtkRayTracedRepresentation::RemoveFromView(vtkView *view)
{
    if (auto *renderView = vtkPVRenderView::SafeDownCast(view))
        vtkTracedPicture::RemoveActor(renderView->GetRenderer(), this->Traced);
    return this->Superclass::RemoveFromView(view);
}

int vtkRayTracedRepresentation::ProcessViewRequest(vtkInformationRequestKey *request,
                                                   vtkInformation *in, vtkInformation *out)
{
    if (!this->Superclass::ProcessViewRequest(request, in, out))
        return 0;
    if (request == vtkPVView::REQUEST_UPDATE()) {
        vtkPVRenderView::SetRequiresDistributedRendering(in, this, true);
        // The view need not redistribute the surfaces, because every rank gathers all of them
        // anyway.
        vtkPVRenderView::SetOrderedCompositingConfiguration(
            in, this, vtkPVRenderView::USE_DATA_FOR_LOAD_BALANCING);
        // ParaView aborts if it has to partition empty data into regions.
        vtkDataObject *piece = vtkPVView::GetPiece(in, this);
        out->Set(vtkPVRenderView::NEED_ORDERED_COMPOSITING(),
                 trc_ranks_any(trocar::allRanks(),
                               piece && piece->GetNumberOfElements(vtkDataObject::CELL) > 0));
    } else if (request == vtkPVView::REQUEST_UPDATE_LOD()) {
        vtkPVRenderView::SetRequiresDistributedRenderingLOD(in, this, true);
    } else if (trc_ranks *ranks = trocar::allRanks();
               ranks && request == vtkPVView::REQUEST_RENDER()) {
        this->Traced->Region = regionOf(trocar::deliveryManagerOf(in)->GetCuts(), ranks->rank);
    }
    return 1;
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

void vtkRayTracedRepresentation::SetLampAngle(double angle)
{
    this->Traced->LampAngle = angle;
}

void vtkRayTracedRepresentation::SetAmbientOcclusion(double amount)
{
    this->Traced->AmbientOcclusion = amount;
}

void vtkRayTracedRepresentation::SetOcclusionDistance(double distance)
{
    this->Traced->OcclusionDistance = distance;
}

void vtkRayTracedRepresentation::SetFresnel(bool fresnel)
{
    this->Traced->Fresnel = fresnel;
}

void vtkRayTracedRepresentation::SetBackend(int backend)
{
    this->Traced->Backend = static_cast<trocar::Backend>(backend);
}
