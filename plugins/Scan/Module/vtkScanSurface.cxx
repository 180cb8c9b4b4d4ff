#include "vtkScanSurface.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Modality.h"
#include "Common/pipeline/Requests.h"
#include "GatheredImage.h"
#include "MessageSilencer.h"
#include "solid/solid.h"

#include <vtkFloatArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkWindowedSincPolyDataFilter.h>

#include <cmath>

namespace
{
using Mesh = vtkSmartPointer<vtkPolyData>;

trc_solid_mesh viewMesh(vtkPolyData *mesh)
{
    mesh->GetPolys()->ConvertTo64BitStorage();
    return {static_cast<float(*)[3]>(mesh->GetPoints()->GetVoidPointer(0)),
            static_cast<int64_t(*)[3]>(mesh->GetPolys()->GetConnectivityArray()->GetVoidPointer(0)),
            static_cast<size_t>(mesh->GetNumberOfPoints()),
            static_cast<size_t>(mesh->GetNumberOfPolys())};
}

trc_status apply(vtkPolyDataAlgorithm *step, vtkDataObject *input, trc_stretch range, Mesh *mesh,
                 trc_error *error)
{
    trocar::MessageSilencer silencer(step, trc_progress_along(&range));
    step->SetInputData(input);
    step->Update();
    *mesh = step->GetOutput();
    if (silencer.status == TRC_OK && (*mesh)->GetNumberOfPolys() > 0)
        return TRC_OK;
    return trc_fail(error, silencer.status == TRC_ABORTED ? TRC_ABORTED : TRC_NO_MEMORY,
                    "The surface could not be made. Close other data.");
}

// The mesh is in the field's voxel indices, so that smoothing treats all axes alike.
trc_status contour(const trc_solid &solid, trc_stretch range, Mesh *mesh, trc_error *error)
{
    vtkNew<vtkFloatArray> values;
    values->SetArray(static_cast<float *>(solid.field.data),
                     static_cast<vtkIdType>(trc_box_count(trc_box_of_size(solid.size))), 1);
    vtkNew<vtkImageData> field;
    field->SetDimensions(solid.size);
    field->GetPointData()->SetScalars(values);
    vtkNew<vtkFlyingEdges3D> edges;
    edges->SetValue(0, 0);
    edges->ComputeNormalsOff();
    edges->ComputeScalarsOff();
    return apply(edges, field, range, mesh, error);
}

trc_status smooth(const trc_solid &solid, double amount, trc_stretch range, Mesh *mesh,
                  trc_error *error)
{
    const Mesh rough = *mesh;
    vtkNew<vtkWindowedSincPolyDataFilter> sinc;
    sinc->SetPassBand(std::pow(10, -3 * amount));
    sinc->SetNumberOfIterations(static_cast<int>(10 + 30 * amount));
    sinc->NormalizeCoordinatesOn();
    TRC_TRY(apply(sinc, rough, range, mesh, error));
    const trc_solid_mesh smoothed = viewMesh(*mesh);
    trc_solid_restrain(&solid, &smoothed, viewMesh(rough).points);
    return TRC_OK;
}

trc_status reduce(double share, trc_stretch range, Mesh *mesh, trc_error *error)
{
    trc_solid_mesh view = viewMesh(*mesh);
    TRC_TRY(trc_solid_decimate(&view, share, trc_progress_along(&range), error));
    (*mesh)->GetPoints()->SetNumberOfPoints(static_cast<vtkIdType>(view.point_count));
    (*mesh)->GetPolys()->ResizeExact(static_cast<vtkIdType>(view.triangle_count),
                                     3 * static_cast<vtkIdType>(view.triangle_count));
    return TRC_OK;
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkScanSurface::Internals {
    vtkScanSurface &filter;
    trocar::CoreRunner runner{};

    [[nodiscard]] trc_solid_request makeRequest(const trc_volume &volume,
                                                trc_modality stated) const;
    trc_status makeMesh(trc_solid_request request, vtkPolyData *output, trc_error *error) const;
    trc_status run(vtkPolyData *output, trc_ranks *ranks, trc_error *error) const;
};

trc_solid_request vtkScanSurface::Internals::makeRequest(const trc_volume &volume,
                                                         trc_modality stated) const
{
    const vtkScanSurface &f = this->filter;
    trc_solid_request request{};
    request.volume = volume;
    request.label = f.Label;
    if (f.Label == 0) {
        const trc_scan_profile profile = trc_profile_scan(&volume, stated);
        request.value = f.Value.empty() ? trc_default_level(&profile) : f.Value[0];
        request.is_mask =
            profile.modality == TRC_MODALITY_LABELS || (profile.masked && f.Value.empty());
    }
    request.pieces = static_cast<trc_solid_pieces>(f.Pieces);
    std::copy_n(f.SeedPoint, 3, request.seed);
    request.fill_cavities = f.FillCavities;
    return request;
}

trc_status vtkScanSurface::Internals::makeMesh(trc_solid_request request, vtkPolyData *output,
                                               trc_error *error) const
{
    vtkScanSurface &f = this->filter;
    auto quarter = [&](int i) { return trc_stretch{trocar::progressOf(&f), i / 4.0, 0.25}; };
    trc_stretch first = quarter(0);
    request.progress = trc_progress_along(&first);
    trc_solid solid{};
    std::unique_ptr<trc_buffer, void (*)(trc_buffer *)> owner(&solid.field, trc_buffer_free);
    TRC_TRY(trc_solid_extract(&request, &solid, error));
    Mesh mesh;
    TRC_TRY(contour(solid, quarter(1), &mesh, error));
    owner.reset();
    trc_solid_mesh view = viewMesh(mesh);
    // Marching cubes cuts the corners off a mask, whose true volume is that of its voxels.
    const double voxels =
        request.label || request.is_mask ? solid.voxel_count : trc_solid_volume(&view);
    TRC_TRY(f.Smoothing > 0 ? smooth(solid, f.Smoothing, quarter(2), &mesh, error) : TRC_OK);
    TRC_TRY(f.Reduction > 0 ? reduce(f.Reduction, quarter(3), &mesh, error) : TRC_OK);
    view = viewMesh(mesh);
    float(*rows)[3] = nullptr;
    auto normals = trocar::newRows("Normals", VTK_FLOAT, view.point_count, &rows);
    if (!normals)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the surface. Close other data.");
    trc_solid_finish(&solid, &view, voxels, rows);
    mesh->GetPoints()->Modified();
    output->SetPoints(mesh->GetPoints());
    output->SetPolys(mesh->GetPolys());
    output->GetPointData()->SetNormals(normals);
    trocar::addField(output, "Volume", trc_solid_volume(&view) / 1000);
    return TRC_OK;
}

trc_status vtkScanSurface::Internals::run(vtkPolyData *output, trc_ranks *ranks,
                                          trc_error *error) const
{
    vtkScanSurface &f = this->filter;
    if (f.Value.size() > 1 || !(f.Smoothing >= 0 && f.Smoothing <= 1) ||
        !(f.Reduction >= 0 && f.Reduction < 1))
        return trc_fail(
            error, TRC_INVALID,
            "Give at most one Value, a Smoothing from 0 to 1, and a Reduction from 0 to "
            "below 1.");
    trocar::GatheredImage image;
    TRC_TRY(image.gather(&f, f.Label != 0, ranks, error));
    const trc_modality stated = trocar::statedModality(image.chosen);
    if (!trocar::isRoot(ranks))
        return TRC_OK;
    if (vtkAbstractArray *space =
            image.chosen.image->GetFieldData()->GetAbstractArray("PatientSpace"))
        output->GetFieldData()->AddArray(space);
    return this->makeMesh(this->makeRequest(image.whole, stated), output, error);
}

vtkStandardNewMacro(vtkScanSurface);

vtkScanSurface::vtkScanSurface() : Internal(new Internals{*this}) {}

vtkScanSurface::~vtkScanSurface() = default;

void vtkScanSurface::AddValue(double value)
{
    this->Value.push_back(value);
    this->Modified();
}

void vtkScanSurface::ClearValue()
{
    this->Value.clear();
    this->Modified();
}

int vtkScanSurface::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    trocar::describeImagePort(info);
    return 1;
}

int vtkScanSurface::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                        vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs));
    return 1;
}

int vtkScanSurface::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                                vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    if (ranks || trocar::isFirstPiece(request, outputs))
        this->Internal->runner.run(this, outputs, ranks, [&](trc_error *error) {
            return this->Internal->run(vtkPolyData::GetData(outputs), ranks, error);
        });
    return 1;
}
