#include "Common/lights/Lights.h"

#include "Common/lights/LightFile.h"
#include "Common/lights/LightTable.h"
#include "Common/mpi/Ranks.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkLight.h>
#include <vtkLightCollection.h>
#include <vtkRenderer.h>
#include <vtkTable.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace trocar
{
namespace
{
trc_status readInput(vtkAlgorithm *source, vtkSmartPointer<vtkDataObject> data,
                     std::vector<trc_light> *lights, trc_error *error)
{
    TRC_TRY(rereadAsText(source, &data, error));
    return readLights(data, lights, error);
}

using LightKey = std::array<double, 20>;

// Returns a key that is equal for copies of one light.
LightKey keyOf(const trc_light &light)
{
    LightKey key = {light.intensity, light.cone_angle, light.exponent, light.positional ? 1.0 : 0,
                    light.radius};
    double *next = &key[5];
    for (const double *triple :
         {light.position, light.focal_point, light.color, light.attenuation, light.ambient}) {
        // Two ranks may compute a point with different rounding, so only about 22 bits are kept.
        double unit =
            std::ldexp(1, std::ilogb(std::hypot(triple[0], triple[1], triple[2]) + 1e-200) - 22);
        next = std::transform(triple, triple + 3, next,
                              [=](double x) { return std::round(x / unit) * unit; });
    }
    return key;
}

// Collective. Appends every rank's lights, leaving out those that a lower rank has too. Such
// duplicates arise because pieces share the points on their borders, and because some sources give
// every rank their whole output.
trc_status addFromAllRanks(const std::vector<trc_light> &own, trc_ranks *ranks,
                           std::vector<trc_light> *lights, trc_error *error)
{
    std::set<LightKey> earlier;
    for (int root = 0; root < ranks->count; root++) {
        std::vector<trc_light> some = own;
        TRC_TRY(broadcastFrom(ranks, root, &some, error));
        for (const trc_light &light : some)
            if (!earlier.count(keyOf(light)))
                lights->push_back(light);
        for (const trc_light &light : some)
            earlier.insert(keyOf(light));
    }
    return TRC_OK;
}

trc_status addInput(vtkAlgorithm *source, vtkDataObject *data, trc_ranks *ranks,
                    std::vector<trc_light> *lights, trc_error *error)
{
    if (!ranks)
        return readInput(source, data, lights, error);
    std::vector<trc_light> own;
    bool noRows = data->IsA("vtkTable") && data->GetNumberOfElements(vtkDataObject::ROW) == 0;
    // A table without rows is an error only if it is empty on every rank.
    bool anyRankHasRows = trc_ranks_any(ranks, !noRows);
    if (!noRows || !anyRankHasRows)
        TRC_TRY(readInput(source, data, &own, error));
    return addFromAllRanks(own, ranks, lights, error);
}
} // namespace

void describeLightsPort(vtkInformation *port)
{
    port->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
    port->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
    port->Set(vtkAlgorithm::INPUT_IS_REPEATABLE(), 1);
}

trc_status InputLights::update(vtkAlgorithm *filter, int port, trc_ranks *ranks, trc_error *error)
{
    int count = filter->GetNumberOfInputConnections(port);
    std::vector<vtkMTimeType> now(count);
    for (int i = 0; i < count; i++)
        now[i] = filter->GetInputDataObject(port, i)->GetMTime();
    if (count > 0 && !trc_ranks_any(ranks, now != this->times))
        return TRC_OK;
    *this = {};
    for (int i = 0; i < count; i++) {
        trc_error cause;
        trc_status status =
            addInput(filter->GetInputAlgorithm(port, i), filter->GetInputDataObject(port, i), ranks,
                     &this->lights, &cause);
        if (status != TRC_OK)
            return count > 1
                       ? trc_fail(error, status, "Input %d of Lights: %s", i + 1, cause.message)
                       : trc_fail(error, status, "%s", cause.message);
    }
    this->times = now;
    return TRC_OK;
}

std::vector<trc_light> viewLights(vtkRenderer *renderer)
{
    std::vector<trc_light> lights;
    vtkCollectionSimpleIterator position = nullptr;
    renderer->GetLights()->InitTraversal(position);
    while (vtkLight *source = renderer->GetLights()->GetNextLight(position)) {
        if (!source->GetSwitch())
            continue;
        trc_light &light = lights.emplace_back();
        source->GetTransformedPosition(light.position);
        source->GetTransformedFocalPoint(light.focal_point);
        source->GetDiffuseColor(light.color);
        source->GetAttenuationValues(light.attenuation);
        light.intensity = source->GetIntensity();
        light.positional = source->GetPositional();
        // Nothing behind a light that follows the camera casts a shadow, so that it still lights a
        // room that the camera is in.
        light.bounded = !source->LightTypeIsSceneLight();
        light.cone_angle = source->GetConeAngle();
        light.exponent = source->GetExponent();
    }
    return lights;
}
} // namespace trocar
