#include "vtkShearWarpMapper.h"

#include "Common/lights/Lights.h"
#include "Common/mpi/Ranks.h"

#include <vtkColorTransferFunction.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkRenderer.h>
#include <vtkVolume.h>
#include <vtkVolumeProperty.h>

static_assert(int{vtkVolumeMapper::MAXIMUM_INTENSITY_BLEND} == TRC_BLEND_MAXIMUM &&
              int{vtkVolumeMapper::MINIMUM_INTENSITY_BLEND} == TRC_BLEND_MINIMUM &&
              int{vtkVolumeMapper::AVERAGE_INTENSITY_BLEND} == TRC_BLEND_AVERAGE);

vtkStandardNewMacro(vtkShearWarpMapper);

// The port accepts any data, so that Prepare() can tell the user what is wrong with it.
int vtkShearWarpMapper::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
    return 1;
}

trc_status vtkShearWarpMapper::SelectVolume(vtkVolumeProperty *property, trc_error *error)
{
    int association = 0;
    vtkDataArray *array = GetScalars(this->Image.piece(), this->ScalarMode, this->ArrayAccessMode,
                                     this->ArrayId, this->ArrayName, association);
    if (property->GetTransferFunctionMode() != vtkVolumeProperty::TF_1D ||
        (array && array->GetNumberOfComponents() > 1 && !property->GetIndependentComponents()))
        return trc_fail(
            error, TRC_INVALID,
            "Shear-Warp maps one value to both colour and opacity. Turn on Map Scalars, and turn "
            "off "
            "Multi Components Mapping, Use Separate Opacity Array and Use 2D Transfer Function.");
    vtkColorTransferFunction *color = property->GetRGBTransferFunction();
    int component = color->GetVectorMode() == vtkScalarsToColors::MAGNITUDE
                        ? TRC_MAGNITUDE
                        : color->GetVectorComponent();
    return this->Core.setVolume(this->Image.select(array, association == 1, component),
                                this->Partition, error);
}

trc_status vtkShearWarpMapper::Prepare(trc_ranks *ranks, trc_error *error)
{
    vtkDataObject *input = this->Piece ? this->Piece.Get() : this->GetDataObjectInput();
    auto *image = vtkImageData::SafeDownCast(input);
    if (!image && input && input->GetNumberOfElements(vtkDataObject::POINT) > 0)
        return trc_fail(error, TRC_INVALID, "%s", NotOneImage);
    TRC_TRY(this->Image.update(image, input ? input->GetMTime() : 0, ranks, error));
    if (this->Image.isEmpty())
        return TRC_OK;
    vtkVolumeProperty *property = this->Volume->GetProperty();
    TRC_TRY(this->SelectVolume(property, error));

    trc_shearwarp_view &view = this->View = trc_shearwarp_view_default();
    view.placement = trocar::toMatrix(this->Volume->GetMatrix());
    view.opacity = trocar::viewTransferFunction(this->Opacity.of(property->GetScalarOpacity()), 2);
    view.color =
        trocar::viewTransferFunction(this->Color.of(property->GetRGBTransferFunction()), 4);
    TRC_TRY(trocar::readTransferFunction(this->Tables, "GradientOpacityPoints", 2,
                                         &view.gradient_opacity, error));
    view.opacity_unit_distance = property->GetScalarOpacityUnitDistance();
    view.blend = static_cast<trc_blend>(this->BlendMode);
    view.nearest = property->GetInterpolationType() == VTK_NEAREST_INTERPOLATION;
    view.shade = property->GetShade();
    view.shadows = this->Shadows;
    view.ambient_occlusion = this->AmbientOcclusion;
    view.occlusion_distance = this->OcclusionDistance;
    view.material = trc_grey_material(property->GetAmbient(), property->GetDiffuse(),
                                      property->GetSpecular(), property->GetSpecularPower());
    view.cropping = this->Cropping;
    this->GetCroppingRegionPlanes(view.crop);
    TRC_TRY(this->Core.styleTissues(this->ColorByTissue, this->Tables, "ShearWarp", &view, error));
    TRC_TRY(this->Core.chooseOverlay(this->OverlayArray, this->Tables, "ShearWarp", error));
    TRC_TRY(this->Core.chooseBackend(this->Backend, &view, error));
    return trc_shearwarp_classify(this->Core.renderer(), &view, error);
}

std::vector<const trocar::VolumeMixer *> vtkShearWarpMapper::OtherMixers(vtkRenderer *renderer)
{
    std::vector<const trocar::VolumeMixer *> others;
    trocar::showsAny(renderer, [&](vtkProp *prop) {
        auto *volume = vtkVolume::SafeDownCast(prop);
        if (auto *other = SafeDownCast(volume ? volume->GetMapper() : nullptr);
            other && other != this)
            others.push_back(&other->Mixer);
        return false;
    });
    return others;
}

