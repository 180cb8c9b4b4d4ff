#include "Common/SceneFields.h"

#include "Common/Arrays.h"

#include <vtkDataObject.h>
#include <vtkDoubleArray.h>
#include <vtkFieldData.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace trocar
{
namespace
{
struct Mark {
    double firstFace, firstPoint, shapeCount, hashHalves[2];
};

Mark markOf(const trc_shapes &shapes, const trc_polygons &polygons)
{
    uint64_t hash = trc_polygons_hash(&polygons);
    return {static_cast<double>(shapes.first_face),
            static_cast<double>(shapes.first_point),
            static_cast<double>(shapes.sphere_count + shapes.cone_count + shapes.plane_count),
            {static_cast<double>(hash >> 32), static_cast<double>(hash & UINT32_MAX)}};
}

struct Setting {
    const char *name;
    double *numbers;
    int count;
};

std::array<Setting, 8> settingsOf(trc_nff_stage &stage)
{
    return {{{"NFFCameraPosition", stage.camera.position, 3},
             {"NFFCameraFocalPoint", stage.camera.focal_point, 3},
             {"NFFCameraViewUp", stage.camera.view_up, 3},
             {"NFFCameraViewAngle", &stage.camera.view_angle, 1},
             {"NFFHither", &stage.hither, 1},
             {"NFFResolution", stage.resolution, 2},
             {"NFFBackground", stage.background, 3},
             {"NFFAmbient", &stage.ambient, 1}}};
}

// `Row` holds doubles only.
template <typename Row>
bool writeRows(vtkDataObject *output, const char *name, const Row *rows, size_t count,
               int columns = sizeof(Row) / sizeof(double))
{
    if (count == 0)
        return true;
    auto array = newArray(name, VTK_DOUBLE, columns, static_cast<vtkIdType>(count));
    if (!array)
        return false;
    std::memcpy(array->GetVoidPointer(0), rows, count * columns * sizeof(double));
    output->GetFieldData()->AddArray(array);
    return true;
}

template <typename Row>
size_t readRows(vtkDataObject *data, const char *name, const Row **rows,
                int columns = sizeof(Row) / sizeof(double))
{
    auto *array = vtkDoubleArray::FastDownCast(data->GetFieldData()->GetAbstractArray(name));
    if (!array || array->GetNumberOfComponents() != columns)
        return 0;
    *rows = static_cast<const Row *>(array->GetVoidPointer(0));
    return array->GetNumberOfTuples();
}
} // namespace

bool writeScene(const trc_nff_stage &stage, const trc_shapes &shapes, const trc_polygons &polygons,
                vtkDataObject *output)
{
    trc_nff_stage copy = stage;
    bool written = writeRows(output, "NFFLights", stage.lights, stage.light_count);
    for (const Setting &setting : settingsOf(copy))
        written &= writeRows(output, setting.name, setting.numbers, 1, setting.count);
    if (shapes.sphere_count + shapes.cone_count + shapes.plane_count == 0)
        return written;
    Mark mark = markOf(shapes, polygons);
    return written && writeRows(output, "NFFSpheres", shapes.spheres, shapes.sphere_count) &&
           writeRows(output, "NFFCones", shapes.cones, shapes.cone_count) &&
           writeRows(output, "NFFPlanes", shapes.planes, shapes.plane_count) &&
           writeRows(output, "NFFStandIns", &mark, 1);
}

std::optional<trc_nff_stage> readStage(vtkDataObject *data)
{
    trc_nff_stage stage = {};
    for (const Setting &setting : settingsOf(stage)) {
        const double *numbers = nullptr;
        if (readRows(data, setting.name, &numbers, setting.count) == 0)
            return {};
        std::copy_n(numbers, setting.count, setting.numbers);
    }
    stage.light_count = readRows(data, "NFFLights", &stage.lights);
    return stage;
}

vtkDataArray *findShapesMark(vtkDataObject *data)
{
    return data->GetFieldData()->GetArray("NFFStandIns");
}

trc_shapes readShapes(vtkDataObject *data, const trc_polygons &polygons)
{
    const Mark *mark = nullptr;
    if (readRows(data, "NFFStandIns", &mark) == 0 || !(mark->firstFace >= 0) ||
        !(mark->firstPoint >= 0) || mark->firstFace + mark->firstPoint > 1e15)
        return {};
    trc_shapes shapes = {};
    shapes.sphere_count = readRows(data, "NFFSpheres", &shapes.spheres);
    shapes.cone_count = readRows(data, "NFFCones", &shapes.cones);
    shapes.plane_count = readRows(data, "NFFPlanes", &shapes.planes);
    shapes.first_face = static_cast<size_t>(mark->firstFace);
    shapes.first_point = static_cast<size_t>(mark->firstPoint);
    Mark now = markOf(shapes, polygons);
    bool whole = now.shapeCount == mark->shapeCount &&
                 std::equal(now.hashHalves, now.hashHalves + 2, mark->hashHalves);
    return whole ? shapes : trc_shapes{};
}
} // namespace trocar
