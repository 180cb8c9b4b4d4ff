#include "vtkShearWarpImage.h"

#include "Common/lights/Lights.h"
#include "Common/mpi/DistributedImage.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Requests.h"
#include "Common/view/Picture.h"
#include "VolumeRenderer.h"
#include "base/camera.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

#include <algorithm>
#include <array>

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkShearWarpImage::Internals {
    vtkShearWarpImage &filter;
    trocar::CoreRunner runner{};
    trocar::DistributedImage input{};
    trocar::VolumeRenderer core{};
    trocar::InputLights lights{};
    trocar::Tables tables{};

    [[nodiscard]] std::array<int, 2> size() const
    {
        const int *size = this->filter.ImageSize;
        return size[0] == 0 && size[1] == 0 ? std::array{512, 512} : std::array{size[0], size[1]};
    }

    trc_status setUpCamera(trc_shearwarp_view *view, trc_light *headlight, trc_error *error) const;
    trc_status chooseTransferFunctions(trc_shearwarp_view *view, trc_preset_maps *preset,
                                       trc_error *error);
    [[nodiscard]] trc_shearwarp_view describeView() const;
    trc_status render(vtkImageData *output, trc_ranks *ranks, trc_error *error);
};

trc_status vtkShearWarpImage::Internals::setUpCamera(trc_shearwarp_view *view, trc_light *headlight,
                                                     trc_error *error) const
{
    const vtkShearWarpImage &f = this->filter;
    trc_camera camera = trocar::makeCamera(f);
    double bounds[6], aspect = static_cast<double>(this->size()[0]) / this->size()[1];
    trc_volume_bounds(&this->core.volume(), bounds);
    TRC_TRY(trc_camera_place(&camera, bounds, aspect, error));
    *headlight = trc_light_default();
    std::copy_n(camera.position, 3, headlight->position);
    std::copy_n(camera.focal_point, 3, headlight->focal_point);
    view->lights = headlight;
    view->light_count = 1;
    return trc_camera_projection(&camera, bounds, aspect, &view->world_to_clip, error);
}

trc_status vtkShearWarpImage::Internals::chooseTransferFunctions(trc_shearwarp_view *view,
                                                                 trc_preset_maps *preset,
                                                                 trc_error *error)
{
    TRC_TRY(trocar::readTransferFunction(this->tables, "OpacityPoints", 2, &view->opacity, error));
    TRC_TRY(trocar::readTransferFunction(this->tables, "ColorPoints", 4, &view->color, error));
    TRC_TRY(trocar::readTransferFunction(this->tables, "GradientOpacityPoints", 2,
                                         &view->gradient_opacity, error));
    if (view->opacity.count && view->color.count)
        return TRC_OK;
    trc_scan_profile profile;
    TRC_TRY(this->core.findProfile(&profile, error));
    TRC_TRY(trc_preset_for_scan(static_cast<trc_preset>(this->filter.Preset), view->blend, &profile,
                                preset, error));
    view->nearest |= preset->nearest && !view->color.count;
    if (!view->opacity.count)
        view->opacity = {preset->opacity[0], preset->opacity_count};
    if (!view->color.count)
        view->color = {preset->color[0], preset->color_count};
    return TRC_OK;
}

trc_shearwarp_view vtkShearWarpImage::Internals::describeView() const
{
    vtkShearWarpImage &f = this->filter;
    trc_shearwarp_view view = trc_shearwarp_view_default();
    view.opacity_unit_distance = f.OpacityUnitDistance;
    view.blend = static_cast<trc_blend>(f.BlendMode);
    view.quality = static_cast<trc_quality>(f.Quality);
    view.divisible = true;
    view.compress = f.Compression;
    view.nearest = f.InterpolationType == 0;
    view.shade = f.Shade;
    view.shadows = f.Shadows;
    view.ambient_occlusion = f.AmbientOcclusion;
    view.occlusion_distance = f.OcclusionDistance;
    view.material = trc_grey_material(f.Ambient, f.Diffuse, f.Specular, f.SpecularPower);
    view.cropping = f.UseCropping;
    std::copy_n(f.CroppingBounds, 6, view.crop);
    std::copy_n(f.Background, 4, view.background);
    view.progress = trocar::progressOf(&f);
    return view;
}

trc_status vtkShearWarpImage::Internals::render(vtkImageData *output, trc_ranks *ranks,
                                                trc_error *error)
{
    vtkShearWarpImage &f = this->filter;
    trc_image image = {nullptr, this->size()[0], this->size()[1], true};
    TRC_TRY(trocar::isRoot(ranks)
                ? trocar::allocatePicture(output, this->size().data(), &image, error)
                : TRC_OK);
    trocar::ArraySelection volume;
    TRC_TRY(this->input.selectChosen(&f, f.Component, ranks, &volume, error));
    TRC_TRY(this->core.setVolume(volume, {}, error));

    trc_shearwarp_view view = this->describeView();
    trc_light headlight;
    trc_preset_maps preset;
    TRC_TRY(this->setUpCamera(&view, &headlight, error));
    TRC_TRY(this->lights.update(&f, 1, ranks, error));
    if (f.GetNumberOfInputConnections(1) > 0) {
        view.lights = this->lights.all().data();
        view.light_count = static_cast<int>(this->lights.all().size());
    }
    TRC_TRY(this->chooseTransferFunctions(&view, &preset, error));
    TRC_TRY(this->core.styleTissues(f.ColorByTissue, this->tables, "", &view, error));
    TRC_TRY(this->core.chooseOverlay(f.OverlayArray, this->tables, "", error));
    TRC_TRY(this->core.chooseBackend(static_cast<trocar::Backend>(f.Backend), &view, error));
    TRC_TRY(trc_shearwarp_render(this->core.renderer(), &view, &image, error));
    this->core.finishPicture();
    trocar::addBackend(output, this->core.usedBackend(), ranks);
    trc_shearwarp_traffic traffic = trc_shearwarp_last_traffic(this->core.renderer());
    trocar::addField(output, "SentBytes", traffic.sent);
    trocar::addField(output, "RawBytes", traffic.raw);
    return TRC_OK;
}

vtkStandardNewMacro(vtkShearWarpImage);

vtkShearWarpImage::vtkShearWarpImage() : Internal(new Internals{*this})
{
    this->SetNumberOfInputPorts(2);
}

vtkShearWarpImage::~vtkShearWarpImage() = default;

void vtkShearWarpImage::AddToTable(const char *table, double number)
{
    this->Internal->tables.add(table, number);
    this->Modified();
}

void vtkShearWarpImage::ClearTable(const char *table)
{
    this->Internal->tables.clear(table);
    this->Modified();
}

int vtkShearWarpImage::FillInputPortInformation(int port, vtkInformation *info)
{
    port ? trocar::describeLightsPort(info) : trocar::describeImagePort(info);
    return 1;
}

int vtkShearWarpImage::RequestInformation(vtkInformation * /*request*/,
                                          vtkInformationVector ** /*inputs*/,
                                          vtkInformationVector *outputs)
{
    trocar::mergeTimes(this, outputs);
    trocar::describePicture(outputs->GetInformationObject(0), this->Internal->size().data());
    return 1;
}

int vtkShearWarpImage::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                           vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs));
    trocar::requestWhole(inputs[1], trocar::ranksOf(request, outputs));
    return 1;
}

int vtkShearWarpImage::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                                   vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    this->Internal->runner.run(this, outputs, ranks, [&](trc_error *error) {
        return this->Internal->render(vtkImageData::GetData(outputs), ranks, error);
    });
    return 1;
}
