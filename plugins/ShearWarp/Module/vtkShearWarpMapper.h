// Draws a volume into a view with the shear-warp core.
#ifndef vtkShearWarpMapper_h
#define vtkShearWarpMapper_h

#include "Common/mpi/DistributedImage.h"
#include "Common/view/FrameJob.h"
#include "Common/view/TransferFunctions.h"
#include "Common/view/ViewImage.h"
#include "VolumeMixer.h"
#include "VolumeRenderer.h"

#include <vtkOrderedCompositingHelper.h>
#include <vtkVolumeMapper.h>

class vtkVolumeProperty;

class vtkShearWarpMapper : public vtkVolumeMapper
{
public:
    static vtkShearWarpMapper *New();
    vtkTypeMacro(vtkShearWarpMapper, vtkVolumeMapper);

    void Render(vtkRenderer *renderer, vtkVolume *volume) override;
    void ReleaseGraphicsResources(vtkWindow *window) override;

    // With several ranks, these are the bounds of the whole volume and not of this rank's piece.
    double *GetBounds() override;
    using Superclass::GetBounds;

    // Sets the prop that this mapper draws, and the renderer that shows it, which may be null.
    void Attach(vtkVolume *volume, vtkRenderer *renderer);
    void ReleaseVolume();

    // Collective. Partitions the volume among the ranks for the coming frames, and sets `ownRegion`
    // to this rank's region in world coordinates. Returns whether the partition has changed.
    bool PartitionVolume(vtkDataObject *piece, trc_ranks *ranks, vtkBoundingBox *ownRegion);

    // Collective. Makes `piece` the input. An empty piece gets the arrays of the whole image.
    void TakePiece(vtkDataObject *piece, trc_ranks *ranks);

    static constexpr const char *NotOneImage =
        "Shear-Warp draws a single image. Apply Resample To Image first.";

    int Quality = -1; // a trc_quality, or negative to lower it during interaction
    trocar::Backend Backend = trocar::Backend::Auto;
    bool Shadows = false, ColorByTissue = false;
    double AmbientOcclusion = 0, OcclusionDistance = 0;
    std::string OverlayArray = "Auto";
    trocar::Tables Tables;
    // Sorts the ranks' regions in the order in which the view composites them.
    vtkNew<vtkOrderedCompositingHelper> Regions;

protected:
    int FillInputPortInformation(int port, vtkInformation *info) override;

private:
    trc_status SelectVolume(vtkVolumeProperty *property, trc_error *error);
    trc_status Prepare(trc_ranks *ranks, trc_error *error);
    std::vector<const trocar::VolumeMixer *> OtherMixers(vtkRenderer *renderer);
    trc_status Draw(vtkRenderer *renderer, trc_error *error);

    vtkVolume *Volume = nullptr;
    std::optional<trocar::FrameJob> Frame;
    vtkSmartPointer<vtkDataObject> Piece; // set only with several ranks
    trocar::DistributedImage Image;
    std::optional<trocar::ViewPartition> Partition;
    trc_shearwarp_view View{};
    trocar::VolumeRenderer Core;
    trocar::ViewImage Picture;
    trocar::VolumeMixer Mixer;
    trocar::TransferFunctionRows Opacity, Color;
};

#endif
