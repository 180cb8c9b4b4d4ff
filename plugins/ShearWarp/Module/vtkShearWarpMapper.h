// Draws a volume into a view with the shear-warp core.
#ifndef vtkShearWarpMapper_h
#define vtkShearWarpMapper_h

#include "Common/Maps.h"
#include "Common/mpi/DistributedImage.h"
#include "Common/view/FrameJob.h"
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

    // Among ranks, those of the whole volume.
    double *GetBounds() override;
    using Superclass::GetBounds;

    // The prop that this draws, and the renderer that has it, or null.
    void Attach(vtkVolume *volume, vtkRenderer *renderer);
    void ReleaseVolume();

    // Collective. Decides each rank's share for the frames to come. `*own` is where this rank's
    // lies in the world, and the result whether it may have moved.
    bool PartitionVolume(vtkDataObject *piece, trc_ranks *ranks, vtkBoundingBox *ownRegion);

    // Collective. Makes the input one that has the arrays of the whole on every rank.
    void TakePiece(vtkDataObject *piece, trc_ranks *ranks);

    static constexpr const char *NotOneImage =
        "Shear-Warp draws a single image. Apply Resample To Image first.";

    int Quality = -1; // a trc_quality, or negative to follow the mouse
    trocar::Backend Backend = trocar::Backend::Auto;
    trocar::Tables Tables;
    vtkNew<vtkOrderedCompositingHelper> Regions; // by which the view orders the ranks

protected:
    int FillInputPortInformation(int port, vtkInformation *info) override;

private:
    trc_status SelectVolume(vtkVolumeProperty *property, trc_error *error);
    trc_status Prepare(trc_ranks *ranks, trc_error *error);
    std::vector<const trocar::VolumeMixer *> OtherMixers(vtkRenderer *renderer);
    trc_status Draw(vtkRenderer *renderer, trc_error *error);

    vtkVolume *Volume = nullptr;
    std::optional<trocar::FrameJob> Frame;
    vtkSmartPointer<vtkDataObject> Piece; // only among ranks
    trocar::DistributedImage Image;
    std::optional<trocar::ViewPartition> Partition;
    trc_shearwarp_view View{};
    trocar::VolumeRenderer Core;
    trocar::ViewImage Picture;
    trocar::VolumeMixer Mixer;
    trocar::MapRows Opacity, Color;
};

#endif
