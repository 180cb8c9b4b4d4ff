#include "SettingsFields.h"

#include "Common/scene/FieldRows.h"

#include <algorithm>
#include <array>

namespace trocar
{
namespace
{
struct Field {
    const char *name;
    double *numbers;
    int count;
};

std::array<Field, 8> fieldsOf(trc_nff_stage &settings)
{
    return {{{"NFFCameraPosition", settings.camera.position, 3},
             {"NFFCameraFocalPoint", settings.camera.focal_point, 3},
             {"NFFCameraViewUp", settings.camera.view_up, 3},
             {"NFFCameraViewAngle", &settings.camera.view_angle, 1},
             {"NFFHither", &settings.hither, 1},
             {"NFFResolution", settings.resolution, 2},
             {"NFFBackground", settings.background, 3},
             {"NFFAmbient", &settings.ambient, 1}}};
}
} // namespace

bool writeSettings(trc_nff_stage settings, vtkDataObject *output)
{
    bool written = writeRows(output, "NFFLights", settings.lights, settings.light_count);
    for (const Field &field : fieldsOf(settings))
        written &= writeRows(output, field.name, field.numbers, 1, field.count);
    return written;
}

std::optional<trc_nff_stage> readSettings(vtkDataObject *data)
{
    trc_nff_stage settings = {};
    for (const Field &field : fieldsOf(settings)) {
        const double *numbers = nullptr;
        if (readRows(data, field.name, &numbers, field.count) == 0)
            return {};
        std::copy_n(numbers, field.count, field.numbers);
    }
    settings.light_count = readRows(data, "NFFLights", &settings.lights);
    return settings;
}
} // namespace trocar