trc_status vtkShearWarpMapper::Draw(vtkRenderer *renderer, trc_error *error)
{
    if (this->Image.isEmpty())
        return TRC_OK;
    trc_shearwarp_view view = this->View;
    view.world_to_clip = trocar::worldToClip(renderer);
    if (this->Quality >= 0)
        view.quality = static_cast<trc_quality>(this->Quality);
    else if (trocar::isInteracting(renderer))
        view.quality = TRC_QUALITY_INTERACTIVE;
    std::vector<trc_light> lights = trocar::viewLights(renderer);
    view.lights = lights.data();
    view.light_count = static_cast<int>(lights.size());
    std::vector<int> order = this->Regions->ComputeSortOrder(renderer->GetActiveCamera());
    bool ordered = this->Partition && static_cast<int>(order.size()) >= this->Partition->count;
    std::vector<const trocar::VolumeMixer *> others = this->OtherMixers(renderer);
    auto paint = [&](const float *depth, trc_image *image) {
        view.depth = depth;
        TRC_TRY(others.empty() ? TRC_OK : this->Mixer.prepare(&view, *image, error));
        TRC_TRY(trc_shearwarp_render_share(this->Core.renderer(), &view,
                                           ordered ? order.data() : nullptr, image, error));
        if (!others.empty())
            this->Mixer.mix(*image, others);
        return TRC_OK;
    };
    TRC_TRY(this->Picture.draw(renderer, paint, error));
    this->Core.finishPicture();
    return TRC_OK;
}

void vtkShearWarpMapper::Render(vtkRenderer *renderer, vtkVolume * /*volume*/)
{
    this->GetInputAlgorithm()->Update();
    // A selection pass would read the volume's colours as object ids.
    if (this->Frame && !renderer->GetSelector())
        this->Frame->draw(renderer, [&](trc_error *error) { return this->Draw(renderer, error); });
}

void vtkShearWarpMapper::Attach(vtkVolume *volume, vtkRenderer *renderer)
{
    this->Volume = volume;
    this->Frame.emplace(volume, [this](vtkRenderer *, trc_ranks *ranks, trc_error *error) {
        return this->Prepare(ranks, error);
    });
    this->Frame->attach(renderer);
    this->Mixer.attach(renderer);
}

void vtkShearWarpMapper::ReleaseVolume()
{
    this->Core = {};
    this->Mixer.release();
    this->Image = {};
}

// This ignores errors, because Prepare() meets them again and reports them.
void vtkShearWarpMapper::TakePiece(vtkDataObject *piece, trc_ranks *ranks)
{
    this->Piece = piece;
    trc_error error;
    auto update = [&](trc_error *cause) {
        return this->Image.update(vtkImageData::SafeDownCast(piece), piece ? piece->GetMTime() : 0,
                                  ranks, cause);
    };
    if (trocar::runCollective(ranks, update, &error) == TRC_OK)
        this->SetInputData(this->Image.piece());
    else
        this->Image = {};
}

bool vtkShearWarpMapper::PartitionVolume(vtkDataObject *piece, trc_ranks *ranks,
                                         vtkBoundingBox *ownRegion)
{
    this->TakePiece(piece, ranks);
    // IceT composites only with the over operator, so a single rank has to draw the whole of a
    // maximum, minimum or average projection.
    trocar::ViewPartition wanted = {trocar::toMatrix(this->Volume->GetMatrix()),
                                    this->BlendMode == COMPOSITE_BLEND ? ranks->count : 1};
    if (!this->Image.isEmpty()) {
        trc_volume geometry = this->Image.geometry();
        trc_sharing kdPartition = trc_sharing_make(&geometry, &wanted.placement, wanted.count);
        if (trc_share region = trc_share_of(&kdPartition, ranks->rank); region.count) {
            ownRegion->AddPoint(region.space.low);
            ownRegion->AddPoint(region.space.high);
        }
    }
    return !(std::exchange(this->Partition, wanted) == wanted);
}

double *vtkShearWarpMapper::GetBounds()
{
    if (!this->Partition || this->Image.isEmpty())
        return this->Superclass::GetBounds();
    trc_volume geometry = this->Image.geometry();
    trc_volume_bounds(&geometry, this->Bounds);
    return this->Bounds;
}

void vtkShearWarpMapper::ReleaseGraphicsResources(vtkWindow *window)
{
    this->Picture.releaseGraphicsResources(window);
}
