#include "Common/scene/ExactShapes.h"

#include "Common/scene/FieldRows.h"

#include <algorithm>

namespace trocar
{
namespace
{
// Says where the shapes' tessellation starts, and has a hash of all the polygons. A double cannot
// hold 64 bits, so the hash is stored in halves.
struct Fingerprint {
    double firstFace, firstPoint, shapeCount, hashHalves[2];
};

Fingerprint fingerprintOf(const trc_shapes &shapes, const trc_polygons &polygons)
{
    uint64_t hash = trc_polygons_hash(&polygons);
    return {static_cast<double>(shapes.first_face),
            static_cast<double>(shapes.first_point),
            static_cast<double>(shapes.sphere_count + shapes.cone_count + shapes.plane_count),
            {static_cast<double>(hash >> 32), static_cast<double>(hash & UINT32_MAX)}};
}

} // namespace

bool writeShapes(const trc_shapes &shapes, const trc_polygons &polygons, vtkDataObject *output)
{
    if (shapes.sphere_count + shapes.cone_count + shapes.plane_count == 0)
        return true;
    Fingerprint stored = fingerprintOf(shapes, polygons);
    return writeRows(output, "NFFSpheres", shapes.spheres, shapes.sphere_count) &&
           writeRows(output, "NFFCones", shapes.cones, shapes.cone_count) &&
           writeRows(output, "NFFPlanes", shapes.planes, shapes.plane_count) &&
           writeRows(output, "NFFStandIns", &stored, 1);
}

vtkDataArray *findShapesFingerprint(vtkDataObject *data)
{
    return data->GetFieldData()->GetArray("NFFStandIns");
}

trc_shapes readShapes(vtkDataObject *data, const trc_polygons &polygons)
{
    const Fingerprint *stored = nullptr;
    if (readRows(data, "NFFStandIns", &stored) == 0 || !(stored->firstFace >= 0) ||
        !(stored->firstPoint >= 0) || stored->firstFace + stored->firstPoint > 1e15)
        return {};
    trc_shapes shapes = {};
    shapes.sphere_count = readRows(data, "NFFSpheres", &shapes.spheres);
    shapes.cone_count = readRows(data, "NFFCones", &shapes.cones);
    shapes.plane_count = readRows(data, "NFFPlanes", &shapes.planes);
    shapes.first_face = static_cast<size_t>(stored->firstFace);
    shapes.first_point = static_cast<size_t>(stored->firstPoint);
    Fingerprint now = fingerprintOf(shapes, polygons);
    bool unchanged = now.shapeCount == stored->shapeCount &&
                     std::equal(now.hashHalves, now.hashHalves + 2, stored->hashHalves);
    return unchanged ? shapes : trc_shapes{};
}
} // namespace trocar
