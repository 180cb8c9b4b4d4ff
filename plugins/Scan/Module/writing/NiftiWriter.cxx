// Saves one array of an image as NIfTI, through VTK's writer.
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Modality.h"
#include "FileWriters.h"
#include "MessageSilencer.h"
#include "base/os/file.h"
#include "reading/NiftiScan.h"

#include <vtkMatrix3x3.h>
#include <vtkMatrix4x4.h>
#include <vtkNIFTIImageHeader.h>
#include <vtkNIFTIImageWriter.h>
#include <vtkPointData.h>

#include <cmath>

namespace trocar
{
namespace
{
struct Job {
    trc_volume volume;
    trc_progress progress;
    bool oriented, vectors;
    std::string content; // the modality and the unit
};

void describeGeometry(const Job &job, vtkImageData *image, vtkNIFTIImageWriter *writer)
{
    const trc_volume &volume = job.volume;
    double spacing[3], axes[3][3], normal[3];
    vtkNew<vtkMatrix4x4> toRas;
    for (int column = 0; column < 4; column++) {
        double length = column < 3 ? spacing[column] = trc_volume_spacing(&volume, column) : 1;
        for (int row = 0; row < 3; row++) {
            toRas->SetElement(row, column,
                              (row < 2 ? -1 : 1) * volume.index_to_world.m[row][column] / length);
            if (column < 3)
                axes[column][row] = toRas->GetElement(row, column);
        }
    }
    image->SetSpacing(spacing);
    writer->SetSFormMatrix(toRas);
    // A mirrored grid gets no qform, because VTK would then write its slices in reverse order.
    trc_cross(axes[0], axes[1], normal);
    if (trc_dot(normal, axes[2]) > 1 - 1e-9)
        writer->SetQFormMatrix(toRas);
    vtkNew<vtkNIFTIImageHeader> header;
    header->SetXYZTUnits(vtkNIFTIImageHeader::UnitsMM);
    header->SetSclSlope(1);
    if (job.vectors)
        header->SetIntentCode(vtkNIFTIImageHeader::IntentVector);
    header->SetIntentName(job.content.c_str());
    writer->SetNIFTIHeader(header);
}

// Checks that the file's last slice can be read. VTK's writer does not notice if the disk fills up
// while it closes the file.
trc_status readBack(const char *temporary, trc_error *error)
{
    std::unique_ptr<Scan> scan = newNiftiScan();
    TRC_TRY(scan->open(temporary, {}, error));
    return scan->load(scan->stack.count - 1, scan->stack.count, {}, error);
}

trc_status writeTemporary(const char *temporary, const void *context, trc_error *error)
{
    const Job &job = *static_cast<const Job *>(context);
    const auto &[volume, progress, oriented, vectors, content] = job;
    auto voxels = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkTypeOf(volume.type)));
    voxels->SetNumberOfComponents(volume.components);
    voxels->SetVoidArray(
        const_cast<void *>(volume.voxels),
        static_cast<vtkIdType>(trc_box_count(trc_box_of_size(volume.size))) * volume.components, 1);
    vtkNew<vtkImageData> image;
    image->SetDimensions(volume.size);
    image->GetPointData()->SetScalars(voxels);
    vtkNew<vtkNIFTIImageWriter> writer;
    describeGeometry(job, image, writer);
    writer->SetDescription(oriented ? nullptr : unoriented);
    // Components are written as time steps. Otherwise VTK would take some numbers of components for
    // complex numbers or colours.
    writer->SetTimeDimension(volume.components > 1 && !vectors ? volume.components : 0);
    writer->SetTimeSpacing(1);
    writer->SetInputData(image);
    writer->SetFileName(temporary);
    MessageSilencer silencer(writer, progress);
    writer->Write();
    if (silencer.status != TRC_OK || readBack(temporary, nullptr) != TRC_OK)
        return trc_fail(error, silencer.status == TRC_ABORTED ? TRC_ABORTED : TRC_INVALID,
                        "The scan could not be written whole. Make room on the disk.");
    return TRC_OK;
}

bool holdsVectors(const ArraySelection &chosen, const trc_volume &volume)
{
    return volume.components == 3 && volume.type >= TRC_FLOAT32 &&
           chosen.image->GetAttributes(chosen.cellData ? vtkDataObject::CELL : vtkDataObject::POINT)
                   ->GetVectors() == chosen.array;
}

// Collective. Returns the modality and the unit, such as "CT HU", or an empty string.
std::string describeContent(const ArraySelection &chosen)
{
    trc_modality modality = statedModality(chosen);
    std::string unit = modality == TRC_MODALITY_CT ? "HU" : statedUnit(chosen);
    return modality ? trc_modality_name(modality) + (" " + unit) : "";
}
} // namespace

trc_status saveNifti(vtkAlgorithm *writer, const std::string &path, trc_ranks *ranks,
                     trc_error *error)
{
    GatheredImage image;
    TRC_TRY(image.gather(writer, false, ranks, error));
    vtkImageData *piece = image.chosen.image;
    Job job = {image.whole, progressOf(writer),
               trc_ranks_any(ranks, piece->GetFieldData()->HasArray("PatientSpace") ||
                                        !piece->GetDirectionMatrix()->IsIdentity()),
               holdsVectors(image.chosen, image.whole), describeContent(image.chosen)};
    return isRoot(ranks) ? trc_replace_file(path.c_str(), writeTemporary, &job, error) : TRC_OK;
}
} // namespace trocar
