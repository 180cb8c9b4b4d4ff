#include "vtkScanWriter.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Requests.h"
#include "writing/FileWriters.h"
#include "writing/OverwriteGuard.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtksys/SystemTools.hxx>

namespace
{
trc_status write(vtkAlgorithm *writer, const std::string &path, trc_ranks *ranks, trc_error *error)
{
    TRC_TRY(trocar::checkNotSourceFile(writer, path, error));
    std::string name = vtksys::SystemTools::LowerCase(path);
    auto is = [&](const char *end) { return vtksys::SystemTools::StringEndsWith(name, end); };
    if (is(".dcm"))
        return trocar::saveStructureSet(writer, path, ranks, error);
    if (writer->GetInputDataObject(0, 0)->IsA("vtkPolyData"))
        return trc_fail(error, TRC_INVALID, "The name of a file of outlines has to end in .dcm.");
    if (is(".nrrd"))
        return trocar::saveSlicerSegmentation(writer, path, ranks, error);
    if (is(".nii") || is(".nii.gz"))
        return trocar::saveNifti(writer, path, ranks, error);
    return trc_fail(
        error, TRC_INVALID,
        "The file's name has to end in .nii or .nii.gz, or for labels in .seg.nrrd or .dcm.");
}
} // namespace

vtkStandardNewMacro(vtkScanWriter);

int vtkScanWriter::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    trocar::describeImagePort(info);
    info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkPolyData");
    return 1;
}

vtkTypeBool vtkScanWriter::ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                                          vtkInformationVector *outputs)
{
    if (!request->Has(vtkStreamingDemandDrivenPipeline::REQUEST_UPDATE_EXTENT()))
        return this->Superclass::ProcessRequest(request, inputs, outputs);
    trocar::requestWhole(inputs[0], trocar::allRanks());
    return 1;
}

void vtkScanWriter::WriteData()
{
    trc_ranks *ranks = trocar::allRanks();
    trc_error error;
    trc_status status = trocar::runCollective(
        ranks, [&](trc_error *cause) { return write(this, this->FileName, ranks, cause); }, &error);
    this->SetErrorCode(status == TRC_OK ? vtkErrorCode::NoError : vtkErrorCode::UnknownError);
    if (status != TRC_OK && status != TRC_ABORTED && trocar::isRoot(ranks))
        vtkErrorMacro(<< error.message << " Nothing was saved.");
}
