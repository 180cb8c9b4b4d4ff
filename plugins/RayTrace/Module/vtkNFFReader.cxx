#include "vtkNFFReader.h"

#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Requests.h"
#include "Common/scene/ExactShapes.h"
#include "ReaderClient.h"
#include "SettingsFields.h"

#include <vtkCellData.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtksys/SystemTools.hxx>

#include <algorithm>

namespace
{
// This runs when the plugin loads, because a client of pvserver never constructs the reader.
const bool watching = trocar::watchReaders();

trc_status fill(const trc_nff *scene, vtkPolyData *output, trc_error *error)
{
    const char *noMemory = "Not enough memory for its triangles. Close other data.";
    trc_nff_mesh mesh = trc_nff_measure(scene);
    int32_t *corners = nullptr;
    auto positions = trocar::newRows("Points", VTK_DOUBLE, mesh.point_count, &mesh.positions);
    auto normals = trocar::newRows("Normals", VTK_FLOAT, mesh.point_count, &mesh.normals);
    auto offsets = trocar::newRows(nullptr, VTK_INT, mesh.face_count + 1, &mesh.offsets);
    auto connectivity = trocar::newRows(nullptr, VTK_INT, 3 * mesh.face_count, &corners);
    auto colors = trocar::newRows("Color", VTK_UNSIGNED_CHAR, mesh.face_count, &mesh.colors);
    auto materials = trocar::newRows("Material", VTK_FLOAT, mesh.face_count, &mesh.materials);
    if (!positions || !normals || !offsets || !connectivity || !colors || !materials)
        return trc_fail(error, TRC_NO_MEMORY, "%s", noMemory);
    mesh.corners = reinterpret_cast<int32_t(*)[3]>(corners);
    TRC_TRY(trc_nff_tessellate(scene, &mesh, error));

    int column = 0;
    for (const char *name : {"Diffuse", "Specular", "Shininess", "Transmission", "RefractiveIndex"})
        materials->SetComponentName(column++, name);
    vtkNew<vtkPoints> points;
    points->SetData(positions);
    vtkNew<vtkCellArray> faces;
    faces->SetData(offsets, connectivity);
    output->SetPoints(points);
    output->SetPolys(faces);
    output->GetPointData()->SetNormals(normals);
    output->GetCellData()->SetScalars(colors);
    output->GetCellData()->AddArray(materials);
    bool written = trocar::writeSettings(trc_nff_get_stage(scene), output) &&
                   trocar::writeShapes(trc_nff_get_shapes(scene),
                                       trocar::viewCells(output, faces, &positions), output);
    return written ? TRC_OK : trc_fail(error, TRC_NO_MEMORY, "%s", noMemory);
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkNFFReader::Internals {
    vtkNFFReader &reader;
    trocar::CoreRunner runner{};

    trc_status read(vtkPolyData *output, trc_error *error) const
    {
        double *numbers = this->reader.SceneCamera;
        std::fill_n(numbers, 10, 0);
        trc_nff *scene = nullptr;
        TRC_TRY(trc_nff_read(this->reader.FileName.c_str(), trocar::progressOf(&this->reader),
                             &scene, error));
        std::unique_ptr<trc_nff, void (*)(trc_nff *)> owner(scene, trc_nff_destroy);
        trc_camera camera = trc_nff_get_stage(scene).camera;
        for (const double *vector : {camera.position, camera.focal_point, camera.view_up})
            numbers = std::copy_n(vector, 3, numbers);
        *numbers = camera.view_angle;
        return fill(scene, output, error);
    }
};

vtkStandardNewMacro(vtkNFFReader);

vtkNFFReader::vtkNFFReader() : Internal(new Internals{*this})
{
    this->SetNumberOfInputPorts(0);
}

vtkNFFReader::~vtkNFFReader() = default;

int vtkNFFReader::RequestInformation(vtkInformation * /*request*/,
                                     vtkInformationVector ** /*inputs*/,
                                     vtkInformationVector *outputs)
{
    outputs->GetInformationObject(0)->Set(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST(), 1);
    return 1;
}

int vtkNFFReader::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                              vtkInformationVector *outputs)
{
    if (!trocar::isFirstPiece(request, outputs))
        return 1;
    bool read = this->Internal->runner.run(this, outputs, nullptr, [&](trc_error *error) {
        trc_error cause;
        trc_status status = this->Internal->read(vtkPolyData::GetData(outputs), &cause);
        return status == TRC_OK
                   ? TRC_OK
                   : trc_fail(error, status, "Cannot read \"%.80s\". %s",
                              vtksys::SystemTools::GetFilenameName(this->FileName).c_str(),
                              cause.message);
    });
    this->ErrorCode = read ? vtkErrorCode::NoError : vtkErrorCode::FileFormatError;
    return 1;
}
