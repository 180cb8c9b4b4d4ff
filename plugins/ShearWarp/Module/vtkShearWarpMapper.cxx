#include "vtkShearWarpMapper.h"

#include "Common/Lights.h"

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

// Anything, so that SelectVolume() can say what is wrong with it.
int vtkShearWarpMapper::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
    return 1;
}

trc_status vtkShearWarpMapper::SelectVolume(vtkVolumeProperty *property, trc_error *error)
{
    auto *image = vtkImageData::SafeDownCast(this->GetDataObjectInput());
    if (!image)
        return trc_fail(error, TRC_INVALID, "%s", NotOneImage);
    int association = 0;
    vtkDataArray *array = GetScalars(image, this->ScalarMode, this->ArrayAccessMode, this->ArrayId,
                                     this->ArrayName, association);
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
    return this->Core.setVolume({image, array, association == 1, component, image->GetMTime()},
                                error);
}

trc_status vtkShearWarpMapper::Draw(vtkRenderer *renderer, vtkVolume *volume, trc_error *error)
{
    vtkVolumeProperty *property = volume->GetProperty();
    TRC_TRY(this->SelectVolume(property, error));

    std::vector<trc_light> lights = trocar::viewLights(renderer);

    trc_shearwarp_view view = trc_shearwarp_view_default();
    view.world_to_clip = trocar::worldToClip(renderer);
    view.placement = trocar::toMatrix(volume->GetMatrix());
    view.opacity = trocar::toMap(this->Opacity.of(property->GetScalarOpacity()), 2);
    view.color = trocar::toMap(this->Color.of(property->GetRGBTransferFunction()), 4);
    TRC_TRY(
        trocar::readMap(this->Tables, "GradientOpacityPoints", 2, &view.gradient_opacity, error));
    view.opacity_unit_distance = property->GetScalarOpacityUnitDistance();
    view.blend = static_cast<trc_blend>(this->BlendMode);
    if (this->Quality >= 0)
        view.quality = static_cast<trc_quality>(this->Quality);
    else if (trocar::isInteracting(renderer))
        view.quality = TRC_QUALITY_INTERACTIVE;
    view.nearest = property->GetInterpolationType() == VTK_NEAREST_INTERPOLATION;
    view.shade = property->GetShade();
    view.material = trc_grey_material(property->GetAmbient(), property->GetDiffuse(),
                                      property->GetSpecular(), property->GetSpecularPower());
    view.lights = lights.data();
    view.light_count = static_cast<int>(lights.size());
    view.cropping = this->Cropping;
    this->GetCroppingRegionPlanes(view.crop);
    auto paint = [&](const float *depth, trc_image *image) {
        view.depth = depth;
        return this->Core.render(view, image, error);
    };
    return this->Picture.draw(renderer, paint, error);
}

void vtkShearWarpMapper::Render(vtkRenderer *renderer, vtkVolume *volume)
{
    this->GetInputAlgorithm()->Update();
    // A selection pass reads colours as identities.
    if (renderer->GetSelector() ||
        this->GetDataObjectInput()->GetNumberOfElements(vtkDataObject::POINT) == 0)
        return;
    trc_error error = {};
    // Once, rather than in every frame.
    if (this->Draw(renderer, volume, &error) != TRC_OK && this->LastError != error.message)
        vtkErrorMacro(<< error.message);
    this->LastError = error.message;
}

void vtkShearWarpMapper::ReleaseGraphicsResources(vtkWindow *window)
{
    this->Picture.releaseGraphicsResources(window);
}
