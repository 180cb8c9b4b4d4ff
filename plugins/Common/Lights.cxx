#include "Common/Lights.h"

#include "Common/LightTable.h"

#include <vtkDelimitedTextReader.h>
#include <vtkInformation.h>
#include <vtkLight.h>
#include <vtkLightCollection.h>
#include <vtkMetaReader.h>
#include <vtkNew.h>
#include <vtkRenderer.h>
#include <vtkTable.h>
#include <vtkVersionMacros.h>
#include <vtksys/SystemTools.hxx>

namespace trocar
{
namespace
{
// ParaView's reader turns an empty cell into 0, and only its text tells the two apart.
vtkSmartPointer<vtkDataObject> asWritten(vtkAlgorithm *source, vtkDataObject *data)
{
    if (source->IsA("vtkPVPostFilter"))
        source = source->GetInputAlgorithm();
    if (auto *series = vtkMetaReader::SafeDownCast(source))
        source = series->GetReader();
    auto *original = vtkDelimitedTextReader::SafeDownCast(source);
    if (!original || !original->GetDetectNumericColumns())
        return data;
    vtkNew<vtkDelimitedTextReader> reader;
    reader->SetFileName(original->GetFileName());
    reader->SetHaveHeaders(original->GetHaveHeaders());
    reader->SetFieldDelimiterCharacters(original->GetFieldDelimiterCharacters());
    reader->SetAddTabFieldDelimiter(original->GetAddTabFieldDelimiter());
    reader->SetMergeConsecutiveDelimiters(original->GetMergeConsecutiveDelimiters());
    reader->SetUseStringDelimiter(original->GetUseStringDelimiter());
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 5, 0)
    reader->SetSkippedRecords(original->GetSkippedRecords());
    reader->SetCommentCharacters(original->GetCommentCharacters());
#endif
    if (!original->GetFileName() || !vtksys::SystemTools::FileExists(original->GetFileName()))
        return data;
    reader->Update();
    return reader->GetOutput();
}
} // namespace

void describeLightsPort(vtkInformation *port)
{
    port->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
    port->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
    port->Set(vtkAlgorithm::INPUT_IS_REPEATABLE(), 1);
}

trc_status InputLights::update(vtkAlgorithm *filter, int port, trc_error *error)
{
    int count = filter->GetNumberOfInputConnections(port);
    std::vector<vtkMTimeType> now(count);
    for (int i = 0; i < count; i++)
        now[i] = filter->GetInputDataObject(port, i)->GetMTime();
    if (now == this->times && !now.empty())
        return TRC_OK;
    *this = {};
    for (int i = 0; i < count; i++) {
        trc_error cause;
        trc_status status = readLights(
            asWritten(filter->GetInputAlgorithm(port, i), filter->GetInputDataObject(port, i)),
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
        light.bounded = !source->LightTypeIsSceneLight(); // so they go indoors with the camera
        light.cone_angle = source->GetConeAngle();
        light.exponent = source->GetExponent();
    }
    return lights;
}
} // namespace trocar
