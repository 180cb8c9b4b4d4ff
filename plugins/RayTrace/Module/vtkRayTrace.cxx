#include "vtkRayTrace.h"

#include "Common/lights/Lights.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Requests.h"
#include "Common/pipeline/Tables.h"
#include "Common/view/Picture.h"
#include "Materials.h"
#include "base/camera.h"
#include "lighting/rigs.h"

#include <vtkBoundingBox.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMath.h>
#include <vtkObjectFactory.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace
{
// Collective. Returns the bounds of the finite points on all ranks, inflated where they are flat.
std::array<double, 6> boundsOf(const std::vector<trocar::Surface> &surfaces, trc_ranks *ranks)
{
    vtkBoundingBox box;
    std::array<double, 6> bounds = {};
    for (const trocar::Surface &surface : surfaces)
        if (surface.instance.surface->GetNumberOfPolys() > 0)
            trocar::addFinitePoints(surface.instance.surface->GetPoints(), &box);
    box.GetBounds(bounds.data());
    trocar::allReduceBounds(ranks, bounds.data(), nullptr);
    box.SetBounds(bounds.data());
    if (!box.IsValid())
        box.AddPoint(0, 0, 0);
    box.Inflate();
    box.GetBounds(bounds.data());
    return bounds;
}

// Collective. Merges the ranks' images and ray counts onto the root. Each rank has traced only its
// own rows and left the others zero, so a bitwise OR merges them.
trc_status mergeRankImages(const trc_image &image, const trc_ray_counts &own, trc_ranks *ranks,
                           vtkImageData *output, trc_error *error)
{
    std::array<double, 4> counts = {
        static_cast<double>(own.eye_hits), static_cast<double>(own.reflections),
        static_cast<double>(own.refractions), static_cast<double>(own.shadows)};
    TRC_TRY(trc_ranks_reduce(ranks, TRC_SUM, counts.data(), counts.size(), error));
    TRC_TRY(trc_ranks_reduce(ranks, TRC_BITWISE_OR, image.rgba,
                             size_t{4} * image.width * image.height, error));
    if (!trocar::isRoot(ranks))
        output->Initialize();
    output->GetFieldData()->Initialize(); // drops the NFF settings that came from the input
    const double *count = counts.data();
    for (const char *name : {"EyeHitRays", "ReflectionRays", "RefractionRays", "ShadowRays"})
        trocar::addField(output, name, *count++);
    return TRC_OK;
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkRayTrace::Internals {
    vtkRayTrace &filter;
    trocar::CoreRunner runner{};
    trocar::Tracer tracer{};
    trocar::InputLights inputLights{};
    trocar::Tables tables{};
    std::vector<trc_light> ownLights{};
    trocar::SceneSettings scene{};
    trc_ranks *ranks = nullptr;

    [[nodiscard]] trocar::Blocks blocks() const
    {
        return trocar::blocksOf(this->filter.GetInputDataObject(0, 0));
    }

    [[nodiscard]] bool sizeIsGiven() const
    {
        return this->filter.ImageSize[0] != 0 || this->filter.ImageSize[1] != 0;
    }

    [[nodiscard]] std::array<int, 2> size() const;
    trc_status collectSurfaces(std::vector<trocar::Surface> *surfaces, trc_error *error);
    trc_status chooseLights(const trc_camera &camera, trc_raytrace_view *view, trc_error *error);
    trc_status setUpView(const double bounds[6], trc_raytrace_view *view, trc_error *error);
    trc_status render(vtkImageData *output, trc_error *error);
};

std::array<int, 2> vtkRayTrace::Internals::size() const
{
    if (this->sizeIsGiven())
        return {this->filter.ImageSize[0], this->filter.ImageSize[1]};
    std::array<int, 2> size = {512, 512};
    if (const auto &scene = this->scene.settings)
        for (int i = 0; i < 2; i++)
            size[i] = static_cast<int>(std::fmin(std::fmax(scene->resolution[i], 0), 1e9));
    return size;
}

trc_status vtkRayTrace::Internals::collectSurfaces(std::vector<trocar::Surface> *surfaces,
                                                   trc_error *error)
{
    const vtkRayTrace &f = this->filter;
    trocar::MaterialOptions options = {{{f.Color[0], f.Color[1], f.Color[2]},
                                        f.Opacity,
                                        f.Ambient,
                                        f.Diffuse,
                                        f.Specular,
                                        f.SpecularPower,
                                        f.Reflection,
                                        f.RefractiveIndex},
                                       f.ColorArray == "Auto" ? "" : f.ColorArray};
    if (this->scene.settings)
        options.sceneAmbient = this->scene.settings->ambient;
    TRC_TRY(this->tables.read("Materials", &options.rows, error));
    return options.assign(this->blocks(), &this->tracer, this->ranks, surfaces, error);
}

trc_status vtkRayTrace::Internals::chooseLights(const trc_camera &camera, trc_raytrace_view *view,
                                                trc_error *error)
{
    TRC_TRY(this->inputLights.update(&this->filter, 1, this->ranks, error));
    std::vector<trc_light> &own = this->ownLights;
    own.clear();
    for (const trc_nff_light &light : this->scene.lights)
        own.push_back(trc_point_light(light.position, light.color));
    if (own.empty()) {
        // The default lights are about as far from the focal point as the camera is, so that they
        // are inside a room when the camera is.
        double bounds[6],
            halfSide =
                std::sqrt(vtkMath::Distance2BetweenPoints(camera.position, camera.focal_point) / 5);
        for (int i = 0; i < 6; i++)
            bounds[i] = camera.focal_point[i / 2] + (i % 2 ? halfSide : -halfSide);
        int count = 0;
        own.resize(TRC_MOST_RIG_LIGHTS);
        TRC_TRY(
            trc_rig_make(TRC_RIG_THREE_POINT, bounds, camera.position, own.data(), &count, error));
        own.resize(count);
        for (trc_light &light : own)
            light.bounded = true;
    }
    const std::vector<trc_light> &lights =
        this->filter.GetNumberOfInputConnections(1) > 0 ? this->inputLights.all() : own;
    view->lights = lights.data();
    view->light_count = static_cast<int>(lights.size());
    return TRC_OK;
}

trc_status vtkRayTrace::Internals::setUpView(const double bounds[6], trc_raytrace_view *view,
                                             trc_error *error)
{
    const vtkRayTrace &f = this->filter;
    trc_camera camera = trocar::makeCamera(f);
    const auto &scene = this->scene.settings;
    if (scene && !trc_camera_is_placed(&camera) && trc_camera_is_placed(&scene->camera)) {
        camera = scene->camera;
        view->hither = scene->hither;
    }
    double aspect = static_cast<double>(this->size()[0]) / this->size()[1];
    TRC_TRY(trc_camera_place(&camera, bounds, aspect, error));
    TRC_TRY(trc_camera_projection(&camera, bounds, aspect, &view->world_to_clip, error));
    if (std::any_of(f.Background, f.Background + 4, [](double x) { return x != -1; })) {
        std::copy_n(f.Background, 4, view->background);
    } else if (scene) {
        std::copy_n(scene->background, 3, view->background);
        view->background[3] = 1;
    }
    return this->chooseLights(camera, view, error);
}

trc_status vtkRayTrace::Internals::render(vtkImageData *output, trc_error *error)
{
    vtkRayTrace &f = this->filter;
    trc_image image;
    TRC_TRY(this->scene.find(this->blocks(), this->ranks, error));
    TRC_TRY(trocar::allocatePicture(output, this->size().data(), &image, error));
    std::vector<trocar::Surface> surfaces;
    TRC_TRY(this->collectSurfaces(&surfaces, error));
    // A failed reader leaves an empty output, and a picture of that would look like a valid result.
    if (trc_ranks_any(this->ranks, trocar::findUpstream(&f, [](vtkAlgorithm *each) {
                          return each->GetErrorCode() != 0;
                      })))
        return trc_fail(error, TRC_INVALID, "The input could not be read, so there is no picture.");
    TRC_TRY(this->tracer.update(surfaces, this->ranks, error));

    trc_raytrace_view view = trc_raytrace_view_default();
    view.sampling = static_cast<trc_rays_per_pixel>(f.Sampling);
    view.max_depth = f.MaxDepth;
    view.shadows = f.Shadows;
    view.lamp_angle = f.LampAngle;
    view.ambient_occlusion = f.AmbientOcclusion;
    view.occlusion_distance = f.OcclusionDistance;
    view.fresnel = f.Fresnel;
    if (this->ranks)
        view.turn = this->ranks->rank, view.turns = this->ranks->count;
    view.progress = trocar::progressOf(&f);
    TRC_TRY(this->setUpView(boundsOf(surfaces, this->ranks).data(), &view, error));
    trc_ray_counts counts;
    TRC_TRY(
        this->tracer.trace(view, image, static_cast<trocar::Backend>(f.Backend), &counts, error));
    TRC_TRY(mergeRankImages(image, counts, this->ranks, output, error));
    trocar::addBackend(output, this->tracer.usedBackend(), this->ranks);
    return TRC_OK;
}

vtkStandardNewMacro(vtkRayTrace);

vtkRayTrace::vtkRayTrace() : Internal(new Internals{*this})
{
    this->SetNumberOfInputPorts(2);
}

vtkRayTrace::~vtkRayTrace() = default;

void vtkRayTrace::AddToTable(const char *table, double number)
{
    this->Internal->tables.add(table, number);
    this->Modified();
}

void vtkRayTrace::ClearTable(const char *table)
{
    this->Internal->tables.clear(table);
    this->Modified();
}

int vtkRayTrace::FillInputPortInformation(int port, vtkInformation *info)
{
    if (port == 1) {
        trocar::describeLightsPort(info);
        return 1;
    }
    info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
    info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
    return 1;
}

// The output's extent has to be announced here, but an NFF scene's resolution is in the input's
// field data. Filters in between need not pass on pipeline information, so this updates the input
// early.
int vtkRayTrace::RequestInformation(vtkInformation * /*request*/, vtkInformationVector **inputs,
                                    vtkInformationVector *outputs)
{
    int port = 0;
    vtkAlgorithm *source = this->GetInputAlgorithm(0, 0, port);
    if (Internals &self = *this->Internal; !self.sizeIsGiven()) {
        trc_ranks *ranks = trocar::allRanks();
        trocar::requestWhole(inputs[0], ranks, true);
        source->Update(port);
        trc_error unreported;
        trocar::runCollective(
            ranks, [&](trc_error *error) { return self.scene.find(self.blocks(), ranks, error); },
            &unreported);
    }
    trocar::mergeTimes(this, outputs);
    trocar::describePicture(outputs->GetInformationObject(0), this->Internal->size().data());
    return 1;
}

int vtkRayTrace::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                     vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs), true);
    trocar::requestWhole(inputs[1], trocar::ranksOf(request, outputs));
    return 1;
}

int vtkRayTrace::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                             vtkInformationVector *outputs)
{
    this->Internal->ranks = trocar::ranksOf(request, outputs);
    this->Internal->runner.run(this, outputs, this->Internal->ranks, [&](trc_error *error) {
        return this->Internal->render(vtkImageData::GetData(outputs), error);
    });
    return 1;
}
