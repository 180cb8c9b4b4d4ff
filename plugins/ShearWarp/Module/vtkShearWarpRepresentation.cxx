#include "vtkShearWarpRepresentation.h"

#include "Common/mpi/Delivery.h"
#include "Common/mpi/Ranks.h"
#include "vtkShearWarpMapper.h"

#include <vtkCompositeDataSet.h>
#include <vtkDualDepthPeelingPass.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationObjectBaseVectorKey.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPVLODVolume.h>
#include <vtkPVRenderView.h>
#include <vtkPolyDataMapper.h>
#include <vtkRenderer.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkVolumeProperty.h>

#include <utility>

namespace
{
// When a view has translucent geometry, depth peeling asks each volume to draw the segment between
// each pair of layers, which only VTK's own shader can do. This volume skips those passes and draws
// once after them, so the view's settings and its other volumes are unaffected.
class vtkShearWarpVolume : public vtkPVLODVolume
{
public:
    static vtkShearWarpVolume *New();
    vtkTypeMacro(vtkShearWarpVolume, vtkPVLODVolume);

    // This turns FXAA off if the view has no geometry, or during interaction. FXAA runs before
    // volumes are drawn, so it only affects geometry, and without a GPU it takes longer than the
    // volume. The view turns it on again for each frame.
    int RenderOpaqueGeometry(vtkViewport *viewport) override
    {
        auto *renderer = vtkRenderer::SafeDownCast(viewport);
        if (!this->EnableLOD && (!trocar::hasGeometry(renderer) || trocar::isInteracting(renderer)))
            renderer->UseFXAAOff();
        return this->Superclass::RenderOpaqueGeometry(viewport);
    }

    int RenderVolumetricGeometry(vtkViewport *viewport) override
    {
        this->Deferred = this->IsBeingPeeled();
        return this->Deferred ? 0 : this->Superclass::RenderVolumetricGeometry(viewport);
    }

    int RenderOverlay(vtkViewport *viewport) override
    {
        return std::exchange(this->Deferred, false)
                   ? this->Superclass::RenderVolumetricGeometry(viewport)
                   : 0;
    }

private:
    bool IsBeingPeeled()
    {
        vtkInformation *keys = this->GetPropertyKeys();
        vtkInformationObjectBaseVectorKey *passes = vtkOpenGLRenderPass::RenderPasses();
        for (int i = 0; keys && i < keys->Length(passes); i++)
            if (vtkDualDepthPeelingPass::SafeDownCast(keys->Get(passes, i)))
                return true;
        return false;
    }

    bool Deferred = false;
};

vtkStandardNewMacro(vtkShearWarpVolume);

// This subclass exists only to reach a protected member.
struct DeliveryManagerAccess : vtkPVRenderViewDataDeliveryManager {
    // Makes the view recompute the ranks' regions. By itself it does so when data changes, but not
    // when only the bounds do.
    static void InvalidateRegions(vtkPVRenderViewDataDeliveryManager *manager)
    {
        if (manager)
            (manager->*&DeliveryManagerAccess::LastCutsGeneratorToken).clear();
    }
};
} // namespace

vtkStandardNewMacro(vtkShearWarpRepresentation);

vtkShearWarpRepresentation::vtkShearWarpRepresentation() : Mapper(vtkShearWarpMapper::New())
{
    this->VolumeMapper.TakeReference(this->Mapper);
    this->Actor.TakeReference(vtkShearWarpVolume::New());
    this->Actor->SetProperty(this->Property);
    this->Actor->SetLODMapper(this->OutlineMapper);
}

bool vtkShearWarpRepresentation::AddToView(vtkView *view)
{
    if (auto *renderView = vtkPVRenderView::SafeDownCast(view))
        this->Mapper->Attach(this->Actor, renderView->GetRenderer());
    return this->Superclass::AddToView(view);
}

bool vtkShearWarpRepresentation::RemoveFromView(vtkView *view)
{
    this->Mapper->Attach(this->Actor, nullptr);
    return this->Superclass::RemoveFromView(view);
}

int vtkShearWarpRepresentation::ProcessViewRequest(vtkInformationRequestKey *request,
                                                   vtkInformation *in, vtkInformation *out)
{
    if (!this->Superclass::ProcessViewRequest(request, in, out))
        return 0;
    trc_ranks *ranks = trocar::allRanks();
    if (!ranks)
        return 1;
    auto *delivery = trocar::deliveryManagerOf(in);
    if (request == vtkPVView::REQUEST_UPDATE()) {
        vtkBoundingBox own;
        if (this->Mapper->PartitionVolume(vtkPVView::GetPiece(in, this), ranks, &own))
            DeliveryManagerAccess::InvalidateRegions(delivery);
        double bounds[6];
        own.GetBounds(bounds);
        vtkPVRenderView::SetGeometryBounds(in, this, bounds);
    } else if (request == vtkPVView::REQUEST_RENDER()) {
        this->Mapper->TakePiece(vtkPVView::GetPiece(in, this), ranks);
        this->Mapper->Regions->SetBoundingBoxes(delivery->GetCuts());
    }
    return 1;
}

// A composite data set that holds a single image is drawn as that image.
int vtkShearWarpRepresentation::RequestData(vtkInformation *request, vtkInformationVector **inputs,
                                            vtkInformationVector *outputs)
{
    auto *group = vtkCompositeDataSet::GetData(inputs[0]);
    if (!group)
        return this->Superclass::RequestData(request, inputs, outputs);
    std::vector<vtkDataSet *> parts = vtkCompositeDataSet::GetDataSets(group);
    vtkSmartPointer<vtkImageData> image =
        parts.size() == 1 ? vtkImageData::SafeDownCast(parts[0]) : nullptr;
    if (!image && !parts.empty())
        vtkErrorMacro(<< vtkShearWarpMapper::NotOneImage);
    if (!image)
        image = vtkSmartPointer<vtkImageData>::New();
    vtkNew<vtkInformationVector> single;
    single->SetNumberOfInformationObjects(1);
    single->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), image);
    single->GetInformationObject(0)->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(),
                                         image->GetExtent(), 6);
    vtkInformationVector *substitute = single;
    return this->Superclass::RequestData(request, &substitute, outputs);
}

void vtkShearWarpRepresentation::SetVisibility(bool visible)
{
    this->Superclass::SetVisibility(visible);
    if (!visible)
        this->Mapper->ReleaseVolume();
}

void vtkShearWarpRepresentation::SetQuality(int quality)
{
    this->Mapper->Quality = quality;
}

void vtkShearWarpRepresentation::SetBackend(int backend)
{
    this->Mapper->Backend = static_cast<trocar::Backend>(backend);
}

void vtkShearWarpRepresentation::SetColorByTissue(bool wanted)
{
    this->Mapper->ColorByTissue = wanted;
}

void vtkShearWarpRepresentation::SetOverlayArray(const char *name)
{
    this->Mapper->OverlayArray = name ? name : "";
}

void vtkShearWarpRepresentation::SetShadows(bool shadows)
{
    this->Mapper->Shadows = shadows;
}

void vtkShearWarpRepresentation::SetAmbientOcclusion(double amount)
{
    this->Mapper->AmbientOcclusion = amount;
}

void vtkShearWarpRepresentation::SetOcclusionDistance(double distance)
{
    this->Mapper->OcclusionDistance = distance;
}

void vtkShearWarpRepresentation::AddToTable(const char *table, double number)
{
    this->Mapper->Tables.add(table, number);
}

void vtkShearWarpRepresentation::ClearTable(const char *table)
{
    this->Mapper->Tables.clear(table);
}
